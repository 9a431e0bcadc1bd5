"""A file's code as nested statements, by its brackets, punctuation and indentation alone."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from robots_hook.readers import languages
from robots_hook.readers.languages import CONTROL_WORDS, ELSE_WORDS, FUNCTION_WORDS
from robots_hook.readers.strings.literals import Item, parts_of

INDENT = "\t"
OPENING = ("(", "[", "{", INDENT)


class Statement:
    """A statement, an element of a list, or an argument of a call."""

    def __init__(self, parent: "Statement | None", is_element: bool) -> None:
        self.parent, self.is_element = parent, is_element
        self.items: list[Item] = []
        self.words: list[str] = []
        self.inner: dict[int, list[Statement]] = {}  # in the brackets or the block at each item

    def inside(self) -> Iterator["Statement"]:
        """This statement, and every one within it."""
        yield self
        for held in self.inner.values():
            for statement in held:
                yield from statement.inside()

    @property
    def label(self) -> str:
        """The name of the constant or the property that it sets, if any."""
        if self.defines:
            return self.defines
        is_set = self.words[1:2] in ([":"], ["="], ["=>"])
        return (self.items[0].name or self.items[0].content[:30]) if is_set else ""

    @cached_property
    def is_function(self) -> bool:
        words = set(self.words)
        has_body = {"(", "{"} <= words or ("do" in words and "|" not in words)
        is_method = has_body and not words & {*CONTROL_WORDS, "=", "new", "class", "defmodule"}
        return bool(words & FUNCTION_WORDS) or {"(", "=>"} <= words or is_method

    @cached_property
    def is_route(self) -> bool:
        """Whether it tests for `/robots.txt`, or gives that URL a block, and so is its handler."""
        heads = [self, *next(iter(self.inner.values()), ())]
        is_named = any(item.content.endswith("robots.txt") for head in heads for item in head.items)
        has_block = is_named and any("{" in inner.words for inner in self.inside() if inner != self)
        return is_named and (self.words[0] in ("if", "case") or (has_block and not self.defines))

    @property
    def is_handler(self) -> bool:
        return self.is_route or (self.is_function and not self.defines and not self.scope)

    @cached_property
    def scope(self) -> "Statement | None":
        """The function or the handler that holds it."""
        parent = self.parent
        return parent if not parent or parent.is_function or parent.is_route else parent.scope

    @cached_property
    def block(self) -> "Statement":
        """Its function, or else its statement at the top of the file or of a class."""
        if self.is_function or self.is_route or not self.parent:
            return self
        is_part = self.is_element or self.parent.defines or CONTROL_WORDS & set(self.parent.words)
        return self.parent.block if self.scope or is_part else self

    @cached_property
    def defines(self) -> str:
        """The name that it gives a function or a value, if any."""
        ends = ["=", ":=", *(OPENING if self.is_function else ())]
        end = next((at for at, word in enumerate(self.words) if word in ends), 0)
        head = self.items[: self.words.index(":") if ":" in self.words[:end] else end]
        if self.is_element or {*CONTROL_WORDS, "[", '"', "return"} & {item.word for item in head}:
            return ""
        names = [item.name for item in head if item.name not in ("", *FUNCTION_WORDS)]
        # In Go, a variable's type follows its name.
        return names[1] if len(names) > 2 and names[0] == "var" else "".join(names[-1:])


class _Group(NamedTuple):
    """Brackets, or an indented block, whose end has not come yet."""

    statements: list[Statement]
    holder: Statement | None
    is_list: bool  # its statements are elements or arguments, and a new line does not part them
    indentation: int | None  # None for brackets, in which it means nothing


class Outline:
    """Builds the statements of some items, which stand in `parent` if they are in a string."""

    def __init__(self, source: str, language: str, parent: Statement | None = None) -> None:
        self._source, self._language = source, language
        self._open = [_Group([], parent, is_list=bool(parent), indentation=0)]  # outermost first
        self._current: Statement | None = None

    def of(self, items: Iterable[Item]) -> list[Statement]:
        last = Item("\\", 0, 0)
        for item in items:
            if not item.word:
                continue
            is_new_line = "\n" in self._source[last.stop - 1 : item.start]
            goes_on = self._group.is_list or {last.word, item.word} & languages.CONTINUING_SIGNS
            if is_new_line and not goes_on:
                self._start_line(item, last)
            self._add(item, last)
            last = item
        return self._open[0].statements

    @property
    def _group(self) -> _Group:
        """The innermost open group."""
        return self._open[-1]

    def _start_line(self, item: Item, last: Item) -> None:
        column = item.start - self._source.rfind("\n", 0, item.start) - 1
        while self._group.indentation is not None and column < self._group.indentation:
            self._current = self._open.pop().holder
        is_deeper = self._group.indentation is not None and column > self._group.indentation
        words = self._current.words if self._current else []
        has_blocks = self._language in languages.BLOCKS_BY_INDENTATION
        is_head = last.word in (":", "else") or words in (["if", "("], ["for", "("])
        if words and has_blocks and is_deeper:
            self._append(Item(INDENT, item.start, item.start), column)
        elif not is_head and item.word not in (":", "{", "end", "fi", "done"):
            self._current = None

    def _add(self, item: Item, last: Item) -> None:
        group = self._group
        words = self._current.words if self._current else ['"']
        if item.word in (")", "]", "}"):
            while self._group.indentation:  # the bracket ends each indented block in it
                self._open.pop()
            self._current = self._open.pop().holder if len(self._open) > 1 else None
            if self._current:  # a bracket's item spans all that it holds
                self._current.items[-1] = self._current.items[-1]._replace(stop=item.stop)
        elif item.word in (",", ";"):
            is_head = words[0] in CONTROL_WORDS and words[1:2] != ["("] and "{" not in words
            if not is_head and (item.word == ";" or group.indentation is None):
                self._current = None
        elif item.word != "\\":
            if item.word in ELSE_WORDS and group.statements:
                self._current = group.statements[-1]
            elif last.word == "}" and item.name and not group.is_list:
                self._current = None
            self._append(item)

    def _append(self, item: Item, indentation: int | None = None) -> None:
        """Add an item to the current statement, or to a new one. It may open a group."""
        group = self._group
        current = self._current or Statement(group.holder, group.is_list)
        if not self._current:
            group.statements.append(current)
        current.items.append(item)
        current.words.append("+" if (item.word, self._language) in languages.PLUSES else item.word)
        self._current = None if item.word in OPENING else current
        if item.word in OPENING:
            is_list = item.word in ("(", "[") and current.words != ["const", "("]  # as in Go
            held = current.inner.setdefault(len(current.items) - 1, [])
            self._open.append(_Group(held, current, is_list, indentation))


def tokens(statement: Statement, language: str) -> Iterator[str]:
    """A statement's code, without its layout, its quotes, and the brackets that formatters add."""
    before, after = ["=", *statement.words], [*statement.words[1:], ":"]
    for at, item in enumerate(statement.items):
        is_loose = before[at] in ("=", "return", "if", "in", "=>") and after[at] in (":", "=>")
        is_layout = is_loose if item.word == "(" else item.word == INDENT and language != "python"
        inner = [word for held in statement.inner.get(at, ()) for word in tokens(held, language)]
        if item.word == '"':
            lines = "".join(part.text for part in parts_of(item, language)).split("\n")
            yield "\n".join(re.sub(r"""[\s'"`]|#.*""", "", line) for line in lines)
        elif at in statement.inner:
            yield from inner if is_layout else [item.word, *inner, ")"]
        else:
            yield item.word
