"""What a served page says in its headers and its HTML."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timezone
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin
from urllib.request import parse_http_list

from lxml import etree

from robots_hook.quoting import code
from robots_hook.readers.noindex.directives import noindex_for
from robots_hook.sources.hosts import host_of
from robots_hook.sources.served import Response

_LONGEST_DELAY = 10  # seconds, of a refresh that is a redirect
_REFRESH = r"""(?is)\s*(\d{1,9})(?:\.[\d.]*)?\s*[;,\s]\s*(?:url\s*=\s*)?(.*)"""
# A date may have one comma, after the day of the week.
_UNAVAILABLE = r"(?i)unavailable_after\s*:\s*((?:[a-z]+,)?[^,]*)"
_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8-sig", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}


class Noindex(NamedTuple):
    """A header or a tag that asks search engines to drop a page."""

    crawlers: frozenset[str]
    written: str
    is_header: bool

    @property
    def told(self) -> str:
        return f"has the {'header' if self.is_header else 'tag'} {code(self.written)}"


class Markup(NamedTuple):
    is_html: bool = False
    noindex: Sequence[Noindex] = ()
    refresh: str = ""  # the URL to which the page sends its reader at once
    canonicals: Sequence[str] = ()  # of its `Link` headers, and of its head
    scripts: Sequence[str] = ()
    stylesheets: Sequence[str] = ()


def read_markup(response: Response, now: datetime) -> Markup:
    content_type = _content_type(*response.header_values("content-type"))
    may_be_html = "html" in content_type.get_content_type()
    body = response.body if may_be_html else b""
    marked = [name for mark, name in _BYTE_ORDER_MARKS.items() if body.startswith(mark)]
    charset = marked[0] if marked else content_type.get_content_charset()
    tags = _tags_in(body, charset or "utf-8")
    # A page whose own `<meta>` could be read as UTF-8 is in no other kind of UTF.
    if not charset and tags.charset and not tags.charset.lower().startswith("utf"):
        tags = _tags_in(body, tags.charset)

    noindex = [
        Noindex(_told_to_drop(value, "robots", now), f"X-Robots-Tag: {value}", is_header=True)
        for value in response.header_values("x-robots-tag")
    ]
    for name, content in tags.named:
        written = f'<meta name="{name}" content="{content}">'
        noindex.append(Noindex(_told_to_drop(content, name, now), written, is_header=False))

    base = _resolved(response.url, tags.base) or response.url
    targets = (
        _refresh_target(text, base) for text in response.header_values("refresh") + tags.refreshes
    )
    elsewhere = [url for url in targets if url and url != urldefrag(response.url).url]
    has_type = bool(response.header_values("content-type"))
    return Markup(
        is_html=may_be_html and (has_type or b"<" in response.body[:1000]),
        noindex=[statement for statement in noindex if statement.crawlers],
        refresh=elsewhere[0] if elsewhere else "",
        canonicals=list(filter(None, [*_linked(response), _resolved(base, tags.canonical)])),
        scripts=list(dict.fromkeys(_resolved(base, url) for url in tags.scripts)),
        stylesheets=list(dict.fromkeys(_resolved(base, url) for url in tags.stylesheets)),
    )


def _linked(response: Response) -> Iterator[str]:
    """The canonical URLs in the `Link` headers (RFC 8288)."""
    for header in response.header_values("link"):
        for target, parameters in re.findall(r'<([^<>]*)>((?:"[^"]*"|[^,"])*)', header):
            link = Message()
            link["Link"] = f"link{parameters}"
            if "canonical" in str(link.get_param("rel", "", "Link")).lower().split():
                yield _resolved(response.url, target.strip())


def _content_type(*headers: str) -> Message:
    """The last type that is given, as in the Fetch standard. An equal one keeps the charset."""
    found = _parsed_type("text/html")
    for value in parse_http_list(", ".join(headers)):
        parsed = _parsed_type(value)
        is_repeated = parsed.get_content_type() == found.get_content_type()
        if "/" not in value or parsed.get_content_type() == "*/*":
            continue
        if parsed.get_content_charset() or not is_repeated:
            found = parsed
    return found


def _parsed_type(value: str) -> Message:
    parsed = Message()
    parsed["Content-Type"] = value
    return parsed


def _tags_in(body: bytes, charset: str) -> "_Tags":
    """Parse a page. Python decodes it, since lxml stops at a byte that its charset lacks."""
    with suppress(LookupError, ValueError):
        body = body.decode(charset, "replace").encode()
    tags = _Tags()
    parser = etree.HTMLParser(target=tags, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    with suppress(etree.LxmlError):  # as for an empty page
        etree.fromstring(body, parser)
    return tags


class _Tags:
    """Collects the tags that matter, as lxml's parser reports them. No tree is built."""

    def __init__(self) -> None:
        self._depths = {"template": 0, "noscript": 0}
        self.named: list[tuple[str, str]] = []  # each `<meta>` with a name, and its content
        self.refreshes: list[str] = []
        self.scripts: list[str] = []
        self.stylesheets: list[str] = []
        self.base = ""
        self.charset = ""
        self.canonical = ""
        self._is_in_body = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        def value(name: str) -> str:
            return attributes.get(name, "").strip()

        if tag in self._depths:
            self._depths[tag] += 1
        elif self._depths["template"]:
            return  # its content is not a part of the page
        elif tag == "body":
            self._is_in_body = True
        elif tag == "meta":
            if value("http-equiv").lower() == "content-type":
                self.charset = _content_type(value("content")).get_content_charset("")
            self.charset = self.charset or value("charset")
            if value("name"):
                self.named.append((value("name"), value("content")))
            if value("http-equiv").lower() == "refresh" and not self._depths["noscript"]:
                self.refreshes.append(value("content"))
        elif tag == "script" and value("src"):
            self.scripts.append(value("src"))
        elif tag == "base":
            self.base = self.base or value("href")
        elif tag == "link" and value("href"):
            relations = value("rel").lower().split()
            if "stylesheet" in relations:
                self.stylesheets.append(value("href"))
            if "canonical" in relations and not self._is_in_body:
                self.canonical = self.canonical or value("href")

    def end(self, tag: str) -> None:
        if self._depths.get(tag):
            self._depths[tag] -= 1

    def close(self) -> None:
        """lxml asks each target for this."""


def _resolved(base: str, url: str) -> str:
    try:
        return urljoin(base, url) if url else ""
    except ValueError:
        return ""


def _refresh_target(content: str, base: str) -> str:
    found = re.match(_REFRESH, content)
    if not found or int(found[1]) > _LONGEST_DELAY:
        return ""
    written = found[2].strip()
    if written.startswith(("'", '"')):
        written = written[1:].partition(written[0])[0]
    url = _resolved(base, written.strip()).partition("#")[0]
    return url if host_of(url) else ""


def _told_to_drop(content: str, name: str, now: datetime) -> frozenset[str]:
    """The search engines that get `noindex`, or an `unavailable_after` in the past."""

    def as_none(rule: re.Match[str]) -> str:
        """The same engines read `none` and `unavailable_after`."""
        date = _date(rule[1].strip())
        return "none" if date and date < now else "all"

    return frozenset(noindex_for(re.sub(_UNAVAILABLE, as_none, content[:2000]), name))


def _date(text: str) -> datetime | None:
    """A date in the form of ISO 8601, RFC 822 or RFC 850."""
    iso = text.replace("Z", "+00:00")
    rfc = text if ":" in text else f"{text} 00:00:00"
    for read, written in ((datetime.fromisoformat, iso), (parsedate_to_datetime, rfc)):
        with suppress(ValueError, OverflowError):
            date = read(written)
            return date if date.tzinfo else date.replace(tzinfo=timezone.utc)
    return None
