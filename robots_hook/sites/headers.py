"""The `X-Robots-Tag` headers that a site's hosting configuration sets."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from robots_hook.readers.data import read_data, table
from robots_hook.readers.noindex.directives import Channel, Directive, says_noindex
from robots_hook.readers.source import SourceFile
from robots_hook.sites.project import Project

_NAME = "x-robots-tag"
_WILDCARD = r"(?:\*|:\w+\*|(?::\w+)?\(\.\*\))$"


class Header(NamedTuple):
    source: str  # the paths that get it, as the configuration writes them
    directive: Directive

    def covers(self, url: str) -> bool:
        head = re.sub(_WILDCARD, "", self.source)
        if head == self.source:
            return url.rstrip("/") == head.rstrip("/")
        return url.startswith(head) or (":" in self.source and f"{url}/" == head)


def listed_headers(file: SourceFile, entries: object, base: str = "") -> Iterator[Header]:
    """Read the list that Next.js and Vercel share. An entry for some hosts only is left out."""
    for entry in _tables(entries):
        if entry.get("has") or entry.get("missing"):
            continue
        for header in _tables(entry.get("headers")):
            if str(header.get("key")).lower() == _NAME:
                source = str(entry.get("source"))
                directive = _directive(file, source, str(header.get("value")))
                yield Header(base + source, directive._replace(channel=Channel.LISTED_HEADER))


def _tables(value: object) -> list[Mapping[str, Any]]:
    return [table(item) for item in value] if isinstance(value, list) else []


def hosting_headers(project: Project, published: str | None) -> Iterator[Header]:
    if file := _naming_the_header(project, "vercel.json"):
        yield from listed_headers(file, table(read_data(file.text, "json")).get("headers"))
    if file := _naming_the_header(project, "netlify.toml"):
        yield from _in_netlify_toml(file)
    if published is not None and (file := _naming_the_header(project, f"{published}_headers")):
        yield from _in_headers_file(file)


def _in_netlify_toml(file: SourceFile) -> Iterator[Header]:
    for entry in _tables(table(read_data(file.text, "toml")).get("headers")):
        source = str(entry.get("for"))
        for name, value in table(entry.get("values")).items():
            if name.lower() != _NAME:
                continue
            # Netlify takes a list, or a string of several lines, for several headers.
            for sent in value if isinstance(value, list) else str(value).splitlines():
                yield Header(source, _directive(file, source, str(sent)))


def _in_headers_file(file: SourceFile) -> Iterator[Header]:
    source = ""
    for line in file.text.lstrip("\ufeff").splitlines():
        name, _, value = line.strip().partition(":")
        if name.startswith(("/", "http")):
            source = line.strip()
        elif name.lower().lstrip("! ") == _NAME:
            yield Header(source, _directive(file, source, value)._replace(removes="!" in name))


def _naming_the_header(project: Project, name: str) -> SourceFile | None:
    file = project.file(name)
    return file if file and _NAME in file.text.lower() else None


def _directive(file: SourceFile, source: str, value: str) -> Directive:
    name = re.compile(_NAME, re.IGNORECASE)
    path = re.search(rf"""(?m)(?:^|["'`]){re.escape(source)}(?:["'`]|\s*$)""", file.text)
    found = name.search(file.text, path.start() if path else 0) or name.search(file.text)
    place = file.place(*(found.span() if found else (0, 0)))
    return Directive(place, says_noindex(value), Channel.HEADER)
