"""Paths and patterns in one canonical spelling, and matching between them.

A *glob* is a canonical pattern that must match the whole URL: `/a` is the glob `/a*`, and
`/a$` the glob `/a`. Only `*` is special in it.
"""

import re
from functools import lru_cache
from typing import NamedTuple

ALWAYS_ALLOWED = "/robots.txt"

_UNRESERVED = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"
PATH_CHARACTERS = _UNRESERVED + "!$&'()+,;=:@/?[]"
_PLAIN = re.escape(PATH_CHARACTERS + "*")
# An escape, or a run of other characters. One class comes first, since that is quick to search for.
_TO_RESPELL = re.compile(f"[^{_PLAIN}](?:(?<=%)[0-9A-Fa-f]{{2}}|(?<!%)[^{_PLAIN}%]*)")
# `example.com` is a host and `index.html` a file; before a `/`, any dotted name is a host.
_BARE_HOST = (
    r"(?i)(?:[\w-]+\.)+[\w-]+(?::\d+)?/|(?:localhost|www\.[\w.-]+|[\w.-]+:\d+"
    r"|[\w.-]+\.(?:com|org|net|edu|gov|dev|app|io|co))(?:[/?]|$)"
)
_ORIGIN = r"[A-Za-z][A-Za-z0-9+.-]*://[^/?]*"


class Rule(NamedTuple):
    """An Allow or Disallow. Of two rules that match, the greater wins."""

    length: int
    allow: bool
    glob: str

    @property
    def is_blanket(self) -> bool:
        """Whether it matches every URL."""
        return self.glob in ("/*", "*", "*/*")


def permits(rule: Rule | None) -> bool:
    return rule is None or rule.allow


def forbids(rule: Rule | None) -> bool:
    return rule is not None and not rule.allow


def _respell(match: re.Match[str]) -> str:
    found = match[0]
    if found[0] == "%":
        char = chr(int(found[1:], 16))
        return char if char in _UNRESERVED or char == "$" else found.upper()
    return "%" + found.encode("utf-8", "surrogateescape").hex("%").upper()


def canonical(text: str) -> str:
    return _TO_RESPELL.sub(_respell, text)


def looks_like_url(text: str) -> bool:
    """Tell a path or a URL from a crawler's name, such as `archive.org_bot/1.0`."""
    return bool(re.match(r"(?i)/|https?://|[a-z0-9.-]+\.[a-z]{2,}/(?![\d.]+\b)\S*$", text))


def typed_path(url: str) -> str:
    """The canonical path of a URL that a person typed, perhaps without its scheme."""
    lacks_scheme = not url.startswith("/") and re.match(_BARE_HOST, url)
    return url_path(f"https://{url}" if lacks_scheme else url)


def url_path(url: str) -> str:
    """The canonical path and query of a path or a whole URL."""
    path = url.partition("#")[0]
    if not path.startswith("/"):
        origin = re.match(_ORIGIN, path)
        path = "/" + (path[origin.end() :] if origin else path).removeprefix("/")
    return canonical(path).replace("*", "%2A")


@lru_cache(maxsize=2**16)
def read_rule(pattern: str, allow: bool = False) -> Rule | None:
    """Read a pattern as a rule. None if it can match no URL, as the empty one cannot."""
    if not pattern.startswith(("/", "*")):
        return None
    text = canonical(pattern)
    glob = text[:-1] if pattern.endswith("$") else text + "*"
    if "**" in glob:
        glob = re.sub(r"\*+", "*", glob)
    return Rule(len(text), allow, glob)


def matches(glob: str, url: str) -> bool:
    """Whether a URL matches a glob. It never backtracks: each part takes its first place."""
    if len(glob) > 2 * len(url) + 1:
        return False  # it has more literal characters than the URL
    head, *parts = glob.split("*")
    if not parts:
        return url == head
    tail = parts.pop()
    at, stop = len(head), len(url) - len(tail)
    if at > stop or not url.startswith(head) or not url.endswith(tail):
        return False
    for part in parts:
        at = url.find(part, at, stop)
        if at < 0:
            return False
        at += len(part)
    return True
