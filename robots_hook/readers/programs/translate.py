"""A statement of TypeScript to JavaScript that the runtime can watch.

Types are dropped. Tests and comparisons become calls, since a proxy sees neither `if` nor `===`.
Literals are numbered, since a string carries no position.
"""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from robots_hook.readers.programs.local_constants import (
    calls_only_built_ins,
    is_local_constant,
    is_plain_read,
    only_read,
)
from robots_hook.readers.programs.side_effects import SideEffects
from robots_hook.readers.programs.syntax import (
    DEFAULT,
    FUNCTIONS,
    Module,
    field,
    members,
    text_of,
    unwrapped,
)
from robots_hook.readers.source import Unreadable

_DROPPED = {
    *("type_annotation", "type_arguments", "type_parameters", "type_predicate_annotation"),
    *("asserts_annotation", "accessibility_modifier", "override_modifier", "implements_clause"),
    *("interface_declaration", "type_alias_declaration", "ambient_declaration"),
    *("function_signature", "method_signature", "abstract_method_signature", "index_signature"),
    *("readonly", "declare", "abstract", "comment"),
}
_MAY_BE_OPTIONAL = ("optional_parameter", "public_field_definition", "variable_declarator")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_EQUALITY = {"===": "__eq(", "!==": "!__eq(", "==": "__loose(", "!=": "!__loose("}
_ARITHMETIC = ("<", ">", "<=", ">=", "-", "*", "/", "%", "**", "&", "|", "^", "instanceof")
_KEEPING = {"&&": "__keep", "||": "__keepTrue", "??": "__keepSet"}
_CONSTANT = ("string", "number", "true", "false", "null", "undefined", *FUNCTIONS)
_PROPERTY_MARKS = ("accessibility_modifier", "readonly", "override_modifier")
RECORD_KEY = re.compile(
    r"(?i)(?:(?<![\w-])|(?<=\\n))"
    r"(?:user-agent|(?:dis)?allow|sitemap|host|crawl-delay|content-(?:signal|usage))(?= ?:)"
)


class NodeRef(NamedTuple):
    """A node that the running program can point back to. `at` is an offset inside a literal."""

    module: Module
    node: Node
    at: int = 0


class Translator:
    """Translates one module's statements. `refs` is shared by all modules of a program."""

    def __init__(self, module: Module, effects: SideEffects, refs: list[NodeRef]) -> None:
        self._module, self._effects, self._refs = module, effects, refs
        self._functions = 0  # how many the node in hand is inside
        self._waiting: set[str] = set()  # the local constants that may not have their value yet

    def statement(self, number: int) -> str:
        """Translate a statement. A declaration becomes an assignment to the scope object."""
        module, node = self._module, self._module.statements[number]
        module.refuse_syntax_error(node)
        self._waiting = only_read(node)
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if module.bindings.get(DEFAULT) == number:
            text = f"{DEFAULT} = {self._emit(node)}"
        elif node.type == "variable_declarator" and name:
            text = f"({self._emit(name)} = {self._child(node, value) if value else 'undefined'})"
        elif node.type == "internal_module" or node.child_by_field_name("decorator"):
            text = f"{text_of(name)} = __notRead({json.dumps(text_of(name))})"
        elif node.type == "enum_declaration":
            text = f"{text_of(name)} = {self._enum(node)}"
        elif name and node.type.endswith("_declaration"):
            text = f"{text_of(name)} = {self._emit(node)}"
        else:
            text = self._postponable(node, self._emit(node))
        return f"{self._step(node)}; {text}"

    def _number(self, node: Node, at: int = 0) -> int:
        self._refs.append(NodeRef(self._module, node, at))
        return len(self._refs) - 1

    def _step(self, node: Node) -> str:
        return f"__step({self._number(node)})"

    def _emit(self, node: Node) -> str:
        if node.type in _DROPPED and (
            node.is_named or not text_of(node.next_sibling).startswith(("(", ":"))
        ):
            return " "
        if not node.is_named and not node.child_count:
            return text_of(node)  # a keyword or a sign
        if rewrite := getattr(self, f"_{node.type}_node", None):
            text: str | None = rewrite(node)
            if text is not None:
                return text
        if node.type.startswith("jsx_"):
            return "__unknown('JSX')"
        is_function = node.type in FUNCTIONS
        self._functions += is_function
        joined = self._joined(node, lambda child: self._child(node, child))
        self._functions -= is_function
        return joined

    def _joined(self, node: Node, emit: Callable[[Node], str]) -> str:
        source, at, pieces = self._module.source, node.start_byte, []
        for child in node.children:
            pieces += [source[at : child.start_byte].decode(), emit(child)]
            at = child.end_byte
        return "".join(pieces) + source[at : node.end_byte].decode()

    def _child(self, node: Node, child: Node) -> str:
        kind = node.type
        if kind in _MAY_BE_OPTIONAL and child.type in ("?", "!"):
            return ""
        text = self._emit(child)
        if kind == "statement_block" and child.is_named and child.type != "comment":
            return f"{self._step(child)}; {self._postponable(child, text)}"
        if kind in FUNCTIONS and child == node.child_by_field_name("body"):
            text = self._with_preamble(node, child, text)
        if kind == "variable_declarator" and child == node.child_by_field_name("value"):
            keys = [text_of(members(pair)[0]) for pair in _with_defaults(field(node, "name"))]
            return f"__withDefaults({text}, {json.dumps(keys)})" if keys else text
        if kind == "try_statement" and child == node.child_by_field_name("body"):
            counted = f"{{ __catchers(1); try {text} finally {{ __catchers(-1) }} }}"
            return counted if node.child_by_field_name("handler") else text
        if kind in (*_LOOPS, "if_statement", "ternary_expression", "arrow_function"):
            if child == node.child_by_field_name("condition") and text.strip(" ;"):
                test = f"__loop({self._number(child)}, " if kind in _LOOPS else "__test("
                return f"({test}({text.rstrip(' ;')}))){';' if text.rstrip().endswith(';') else ''}"
            if child == node.child_by_field_name("body"):
                if kind in _LOOPS:
                    return f"{{{self._step(node)}; {text}}}"
                return text if child.type == "statement_block" else f"({self._step(child)}, {text})"
        return text

    def _postponable(self, statement: Node, text: str) -> str:
        """Put off a statement that only sets properties until one of them is read."""
        is_plain = statement.type in ("if_statement", "expression_statement")
        if not is_plain or not (found := self._effects.only_sets(statement)):
            return text
        owner, keys = found
        test = f"__postponed({self._number(statement)}, {owner}, {json.dumps(keys)})"
        return f"if (!{test}) {{ {text}\n}}"

    def _with_preamble(self, function: Node, body: Node, text: str) -> str:
        """Give parameters their defaults for unknowns too, and set those that are properties."""
        steps, properties = [], []
        for parameter in members(field(function, "parameters")):
            name, default = field(parameter, "pattern"), parameter.child_by_field_name("value")
            pairs = [(name, default)] if default and name.type == "identifier" else []
            inner = (
                pair if pair.type != "pair_pattern" else members(pair)[1]
                for pair in _with_defaults(name)
            )
            pairs += [(field(pair, "left"), field(pair, "right")) for pair in inner]
            for target, value in pairs:
                if target.type.endswith(("identifier", "identifier_pattern")):
                    written = text_of(target)
                    steps.append(f"__isMissing({written}) && ({written} = {self._emit(value)})")
            if any(child.type in _PROPERTY_MARKS for child in parameter.children):
                properties.append(f"this.{text_of(name)} = {text_of(name)}")
        if body.type != "statement_block":
            return f"({', '.join([*steps, text])})" if steps else text
        calls = [member for member in members(body) if text_of(member).startswith("super(")]
        if properties and calls:
            after = {calls[0]: f"; {'; '.join(properties)};"}
            text = self._joined(body, lambda child: self._child(body, child) + after.get(child, ""))
            properties = []
        return "{" + "".join(f"{step}; " for step in (*steps, *properties)) + text[1:]

    def _formal_parameters_node(self, node: Node) -> str:
        own = (
            parameter for parameter in members(node) if field(parameter, "pattern").type != "this"
        )
        return f"({', '.join(map(self._emit, own))})"

    def _public_field_definition_node(self, node: Node) -> str | None:
        return "" if any(child.type in ("declare", "abstract") for child in node.children) else None

    def _decorator_node(self, node: Node) -> str:
        raise Unreadable("it uses a decorator", self._module.place(node))

    def _as_expression_node(self, node: Node) -> str:
        return self._emit(members(node)[0])

    _satisfies_expression_node = _non_null_expression_node = _as_expression_node

    def _type_assertion_node(self, node: Node) -> str:
        return self._emit(members(node)[-1])

    def _meta_property_node(self, node: Node) -> str | None:
        return "__unknown('import.meta')" if text_of(node).startswith("import") else None

    def _import_node(self, node: Node) -> str:
        return "__import"

    def _await_expression_node(self, node: Node) -> str | None:
        if self._functions:
            return None
        return f"__settled({self._emit(members(node)[0])}, {json.dumps(text_of(node)[:100])})"

    def _unary_expression_node(self, node: Node) -> str | None:
        operator, operand = node.children[0].type, members(node)[-1]
        calls = {"!": "!__test(", "typeof": "__typeof("} | {
            sign: f"__sign('{sign}', " for sign in "+-~"
        }
        return f"__same({calls[operator]}{self._emit(operand)}))" if operator in calls else None

    def _binary_expression_node(self, node: Node) -> str | None:
        operator = text_of(node.child_by_field_name("operator"))
        left, right = members(node)
        if operator in _EQUALITY:
            return f"__same({_EQUALITY[operator]}{self._emit(left)}, {self._emit(right)}))"
        if operator in _ARITHMETIC:
            return f"__operate({self._emit(left)}, '{operator}', {self._emit(right)})"
        if operator == "in":
            return f"__in({self._emit(left)}, {self._emit(right)})"
        return self._logic(left, operator, self._emit(right)) if operator in _KEEPING else None

    def _logic(self, left: Node, operator: str, right: str) -> str:
        first, second = (right, "__kept()") if operator == "&&" else ("__kept()", right)
        return f"__same({_KEEPING[operator]}({self._emit(left)}) ? {first} : {second})"

    def _augmented_assignment_expression_node(self, node: Node) -> str | None:
        operator, (left, right) = text_of(field(node, "operator"))[:-1], members(node)
        if operator not in _KEEPING:
            return None
        return self._logic(left, operator, f"({self._emit(left)} = {self._emit(right)})")

    def _expression_statement_node(self, node: Node) -> str | None:
        call = members(node)[0]
        is_plain = call.type == "call_expression" and field(call, "function").type != "super"
        return f"__discard({self._emit(call)});" if is_plain else None

    def _member_expression_node(self, node: Node) -> str | None:
        whole, name = field(node, "object"), text_of(field(node, "property"))
        if name == "catch" and node.parent and node.parent.type == "call_expression":
            return f"__caught(async () => {self._emit(whole)}).catch"
        if name == "length" and not _is_target(node):
            return f"__measured({self._emit(whole)}){_optional(node) or '.'}length"
        return None

    def _switch_statement_node(self, node: Node) -> str:
        value, body = members(node)
        return f"{{ const __switched = {self._emit(value)}; switch (true) {self._emit(body)} }}"

    def _switch_case_node(self, node: Node) -> str:
        def emit(child: Node) -> str:
            text = self._emit(child)
            return f" __eq(__switched, {text})" if child == field(node, "value") else text

        return self._joined(node, emit)

    def _subscript_expression_node(self, node: Node) -> str | None:
        whole, index = members(node)[0], members(node)[-1]
        if index.type in ("string", "number") or whole.type == "super" or _is_target(node):
            return None
        return f"__table({self._emit(whole)}){_optional(node)}[__key({self._emit(index)})]"

    def _array_node(self, node: Node) -> str:
        return f"__literal({self._number(node)}, {self._joined(node, self._emit)})"

    _object_node = _array_node

    def _pair_node(self, node: Node) -> str | None:
        key, value = members(node)
        deferred = self._deferred(value)
        return deferred and f"{self._emit(key)}: {deferred}"

    def _shorthand_property_identifier_node(self, node: Node) -> str | None:
        name = text_of(node)
        if name not in self._module.bindings and name not in self._waiting:
            return None
        return f"{name}: {self._deferred(node) or self._identifier_node(node) or name}"

    def _identifier_node(self, node: Node) -> str | None:
        is_waiting = text_of(node) in self._waiting and is_plain_read(node)
        return f"__read({text_of(node)})" if is_waiting else None

    def _variable_declarator_node(self, node: Node) -> str | None:
        name, value = text_of(field(node, "name")), node.child_by_field_name("value")
        if not value or name not in self._waiting or not is_local_constant(node):
            return None
        deferred = self._deferred(value) if calls_only_built_ins(value) else None
        return deferred and f"{name} = __constant({deferred})"

    def _deferred(self, value: Node) -> str | None:
        """Defer a value until it is read, so that its tests count only then."""
        if unwrapped(value).type in (*_CONSTANT, "object") or not self._effects.is_pure(value):
            return None
        if value.type.startswith("shorthand"):
            text = self._identifier_node(value) or text_of(value)
        else:
            text = self._emit(value)
        calls_import = json.dumps(self._effects.calls_import(value))
        return f"__deferred({self._number(value)}, {calls_import}, () => ({text}))"

    def _spread_element_node(self, node: Node) -> str | None:
        is_object = node.parent and node.parent.type == "object"
        return f"...__spread({self._emit(members(node)[0])})" if is_object else None

    def _string_node(self, node: Node) -> str:
        text, parent = text_of(node), node.parent
        if parent and parent.child_by_field_name("key") == node:
            return text
        start, quote = self._module.offset(node.start_byte), text[0]
        marked = RECORD_KEY.sub(
            lambda key: (
                f"{key[0]}{quote} + __mark({self._number(node, start + key.start())}) + {quote}"
            ),
            text,
        )
        # A call, so that a line which starts with it does not continue the one before.
        return text if marked == text else f"__same({marked})"

    def _template_string_node(self, node: Node) -> str:
        source, at, pieces = self._module.source, node.start_byte, []
        is_text = re.search(r"\n|\\n", text_of(node))
        for child in node.named_children:
            if child.type != "template_substitution":
                continue
            literal = source[at : child.start_byte].decode()
            pieces.append(self._with_marks(node, literal, self._module.offset(at)))
            if is_text:
                pieces.append(f"${{__mark({self._number(child)})}}")
            pieces.append(self._emit(child))
            at = child.end_byte
        rest = source[at : node.end_byte].decode()
        pieces.append(self._with_marks(node, rest, self._module.offset(at)))
        return "".join(pieces)

    def _with_marks(self, node: Node, literal: str, start: int) -> str:
        return RECORD_KEY.sub(
            lambda key: f"{key[0]}${{__mark({self._number(node, start + key.start())})}}", literal
        )

    def _enum(self, node: Node) -> str:
        """Translate an enum. A member with no value counts on, and a number maps back."""
        steps = []
        for member in members(members(node)[-1]):
            name, *value = members(member) if member.type == "enum_assignment" else [member]
            key = json.dumps(text_of(name).strip("'\""))
            steps.append(
                f"__all[{key}] = __last = {self._emit(value[0]) if value else '__last + 1'}; "
                f"if (typeof __last === 'number') __all[__last] = {key};"
            )
        own = f"const {text_of(field(node, 'name'))} = __all;"
        body = f"{own} with (__all) {{ {' '.join(steps)} }} return __all"
        return f"((__all, __last) => {{ {body} }})({{}}, -1)"

    def _enum_declaration_node(self, node: Node) -> str:
        return f"const {text_of(node.child_by_field_name('name'))} = {self._enum(node)};"


def _is_target(node: Node) -> bool:
    """Whether an expression is set or deleted, not read."""
    parent = node.parent
    if not parent or parent.type == "binary_expression":
        return False
    is_changed = parent.type == "update_expression" or parent.children[0].type == "delete"
    return is_changed or parent.child_by_field_name("left") == node


def _optional(node: Node) -> str:
    """`?.` where a chain has one, which must still end it once its start is wrapped in a call."""
    while node.type in ("member_expression", "subscript_expression", "call_expression"):
        if any(child.type in ("optional_chain", "?.") for child in node.children):
            return "?."
        node = members(node)[0]
    return ""


def _with_defaults(pattern: Node) -> list[Node]:
    """The properties of an object pattern that have a default."""
    if pattern.type != "object_pattern":
        return []
    return [
        member
        for member in members(pattern)
        if member.type == "object_assignment_pattern"
        or (member.type == "pair_pattern" and members(member)[1].type == "assignment_pattern")
    ]
