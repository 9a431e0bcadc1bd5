"""One run of a template, to text with marks."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from robots_hook import limits
from robots_hook.config.names import folders_above
from robots_hook.readers.branches import Run
from robots_hook.readers.conditions import Environment
from robots_hook.readers.document import Place
from robots_hook.readers.lines import SourceLine, TextSlot, literal_lines, split_lines, waiver_line
from robots_hook.readers.marks import (
    NOT_READ,
    is_unknown,
    place_mark,
    places_in,
    unknown,
    unknowns_in,
    without_places,
)
from robots_hook.readers.source import Files, SourceFile, Unreadable, out_of_steps
from robots_hook.readers.templates.syntax import Language, Op, Tag
from robots_hook.readers.templates.values import Evaluator, as_text

_DEEPEST_INCLUDE = 10


class Span(NamedTuple):
    file: SourceFile
    tag: Tag
    start: int
    stop: int


class _Jump(Exception):
    def __init__(self, op: Op) -> None:
        self.op = op


class Template:
    """A template with those that it includes, over all of its runs."""

    def __init__(self, main: SourceFile, files: Files, language: Language) -> None:
        self.main, self.files, self.language = main, files, language
        self.steps = 0
        self._tags: dict[str, list[Tag]] = {}

    def tags(self, file: SourceFile) -> list[Tag]:
        file.refuse_if_large()
        if file.path not in self._tags:
            self._tags[file.path] = self.language.read(file)
        return self._tags[file.path]

    def run(self, environment: Environment) -> Run:
        printer = _Printer(self, environment)
        try:
            with suppress(_Jump):
                printer.file(self.main)
        except RecursionError:
            raise Unreadable("it nests too deep") from None
        text = "".join(printer.pieces + printer.unread)
        lines = partial(_source_lines, text, printer.spans)
        return Run(tuple(environment.way), text, printer.asked_at, lines=lambda: list(lines()))

    def code(self) -> tuple[str, ...]:
        """The words of the template, without its comments."""
        text, pending = self.main.text, list(self._tags.get(self.main.path, ()))
        for tag in pending:
            pending += tag.body + tag.otherwise
            if tag.op is Op.COMMENT:
                text = text[: tag.start] + " " * (tag.stop - tag.start) + text[tag.stop :]
        return tuple(re.sub(r"(?m)^\s*#.*", "", text).split())


class _Printer:
    def __init__(self, template: Template, environment: Environment) -> None:
        self._template, self._language = template, template.language
        self._values = Evaluator(self._language, environment, self._spend)
        self.pieces: list[str] = []
        self.unread: list[str] = []  # lines for the statements that are not read
        self.spans: list[Span] = []
        self.asked_at: dict[str, Place] = {}
        self._blocks: dict[tuple[str, ...], tuple[SourceFile, Tag]] = {}
        self._depth = 0
        self._here = template.main, Tag(Op.TEXT)

    def file(self, file: SourceFile) -> None:
        tags = self._template.tags(file)
        if parent := next((tag for tag in tags if tag.op is Op.EXTENDS), None):
            self._blocks = {block.names: (file, block) for block in _blocks_in(tags)} | self._blocks
            tags = [*(tag for tag in tags if tag.op in (Op.DECLARE, Op.ASSIGN)), parent]
        self._body(file, tags)

    def _body(self, file: SourceFile, tags: Sequence[Tag]) -> None:
        way = self._values.environment.way
        for tag in tags:
            self._here, asked = (file, tag), len(way)
            self._spend(1)
            self._tag(file, tag)
            for condition in way[asked:]:
                self.asked_at.setdefault(condition.setting, file.place(tag.start, tag.stop))

    def _spend(self, steps: int) -> None:
        self._template.steps += steps
        if self._template.steps > limits.GENERATOR_STEPS:
            file, tag = self._here
            raise out_of_steps(file.place(tag.start, tag.stop))

    def _marked(self, span: Span, text: str) -> str:
        self._spend(2 + len(text) // 16)
        self.spans.append(span)
        return place_mark(len(self.spans) - 1) + text

    def _value(self, tag: Tag) -> Any:
        return self._values.evaluate(tag.expression) if tag.expression else None

    def _tag(self, file: SourceFile, tag: Tag) -> None:
        op, whole = tag.op, Span(file, tag, tag.start, tag.stop)
        if op is Op.TEXT:
            for start, stop, text in literal_lines(file, tag.start, tag.stop):
                self.pieces.append(self._marked(Span(file, tag, start, stop), text))
        elif op is Op.UNREAD:
            self.unread.append("\n" + self._marked(whole, self._value(tag)))
        elif op in (Op.VALUE, Op.ESCAPED, Op.COMMENT):
            text = as_text(self._value(tag), may_escape=op is Op.ESCAPED)
            self.pieces += [
                self._marked(whole, line) for line in text.splitlines(keepends=True) or [""]
            ]
        elif op in (Op.DECLARE, Op.ASSIGN, Op.GLOBAL):
            self._set(op, tag.names[0], self._value(tag))
        elif op is Op.IF:
            self._branch(file, tag)
        elif op is Op.FOR:
            self._loop(file, tag)
        elif op is Op.CAPTURE:
            outer, self.pieces = self.pieces, []
            try:
                self._scoped(op, {}, partial(self._body, file, tag.body))
            finally:
                text, self.pieces = without_places("".join(self.pieces)), outer
            self._set(Op.DECLARE if op in self._language.scopes else Op.GLOBAL, tag.names[0], text)
        elif op in (Op.BLOCK, Op.SCOPE):
            file, tag = self._blocks.get(tag.names, (file, tag)) if tag.names else (file, tag)
            self._scoped(op, {}, partial(self._body, file, tag.body))
        elif op in (Op.INCLUDE, Op.RENDER, Op.EXTENDS):
            self._include(file, tag)
        elif op is not Op.SKIP:
            raise _Jump(op)

    def _set(self, op: Op, name: str, value: Any) -> None:
        scopes = self._values.scopes
        declared = self._values.scope_of(name) if op is Op.ASSIGN else None
        if declared is None:
            declared = scopes[0] if op is Op.GLOBAL else scopes[-1]
        declared[name] = value

    def _scoped(self, op: Op, names: Mapping[str, Any], work: Callable[[], None]) -> None:
        """Do some work with these names, in a new scope if the language gives this block one."""
        scopes, is_scoped = self._values.scopes, op is Op.SCOPE or op in self._language.scopes
        if is_scoped:
            scopes.append({})
        scopes[-1].update(names)
        try:
            work()
        finally:
            if is_scoped:
                scopes.pop()

    def _branch(self, file: SourceFile, tag: Tag) -> None:
        value = self._value(tag)
        is_harmless = is_unknown(value) and not tag.otherwise and _prints_no_rule(file, tag.body)
        holds = is_harmless or self._values.holds(value)
        names = {name: value for name in tag.names if holds or name != "."}
        self._scoped(Op.IF, names, partial(self._body, file, tag.body if holds else tag.otherwise))

    def _loop(self, file: SourceFile, tag: Tag) -> None:
        items = self._value(tag)
        *keys, last = tag.names
        is_known = isinstance(items, list) and (not keys or self._language.gives_index)
        if not is_known:
            # It stands for one pass. With an `else`, the list may be empty too.
            items = (
                items if is_unknown(items) else unknown(f"{NOT_READ}a loop over {as_text(items)}")
            )
            is_asked = tag.otherwise or NOT_READ in items or not _has_only_values(tag.body, file)
            items = [unknown(f"each {items}")] if not is_asked or self._values.holds(items) else []
        for at, item in enumerate(list(items)):
            self._spend(1)
            if is_known and is_unknown(item) and NOT_READ in item:  # it may stand for any number
                self.unread.append("\n" + self._marked(Span(file, tag, tag.start, tag.stop), item))
            names = dict.fromkeys(last.split(), item)
            names |= dict.fromkeys(keys, at if is_known else unknown(f"key of {item}"))
            facts = {"first": at == 0, "last": at == len(items) - 1}
            names[self._language.loop] = facts if is_known else unknown(f"pass of {item}")
            try:
                self._scoped(Op.FOR, names, partial(self._body, file, tag.body))
            except _Jump as jump:
                if jump.op is Op.STOP:
                    raise
                if jump.op is Op.BREAK:
                    break
        self._scoped(Op.FOR, {}, partial(self._body, file, () if items else tag.otherwise))

    def _include(self, file: SourceFile, tag: Tag) -> None:
        name, values = as_text(self._value(tag)), self._values
        names = () if unknowns_in(name) else self._language.include_paths(name)
        folders = folders_above(file.path)
        found = self._template.files.first(folder + path for folder in folders for path in names)
        if not found:
            span = Span(file, tag, tag.start, tag.stop)
            self.unread.append("\n" + self._marked(span, unknown(f"include {name}")))
            return
        if self._depth == _DEEPEST_INCLUDE:
            raise Unreadable("its includes run in a ring", file.place(tag.start, tag.stop))
        outer = values.scopes
        if tag.op is Op.RENDER:
            values.scopes = [
                {key: scope[key] for scope in outer for key in scope if key[:1] in (".", "@")}
            ]
        self._depth += 1
        try:
            self._scoped(tag.op, {}, partial(self.file, found))
        finally:
            self._depth, values.scopes = self._depth - 1, outer


def _blocks_in(tags: Iterable[Tag]) -> Iterator[Tag]:
    for tag in tags:
        if tag.op is Op.BLOCK and tag.names:
            yield tag
        yield from _blocks_in(tag.body + tag.otherwise)


def _lines_of(file: SourceFile, body: Sequence[Tag]) -> list[str] | None:
    """The lines of a block that only prints, with `{}` for each value."""
    body = body[0].body if len(body) == 1 and body[0].op is Op.SCOPE else body
    if any(tag.op not in (Op.TEXT, Op.VALUE, Op.ESCAPED, Op.COMMENT) for tag in body):
        return None
    kinds = {Op.VALUE: "{}", Op.ESCAPED: "{}", Op.COMMENT: ""}
    return "".join(kinds.get(tag.op, file.text[tag.start : tag.stop]) for tag in body).splitlines()


def _prints_no_rule(file: SourceFile, body: Sequence[Tag]) -> bool:
    """Whether a block has only lines of Sitemaps and comments, and need not be tried both ways."""
    lines = _lines_of(file, body)
    if lines is None or len(lines) < 2:  # one that is not a whole line may be a part of a rule
        return False
    return all(re.match(r"(?i)\s*(?:$|#|sitemap\s*:)", line) for line in lines)


def _has_only_values(body: Sequence[Tag], file: SourceFile) -> bool:
    """Whether each line of a loop's body holds a value, and so stands for any number of lines."""
    lines = _lines_of(file, body)
    return lines is not None and all(
        "{}" in line or not line.partition("#")[0].strip() for line in lines
    )


def _source_lines(text: str, spans: Sequence[Span]) -> Iterator[SourceLine]:
    for line in split_lines(text):
        numbers = [int(mark) for mark in places_in(line) if mark.isascii() and mark.isdigit()]
        marked = [spans[number] for number in numbers if number < len(spans)]
        line = without_places(line)
        for span in marked:
            if span.tag.op is Op.COMMENT:
                place = span.file.place(span.start, span.stop)
                if waiver := waiver_line(span.tag.names[0], place):
                    yield waiver
        printing = [
            span for span in marked if span.start < span.stop and span.tag.op is not Op.COMMENT
        ]
        if not marked:
            continue
        first, last = (printing or marked)[0], marked[-1]
        if not line.strip():
            place = last.file.place(last.start, last.stop)
            if not place.text.strip():  # else it is what a tag left behind, and sets nothing apart
                yield SourceLine("", place)
            continue
        file, ends_alike = first.file, last.file is first.file and last.stop >= first.stop
        stop = last.stop if ends_alike else first.stop
        if "\n" in file.text[first.start : stop]:  # a tag took the line end away
            stop = max(
                span.stop for span in (first, *printing) if span.file is file and span.stop <= stop
            )
        slot = TextSlot(file, first.start, stop, file.newline + file.indent_at(first.start))
        value = next((span for span in printing if span.tag.op is not Op.TEXT), None)
        unknown_place = value.file.place(value.start, value.stop) if value else None
        yield SourceLine(line, file.place(first.start, stop), slot, unknown_place)
