"""Splitting a template at its tags, and nesting a flat list of them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from robots_hook.readers.data import split_front_matter
from robots_hook.readers.source import SourceFile, Unreadable
from robots_hook.readers.templates.expressions import not_read
from robots_hook.readers.templates.syntax import Op, Tag

_OPENING = (Op.IF, Op.FOR, Op.CAPTURE, Op.SCOPE, Op.BLOCK, Op.SKIP)
_DEEPEST = 50

STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""


class Segment(NamedTuple):
    """A tag. With no opening, the text between two."""

    start: int
    stop: int
    opening: str = ""
    code: str = ""


def segments(
    file: SourceFile, pattern: str, trims: Callable[[str, str], tuple[str, str]]
) -> Iterator[Segment]:
    """Split a file. `pattern` has the groups `open`, `code` and `close`.

    From a tag's opening and closing, `trims` gives the characters that it takes from the text
    before it, and a pattern for what it takes from the text after it.
    """
    text, tags = file.text, re.compile(pattern, re.DOTALL)
    at = split_front_matter(text)[2] or int(text.startswith("\ufeff"))
    while found := tags.search(text, at):
        if found["close"] is None:
            raise Unreadable("this tag is never closed", file.place(*found.span("open")))
        before, after = trims(found["open"], found["close"])
        yield Segment(at, at + len(text[at : found.start()].rstrip(before)))
        yield Segment(*found.span(), found["open"], found["code"])
        gap = re.compile(after).match(text, found.end())
        at = gap.end() if gap else found.end()
    yield Segment(at, len(text))


def dashes(opening: str, closing: str) -> tuple[str, str]:
    """A dash at either end of a tag takes all the white space on that side."""
    before = " \t\r\n" if opening.rstrip().endswith("-") else ""
    return before, r"\s*" if closing.lstrip().startswith("-") else ""


def nested(
    file: SourceFile, found: Iterable[Segment], read: Callable[[Segment], Iterable[Tag]]
) -> list[Tag]:
    """Read each tag, and put what follows one that opens a block into that block."""
    top = Tag(Op.BLOCK)
    blocks = [(top, top.body)]  # each with the part that is being filled
    for segment in found:
        for tag in read(segment) if segment.opening else [Tag(Op.TEXT)]:
            tag.at(segment.start, segment.stop)
            block, part = blocks[-1]
            if tag.op in (Op.ELSE, Op.END) and block is top:
                raise Unreadable(
                    "this tag belongs to no open block", file.place(tag.start, tag.stop)
                )
            if tag.op is Op.END:
                blocks.pop()
            elif tag.op is Op.ELSE and tag.expression:
                tag.op = Op.IF
                block.otherwise.append(tag)
                blocks[-1] = tag, tag.body
            elif tag.op is Op.ELSE:
                blocks[-1] = block, block.otherwise
            else:
                part.append(tag)
                if tag.op in _OPENING:
                    blocks.append((tag, tag.body))
            if len(blocks) > _DEEPEST:
                raise Unreadable("its blocks nest too deep", file.place(tag.start, tag.stop))
    if (block := blocks[-1][0]) is not top:
        raise Unreadable("this block is never closed", file.place(block.start, block.stop))
    return top.body


def with_raw_blocks(
    found: Iterable[Segment], text: str, raw: str, comment: str = ""
) -> Iterator[Segment]:
    """Join all that stands in a block of raw text, or in a comment, into one segment."""
    word, start = "", 0
    for segment in found:
        own = segment.code.split()[:1] if segment.opening.startswith("{%") else []
        if word and own == [f"end{word}"]:
            opening = "{#" if word == comment else ""
            yield Segment(start, segment.start, opening, text[start : segment.start])
            word = ""
        elif not word and own in ([raw], [comment]):
            word, start, first = own[0], segment.stop, segment
            if text[start - 3] == "-":
                start = len(text) - len(text[start:].lstrip())
        elif not word:
            yield segment
    if word:
        yield first._replace(code="end")


def unknown_tag(word: str, source: str, text: str) -> Iterator[Tag]:
    """A tag outside the subset. If it opens a block, that is skipped as a whole."""
    if word.startswith("end"):
        yield Tag(Op.END)
    else:
        yield Tag(Op.UNREAD, not_read(source))
        if re.search(rf"\bend{re.escape(word)}\b", text):
            yield Tag(Op.SKIP)
