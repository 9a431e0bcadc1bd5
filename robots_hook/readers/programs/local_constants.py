"""Which constants inside a statement's blocks can wait for their value until it is read."""

from __future__ import annotations

from tree_sitter import Node

from robots_hook.readers.programs.syntax import WRAPPERS, descendants, field, members, text_of

_NAMES = (
    "identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
)
_CALLS = ("call_expression", "new_expression")
_BUILT_INS = ("process.env.", "import.meta.env.", "Number.", "Math.", "JSON.")
_CONVERSIONS = ("Number", "String", "Boolean", "parseInt", "parseFloat", "URL")
_CHAINS = ("member_expression", "subscript_expression", "non_null_expression")
# In these, a name stands where any expression may.
_READERS = (
    *("arguments", "array", "object", "pair", "spread_element", "template_substitution"),
    *("binary_expression", "unary_expression", "ternary_expression", "await_expression"),
    *("call_expression", "return_statement", *_CHAINS, *WRAPPERS),
)


def is_local_constant(declarator: Node) -> bool:
    declaration = declarator.parent
    if declarator.type != "variable_declarator" or not declaration or not declaration.parent:
        return False
    is_constant = text_of(declaration.child_by_field_name("kind")) == "const"
    is_named = field(declarator, "name").type == "identifier"
    return is_constant and is_named and declaration.parent.type == "statement_block"


def calls_only_built_ins(value: Node) -> bool:
    """Whether an expression calls none of the program's code, which may change what it is given."""
    called = (text_of(members(node)[0]) for node in descendants(value) if node.type in _CALLS)
    return all(name in _CONVERSIONS or name.startswith(_BUILT_INS) for name in called)


def only_read(statement: Node) -> set[str]:
    """The names of the local constants that stand nowhere but in plain reads."""
    declared, used_otherwise = set(), set()
    for node in descendants(statement):
        if node.type not in _NAMES or is_plain_read(node):
            continue
        if node.parent and is_local_constant(node.parent):
            declared.add(text_of(node))
        else:
            used_otherwise.add(text_of(node))
    return declared - used_otherwise


def is_plain_read(name: Node) -> bool:
    """Whether a call that gives the same value could stand in a name's place."""
    parent = name.parent
    if not parent:
        return False
    if parent.type == "variable_declarator":
        return name == parent.child_by_field_name("value")
    chain = parent
    while chain.type in _CHAINS and chain.parent:
        chain = chain.parent
    return parent.type in _READERS and chain.type != "new_expression"
