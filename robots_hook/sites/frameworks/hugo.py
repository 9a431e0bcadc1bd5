"""Hugo."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from robots_hook.config.names import base_name, folders_above
from robots_hook.quoting import code
from robots_hook.readers.data import table
from robots_hook.readers.generator import Generator
from robots_hook.sites.degrees import Serving, Unserved
from robots_hook.sites.framework import Framework, Layout, Route, Templates
from robots_hook.sites.frameworks._signs import SIGNS
from robots_hook.sites.project import Project
from robots_hook.sites.settings import Loss, UnreadSetting, as_prefix

_CONFIGS = SIGNS["hugo"].configs
_KEYS = "baseURL enableRobotsTXT theme contentDir staticDir permalinks uglyURLs disablePathToLower defaultContentLanguageInSubdir languages outputs"
_TEMPLATE = r"(?:themes/([^/]+)/)?layouts/(?:_default/)?(?:index\.|home\.)?robots\.txt"
_IN_THEME = r"themes/[^/]+/static/robots\.txt"
_PAGE_ENDINGS = (".md", ".markdown", ".html", ".adoc", ".org")


def _url(path: str, matter: Mapping[str, Any], permalinks: Mapping[str, Any]) -> str | None:
    """The URL of a content file. None where a permalink has parts that are not read."""
    if matter.get("url"):
        return "/" + str(matter["url"]).lstrip("/")
    *folders, stem = path.rpartition(".")[0].split("/")
    if stem == "_index":
        return "".join(f"/{folder}" for folder in folders) + "/"
    *folders, stem = folders if stem == "index" and folders else [*folders, stem]
    slug = str(matter.get("slug") or stem)
    pattern = (table(permalinks.get("page")) or permalinks).get(folders[0] if folders else "/")
    if not isinstance(pattern, str):
        return "".join(f"/{segment}" for segment in (*folders, slug)).removesuffix("/index") + "/"
    parts = {
        "slugorfilename": slug,
        "slugorcontentbasename": slug,
        "filename": stem,
        "contentbasename": stem,
        "sections": "/".join(folders),
        "section": "".join(folders[:1]),
    }
    if matter.get("slug"):
        parts |= {"slug": slug}
    url = re.sub(r":(\w+)", lambda found: parts.get(found[1], found[0]), pattern)
    return None if ":" in url else f"/{as_prefix(url)}"


class _HugoLayout(Layout):
    base_key = "baseURL"
    templates = Templates("hugo.HUGO", ["layouts/"])
    makes_sitemap = True
    for_tags = "move it to `layouts/robots.txt`, and set `enableRobotsTXT`"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        settings = self._settings = project.settings(_CONFIGS, _KEYS)
        # With languages or `uglyURLs`, a page's URL hangs on more than is read here.
        if any(map(settings.has, ("languages", "uglyURLs", "defaultContentLanguageInSubdir"))):
            self._content = None
            why = f"`languages` and `uglyURLs` in {code(settings.path)} are not read"
            project.unread.append(UnreadSetting(why, Loss.PAGES))
        else:
            self._content = settings.folder("contentDir", "content", Loss.PAGES)
        themes = settings.get("theme", None, Loss.FILES) or []
        if isinstance(themes, str):
            themes = [themes]
        self._themes = [base_name(str(theme)) for theme in themes]
        production = project.settings(
            [name.replace("_default", "production") for name in _CONFIGS if "/" in name],
            "enableRobotsTXT",
        )
        self._is_enabled = settings.has("enableRobotsTXT") or production.has("enableRobotsTXT")
        self.published = settings.folder("staticDir", "static", Loss.FILES)
        self._static_file = f"{self.published}robots.txt"
        self.base = settings.base("baseURL")
        self.route_folders = [self._content] if self._content else []

    def routes(self, paths: Sequence[str]) -> Iterator[Route]:
        pages = [path for path in paths if path.endswith(_PAGE_ENDINGS)]
        indexes = [path for path in pages if base_name(path).startswith("index.")]
        bundles = {folders_above(path)[0] for path in indexes} - {self._content}
        matters = self.project.front_matter(pages, "slug url draft headless")
        for path in pages:
            matter = matters.get(path, {})
            # A bundle's own `index` file is its page, and any other file in it is a resource.
            above = folders_above(path)
            is_index = base_name(path).startswith("index.")
            is_resource = not bundles.isdisjoint(above[1:] if is_index else above)
            if matter is None or matter.get("draft") or matter.get("headless") or is_resource:
                continue
            permalinks = table(self._settings.get("permalinks", {}, Loss.PAGES))
            if url := _url(path.removeprefix(self._content or ""), matter, permalinks):
                keeps_case = self._settings.has("disablePathToLower") or matter.get("url")
                yield Route(url if keeps_case else url.lower().replace(" ", "-"), path)

    def serves(self, path: str) -> bool:
        return bool(re.fullmatch(f"{_TEMPLATE}|{_IN_THEME}", path))

    def owns(self, path: str) -> bool:
        """Whether a file is the site's. A theme's is, if the theme is used and not overridden."""
        in_theme = re.fullmatch(r"themes/([^/]+)/(.*)", path)
        if not in_theme:
            return True
        is_used = not self._themes or in_theme[1] in self._themes
        return is_used and not self.project.holds(in_theme[2]) and "exampleSite" not in path

    def unserved(self, path: str) -> Unserved | None:
        config = code(self._settings.path)
        if re.fullmatch(_TEMPLATE, path) and not self._is_enabled:
            outputs = str(self._settings.get("outputs", {}, Loss.FILES))
            if "robots" in outputs.lower():
                return None
            why = "`enableRobotsTXT` is not set"
            if self.project.holds(self._static_file):
                remedy = f"move the rules that you want to {code(self._static_file)}, and delete it"
                return Unserved(why, remedy, is_mistake=not path.startswith("themes/"))
            return Unserved(why, f"set `enableRobotsTXT` to `true` in {config}")
        if self._is_enabled and (path == self._static_file or re.fullmatch(_IN_THEME, path)):
            # Hugo copies static files while it renders, and the later write stays.
            return Unserved(
                "`enableRobotsTXT` writes one too, and a build can keep either",
                f"move its rules to `layouts/robots.txt` and delete it, or set `enableRobotsTXT` to `false` in {config}",
                serving=Serving.DOUBTED,
            )
        return None

    def beside_static(self, generator: Generator | None) -> str:
        return "a build can keep either" if self._is_enabled else ""


def _confirm(project: Project) -> bool:
    """Whether this is a Hugo site. Other tools have a `config.toml` too, and so has a theme."""
    file = project.file(*_CONFIGS)
    if not file or project.holds("theme.toml") or re.search(r"(?:^|/)themes/[^/]+/$", project.root):
        return False
    return "hugo." in file.path or (
        project.settings(_CONFIGS, "baseURL").has("baseURL")
        and "base_url" not in file.text
        and project.has_folder("content/", "layouts/", "archetypes/")
    )


FRAMEWORK = Framework("Hugo", _HugoLayout, confirm=_confirm)
