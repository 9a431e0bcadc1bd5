"""Which code of a module changes values, so that it must run though nothing reads its result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from tree_sitter import Node

from robots_hook.readers.programs.syntax import (
    FUNCTIONS,
    KEPT_MODULES,
    Module,
    declared_names,
    descendants,
    field,
    hoisted_vars,
    members,
    text_of,
    unwrapped,
)

_CHANGING_METHODS = {
    *("push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin"),
    *("set", "add", "delete", "clear", "append"),
}
_CHANGING_FUNCTIONS = ("Object.assign", "Object.defineProperty", "Reflect.set")
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")
_NAMES = ("identifier", "shorthand_property_identifier")
_FRESH = ("array", "object", "string", "template_string", "number", "new_expression")
_CHAINS = ("member_expression", "subscript_expression", "call_expression", "ternary_expression")
_SUSPENDING = ("await_expression", "yield_expression")


def mentions(node: Node) -> set[str]:
    return {text_of(inner) for inner in descendants(node) if inner.type in _NAMES}


def _targets(node: Node) -> Iterator[Node]:
    """The expressions that some code sets, or whose contents it may change."""
    for inner in descendants(node):
        if inner.type in _ASSIGNMENTS:
            yield field(inner, "left")
        elif inner.type == "update_expression" or (
            inner.type == "unary_expression" and inner.children[0].type == "delete"
        ):
            yield members(inner)[0]
        elif inner.type == "call_expression":
            function, arguments = field(inner, "function"), members(field(inner, "arguments"))
            if text_of(function.child_by_field_name("property")) in _CHANGING_METHODS:
                yield function
            elif text_of(function) in _CHANGING_FUNCTIONS or _is_for_effect(inner):
                is_named = arguments and arguments[0].type in ("identifier", *_CHAINS[:2])
                if is_named:
                    yield arguments[0]


def _is_for_effect(call: Node) -> bool:
    is_statement = call.parent is not None and call.parent.type == "expression_statement"
    return is_statement and not text_of(call).startswith("console.")


def _root(target: Node) -> Node:
    while (target := unwrapped(target)).type in _CHAINS[:3]:
        target = members(target)[0]
    return target


class SideEffects:
    """Finds the code that changes values.

    Functions are told apart by name alone, which may take a harmless one for a changing one.
    """

    def __init__(self, module: Module) -> None:
        self._module = module
        self._mentions = [mentions(statement) for statement in module.statements]

    def _outer_targets(self, node: Node) -> list[Node]:
        """What some code changes, apart from the values that it makes itself."""
        targets = [target for target in _targets(node) if _root(target).type not in _FRESH]
        if not targets:
            return []
        own, fresh = set(), set()
        for inner in descendants(node):
            if inner.type == "variable_declarator" and inner != node:
                value = inner.child_by_field_name("value")
                own |= set(declared_names(inner))
                if value and unwrapped(value).type in _FRESH and not mentions(value):
                    fresh |= set(declared_names(inner))
        return [
            target
            for target in targets
            if text_of(_root(target)) not in fresh and not _rebinds(target, own)
        ]

    @cached_property
    def _changing_functions(self) -> set[str]:
        """The names of the functions, methods and classes whose call may change an outer value."""
        named: list[tuple[str, Node]] = []
        for node in descendants(self._module.root):
            if node.type in (*FUNCTIONS, "class_declaration") and node.parent:
                holder = node if node.child_by_field_name("name") else node.parent
                name = holder.child_by_field_name("name") or holder.child_by_field_name("key")
                if name:
                    named.append((text_of(name), node))
        found = {name for name, node in named if self._outer_targets(node)}
        words = [(name, _words(node)) for name, node in named] if found else []
        while more := {name for name, used in words if name not in found and used & found}:
            found |= more
        return found

    def is_pure(self, node: Node) -> bool:
        """Whether code may be left out, or be run later, with no other change."""
        if any(inner.type in _SUSPENDING for inner in descendants(node)):
            return False
        return not self._outer_targets(node) and not self._calls_changing(node)

    def _calls_changing(self, node: Node) -> bool:
        return bool(self._changing_functions and self._changing_functions & _words(node))

    def calls_import(self, node: Node) -> bool:
        calls = (
            inner
            for inner in descendants(node)
            if inner.type in ("call_expression", "new_expression")
        )
        return any(
            isinstance(self._module.bindings.get(text_of(_root(members(call)[0]))), tuple)
            for call in calls
        )

    def only_sets(self, statement: Node) -> tuple[str, list[str]] | None:
        """An object's name and some keys, for a statement that does nothing but set those."""
        targets = self._outer_targets(statement)
        if not targets or self._calls_changing(statement) or self.calls_import(statement):
            return None
        leaves = ("return_statement", "throw_statement", "break_statement", "continue_statement")
        barred = (*leaves, *_SUSPENDING, "variable_declarator")
        if any(node.type in barred for node in descendants(statement)):
            return None
        if any(
            target.type != "member_expression" or not _is_assigned(target) for target in targets
        ):
            return None
        owners = {text_of(field(target, "object")) for target in targets}
        keys = [text_of(field(target, "property")) for target in targets]
        owner = owners.pop()
        is_named = owner.isidentifier() or owner == "module.exports"
        return (owner, keys) if is_named and not owners and owner != "module" else None

    def reached(self, names: Iterable[str]) -> set[str]:
        """These names, and those that their declarations mention."""
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                at = self._module.bindings.get(name)
                if isinstance(at, int):
                    pending += self._mentions[at]
        return found

    @cached_property
    def facts(self) -> dict[str, object]:
        """For the runtime: which statements to run once a name is read."""
        module = self._module
        effects: dict[str, list[int]] = {}
        always, callers = [], []
        top_level = {*module.bindings, *module.vars, "module", "exports"}
        for number, node in enumerate(module.statements):
            if unwrapped(node.child_by_field_name("value") or node).type in FUNCTIONS:
                continue
            if self.calls_import(node) or node.type == "expression_statement":
                callers.append(number)
            changed = self.reached(self._changed_by(number, node)).union(hoisted_vars(node))
            for name in changed & top_level:
                effects.setdefault("module" if name == "exports" else name, []).append(number)
            # What is imported lives in another module, which may be read without this one.
            roots = {text_of(_root(target)) for target in self._outer_targets(node)}
            if "process" in roots or any(
                isinstance(module.bindings.get(root), tuple) for root in roots
            ):
                always.append(number)
        return {"effects": effects, "always": always, "callers": callers, "filled": self._filled()}

    def _changed_by(self, number: int, node: Node) -> set[str]:
        roots = {text_of(_root(target)) for target in self._outer_targets(node)}
        is_inner = any(root not in self._module.bindings for root in roots - {"module", "exports"})
        if is_inner or self._calls_changing(node):
            return self._mentions[number] | roots
        passed = (
            argument
            for call in descendants(node)
            if call.type == "call_expression" and self.calls_import(call)
            for argument in members(field(call, "arguments"))
        )
        return roots | {text_of(argument) for argument in passed if argument.type == "identifier"}

    def _filled(self) -> dict[str, bool]:
        """The top-level values whose contents an exported function changes."""
        module = self._module
        exported = self.reached(name for key, name in module.exports.items() if key != "default")
        targets = (
            target
            for name in exported & self._changing_functions
            if isinstance(at := module.bindings.get(name), int)
            for target in self._outer_targets(module.statements[at])
        )
        names = (text_of(_root(target)) for target in targets if target.type != "identifier")
        return dict.fromkeys((name for name in names if name in module.bindings), True)


def _is_assigned(target: Node) -> bool:
    return target.parent is not None and target.parent.type in _ASSIGNMENTS


def _rebinds(target: Node, own: set[str]) -> bool:
    """Whether it only gives a new value to a variable of the code's own."""
    is_set = target.parent is not None and target.parent.type != "arguments"
    return is_set and target.type == "identifier" and text_of(target) in own


def _words(node: Node) -> set[str]:
    return {text_of(inner) for inner in descendants(node) if inner.type.endswith("identifier")}


side_effects_of = lru_cache(maxsize=KEPT_MODULES)(SideEffects)
