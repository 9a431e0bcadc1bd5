"""Edits by whole lines."""

from collections.abc import Iterable
from typing import NamedTuple

from robots_hook.robots.protocol.lines import BOM, Line
from robots_hook.robots.protocol.robots import Robots


class Edit(NamedTuple):
    position: int  # how many of the file's lines stand before it
    texts: tuple[str, ...]
    replaces: bool = False  # the line that follows


def insert_before(line: Line, texts: Iterable[str]) -> Edit:
    return Edit(line.number - 1, tuple(texts))


def insert_after(line: Line, texts: Iterable[str]) -> Edit:
    return Edit(line.number, tuple(texts))


def replace(line: Line, *texts: str) -> Edit:
    return Edit(line.number - 1, texts, replaces=True)


def apply(robots: Robots, edits: Iterable[Edit]) -> bytes:
    """Make the edits. New lines get their neighbour's line end, and no final one is added."""
    lines = robots.lines
    final_end = lines[-2].end if len(lines) > 1 else "\n"
    ends = [line.end or final_end for line in lines]
    old = [line.text + end for line, end in zip(lines, ends, strict=True)]
    added = [""] * (len(lines) + 1)
    for edit in edits:
        neighbour = edit.position if edit.replaces else max(edit.position - 1, 0)
        end = ends[neighbour] if ends else "\n"
        text = "".join(text + end for text in edit.texts)
        if edit.replaces:
            old[edit.position] = text
        else:
            added[edit.position] += text
    whole = "".join(new + line for new, line in zip(added, [*old, ""], strict=True))
    if lines and not lines[-1].end:
        whole = whole.removesuffix("\n").removesuffix("\r")
    bom = BOM if robots.data.startswith(BOM) else b""
    return bom + whole.encode("utf-8", "surrogateescape")
