"""Edits of an output as splices in the object literals that it came from."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from robots_hook.readers.lines import SourceLine
from robots_hook.readers.programs.editable import TypeCheck, declaration
from robots_hook.readers.programs.layout import (
    WIDTH,
    block,
    has_comment,
    indent_step,
    own_text,
    replaced,
)
from robots_hook.readers.programs.syntax import Module, members, text_of, unwrapped
from robots_hook.readers.programs.translate import NodeRef
from robots_hook.readers.source import SourceFile, Splice
from robots_hook.robots.edits.edit import Edit
from robots_hook.robots.protocol.lines import RULE_KEYS

Records = dict[str, list[str]]  # each key in lower case, with its values
_ANY_FILE = SourceFile("", b"")
_SIMPLE = ("identifier", "member_expression", "shorthand_property_identifier")


class ObjectSlot(NamedTuple):
    """The object and the property that a line comes from."""

    module: Module
    node: Node
    key: str
    literal: NodeRef | None  # its value, where that is a string in the property or its array
    element: str  # the code of its item in that array

    @property
    def writer(self) -> Hashable:
        return self.node


def property_of(node: Node, key: str) -> Node | None:
    for member in members(node):
        if text_of(member.child_by_field_name("key") or member).strip("'\"") == key:
            return member
    return None


def _records(texts: Iterable[str]) -> Records:
    found: Records = {}
    for key, _, value in (text.partition(":") for text in texts if text.strip()):
        found.setdefault(key.strip().lower(), []).append(value.strip())
    return found


class ObjectWriter:
    """Writes records as properties, with the file's own quotes, commas and indentation."""

    def __init__(
        self, lines: Sequence[SourceLine], properties: Mapping[str, str], types: TypeCheck
    ) -> None:
        self._types = types
        self._lines, self._properties = lines, properties
        self._slots = [line.slot for line in lines if isinstance(line.slot, ObjectSlot)]
        literals = (text_of(slot.literal.node)[0] for slot in self._slots if slot.literal)
        self._quote = next((quote for quote in literals if quote != "`"), "'")

    def suggestion(self, texts: Sequence[str]) -> Sequence[str]:
        """The properties or objects for these lines; the lines themselves where there are none."""
        groups = [_records(lines) for lines in _groups(texts)]
        if not all(key in self._properties for group in groups for key in group):
            return texts
        if any("user-agent" in group for group in groups):
            split = (part for group in groups for part in self._split(group))
            objects = (f"{self._object(part, _ANY_FILE)},".split("\n") for part in split)
            return [*_comments(texts), *(line for lines in objects for line in lines)]
        return [
            f"{self._pair(key, values, True)}," for group in groups for key, values in group.items()
        ]

    def splices(self, edits: Sequence[Edit]) -> Iterator[list[Splice]]:
        for reuses_constants in (True, False):
            found = [self._splices(edit, reuses_constants) for edit in edits]
            if all(found):
                yield [splice for some in found for splice in some]

    def _splices(self, edit: Edit, reuses: bool) -> list[Splice]:
        groups = [_records(lines) for lines in _groups(edit.texts)]
        if not all(key in self._properties for group in groups for key in group):
            return []
        if edit.replaces:
            own = self._lines[edit.position].slot
            is_safe = isinstance(own, ObjectSlot) and self._can_edit(own)
            return self._replacement(own, groups, reuses) if is_safe else []
        nearest = [*reversed(self._lines[: edit.position]), *self._lines[edit.position :]]
        slots = (line.slot for line in nearest if isinstance(line.slot, ObjectSlot))
        slot = next(
            (near for near in slots if near.key not in ("host", "sitemap", "siteUrl")), None
        )
        if not slot or not groups or not self._types.takes_edits(slot.module, slot.node):
            return []
        if list(groups[0]) == ["user-agent"]:  # more names for the group above
            takes_lists = "user-agents" in self._properties and self._can_edit(slot)
            return self._additions(slot, groups[0], reuses) if takes_lists else []
        if "user-agent" in groups[0]:
            split = [part for group in groups for part in self._split(group)]
            return self._new_groups(slot, split, _comments(edit.texts))
        return self._additions(slot, groups[0], reuses) if self._can_edit(slot) else []

    def _can_edit(self, slot: ObjectSlot) -> bool:
        """Whether an object is seen whole, and no type of the user's own stands in the way."""
        has_spread = any(member.type == "spread_element" for member in members(slot.node))
        return not has_spread and self._types.takes_edits(slot.module, slot.node)

    def _additions(self, slot: ObjectSlot, records: Records, reuses: bool) -> list[Splice]:
        added, splices = [], []
        for key, values in records.items():
            if pair := property_of(slot.node, self._properties[key].partition(".")[0]):
                if not (extended := self._extended(slot.module, pair, key, values, reuses)):
                    return []
                splices += extended
            else:
                added.append(self._pair(key, values, reuses))
        module, node = slot.module, slot.node
        line = module.place(node).text.rstrip()
        is_too_wide = len(", ".join([line, *added])) > WIDTH and "\n" not in text_of(node)
        is_alone = module.file.starts_line(module.span(node)[0]) and not has_comment(node)
        if added and not splices and is_too_wide and is_alone:
            pairs = [*map(text_of, members(node)), *added]
            return [replaced(module, node, block(module.file, "{}", pairs))]
        if added:
            splices.append(_appended(module, node, added))
        return splices

    def _split(self, group: Records) -> list[Records]:
        """One object for each crawler, unless the generator takes a list of them."""
        if "user-agents" in self._properties:
            return [group]
        return [group | {"user-agent": [token]} for token in group.get("user-agent", ())]

    def _string(self, key: str, value: str) -> str:
        if "[" in value:  # it may hold an unknown, which only its own code can spell
            for line in self._lines:
                slot = line.slot
                if (
                    isinstance(slot, ObjectSlot)
                    and slot.element
                    and _records([line.text]) == {key: [value]}
                ):
                    return slot.element
        return self._quote + re.sub(rf"[\\{self._quote}]", r"\\\g<0>", value) + self._quote

    def _constant(self, key: str, values: Sequence[str], *, is_spread: bool = False) -> str | None:
        """The name of a constant that holds just these values in some group."""
        held: dict[Node, set[str]] = {}
        for line in self._lines:
            slot = line.slot
            if isinstance(slot, ObjectSlot) and (pair := property_of(slot.node, slot.key)):
                held.setdefault(pair, set()).update(_records([line.text]).get(key, ()))
        for pair, own in held.items():
            value = pair.child_by_field_name("value") or pair
            kinds = [member.type for member in members(value)]
            if value.type == "array" and kinds == ["spread_element"]:
                value = members(members(value)[0])[0]  # a copy of it, as a readonly one needs
                if own == set(values):
                    return f"[...{text_of(value)}]"
            elif value.type in _SIMPLE and own == set(values) and _keeps_its_type(value):
                if is_spread and not _is_literal_list(value):
                    continue
                return text_of(value)
        return None

    def _items(self, key: str, values: Sequence[str], reuses: bool) -> list[str]:
        if reuses and (constant := self._constant(key, values, is_spread=True)):
            return [constant[1:-1] if constant.startswith("[") else f"...{constant}"]
        return [self._string(key, value) for value in values]

    def _pair(self, key: str, values: Sequence[str], reuses: bool) -> str:
        strings = [self._string(key, value) for value in values]
        is_list = len(values) > 1 or (key in RULE_KEYS and values != ["/"])
        text = self._constant(key, values) if reuses else None
        if not text:
            text = f"[{', '.join(strings)}]" if is_list else strings[0]
        outer, _, inner = self._properties[key].partition(".")
        if inner:
            text = f"{{ {self._quote}{inner}{self._quote}: {text} }}"
        return outer if text == outer else f"{outer}: {text}"

    def _object(self, group: Records, file: SourceFile, indent: int = 0) -> str:
        """An object on one line where it fits, else a property, or a long list's item, to each."""
        pairs = [self._pair(key, values, False) for key, values in group.items()]
        if indent + len(line := f"{{ {', '.join(pairs)} }}") < WIDTH:
            return line
        for at, (key, values) in enumerate(group.items()):
            if indent + len(indent_step(file) + pairs[at]) >= WIDTH and pairs[at].endswith("]"):
                items = [self._string(key, value) for value in values]
                pairs[at] = f"{self._properties[key]}: {block(file, '[]', items)}"
        return block(file, "{}", pairs)

    def _extended(
        self, module: Module, pair: Node, key: str, values: Sequence[str], reuses: bool
    ) -> list[Splice]:
        value = pair.child_by_field_name("value")
        items = self._items(key, values, reuses)
        if "." in self._properties[key]:
            return []
        if value and value.type == "array":
            return [_appended(module, value, items)]
        is_string = value and value.type in ("string", "template_string")
        if not is_string and not _is_literal_list(value or pair):
            return []
        old = text_of(value or pair)
        written = old if is_string else f"...{old}"
        kept = [] if is_string and len(old) == 2 else [written]
        text = f"[{', '.join([*kept, *items])}]"
        return [
            Splice(module.file, *module.span(value or pair), text if value else f"{old}: {text}")
        ]

    def _new_groups(
        self, slot: ObjectSlot, groups: Sequence[Records], comments: Sequence[str]
    ) -> list[Splice]:
        """Add objects to the list that a group stands in, or make a list of a lone one."""
        module, node, file = slot.module, slot.node, slot.module.file
        holder = node.parent
        while holder and holder.type not in ("array", "pair"):
            holder = holder.parent
        if not holder:
            return []
        indent = file.indent_at(module.span(holder)[0]) + indent_step(file)
        objects = [self._object(group, file, len(indent)) for group in groups]
        objects[0] = "\n".join([*comments, objects[0]])
        if holder.type == "array":
            held = members(holder)
            if file.starts_line(module.span(held[-1])[0]) or has_comment(holder):
                gap = file.newline + file.indent_at(module.span(held[-1])[0])
                return [_appended(module, holder, [text.replace("\n", gap) for text in objects])]
        else:
            holder, held = members(holder)[-1], [node]
            # Only a lone group may leave out its crawler's name.
            if holder != node or not property_of(node, self._properties["user-agent"]):
                return []
        items = [*(own_text(module, member) for member in held), *objects]
        return [replaced(module, holder, block(file, "[]", items))]

    def _replacement(self, slot: object, groups: Sequence[Records], reuses: bool) -> list[Splice]:
        if not isinstance(slot, ObjectSlot) or not slot.literal:
            return []
        module, node, _ = slot.literal
        records = groups[0] if groups else {}
        names = [self._properties[key].rpartition(".")[2] for key in records]
        if names == [slot.key.rpartition(".")[2]]:
            [(key, values)] = records.items()
            text = ", ".join(self._string(key, value) for value in values)
            is_item = node.parent and node.parent.type == "array"
            if len(values) > 1 and not is_item:
                text = f"[{text}]"
            return [Splice(module.file, *module.span(node), text)]
        pair = property_of(slot.node, slot.key)
        value = pair and unwrapped(pair.child_by_field_name("value") or pair)
        if pair and value and (value == node or members(value) == [node]):
            if records and not any(
                property_of(slot.node, self._properties[key]) for key in records
            ):
                text = ", ".join(self._pair(key, values, reuses) for key, values in records.items())
                return [Splice(module.file, *module.span(pair), text)]
            node = pair
        added = self._additions(slot, records, reuses)
        return [_removed(module, node), *added] if added or not records else []


def _is_literal_list(name: Node) -> bool:
    """Whether a name stands for a constant that is written as an array."""
    declarator = declaration(name)
    value = declarator and declarator.child_by_field_name("value")
    is_constant = bool(declarator and text_of(declarator.parent).startswith("const"))
    return is_constant and bool(value and unwrapped(value).type == "array")


def _keeps_its_type(name: Node) -> bool:
    """Whether a value has the same type anywhere, and not only behind a test that narrows it."""
    node = name
    while node.parent and node.type != "program":
        test = node.parent.child_by_field_name("condition") or node.parent.child_by_field_name(
            "left"
        )
        if test and test != node and text_of(name) in text_of(test):
            return False
        node = node.parent
    declarator = declaration(name)
    annotation = declarator and declarator.child_by_field_name("type")
    return "|" not in text_of(annotation)


def _comments(texts: Sequence[str]) -> list[str]:
    return [f"//{text[1:]}" for text in texts if text.startswith("#")]


def _groups(texts: Sequence[str]) -> list[list[str]]:
    """Split new lines into groups, without comments and blank lines."""
    groups: list[list[str]] = []
    for text in texts:
        if not text.strip() or text.startswith("#"):
            continue
        if not groups or (is_agent(text) and not is_agent(groups[-1][-1])):
            groups.append([])
        groups[-1].append(text)
    return groups


def is_agent(text: str) -> bool:
    return text.strip().lower().startswith("user-agent")


def _removed(module: Module, node: Node) -> Splice:
    """Take an item or a property out, with its comma."""
    start, stop = module.span(node)
    tail = re.match(r"\s*,(\s*)", module.file.text[stop : stop + 200])
    if tail and node.next_named_sibling:
        return Splice(module.file, start, stop + tail.end(), "")
    if node.prev_named_sibling and node.prev_named_sibling.type != "comment":
        return Splice(module.file, module.span(node.prev_named_sibling)[1], stop, "")
    return Splice(module.file, start, stop + (tail.start(1) if tail else 0), "")


def _appended(module: Module, holder: Node, items: Sequence[str]) -> Splice:
    """Put items at the end of an array or an object, laid out as its last one is."""
    file = module.file
    if not members(holder):
        at = module.span(holder)[0] + 1
        return Splice(file, at, at, ", ".join(items))
    start, stop = module.span(members(holder)[-1])
    if not file.starts_line(start):
        return Splice(file, stop, stop, "".join(f", {item}" for item in items))
    gap = file.newline + file.indent_at(start)
    # A comment behind the last item stays with it.
    tail = re.compile(r"([ \t]*,)?([ \t]*//[^\r\n]*)?").match(file.text, stop)
    comma, comment = tail.groups("") if tail else ("", "")
    text = f",{comment}{gap}{f',{gap}'.join(items)}{comma.strip()}"
    return Splice(file, stop, stop + len(comma + comment), text)
