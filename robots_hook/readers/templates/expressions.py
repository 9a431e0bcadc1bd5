"""The expressions that every template language is parsed to."""

import re
from typing import Any, NamedTuple


class Expression(NamedTuple):
    """One node. Its `kind` is `value`, `name`, `outside`, `not read`, `call`, or an operator."""

    kind: str
    operands: tuple["Expression", ...] = ()
    value: Any = None


def constant(value: object) -> Expression:
    return Expression("value", value=value)


def name_in(name: str) -> Expression:
    return Expression("name", value=name)


def outside(source: str) -> Expression:
    """A value that the application gives."""
    return Expression("outside", value=source)


def not_read(source: str) -> Expression:
    return Expression("not read", value=source)


def operation(kind: str, *operands: Expression) -> Expression:
    return Expression(kind, operands)


def negated(expression: Expression) -> Expression:
    return operation("not", expression)


def call(name: str, *operands: Expression) -> Expression:
    """A function, a filter or a method. The value that it works on comes first."""
    return Expression("call", operands, name)


def unescaped(text: str, escapes: str = "nrt\\\"'") -> Expression:
    """A string's content, if it has no escapes but these."""
    if any(letter not in escapes for letter in re.findall(r"(?s)\\(.)", text)):
        return not_read(text)
    letters = {"n": "\n", "r": "\r", "t": "\t"}
    return constant(re.sub(r"\\(.)", lambda found: letters.get(found[1], found[1]), text))
