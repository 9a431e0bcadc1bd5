"""What one file is: a static robots.txt, a program, a template, text in code, or none of them."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from robots_hook import limits
from robots_hook.config.names import (
    TEXT_SIGNS,
    USER_AGENT,
    has_tags,
    has_usual_name,
    is_script,
    may_be_generator,
)
from robots_hook.readers.document import Document, Origin, Output, Unread
from robots_hook.robots.protocol.markup import RULE, is_robots_text
from robots_hook.sources.snapshot import Snapshot

if TYPE_CHECKING:
    from robots_hook.readers.generator import Generator
    from robots_hook.readers.source import Files, SourceFile

_STARTS_AS_TEXT = re.compile(rb"(?i)(?:[ \t]*(?:#[^\n]*)?\r?\n)*user-agent *:")
_MARKUP_ENDINGS = (".html", ".htm", ".md")


class Reading(NamedTuple):
    """What is known of a file, apart from its name and its content."""

    snapshot: Snapshot | None = None  # where its imports and includes are
    is_named: bool = True  # the user says that it is robots.txt
    runs_programs: bool = True
    is_copied: Callable[[], bool] = lambda: False  # a framework serves it as it is, with its tags


ALONE = Reading()


def read_document(
    path: str, data: bytes, reading: Reading = ALONE, files: "Files | None" = None
) -> Document | None:
    """Decide what a file is, and read it so. The first kind that fits is the file's.

    `files` stands in for the snapshot while `fix` tries an edit.
    """
    is_named, is_code = reading.is_named, is_script(path)
    has_own_name = has_usual_name(path) or may_be_generator(path)

    # A static file. Nearly every run ends here, before any other reader is imported.
    is_text = has_usual_name(path) or (is_named and _STARTS_AS_TEXT.match(data))
    if is_text and not may_be_generator(path) and (not has_tags(data) or reading.is_copied()):
        return Document(path, data)
    if len(data) > limits.FILE_BYTES:  # it is refused for its size when it is parsed
        return Document(path, data) if has_own_name or (is_named and not is_code) else None

    from robots_hook.readers.source import Files

    files = files or Files(reading.snapshot, {path: data})
    main = files.first([path])
    assert main

    def reread(edited: Files) -> Document | None:
        file = edited.first([path])
        return read_document(path, file.data, reading, edited) if file else None

    # A program that a framework runs.
    if is_code and (generator := generator_of(main)):
        from robots_hook.readers.programs.document import ProgramDocument

        if not reading.runs_programs:
            return NotRun(path, data, generator)
        program = ProgramDocument(main, files, generator, reread)
        return program if program.outputs else None

    if not is_code and _is_for_another_file(main):
        return None

    # A template, or plain text under another name.
    template = None
    if (has_own_name and not is_code) or _is_plain_text(main, is_named):
        from robots_hook.readers.templates.detect import template_document

        template = template_document(main, files, reread)
        if not path.endswith(".php") or (template and template.is_fully_read):
            return template

    # Text in code. A PHP file that is not read as a template may be that too.
    if path.endswith(".txt") or not all(
        re.search(sign, main.text, re.IGNORECASE) for sign in TEXT_SIGNS
    ):
        return template
    from robots_hook.readers.strings.document import strings_document

    in_code = strings_document(main, files, reread)
    return in_code if not template or (in_code and in_code.is_fully_read) else template


def _is_for_another_file(file: "SourceFile") -> bool:
    """Whether a template's `permalink` puts its output somewhere else than at robots.txt."""
    from robots_hook.readers.data import read_data, split_front_matter

    matter, language, _ = split_front_matter(file.text)
    if "permalink" not in matter or has_usual_name(file.path):
        return False
    permalink = (read_data(matter, language) or {}).get("permalink")
    return isinstance(permalink, str) and "{" not in permalink and "robots" not in permalink.lower()


def _is_plain_text(file: "SourceFile", is_named: bool) -> bool:
    """Whether a file of any name is robots.txt itself, with or without tags, and not code."""
    from robots_hook.readers.languages import lexer_of

    if is_named and (file.path.endswith(_MARKUP_ENDINGS) or not lexer_of(file.path)):
        return True
    if not re.search(USER_AGENT, file.text, re.IGNORECASE):
        return False
    every = file.text.lstrip("\ufeff").splitlines()
    lines = [line for line in every if not re.match(r"\s*(?:\{[%{#]|<%|@\w)", line)]
    return is_robots_text(lines) and any(re.match(RULE, line) for line in lines)


def generator_of(file: "SourceFile") -> "Generator | None":
    from robots_hook.sites.discovery.projects import generators_for

    return next(
        (
            generator
            for generator in generators_for(file.path)
            if re.search(generator.mentions, file.text)
        ),
        None,
    )


class NotRun(Document):
    """A program in a pull request that is not trusted with being run."""

    origin = Origin.PROGRAM
    has_source = False

    def __init__(self, path: str, source: bytes, generator: "Generator") -> None:
        super().__init__(path, source)
        self.generator = generator
        why = "programs are not run under `pull_request_target`; use the `pull_request` event"
        self.outputs = [Output(b"# not read\n", unread=[Unread(1, "", why, may_block=False)])]
