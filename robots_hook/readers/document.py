"""A robots.txt as its author keeps it, the text that crawlers get, and the map between them."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from robots_hook.readers.conditions import Way
from robots_hook.robots.edits.edit import Edit, apply
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.robots import parse

if TYPE_CHECKING:
    from robots_hook.readers.generator import Generator


class Origin(Enum):
    FILE = "file"
    TEMPLATE = "template"
    PROGRAM = "program"
    STRINGS = "strings"  # text in code of any language
    RENDERED = "rendered"  # by `--render`
    SERVED = "served"


class Place(NamedTuple):
    """A line of a file, and the columns in it that matter."""

    file: str
    line: int
    text: str = ""
    columns: tuple[int, int] | None = None  # None: all but its comment


class Unread(NamedTuple):
    """A part of a generator that may hide rules."""

    line: int  # of the output
    expression: str
    why: str
    may_block: bool = True


class Output(NamedTuple):
    """One text that crawlers may get. A generator has one for each way through its branches."""

    data: bytes
    ways: tuple[Way, ...] = ((),)  # each set of answers that gives it
    # What stands in the text for each value that is not known, with its expression.
    unknowns: Mapping[str, str] = {}
    unread: Sequence[Unread] = ()
    unserved: Sequence[tuple[int, str]] = ()  # lines that stand for what crawlers do not get
    status: int = 200
    number: int = 0  # among its document's outputs
    conditions: Way = ()  # what tells it from the others, in few words
    is_guessed: bool = False  # a test that is not read leads to it, so it may never be given
    name: str = ""  # of the constant that holds it, for text in code
    is_production: bool = True  # False where its own source shows it to be for another stage

    def holds_unknown(self, line: Line) -> bool:
        return any(unknown in line.text for unknown in self.unknowns)


class Document:
    """The plain case: a static file, whose one output is its source."""

    origin = Origin.FILE
    has_source = True  # False where only the text is at hand, and not what it is made from
    is_called_robots = False  # for text in code: the code around it speaks of robots
    joined_with: str | None = None  # for text in code: a separator that is no line end
    served_by = ""  # for text in code: the framework that its code shows to serve it
    replaced_text = b""  # what that framework serves without it
    comment_form = "# {}"
    redirects = 0  # for a server's answer: how many lead to it
    final_url = ""  # and where they end
    generator: "Generator | None" = None  # of a program

    def __init__(self, path: str, source: bytes, label: str | None = None) -> None:
        self.path = path
        self.label = label or path  # what the user named, where that is not the path
        self.sources: Mapping[str, bytes] = {path: source}
        self.outputs: Sequence[Output] = [Output(source)]
        self.inputs: Collection[str] = ()  # other paths that it read, or looked for
        self.notes: Sequence[str] = ()
        self.asked_at: Mapping[str, Place] = {}  # where each setting is tested
        self.unanswered: Collection[Way] = ()  # the ways on which it throws
        self.is_partly_read = False  # code that is not run may give other lines than are seen
        self.may_hide_lines = False  # that code may add lines, and not only leave some out
        self.is_fully_run = True  # False where some ways of other stages were left out
        self.unread_code: Hashable = None  # the code that is not read, without its layout

    @property
    def is_static(self) -> bool:
        """Whether it is a plain file, whose source is the text that crawlers get."""
        return self.origin is Origin.FILE

    @property
    def is_text_in_code(self) -> bool:
        """Whether it is strings in code that is not run. Its outputs are then separate texts."""
        return self.origin is Origin.STRINGS

    @property
    def is_served(self) -> bool:
        """Whether it is a server's answer, and so belongs to no repository."""
        return self.origin is Origin.SERVED

    @property
    def is_fully_read(self) -> bool:
        return not self.is_partly_read and not any(output.unread for output in self.outputs)

    def place(self, output: Output, line: Line) -> Place:
        """Where a line of an output is written."""
        return Place(self.label, line.number, line.text)

    def annotated_place(self, output: Output, line: Line) -> Place:
        """Where a code review can pin a finding on that line."""
        return self.place(output, line)

    def in_own_language(self, output: Output, records: Sequence[str]) -> Sequence[str]:
        """Lines of robots.txt as the author would type them here."""
        return records

    def reserved_sign(self, output: Output, records: Sequence[str]) -> str:
        """A sign in these lines that the source would read as code. Nothing if there is none."""
        return ""

    def writer_of(self, output: Output, line: Line) -> Hashable:
        """What in the source writes a line. A loop's body is the same for all its passes."""
        return line.number

    def edited(self, output: Output, edits: Sequence[Edit]) -> "Document | None":
        """The document whose output has these edits, if its source can be made to give that."""
        data = apply(parse(output.data), edits)
        return Document(self.path, data, self.label) if self.has_source else None

    def with_files(self, overlay: Mapping[str, bytes]) -> "Document | None":
        """The document as it would be if some files had other contents."""
        data = overlay.get(self.path)
        return self if data is None else Document(self.path, data, self.label)

    def printed(self, output: Output) -> bytes:
        return output.data
