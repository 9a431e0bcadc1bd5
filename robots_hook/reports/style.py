"""How terminal text is laid out."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from robots_hook.quoting import count

Item = TypeVar("Item")

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "bold": "1", "dim": "34"}
_WORD = r"(?:(`+).*?\1|\S)+"  # a code span is never broken


class Style(NamedTuple):
    colour: bool = False
    verbose: bool = False
    width: int = 100
    # Under pre-commit the command is not on the user's PATH, so it is spelt out, with these.
    program: str = ""
    root: str = ""  # the repository, as a prefix
    fix_options: Sequence[str] = ()

    def paint(self, text: str, role: str) -> str:
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if self.colour else text

    @property
    def fix_name(self) -> str:
        return "the command below" if self.program else "`robots-hook fix`"

    def most(self, usual: int) -> int | None:
        return None if self.verbose else usual

    def cut(self, items: Sequence[Item], usual: int) -> tuple[Sequence[Item], int]:
        """Split a list into those to show and a count of the rest. It never hides just one."""
        if self.verbose or len(items) <= usual + 1:
            return items, 0
        return items[:usual], len(items) - usual

    def more(self, hidden: int, noun: str) -> list[str]:
        """The line that counts what `cut` left out."""
        if not hidden:
            return []
        return [f"  ... and {count(hidden, f'more {noun}')} (--verbose shows all)"]

    def wrap(self, text: str, lead: str = "", indent: int | None = None) -> list[str]:
        """Wrap a text after its lead. Later lines start below the text, or at `indent`."""
        taken = len(re.sub(r"\x1b\[[0-9;]*m", "", lead))
        margin = " " * (taken if indent is None else indent)
        if taken + len(text) <= self.width:
            return [lead + text]
        lines: list[str] = []
        for match in re.finditer(_WORD, text):
            word = match[0]
            if lines and taken + 1 + len(word) > self.width:
                lines.append(margin + word)
                taken = len(lines[-1])
            elif lines:
                lines[-1] += " " + word
                taken += 1 + len(word)
            else:
                lines.append(lead + word)
                taken += len(word)
        return lines


def finish(blocks: Iterable[Sequence[str]]) -> str:
    """Join blocks with a blank line, and escape each line that CI could take for a command."""
    text = "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks if block)
    if "::" in text:
        text = re.sub(r"(?m)^( *)::", r"\1\\::", text)
    return text + "\n" if text else ""


def table(
    rows: Sequence[Sequence[str]], style: Style, indent: str = "  ", titles: Mapping[int, str] = {}
) -> list[str]:
    """Columns under a heading row. The widest columns wrap until the table fits.

    Each of the `titles` stands above the row with its number.
    """
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    room = style.width - len(indent) - 2 * (len(widths) - 1)
    widths = [min(width, room) for width in widths]
    least = [_least_width(column) for column in zip(*rows, strict=True)]
    while sum(widths) > room:
        may_shrink = [number for number, width in enumerate(widths) if width > least[number]]
        if not may_shrink:
            break
        widths[max(may_shrink, key=lambda number: widths[number])] -= 1
    lines = []
    for number, row in enumerate(rows):
        if number in titles:
            lines.append(style.paint(titles[number], "bold"))
        cells = [Style(width=width).wrap(cell) for cell, width in zip(row, widths, strict=True)]
        for texts in zip_longest(*cells, fillvalue=""):
            for line in _in_columns(texts, widths):
                lines.append(style.paint(indent + line, "bold") if number == 0 else indent + line)
    return lines


def _in_columns(texts: Sequence[str], widths: Sequence[int]) -> list[str]:
    """Texts side by side. After one that is too wide, the others go on in the next line."""
    lines, start = [""], 0
    for text, width in zip(texts, widths, strict=True):
        if text:
            if lines[-1] and len(lines[-1]) + 2 > start:
                lines.append("")
            lines[-1] = lines[-1].ljust(start) + text
        start += width + 2
    return lines


def _least_width(cells: Iterable[str]) -> int:
    """The width below which a column's words would stick out, within bounds."""
    words = (match[0] for cell in cells for match in re.finditer(_WORD, cell))
    return min(max([12, *map(len, words)]), 44)
