"""The URLs of the site that a robots.txt is for. Nothing is read until a rule asks."""

import posixpath
import re
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from robots_hook.config.names import matches_any
from robots_hook.readers.document import Document, Place
from robots_hook.robots.protocol.patterns import url_path
from robots_hook.sites.pages import Page, Pages

if TYPE_CHECKING:
    from robots_hook.sites.degrees import Unserved
    from robots_hook.sites.framework import Layout
    from robots_hook.sites.indexing import Indexing
    from robots_hook.sites.project import Project

_PREVIEW_IMAGE = (
    r"(?i)(?:^|/)(?:og(?:[-_]?image)?|opengraph-image|twitter-image)"
    r"(?:\.(?:png|jpe?g|webp|[jt]sx?)|/route\.[jt]sx?)$"
)
# Error pages, and the files that prove to a search engine who owns the site.
_NO_PAGE = (
    r"(?:^|/)(?:(?:40[0-6]|410|418|42[29]|50[0-4x])(?:-unsupported-browser)?|error|offline)"
    r"(?:/index)?\.html$|^/(?:200|google[0-9a-f]{16}|yandex_[0-9a-f]{16})\.html$"
)

_ERROR_ROUTES = ("404", "500", "404.html", "500.html")


class Rival(NamedTuple):
    """Another file that gives the same `/robots.txt`."""

    document: Document
    outcome: str  # what a build does with the two


class Site:
    """A site's pages and files. With no project there is no site at hand, and it has none."""

    def __init__(
        self,
        project: "Project | None" = None,
        layout: "Layout | None" = None,
        framework: str = "",
        unserved: "Unserved | None" = None,
        rivals: Callable[[], Sequence[Rival]] = tuple,
    ) -> None:
        self.project, self.layout, self.framework = project, layout, framework
        self.unserved, self.rivals = unserved, rivals
        self._root = project.root if project else ""
        self.notes: list[str] = []  # on the sitemaps that could not be read

    @property
    def server(self) -> str:
        """What serves the site's files, for a message."""
        return self.framework or "the site"

    @property
    def has_pages(self) -> bool:
        """Whether the site has a page, or where its pages are not known, a template for them."""
        project, layout = self.project, self.layout
        if not project or not layout:
            return False
        if self.main_pages or self.own_pages.at:
            return True
        if layout.route_folders:
            return False
        templates = layout.templates.folders if layout.templates else ()
        return project.holds(*layout.wrappers("")) or bool(project.paths_under(*templates))

    def without_pages(self) -> "Site":
        """The same site as if it had no pages and no files, so that none of them is read."""
        layout = copy(self.layout)
        if layout:
            layout.published, layout.route_folders = None, ()
        return Site(self.project, layout, self.framework, self.unserved, self.rivals)

    def has_layer(self, path: str) -> bool:
        """Whether a file is in another project whose files this site serves too."""
        layers = self.layout.layers() if self.layout else ()
        return matches_any((posixpath.normpath(self._root + layer) for layer in layers), path)

    def uses(self, word: str) -> bool:
        """Whether the site has a package, or a route, with this word in its name."""
        packages = self.project.dependencies if self.project else ()
        return any(word in name for name in (*packages, *self.route_files))

    @cached_property
    def route_files(self) -> list[str]:
        """The files in the folders of routes, relative to the site's folder."""
        if not self.project or not self.layout:
            return []
        return self.project.paths_under(*self.layout.route_folders)

    @cached_property
    def files(self) -> list[Page]:
        """The files in the published folder."""
        layout = self.layout
        if not self.project or not layout or layout.published is None or layout.base is None:
            return []
        held = filter(layout.copies, self.project.paths_under(layout.published))
        start = len(layout.published)
        return [Page(url_path(f"{layout.base}/{path[start:]}"), self._root + path) for path in held]

    @cached_property
    def sitemaps(self) -> list[Page]:
        return [
            file for file in self.files if re.search(r"(?i)sitemap[^/]*\.xml(?:\.gz)?$", file.file)
        ]

    @cached_property
    def routes(self) -> list[Page]:
        """The framework's pages. `has_slash` tells whether a final slash is added."""
        layout = self.layout
        return self._routes if layout and layout.base is not None and layout.has_sure_routes else []

    @cached_property
    def _routes(self) -> list[Page]:
        """The framework's pages, as if each setting that is not known had its default."""
        return self.routes_among(self.route_files)

    def routes_among(self, files: Sequence[str]) -> list[Page]:
        """The pages that some of the site's files make. No other page is read."""
        if not (layout := self.layout):
            return []
        routes = layout.routes(
            [file for file in files if file.startswith(tuple(layout.route_folders))]
        )
        found = (
            route for route in dict.fromkeys(routes) if route.url.strip("/") not in _ERROR_ROUTES
        )
        return [Page(url_path((layout.base or "") + url), self._root + file) for url, file in found]

    def has_slash(self, route: Page) -> bool | None:
        """Whether a route is served with a final slash. None: either way, or not known."""
        return self.layout.has_slash(route.file.removeprefix(self._root)) if self.layout else None

    @cached_property
    def own_pages(self) -> Pages:
        """The pages that a file of the repository makes."""
        html = [
            file._replace(url=file.url.removesuffix("index.html"))
            for file in self.files
            if file.url.endswith(".html") and not re.search(_NO_PAGE, file.url)
        ]
        # The site's setting is taken from its top page. Pages can override it; see `has_slash`.
        top = min(self.routes, key=lambda route: len(route.file), default=None)
        if top and self.has_slash(top):
            return Pages(
                [*html, *(route._replace(url=route.url.rstrip("/") + "/") for route in self.routes)]
            )
        return Pages([*html, *self.routes])

    @cached_property
    def pages(self) -> Pages:
        """The site's own pages, and those that a committed sitemap lists."""
        if not (self.sitemaps and self.project and self.layout):
            return self.own_pages
        from robots_hook.sites.sitemaps import listed_pages

        snapshot, folder = self.project.snapshot, f"{self._root}{self.layout.published}"
        paths = list(filter(snapshot.holds, (sitemap.file for sitemap in self.sitemaps)))
        listed, self.notes = listed_pages(snapshot, folder, paths)
        return Pages([*self.own_pages.at.values(), *listed])

    @cached_property
    def indexing(self) -> "Indexing | None":
        if not self.project or not self.layout:
            return None
        from robots_hook.sites.indexing import Indexing

        return Indexing(self.project, self.layout)

    def noindex_of(self, page: Page) -> Place | None:
        """The `noindex` that a page or a layout of its own states."""
        indexing = self.indexing
        return indexing.of_page(page) if indexing and indexing.is_mentioned(page) else None

    @cached_property
    def noindex_of_home(self) -> Place | None:
        if not (indexing := self.indexing):
            return None
        home = min(
            self.main_pages, key=lambda page: (page.url.count("/"), len(page.url)), default=None
        )
        return indexing.of_page(home) if home else indexing.of_root()

    @cached_property
    def noindex_everywhere(self) -> Place | None:
        """The home page's `noindex`, if every other page has one too."""
        indexing, place = self.indexing, self.noindex_of_home
        return place if place and indexing and all(map(indexing.of_page, self.main_pages)) else None

    @cached_property
    def main_pages(self) -> list[Page]:
        """The pages that `noindex` is judged by. Beside a framework's, HTML files do not count."""
        return self._routes if self.framework else list(self.own_pages.at.values())

    @cached_property
    def sitemap_servers(self) -> dict[str, str]:
        """The URL of each sitemap that a file or a route gives, with that file."""
        found = {sitemap.url: sitemap.file for sitemap in self.sitemaps}
        layout = self.layout
        if not layout or layout.base is None:
            return found
        for folder in layout.route_folders:
            for path in self.route_files:
                if "sitemap" not in path or not path.startswith(folder):
                    continue
                name = re.sub(r"\([^/]*\)/|(?:/(?:route|index|\+server))?\.[jt]sx?$", "", path)
                name = re.sub("/sitemap$", "/sitemap.xml", name).removeprefix(folder)
                if re.search(r"sitemap[^/]*\.xml$", name):
                    found[f"{layout.base}/{name}"] = self._root + path
        return found

    @cached_property
    def bundles(self) -> list[str]:
        """URLs like those of the framework's own scripts and stylesheets."""
        layout = self.layout
        if not layout or layout.base is None:
            return []
        return [layout.base + url for url in layout.bundles]

    @cached_property
    def assets(self) -> Pages:
        """The stylesheets and scripts in the published folder."""
        return Pages(file for file in self.files if file.url.endswith((".css", ".js")))

    @cached_property
    def preview_images(self) -> Pages:
        found = [file for file in self.files if re.search(_PREVIEW_IMAGE, file.file)]
        base = self.layout.base if self.layout else None
        if base is None:
            return Pages(found)
        for path in self.route_files:
            if ("og" in path or "-image" in path) and re.search(_PREVIEW_IMAGE, path):
                url = re.sub(r"^(?:src/)?(?:app|pages)|/\([^/]*\)|(?:/route)?\.[jt]sx?$", "", path)
                found.append(Page(url_path(f"{base}{url}"), self._root + path))
        return Pages(found)


NO_SITE = Site()
