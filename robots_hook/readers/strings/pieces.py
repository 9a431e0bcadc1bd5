"""The robots.txt lines in a file's strings, in the order in which the code names them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from robots_hook import limits
from robots_hook.readers import languages
from robots_hook.readers.languages import BRANCH_WORDS, ELSE_WORDS, MEMBER_SIGNS
from robots_hook.readers.marks import is_unknown, unknown
from robots_hook.readers.source import Unreadable
from robots_hook.readers.strings.literals import Item, Part, lexed, parts_of
from robots_hook.readers.strings.names import Names
from robots_hook.readers.strings.outline import OPENING, Outline, Statement
from robots_hook.readers.strings.separators import Separators
from robots_hook.robots.protocol.markup import RECORD, is_robots_text

_HTTP_METHODS = r"(?i:allow)\s*:\s*(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b"  # a header


class Piece(NamedTuple):
    """One line of robots.txt. With no parts, it is code that may supply lines."""

    parts: list[Part]
    path: list[tuple[Statement, int]]  # each statement and item that leads to it, outermost first
    is_ended: bool = False  # a line end is known to follow it
    joined_with: str | None = None  # a separator that became a part of the line

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts).strip().lstrip("| ")  # Kotlin's margin

    @property
    def item(self) -> Item:
        return self.path[-1][0].items[self.path[-1][1]]

    @property
    def is_cut(self) -> bool:
        """Whether its string ends after a key, so that the next call may write the value."""
        return self.text.endswith(":") and self.item.content.endswith(f"{self.text} ")

    @property
    def arms(self) -> dict[Statement, int]:
        """Each condition and handler that leads to it, with the number of the arm."""
        return {
            statement: _arm_number(statement, at)
            for statement, at in self.path
            if BRANCH_WORDS & set(statement.words) or statement.is_handler
        }

    def may_meet(self, later: "Piece") -> bool:
        """Whether one run may print both."""
        later_path, later_arms = dict(later.path), later.arms
        for statement, _ in self.path:
            if statement.words[0] == "return" and statement.scope in later_path:
                return False
        for statement, arm in self.arms.items():
            # Two handlers never both run. A condition that only one stands under may hold.
            if later_arms.get(statement, -1 if statement.is_handler else arm) != arm:
                return False
        return True

    def matches(self, pattern: str) -> bool:
        return bool(re.match(pattern, self.text))


def _arm_number(statement: Statement, at: int) -> int:
    """How many times a condition has said `else` before one of its items."""
    is_ternary = "?" in statement.words
    return sum(word in ELSE_WORDS or (word == ":" and is_ternary) for word in statement.words[:at])


def _joined(pieces: list[Piece], separator: str | None) -> list[Piece]:
    """The lines that a join makes of these. With an unknown separator, they stay as they are."""
    if separator is None or not pieces:
        return pieces
    before, line_end, _ = separator.partition("\n")
    after = separator.rpartition("\n")[2]
    lines = [pieces[0]]
    for piece in pieces[1:]:
        last = lines.pop()
        if not (_is_next_element(last, piece) and last.parts and piece.parts):
            lines += [last._replace(is_ended=last.is_ended or bool(line_end)), piece]
        elif last.is_ended:
            lines += [last, _with_text(after, piece, "")]
        elif line_end:
            lines += [
                _with_text("", last, before)._replace(is_ended=True),
                _with_text(after, piece, ""),
            ]
        else:
            parts = [*_with_text("", last, separator).parts, *piece.parts]
            joined_with = separator if last.text and piece.text else last.joined_with
            lines.append(
                Piece(parts, (last if last.text else piece).path, piece.is_ended, joined_with)
            )
    return lines


def _is_next_element(last: Piece, piece: Piece) -> bool:
    """Whether two lines come from different elements of one list, and are always printed both."""
    for (one, _), (other, _) in zip(last.path, piece.path, strict=False):
        if one is not other:
            are_elements = all(each.is_element or each.words == ['"'] for each in (one, other))
            return are_elements and last.arms == piece.arms
    return False


def _with_text(before: str, piece: Piece, after: str) -> Piece:
    """A line with some text before and after it, which a separator puts there."""
    first, last = piece.parts[0], piece.parts[-1]
    head = [Part(before, first.start, first.start)] if before.strip() else []
    tail = [Part(after, last.stop, last.stop)] if after.strip("\r") else []
    joined_with = f"\n{before}" if head else piece.joined_with
    return piece._replace(parts=[*head, *piece.parts, *tail], joined_with=joined_with)


class PieceReader:
    """Reads the lines that each statement may print, and follows the constants that it names."""

    def __init__(self, source: str, language: str, top: list[Statement]) -> None:
        self._source, self._language, self._top = source, language, top
        self.names = Names(top)
        self._separators = Separators(language, self.names.find, self.of)
        self._pieces: dict[Statement, list[Piece]] = {}
        self._named: set[Statement] = set()  # the constants whose pieces other code takes in

    def roots(self) -> list[list[Piece]]:
        """The pieces of the file's own code, and of each constant that no other code names."""
        loose = list(self._of_group(self._top, ""))
        held = {
            statement: self.of(statement)
            for statement in self.names.statements
            if statement in self.names.constants
        }
        unnamed = [pieces for constant, pieces in held.items() if constant not in self._named]
        return [pieces for pieces in (loose, *unnamed) if pieces]

    def of(self, statement: Statement) -> list[Piece]:
        """The pieces of a statement, with those of all that it holds or names."""
        if statement not in self._pieces:
            self._pieces[statement] = []  # a function may call itself
            found: list[Piece] = []
            for operands in _sums(statement):
                first = operands[0]
                if statement.words[first.start - 1 : first.start] == ["|>"]:  # Elixir's pipe
                    found = _joined(found, self._separators.within(statement, first))
                found += self._of_sum(statement, operands)
            self._pieces[statement] = found
        if len(self._pieces[statement]) > limits.LINES // 4:
            raise Unreadable("it prints more than the limit on a generator's output")
        return self._pieces[statement]

    def _of_sum(self, statement: Statement, operands: list[range]) -> list[Piece]:
        """Read strings and values that are added together. A value may hold lines of its own."""
        parts: list[Part] = []
        values: dict[int, range] = {}  # each operand that is no string, by where it starts
        here = [(statement, operands[0][0])]
        for operand in operands:
            first, stop = statement.items[operand[0]], statement.items[operand[-1]].stop
            if first.word == '"' and "join" not in statement.words[operand[0] : operand[-1]]:
                parts += self._parts(first)
            else:
                written, values[first.start] = self._source[first.start : stop][:99], operand
                is_end = re.fullmatch(languages.LINE_END_NAME, written)
                parts.append(Part("\n" if is_end else unknown(written), first.start, stop))
        if parts[-1].text.strip() and self._goes_on(statement):
            parts.append(parts[-1]._replace(text=unknown("value"), start=parts[-1].stop))
        lines = [Piece(line, here, is_ended) for line, is_ended in _lines(parts)]
        is_text = is_robots_text([line.text for line in lines]) and not _is_sought(
            statement, operands
        )
        found: list[Piece] = []
        for line in lines:
            said = [part for part in line.parts if part.text.strip()]
            if said and all(is_unknown(part.text) for part in said):
                for part in said:
                    held = self._of_value(statement, values.get(part.start) or part)
                    found += held or [Piece([], here)]
                found[-1] = found[-1]._replace(is_ended=found[-1].is_ended or line.is_ended)
            elif is_text and not line.matches(_HTTP_METHODS):
                found.append(line)
        return found if any(piece.parts for piece in found) else []

    def _parts(self, string: Item) -> Iterator[Part]:
        """A string's parts. An interpolation that only adds strings together is their value."""
        for part in parts_of(string, self._language):
            has_strings = is_unknown(part.text) and re.search("[\"'`]", part.text)
            inner = list(self._lexed_within(part)) if has_strings else []
            if inner and all(item.word in ('"', "+") for item in inner):
                for item in inner:
                    if item.word == '"':
                        yield from self._parts(item)
            else:
                yield part

    def _lexed_within(self, interpolation: Part) -> Iterator[Item]:
        """The items of the code that a string holds."""
        start, stop = interpolation.start, interpolation.stop
        if opening := self._source.find("{", start, stop) + 1:
            start, stop = opening, stop - 1
        return lexed(self._source, self._language, start, stop)

    def _goes_on(self, argument: Statement) -> bool:
        """Whether a call writes this without a line end, and the next call writes a value."""
        call = argument.parent
        if not call or not argument.is_element or self._language in languages.APPEND_TO_LISTS:
            return False
        writes = list(_writes(call))
        if not any(argument in written for _, written in writes):
            return False
        siblings = next((held for held in self._blocks(call) if call in held), [call])
        following = siblings.index(call) + 1
        if following < len(siblings):
            writes += _writes(siblings[following])
        for (name, written), (_, next_written) in pairwise(writes):
            if argument in written and next_written and not re.search("(?i)(?:line|ln)$", name):
                first = next_written[0]
                is_line_end = re.fullmatch(
                    languages.LINE_END_NAME, "".join(first.words).rstrip("(")
                )
                return first.words[0] != '"' and not is_line_end and not self.of(first)
        return False

    def _blocks(self, statement: Statement) -> list[list[Statement]]:
        """The lists of statements, one of which holds this one."""
        return list(statement.parent.inner.values()) if statement.parent else [self._top]

    def _of_value(self, statement: Statement, value: range | Part) -> list[Piece]:
        """The pieces in an operand, or in the code that a string holds."""
        if isinstance(value, Part):
            outline = Outline(self._source, self._language, statement)
            code = outline.of(self._lexed_within(value))
            pieces = (piece for inner in code for piece in self.of(inner))
            return [piece._replace(path=[(statement, 0), *piece.path]) for piece in pieces]
        found: list[Piece] = []
        for at in value:
            held = list(self._of_group(statement.inner.get(at, []), statement.words[at]))
            named = self.names.find(statement.items[at].name, statement)
            is_call = statement.words[at + 1 : at + 2] == ["("] or self._language == "ruby"
            if named in self.names.constants and (is_call or not named.is_function):
                held = self.of(named)
                if held:
                    self._named.add(named)
            found += (piece._replace(path=[(statement, at), *piece.path]) for piece in held)
        return _joined(found, self._separators.within(statement, value)) if found else []

    def _of_group(self, statements: list[Statement], opening: str) -> Iterator[Piece]:
        """The pieces in some brackets. In a list of lines, any other element may supply some."""
        statements = [
            statement for statement in statements if statement not in self.names.constants
        ]
        holding = [statement for statement in statements if self.of(statement)]
        is_list = holding and (
            opening == "[" or sum(statement.words == ['"'] for statement in holding) > 1
        )
        first = statements.index(holding[0]) if holding and opening != "[" else 0
        for statement in statements[first:]:
            if self.of(statement) or not is_list or {"=", ":", "=>"} & set(statement.words):
                yield from self.of(statement)
            elif statement.words == ['"']:
                parts = list(parts_of(statement.items[0], self._language))
                is_ended = "".join(part.text for part in parts).endswith("\n")
                yield Piece(
                    [part for part in parts if part.text != "\n"], [(statement, 0)], is_ended
                )
            else:
                yield Piece([], [(statement, 0)])


def _writes(statement: Statement) -> Iterator[tuple[str, list[Statement]]]:
    """The calls in a statement that write text, each with its name and its arguments."""
    for at, arguments in statement.inner.items():
        name = statement.words[at - 1]
        if statement.words[at] == "(" and re.fullmatch(languages.WRITE_WORD, name):
            yield name, arguments


def _sums(statement: Statement) -> list[list[range]]:
    """Split a statement into runs of operands that are added together."""
    sums: list[list[range]] = []
    pluses, signs = ("+", "..", "<>", "~"), ('"', *OPENING, *MEMBER_SIGNS)
    for at, (last, word) in enumerate(pairwise([",", *statement.words])):
        if word in languages.KEYWORDS or not (statement.items[at].name or word in signs):
            continue
        is_next = sums and sums[-1][-1].stop == at
        if sums and (last in pluses or last == word == '"'):
            sums[-1].append(range(at, at + 1))
        elif is_next and (last in MEMBER_SIGNS or word in (*MEMBER_SIGNS, "(", "[")):
            sums[-1][-1] = range(sums[-1][-1].start, at + 1)
        else:
            sums.append([range(at, at + 1)])
    return sums


def _is_sought(statement: Statement, operands: list[range]) -> bool:
    """Whether code searches for a string, or compares with it, and so does not print it."""
    words, first, last, parent = statement.words, operands[0][0], operands[-1][-1], statement.parent
    near = [*words[first - 1 : first], *words[first + 1 : last + 2]]
    if "grep" in words:
        near.append("grep")
    if parent:
        for at, held in parent.inner.items():
            if statement in held and parent.words[at] == "(":
                near.append(parent.words[at - 1])
    return any(re.fullmatch(languages.SEARCH_WORD, word) for word in near)


def _lines(parts: list[Part]) -> Iterator[tuple[list[Part], bool]]:
    """Each line, and whether a line end follows it. A value right before a record is a line."""
    line: list[Part] = []
    for part in parts:
        if line and is_unknown(line[-1].text) and re.match(RECORD, part.text):
            if line[:-1]:
                yield line[:-1], False
            yield line[-1:], False
            line = []
        if part.text == "\n":
            yield line or [part._replace(text="")], True
            line = []
        elif part.text.strip("\r"):
            line.append(part)
    if line:
        yield line, False
