"""The one table of which files matter. Paths use `/`, as git's do."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

PUBLISHED_FOLDERS = ("public", "static")

_FOREIGN_FOLDERS = {"node_modules", "vendor", "fixtures", "__fixtures__", "testdata"}


SCRIPT = r"[cm]?[jt]sx?"
_TEMPLATE = r"njk|liquid|erb|jinja2?|j2|twig|tmpl|tpl|gotmpl|php|html|phtml|ejs"
# Wider than any framework's own pattern, so that a new one needs no change here.
GENERATOR_NAMES = (
    rf"(?:^|/)(?:robots(?:[.-]txt|\.text)?(?:\.\w+)?\.(?:{_TEMPLATE})|views/robots/[^/]+\.erb"
    rf"|(?:[^/]*robots[^/]*|[^/]*robots[^/]*txt\]?/[^/]+|next-sitemap|app/routes|[\w-]+[.-]config)\.{SCRIPT})$"
)
# What git is asked for, beside the diff, to find the generators that a change may reach.
LIKELY_PATHSPECS = (":(icase)*robots*", "*config.*", "*next-sitemap.*", "*app/routes.*")
# What a template holds if it may read another file, for `grep -E`.
INCLUDE_TAG = "([{<][{%?]|@).*(include|render|extends|partial|require)|^[ \t]*(include|require)"
_TAG_STARTS = (b"{{", b"{%", b"{#", b"{!", b"<%", b"<?", b"${", b"\n@")


# What a file of any name holds if it may hold robots.txt, for `grep -E`.
USER_AGENT = "user-agent *:|[\"']robots_txt[\"'] *,"  # the second is WordPress's filter
RULE_KEY = "disallow|allow[\"']? *:|crawl-delay|content-(signal|usage)"
TEXT_SIGNS = (USER_AGENT, RULE_KEY)

# What a file holds if it may set `noindex`.
NOINDEX = "noindex|robots|googlebot|bingbot|msnbot"

# Wider than any framework's own pattern for a page, or for what serves a sitemap.
_PAGE = r"(?i)(?:^|/)(?:\+?page[.@][^/]*$|pages/)|sitemap|\.(?:html|mdx?|markdown)$"
# Wider than any framework's own list of the files that hold its settings.
_SETTINGS = (
    r"(?:^|/)(?:[\w-]*[._-]?config\.\w+|hugo\.\w+|conf\.py|app/routes\.\w+|package\.json"
    r"|Gemfile|artisan|wp-load\.php|wp-config-sample\.php)$"
)
_SETS_NOINDEX = (
    rf"\.(?:{SCRIPT}|astro|svelte|vue|html|erb|php|liquid)$"
    r"|(?:^|/)(?:vercel\.json|netlify\.toml|_headers)$"
)

_SETTINGS_WORDS = ("conf", "hugo.", "routes.", "package.json", "Gemfile", "artisan", "wp-load")
_DATA_ENDINGS = {
    *("png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "psd", "tiff", "mp4"),
    *("mov", "webm", "mp3", "wav", "pdf", "glb", "woff", "woff2", "ttf", "zip"),
    *("gz", "tgz", "xz", "tar", "jar", "wasm", "exe", "node", "pack", "db"),
    *("sqlite", "csv", "sql", "jsonl", "geojson", "map", "lock"),
}


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def folders_above(path: str) -> list[str]:
    """The folders that hold a path, nearest first, each as a prefix: `a/b/`, `a/` and the root."""
    return [path[: at + 1] for at in reversed(range(len(path))) if path[at] == "/"] + [""]


def has_usual_name(path: str) -> bool:
    """Whether a file is named like a robots.txt, in any letter case, as `Robots.txt` is."""
    name = base_name(path).lower()
    return name.startswith(("robots.", "robots-")) and name.endswith(".txt")


def is_text_file(path: str) -> bool:
    """Whether a file is named as plain text, also by a slip such as `.text`."""
    return path.lower().endswith((".txt", ".text", ".tx", "_txt"))


@lru_cache(maxsize=4096)  # each commit of a walk has the same files
def may_be_generator(path: str) -> bool:
    """Whether a path is named like a template or a program. Its content has the last word."""
    is_likely = (
        "robots" in path or "config." in path or "next-sitemap" in path or "/routes." in path
    )
    return is_likely and not is_text_file(path) and bool(re.search(GENERATOR_NAMES, path))


def has_tags(data: bytes) -> bool:
    """Whether a file may be a template, whatever its name."""
    # One byte is found many times faster than two.
    possible = (start for start in _TAG_STARTS if all(byte in data for byte in start))
    return data.startswith(b"@") or any(start in data for start in possible)


def is_script(path: str) -> bool:
    return path.endswith(("js", "ts", "sx")) and bool(re.search(rf"\.{SCRIPT}$", path))


def may_be_page(path: str) -> bool:
    return bool(re.search(_PAGE, path)) and not is_foreign(path)


def may_be_settings(path: str) -> bool:
    """Whether a file is named like one that shows a framework, or holds its settings."""
    name = base_name(path)
    is_likely = any(word in name for word in _SETTINGS_WORDS)  # quicker than the pattern
    return is_likely and bool(re.search(_SETTINGS, path)) and not is_foreign(path)


def may_set_noindex(path: str) -> bool:
    """Whether a file may set `noindex`: a page, a layout, a module or a host's settings."""
    return bool(re.search(_SETS_NOINDEX, path)) and not is_foreign(path)


def is_data(path: str) -> bool:
    """Whether a file is media, an archive or a dump. Those are large, and are never searched."""
    return path.rpartition(".")[2].lower() in _DATA_ENDINGS


def is_foreign(path: str) -> bool:
    """Whether a path is in a folder of other people's code, or of test data."""
    return not _FOREIGN_FOLDERS.isdisjoint(path.split("/")[:-1])


def matches_any(globs: Iterable[str], path: str) -> bool:
    return any(matches_glob(glob, path) for glob in globs)


def matches_glob(glob: str, path: str) -> bool:
    """Whether a path matches a glob. Globs start at the root, and a folder means all that is in it.

    `*` stays within a name and `**` spans folders. A lone name with a `*` matches in any folder.
    """
    if "*" in glob and "/" not in glob:
        glob = "**/" + glob
    names = path.split("/")
    reached = {0}
    for part in glob.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        elif part not in ("", "."):
            left = [(at, names[at]) for at in reached if at < len(names)]
            reached = {at + 1 for at, name in left if name == part or fnmatchcase(name, part)}
        if not reached:
            return False
    return True
