"""How a text in code writes its lines, so that advice can be pasted into it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from robots_hook.readers.languages import FORMAT_WORD, RESERVE_THE_DOLLAR
from robots_hook.readers.strings.pieces import Piece
from robots_hook.readers.strings.texts import Text

_WRITTEN_LINE_END = r"(?:\\r)?\\n|%n|(?:`r)?`n"


class Form(NamedTuple):
    """By default, lines are written as they are, as in a string of several lines."""

    line_end: str = ""  # the escape between the lines of one string
    is_open_ended: bool = False  # that string's last line has no line end
    before: str = ""  # the code around a line that has a string of its own
    after: str = ""
    reserved: str = ""  # the signs that the string reads as code

    def write(self, records: Sequence[str]) -> list[str]:
        """These lines of robots.txt as code."""
        if self.line_end:
            lead = self.line_end if self.is_open_ended else ""
            return [lead + "".join(record + self.line_end for record in records)]
        return [self.before + record + self.after for record in records]


def form_of(text: Text, source: str, language: str) -> Form:
    """The form of a text's last line."""
    piece = next(piece for piece in reversed(text.pieces) if piece.parts)
    return _layout(piece, source)._replace(reserved=_reserved_signs(piece, source, language))


def _layout(piece: Piece, source: str) -> Form:
    """How a line is set apart from the others."""
    statement, _ = piece.path[-1]
    start, stop = piece.parts[0].start, piece.parts[-1].stop
    ending = re.match(_WRITTEN_LINE_END, source[stop : stop + 4])
    leading = re.search(f"(?:{_WRITTEN_LINE_END})$", source[max(start - 4, 0) : start])
    if line_end := ending or leading:
        return Form(line_end[0], is_open_ended=not ending)
    string = piece.item
    if statement.words != ['"'] or not statement.parent or "\n" in string.content:
        return Form()
    is_alone = any(held == [statement] for held in statement.parent.inner.values())
    if is_alone and not statement.parent.is_element and "[" not in statement.parent.words:
        first, last = statement.parent.items[0].start, statement.parent.items[-1].stop
        semicolon = ";" if source.startswith(";", last) else ""
        return Form(before=source[first:start], after=source[stop:last] + semicolon)
    return Form(before=source[string.start : start], after=source[stop : string.stop] + ",")


def _reserved_signs(piece: Piece, source: str, language: str) -> str:
    """The signs that a line's string reads as code."""
    string = piece.item
    signs = "" if string.is_raw else "\\"
    if quote := re.search(r"""(?<!["'])["'`]\Z""", source[string.start : string.offset]):
        signs += quote[0]
    if language in RESERVE_THE_DOLLAR and not string.is_raw:
        signs += "$"
    words = [word for statement, _ in piece.path[-2:] for word in statement.words]
    is_printed = any(re.fullmatch(FORMAT_WORD, word) for word in words)
    if is_printed or re.search("%[nsv]", string.content):
        signs += "%"
    return signs
