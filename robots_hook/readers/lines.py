"""A generator's lines, with their places, to the text that is judged."""

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple, Protocol

from robots_hook import limits
from robots_hook.quoting import code
from robots_hook.readers.document import Output, Place, Unread
from robots_hook.readers.marks import (
    NOT_READ,
    UNSERVED,
    WAIVER,
    WHOLE_PROPERTY,
    placeholder,
    unknowns_in,
    with_placeholders,
    without_marks,
)
from robots_hook.readers.source import SourceFile, Unreadable
from robots_hook.robots.protocol.lines import FILE_KEYS, RULE_KEYS, SIGNAL_KEYS

_LITERAL_LINE = re.compile(r"[ \t]*([^\r\n]*)(?:\r\n?|\n|\Z)")

_HIDING_KEYS = {"user-agent": "a crawler's name", **dict.fromkeys(SIGNAL_KEYS, "a signal")}


class TextSlot(NamedTuple):
    """Where a line stands in literal text, and how a line is written beside it."""

    file: SourceFile
    start: int
    stop: int
    separator: str
    quote: str = ""  # of the string that it is in
    is_element: bool = False  # the span is a whole string in a list, with its quotes

    @property
    def writer(self) -> Hashable:
        return self.file.path, self.start


class Slot(Protocol):
    """Where a line can be edited. Each reader has its own kind."""

    @property
    def writer(self) -> Hashable:
        """What in the source writes the line. A loop's body is the same for all its passes."""


class SourceLine(NamedTuple):
    text: str  # with marks for unknowns
    place: Place
    slot: Slot | None = None
    unknown_place: Place | None = None  # of its first unknown, where that is known


def waiver_line(comment: str, place: Place) -> SourceLine | None:
    """A waiver in the source's own comment, as a line of robots.txt."""
    found = re.search(rf"{WAIVER}.*?(?=\*/|#\}}|-?%>|\?>|\{{%|-->|--\}}\}}|[\r\n]|\Z)", comment)
    return SourceLine(f"# {found[0].strip()}", place) if found else None


def waivers_in(file: SourceFile) -> Iterator[SourceLine]:
    """Every waiver of a file, in whichever comment it stands."""
    for found in re.finditer(f"{WAIVER}.*", file.text):
        if waiver := waiver_line(found[0], file.place(*found.span())):
            yield waiver


def with_waivers_above(
    lines: Sequence[SourceLine], file: SourceFile, comments: Sequence[tuple[int, int]]
) -> list[SourceLine]:
    """Put the waivers in a file's comments among the lines of a text that it holds.

    One is for the group below it. One above the text's first line is for each of its groups.
    """
    found = (
        waiver_line(file.text[start:stop], file.place(start, stop)) for start, stop in comments
    )
    numbers = sorted({line.place.line for line in lines})
    by_line: dict[int | None, list[SourceLine]] = {}
    for waiver in filter(None, found):
        below = next((number for number in numbers if number >= waiver.place.line), None)
        if "allow-file" in waiver.text or (below == numbers[0] and below - waiver.place.line <= 3):
            by_line.setdefault(None, []).append(waiver)
        elif below and below != numbers[0]:
            by_line.setdefault(below, []).append(waiver)
    result = []
    for line in lines:
        own = by_line.get(line.place.line, [])
        is_agent = line.text.lower().startswith("user-agent")
        result += [line, *by_line.get(None, []), *own] if is_agent else [*own, line]
    return result


def assemble(
    lines: Sequence[SourceLine], varying: Collection[str]
) -> tuple[Output, list[SourceLine]]:
    """The output, and the source line of each of its lines."""
    judged: list[SourceLine] = []
    unread: list[Unread] = []
    unserved = []
    for line in lines:
        if UNSERVED in line.text:
            unserved.append((len(judged) + 1, without_marks(line.text.partition(UNSERVED)[2])))
        names, text = unknowns_in(line.text), with_placeholders(line.text)
        content = text.partition("#")[0]
        names = [name for name in names if placeholder(name) in content]
        key = _key(content)
        what = "a whole line" if "[" in key or not key else _HIDING_KEYS.get(key)
        if WHOLE_PROPERTY in line.text:
            what = "a list of paths"
        not_read = [name for name in names if NOT_READ in name and key not in FILE_KEYS]
        if not_read or (names and what):
            name = without_marks((not_read or names)[0])
            if not_read:
                why = f"{code(name)} is beyond what robots-hook can work out"
            else:
                why = f"{code(name)} stands for {what}, and its value could not be worked out"
            unread.append(Unread(len(judged) + 1, name, why))
            line = line._replace(place=line.unknown_place or line.place)
            if key not in RULE_KEYS and key != "user-agent":
                judged.append(line._replace(text=f"# {text.strip()}", slot=None))
                text = text.strip().removeprefix(placeholder(names[0]))
                if text.partition(":")[0].strip().lower() not in RULE_KEYS | {"user-agent"}:
                    continue
        judged.append(line._replace(text=well_formed(text) if names else text))
    every = (name for line in lines for name in unknowns_in(line.text))
    unknowns = {placeholder(name): without_marks(name) for name in every}
    unknowns |= {line: line for line in varying}
    data = "".join(line.text + "\n" for line in judged).encode("utf-8", "surrogateescape")
    return Output(data, unknowns=unknowns, unread=unread, unserved=unserved), judged


def _key(content: str) -> str:
    """A line's key. Where the colon is missing, its first word, so that the slip is reported."""
    found = re.match(r"\s*([A-Za-z][\w-]*)\s+[/*\[]|([^:]*):", content)
    return (found[1] or found[2]).strip().lower() if found else ""


def well_formed(line: str) -> str:
    """Start a value that opens with an unknown as its key needs."""
    line = re.sub(r"(?i)^(\s*(?:dis)?allow\s*:\s*)(?=\[)", r"\1/", line)
    return re.sub(r"(?i)^(\s*sitemap\s*:\s*)(?=\[)(?![^/]*://)", r"\1https://", line)


def split_lines(text: str) -> list[str]:
    if len(text) > 4 * limits.GENERATOR_BYTES or text.count("\n") > limits.LINES // 4:
        raise Unreadable("it prints more than the limit on a generator's output")
    return re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))


def literal_lines(file: SourceFile, start: int, stop: int) -> Iterator[tuple[int, int, str]]:
    """Each line of a literal text: the span of its content, and its text with its line end."""
    for found in _LITERAL_LINE.finditer(file.text, start, stop):
        if found[0]:
            yield found.start(1), found.end(1), found[0]
