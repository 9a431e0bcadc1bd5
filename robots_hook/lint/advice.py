"""How a violation is put into words: its message, its labels and its advice."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from robots_hook.lint.harm import Consequence
from robots_hook.readers.document import Place
from robots_hook.robots.protocol.lines import Line


class Lead(Enum):
    """What a piece of advice is. Its value opens it in a report."""

    PROOF = "proof:"
    FIX = "fix:"
    FURTHER_STEP = "and:"
    ALTERNATIVE = "or:"
    BY_HAND = "by hand:"
    ON_PURPOSE = "on purpose?"
    BY_MISTAKE = "by mistake?"
    NOTE = "note:"


class Label(NamedTuple):
    line: Line | Place  # a line of the output, or a place in any file
    text: str
    primary: bool = True
    earlier: bool = False  # a line of the file before the change


class Advice(NamedTuple):
    lead: Lead
    text: str
    lines: Sequence[str] = ()  # to type into the file
    automatic: bool = False  # `fix` does it
    is_for_settings: bool = False  # its lines go into `.robots-hook.toml`
    is_way_to_check: bool = False  # it changes how a site is checked, and not the site
    adds_to_group: bool = False  # its lines go beside those that the group has


def proof(text: str) -> Advice:
    return Advice(Lead.PROOF, text)


def remedy(text: str, lines: Sequence[str] = (), *, automatic: bool = False) -> Advice:
    return Advice(Lead.FIX, text, lines, automatic)


def addition(*lines: str) -> Advice:
    return Advice(Lead.FIX, "add to the group:", lines, adds_to_group=True)


def on_purpose(text: str) -> Advice:
    return Advice(Lead.ON_PURPOSE, text)


def remark(text: str) -> Advice:
    return Advice(Lead.NOTE, text)


class Diagnostic(NamedTuple):
    message: str
    labels: Sequence[Label] = ()
    advice: Sequence[Advice] = ()
    examples: Sequence[str] = ()
    asks_to_close: bool = False  # its advice is to close those URLs
    consequence: Consequence | None = None  # for a heading, where the message would not do


class Caveat(NamedTuple):
    """A fact about one crawler that is no finding. A report says it once, for all its crawlers."""

    words: str  # with `{}` for the crawlers
    token: str
