"""Finding where each line of a program's text is written, and the waivers beside it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property

from tree_sitter import Node

from robots_hook.readers.document import Place
from robots_hook.readers.lines import SourceLine, TextSlot, split_lines, waiver_line
from robots_hook.readers.marks import places_in, unknowns_in, without_places
from robots_hook.readers.programs.object_edits import ObjectSlot, is_agent, property_of
from robots_hook.readers.programs.syntax import FUNCTIONS, Module, descendants, members, text_of
from robots_hook.readers.programs.translate import NodeRef
from robots_hook.readers.source import SourceFile
from robots_hook.robots.protocol.lines import RULE_KEYS

_LINE_REST = re.compile(r"(?:\$\{(?:[^{}]|\{[^{}]*\})*\}|\\[^nr]|[^\\\r\n])*")


class Locator:
    """Finds the place of each line that a program gives.

    `last` is the last statement that ran: the place of what has no other. `tests` are the
    conditions that led to this text.
    """

    def __init__(
        self,
        modules: Mapping[str, Module],
        refs: Sequence[NodeRef],
        texts: Sequence[tuple[SourceFile, int, int]],
        last: Place,
        tests: Sequence[Place],
    ) -> None:
        self._tests = tests
        self._strings_in = cache(_first_strings)  # a list is asked for each of its lines
        self._modules, self._refs, self._texts, self._last = modules, refs, texts, last

    def lines(self, text: str) -> list[SourceLine]:
        lines: list[SourceLine] = []
        for line in split_lines(text):
            previous = lines[-1].place if lines else self._last
            lines.append(self._line(without_places(line), places_in(line), previous))
        return with_waivers(lines, self._modules.values(), self._tests)

    def _line(self, text: str, marks: Sequence[str], previous: Place) -> SourceLine:
        value = text.partition("#")[0].partition(":")[2].strip()
        refs = [ref for ref in map(self._ref, marks) if ref]
        fillings = [ref for ref in refs if ref.node.type == "template_substitution"]
        filling = fillings[-1].module.place(fillings[-1].node) if fillings else None
        for mark in marks:
            if mark.count(".") >= 3:
                return self._of_object(text, value, *mark.split(".", 3))
            if re.fullmatch("t[0-9]{1,9}", mark) and int(mark[1:]) < len(self._texts):
                file, start, stop = self._texts[int(mark[1:])]
                return SourceLine(
                    text, file.place(start, stop), TextSlot(file, start, stop, file.newline)
                )
        if key := next((ref for ref in refs if ref not in fillings), None):
            slot = _text_slot(key)
            place = slot.file.place(slot.start, slot.stop)
            is_spelt = value in slot.file.text[slot.start : slot.stop]
            return SourceLine(
                text, place if is_spelt else self._written(value) or place, slot, filling
            )
        if not text.strip():
            return SourceLine(text, previous)
        return SourceLine(text, self._containing(text.strip()) or filling or self._last)

    def _ref(self, mark: str) -> NodeRef | None:
        is_number = re.fullmatch("[0-9]{1,9}", mark) and int(mark) < len(self._refs)
        return self._refs[int(mark)] if is_number else None

    def _of_object(
        self, text: str, value: str, owner: str, array: str, at: str, key: str
    ) -> SourceLine:
        whole, items = self._ref(owner), self._ref(array)
        pair = whole and property_of(whole.node, key)
        # The value is looked for from near to far: its property, its array, and then anywhere.
        nearby = [NodeRef(whole.module, pair)] if whole and pair else []
        if items:
            nearby.append(items)
        found = None
        for ref in nearby:
            if node := self._strings_in(ref.node).get(value):
                found = NodeRef(ref.module, node)
                break
        place = found.module.place(found.node) if found else self._written(value)
        if not place and (near := next(iter(nearby), whole)):
            place = near.module.place(near.node)
        elements = members(items.node) if items else []
        has_spread = any(element.type == "spread_element" for element in elements)
        is_element = at.isdecimal() and int(at) < len(elements) and not has_spread
        element = elements[int(at)] if is_element else None
        slot = ObjectSlot(whole.module, whole.node, key, found, text_of(element)) if whole else None
        return SourceLine(text, place or self._last, slot)

    @cached_property
    def _strings(self) -> dict[str, NodeRef]:
        """The first place of each string, in the statements that ran."""
        found: dict[str, NodeRef] = {}
        top_level = {node for module in self._modules.values() for node in module.statements}
        statements = [ref for ref in self._refs if ref.node in top_level]
        for module, statement, _ in sorted(statements, key=lambda ref: ref.node.type in FUNCTIONS):
            for text, node in self._strings_in(statement).items():
                found.setdefault(text, NodeRef(module, node))
        return found

    def _written(self, value: str) -> Place | None:
        ref = self._strings.get(value)
        return ref.module.place(ref.node) if ref else None

    def _containing(self, text: str) -> Place | None:
        for module in self._modules.values():
            if not unknowns_in(text) and (at := module.file.text.find(text)) >= 0:
                return module.file.place(at, at + len(text))
        return None


def _text_slot(key: NodeRef) -> TextSlot:
    module, node, start = key
    file, (first, last) = module.file, module.span(node)
    quote, literal = file.text[first], file.text[first:last]
    rest = _LINE_REST.match(file.text, start, last - 1)
    stop = rest.end() if rest else start
    if (start, stop) == (first + 1, last - 1) and _is_element(node):
        gap = file.newline + file.indent_at(first) if file.starts_line(first) else " "
        return TextSlot(file, first, last, "," + gap, quote, is_element=True)
    indent = file.indent_at(start) if file.starts_line(start) else ""
    return TextSlot(file, start, stop, file.newline + indent if "\n" in literal else "\\n", quote)


def _is_element(node: Node) -> bool:
    """Whether a string is an item of an array, or is pushed onto one."""
    holder = node.parent
    if holder and holder.type == "arguments" and holder.parent:
        return text_of(holder.parent.child_by_field_name("function")).endswith(".push")
    return bool(holder and holder.type == "array")


def with_waivers(
    lines: list[SourceLine], modules: Iterable[Module], tests: Sequence[Place]
) -> list[SourceLine]:
    """Put each waiver comment above the groups that the code beside it makes."""
    comments = [
        (module, node)
        for module in modules
        if module.has_waiver
        for node in descendants(module.root)
        if node.type == "comment"
    ]
    group_starts = _group_starts(lines) if comments else []
    above: dict[int, list[SourceLine]] = {}
    for module, node in comments:
        if waiver := waiver_line(text_of(node), module.place(node)):
            targets = (
                [0] if "allow-file" in waiver.text.lower() else _waived_lines(module, node, lines)
            )
            if not targets and any(_is_beside(waiver.place, test) for test in tests):
                targets = [at for at, line in enumerate(lines) if _is_name(line)]
            for start in dict.fromkeys(group_starts[at] for at in targets):
                above.setdefault(start, []).append(waiver)
    return [placed for at, line in enumerate(lines) for placed in (*above.get(at, ()), line)]


def _is_beside(comment: Place, test: Place) -> bool:
    return comment.file == test.file and test.line - comment.line in (0, 1)


def _group_starts(lines: Sequence[SourceLine]) -> list[int]:
    starts, start, in_agents = [], 0, False
    for at, line in enumerate(lines):
        key = line.text.partition(":")[0].strip().lower()
        if key == "user-agent" and not in_agents:
            start = at
        in_agents = key == "user-agent" or (in_agents and key not in RULE_KEYS)
        starts.append(start)
    return starts


def _waived_lines(module: Module, comment: Node, lines: Sequence[SourceLine]) -> list[int]:
    """The lines of the node that a comment trails or heads, or else of the object that it is in."""
    before, after = comment.prev_named_sibling, comment.next_named_sibling
    while after and after.type == "comment":
        after = after.next_named_sibling
    trails = before and before.end_point.row == comment.start_point.row
    holder = comment.parent if comment.parent and comment.parent.type == "object" else None
    for node in filter(None, (before if trails else after, holder)):
        if found := [at for at, line in enumerate(lines) if _comes_from(line, module, node)]:
            return found
    return []


def _comes_from(line: SourceLine, module: Module, node: Node) -> bool:
    start, stop = module.span(node)
    slot = line.slot
    if isinstance(slot, TextSlot) and slot.file is module.file and start <= slot.start < stop:
        return True
    is_in_module = isinstance(slot, ObjectSlot) and slot.module is module
    if isinstance(slot, ObjectSlot) and is_in_module and start <= module.span(slot.node)[0] < stop:
        return True
    is_inside = node.start_point.row < line.place.line <= node.end_point.row + 1
    return bool(slot) and line.place.file == module.file.path and is_inside and _is_name(line)


def _is_name(line: SourceLine) -> bool:
    """Whether a line names a crawler. Unlike a path, a name is written for one group alone."""
    return is_agent(line.text)


def _first_strings(node: Node) -> dict[str, Node]:
    """The first string in some code that has each text."""
    found: dict[str, Node] = {}
    for inner in descendants(node):
        if inner.type in ("string", "template_string"):
            found.setdefault(text_of(inner)[1:-1], inner)
    return found
