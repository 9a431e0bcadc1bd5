"""What every template language comes down to. Code outside its subset is `not_read`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from robots_hook.readers.source import SourceFile
from robots_hook.readers.templates.expressions import Expression


class Op(Enum):
    TEXT = auto()
    VALUE = auto()
    UNREAD = auto()  # a statement outside the subset, which may print or change anything
    ESCAPED = auto()  # a value in which the engine may escape HTML
    COMMENT = auto()
    DECLARE = auto()  # a name, in the innermost scope
    ASSIGN = auto()  # a name where it is declared, or else in the innermost scope
    GLOBAL = auto()  # a name, in the outermost scope
    INCLUDE = auto()
    RENDER = auto()  # an include that sees none of the names but `.`
    EXTENDS = auto()
    STOP = auto()
    BREAK = auto()
    CONTINUE = auto()
    # These have a body.
    IF = auto()  # with names, they are declared as its value
    FOR = auto()
    CAPTURE = auto()
    SCOPE = auto()
    BLOCK = auto()  # one with a name may be replaced by a template that extends this one
    SKIP = auto()  # its body prints nothing where it stands
    # These are only in a flat list of tags.
    ELSE = auto()  # with an expression, an `else if`
    END = auto()


class Tag:
    def __init__(
        self,
        op: Op,
        expression: Expression | None = None,
        *names: str,
        body: Iterable["Tag"] = (),
        otherwise: Iterable["Tag"] = (),
    ) -> None:
        self.op, self.expression, self.names = op, expression, names
        self.body, self.otherwise = list(body), list(otherwise)
        self.start = self.stop = 0

    def at(self, start: int, stop: int) -> "Tag":
        self.start, self.stop = start, stop
        return self


class Language(NamedTuple):
    read: Callable[[SourceFile], list[Tag]]
    comment_form: str
    functions: Mapping[str, str]  # each name with the operator of values.py that it is
    is_true: Callable[[Any], bool] = bool
    scopes: Sequence[Op] = (Op.FOR,)  # the blocks whose names end with them
    loop: str = ""  # the name of a loop's own facts
    gives_index: bool = False  # the first of a loop's two names is the position
    include_paths: Callable[[str], Sequence[str]] = lambda name: [name]
