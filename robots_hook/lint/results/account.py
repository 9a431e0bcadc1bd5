"""The account of a change, as data. The lead tells its effects, and the diff shows its rows."""

from enum import IntEnum, auto
from typing import NamedTuple

from robots_hook.limits import WORK_STEPS
from robots_hook.lint.harm import Harm
from robots_hook.robots.diff.search import Search
from robots_hook.robots.diff.signals import SignalChange
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.terms import Terms

_STEPS_FOR_WORDS = 1_000_000


def search_for_words(search: Search) -> Search:
    """A search with a limit of its own, so that costly words get shorter, and refuse no commit."""
    own = Search()
    own.meter.spend(WORK_STEPS - _STEPS_FOR_WORDS)
    return own


class Moved(NamedTuple):
    """A pattern whose URLs open or close."""

    verb: str  # `opened` or `closed`
    path: str  # as it is written; empty for a value that could not be worked out
    pages: tuple[str, ...] = ()  # the site's own, where it has any there
    is_from_cloudflare: bool = False


class DiffRow(NamedTuple):
    """Crawlers that have the same change."""

    tokens: tuple[str, ...]  # the best known first, and `*` before all; none that is unknown
    site: str = ""  # `opened` or `closed`, where that is true of the site at large
    still_open: Terms | None = None  # what may be fetched of a site that closes
    moved: tuple[Moved, ...] = ()  # but for what `site` implies
    signals: tuple[SignalChange, ...] = ()
    delay: tuple[str | None, str | None] | None = None
    group_move: str = ""  # `new group` or `group removed`, where that is so for all
    unlike: tuple[str, ...] = ()  # beside `*`: the named crawlers for which it does not hold
    # Each path that `*` opens, with the crawlers that keep a copy of its Disallow.
    left_behind: tuple[tuple[str, tuple[str, ...]], ...] = ()
    remarks: tuple[str, ...] = ()  # by vendors, where they change an answer
    is_from_cloudflare: bool = False  # its site, or its signals
    line: Line | None = None  # where a review pins it
    when: str = ""

    @property
    def has_effect(self) -> bool:
        return bool(self.site or self.moved or self.signals or self.delay)

    @property
    def opens(self) -> bool:
        return self.site == "opened" or any(moved.verb == "opened" for moved in self.moved)


class Act(IntEnum):
    """What a change does. Of two that do the same harm, the first is told first."""

    NOT_SERVED = auto()
    ENDS_OPT_OUT = auto()
    GRANTS_PATHS = auto()
    OPENS_SITE = auto()
    OPENS_SITE_BUT_REFUSES = auto()
    OPENS_PATHS = auto()
    CLOSES_FOR_PURPOSE = auto()
    ADDS_OPT_OUT = auto()
    LIMITS_TO_PATHS = auto()
    REFUSES_PATHS = auto()
    CONSENTS = auto()
    CONTRADICTS = auto()
    CLOSES_SITE = auto()
    CLOSES_PATHS = auto()
    CHANGES_SIGNAL = auto()
    CHANGES_DELAY = auto()
    REMOVES_RECORD = auto()
    REPLACES_RECORD = auto()
    ADDS_RECORD = auto()
    GIVES_GROUP = auto()
    TAKES_GROUP = auto()


class Effect(NamedTuple):
    """One thing that a change does: to whom, for which purpose or paths, and how bad it is."""

    act: Act
    harm: Harm = Harm.NONE
    tokens: tuple[str, ...] = ()  # the best known first, and `*` before all
    purpose: str = ""
    paths: tuple[str, ...] = ()  # as written; or the keys of signals or records
    exceptions: tuple[str, ...] = ()
    is_partial: bool = False  # with `*`: it does not hold for some named crawler
    is_conflict: bool = False  # it comes from two signals that disagree
    when: str = ""
