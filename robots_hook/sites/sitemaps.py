"""The URLs in a sitemap, and in all of those that are committed."""

import gzip
import io
import posixpath
import zlib
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import urljoin
from xml.parsers import expat

from robots_hook import limits
from robots_hook.errors import CheckError
from robots_hook.quoting import code
from robots_hook.robots.protocol.lines import BOM
from robots_hook.robots.protocol.patterns import url_path
from robots_hook.sites.pages import Page
from robots_hook.sources.snapshot import Snapshot

_MOST_FILES = 50
_ROOTS = ("urlset", "sitemapindex", "rss", "feed")
_DEEPEST = 100


class Sitemap(NamedTuple):
    urls: list[str]
    children: list[str]  # of an index


def listed_pages(
    snapshot: Snapshot, published: str, paths: Sequence[str]
) -> tuple[list[Page], list[str]]:
    """The pages in these sitemaps and in those that they name, and why any could not be read."""
    pending, notes = list(paths), []
    by_host: dict[str, list[Page]] = {}
    for path in islice(pending, _MOST_FILES):
        try:
            sitemap = read_sitemap(snapshot.content(path))
        except (CheckError, ValueError, OSError) as error:
            notes.append(
                f"the sitemap {code(path)} was not read, so its pages are not known: "
                f"{code(str(error))}"
            )
            continue
        for url in sitemap.urls:
            parts = url.split("/", 3)
            if len(parts) > 2 and parts[0].lower() in ("http:", "https:"):
                page = Page(url_path("/" + "".join(parts[3:])), path, is_in_sitemap=True)
                by_host.setdefault(parts[2].removeprefix("www."), []).append(page)
        for url in sitemap.children[:_MOST_FILES]:
            child = posixpath.normpath(published + url_path(url)[1:])
            is_published = child.startswith(published) and ".." not in child
            if is_published and child not in pending and snapshot.holds(child):
                pending.append(child)
    # A robots.txt is for one host, which is taken to be the one that most URLs have.
    return max(by_host.values(), key=len, default=[]), notes


def read_sitemap(data: bytes, url: str = "") -> Sitemap:
    """Read a list, an index, a feed or plain text. Anything else is a `ValueError`.

    `url` is where it is served. Only Atom allows a link that is relative to that.
    """
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
        limits.check_size(len(data))
        data = data.removeprefix(BOM).lstrip()
        return _of_xml(data, url) if b"<" in data[:4] else _of_text(data)  # UTF-16 has its own mark
    except (LookupError, OSError, EOFError, zlib.error, expat.ExpatError) as error:
        raise ValueError(str(error)) from None


def _of_text(data: bytes) -> Sitemap:
    urls = data.decode("utf-8", "replace").split()
    if not urls or not all(url.lower().startswith(("http://", "https://")) for url in urls):
        raise ValueError("it is neither XML nor a list of URLs")
    return Sitemap(urls, [])


def _of_xml(data: bytes, url: str) -> Sitemap:
    if data[:20].lower().startswith((b"<!doctype html", b"<html")):
        raise ValueError("it is an HTML page")
    found = Sitemap([], [])
    names: list[str] = []  # of the open elements
    bases = [url]  # the document's, and that of each open element
    text: list[str] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        names.append(name.rpartition(":")[2])
        base = attributes.get("xml:base")
        bases.append(urljoin(bases[-1], base.strip()) if base else bases[-1])
        text.clear()
        if names[0] not in _ROOTS or len(names) > _DEEPEST:
            raise ValueError(f"it has the element <{name}>, which no sitemap has there")
        if names == ["feed", "entry", "link"] and attributes.get("rel", "alternate") == "alternate":
            found.urls.append(urljoin(bases[-1], attributes.get("href", "").strip()))

    def end(name: str) -> None:
        is_rss_link = name == "link" and names == ["rss", "channel", "item", "link"]  # no atom:link
        if is_rss_link or names == ["urlset", "url", "loc"]:
            found.urls.append("".join(text).strip())
        elif names == ["sitemapindex", "sitemap", "loc"]:
            found.children.append("".join(text).strip())
        names.pop()
        bases.pop()

    def refuse_entity(*declaration: object) -> None:
        raise ValueError("it declares entities of its own")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text.append, refuse_entity
    parser.Parse(data, True)
    return found
