"""What a program asks about the repository, with a record of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress

from robots_hook.config.names import is_script
from robots_hook.readers.programs.barrels import Barrel
from robots_hook.readers.programs.imports import Resolver
from robots_hook.readers.programs.syntax import Module, module_of
from robots_hook.readers.source import Files, SourceFile, Unreadable

Question = tuple[str, ...]  # its name, and its values

_BYTES_PER_STEP = 16
_STEPS_PER_IMPORT = 50
_FAILED = object()  # equal to no answer


class Lookups:
    """Answers one program's questions from one side's files. `spend` counts the work."""

    def __init__(self, main: SourceFile, files: Files, spend: Callable[[int], None]) -> None:
        self._main, self._files, self._spend = main, files, spend
        self.resolver = Resolver(files)
        self.modules: dict[str, Module] = {}
        self.asked: dict[Question, object] = {}  # by this program, with the answers
        self._answered: dict[Question, object] = {}  # those, and what earlier programs asked
        self._barrels: dict[str, Barrel] = {}
        self._questions: Mapping[str, Callable[..., object]] = {
            "resolve": self._resolve,
            "content": lambda path: self._file(path).data,
            "members": lambda path: self._barrel(path).members(),
            "has package": lambda path: self._barrel(path).has_package,
            "owner": lambda path, name: self._barrel(path).owner(name),
            "names": lambda path: self._barrel(path).names(),
        }

    def ask(self, *question: str) -> object:
        self.asked[question] = _FAILED  # which stays if the next line raises
        self.asked[question] = self._answer(question)
        return self.asked[question]

    def would_answer(self, asked: Mapping[Question, object]) -> bool:
        """Whether these files give the same answers as an earlier program got."""
        with suppress(Unreadable):
            return all(self._answer(question) == was for question, was in asked.items())
        return False

    def read(self, path: str) -> SourceFile:
        """A file that an import has led to. Its content goes into the record."""
        self.ask("content", path)
        return self._file(path)

    def module(self, file: SourceFile) -> Module:
        if file.path not in self.modules:
            file.refuse_if_large()
            self._spend(len(file.data) // _BYTES_PER_STEP)
            self.modules[file.path] = module_of(file.path, file.data)
        return self.modules[file.path]

    def _answer(self, question: Question) -> object:
        if question not in self._answered:
            name, *values = question
            self._answered[question] = self._questions[name](*values)
        return self._answered[question]

    def _resolve(self, importer: str, source: str) -> str | None:
        self._spend(_STEPS_PER_IMPORT)
        found = self.resolver.resolve(importer, source)
        query = "?raw" if source.endswith("?raw") else ""
        return found.path + query if found else None

    def _file(self, path: str) -> SourceFile:
        if path == self._main.path:
            return self._main
        return self._files.read[path.removesuffix("?raw")]

    def _barrel(self, path: str) -> Barrel:
        def follow(importer: str, source: str) -> tuple[str, Module | None] | None:
            if not (found := self._resolve(importer, source)):
                return None
            return found, self.module(self._file(found)) if is_script(found) else None

        if path not in self._barrels:
            self._barrels[path] = Barrel(self.module(self._file(path)), follow)
        return self._barrels[path]
