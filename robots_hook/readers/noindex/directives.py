"""One statement on indexing, as production makes it."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from robots_hook.readers.document import Place
from robots_hook.readers.marks import NOT_READ, unknowns_in
from robots_hook.robots.crawlers.table import SEARCH_CRAWLERS

# The names of the `<meta>` tags that search engines read, with those that read each.
_READERS = {
    "robots": SEARCH_CRAWLERS,
    "googlebot": ("googlebot",),
    "bingbot": ("bingbot",),
    "msnbot": ("bingbot",),
}
TAG_NAMES = tuple(_READERS)
# The rules by which each drops a page. Bing's list of rules has no `none`.
_DROPPING = {"googlebot": {"noindex", "none"}, "bingbot": {"noindex"}}
# The rules that have a colon of their own, and so look like a crawler's name.
_RULES_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


class Channel(Enum):
    """Where a statement is made."""

    TAG = auto()
    HEADER = auto()
    # In each of the following, the last statement replaces those before it.
    METADATA = auto()
    HEAD = auto()  # `next/head`
    LISTED_HEADER = auto()  # in the list that Next.js and Vercel share


class Directive(NamedTuple):
    place: Place
    is_noindex: bool | None  # None: it depends on something that is not known
    channel: Channel = Channel.TAG
    name: str = "robots"  # of the tag
    removes: bool = False  # it takes away the earlier statements of its channel


def noindex_for(content: str, name: str = "robots") -> set[str]:
    """The search crawlers to which one robots tag or `X-Robots-Tag` header says `noindex`.

    In a header, a crawler's name and a colon start the rules for that crawler alone.
    """
    found: set[str] = set()
    for rule in content.lower().split(","):
        prefixed = re.match(r"\s*([a-z][\w-]*)\s*:(.*)", rule)
        if prefixed and prefixed[1] not in _RULES_WITH_A_VALUE:
            name, rule = prefixed.groups()
        if ":" not in rule:
            words = set(rule.replace(";", " ").split())
            readers = _READERS.get(name.strip().lower(), ())
            found.update(key for key in readers if words & _DROPPING[key])
    return found


def says_noindex(content: str) -> bool | None:
    """Whether a content in a source has `noindex` for a search crawler. None: not known."""
    if NOT_READ in content or any(unknowns_in(content)) or "{" in content:
        return None
    return bool(noindex_for(content))


def agreed(answers: Iterable[bool | None]) -> bool | None:
    """The answer that all of production's runs give."""
    found = set(answers)
    return found.pop() if len(found) == 1 else None


def deciding(directives: Iterable[Directive]) -> Place | None:
    """Where a page gets its `noindex`, of directives that are given from the outermost in."""
    standing: list[Directive] = []
    for directive in directives:
        if directive.removes or directive.channel not in (Channel.TAG, Channel.HEADER):
            replaced = directive.channel, directive.name
            standing = [old for old in standing if (old.channel, old.name) != replaced]
        standing.append(directive)
    return next((directive.place for directive in standing if directive.is_noindex), None)
