"""A site's folder, as its framework's file reads it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from robots_hook.config.names import is_script
from robots_hook.errors import LimitError
from robots_hook.readers.data import read_data, split_front_matter, table
from robots_hook.readers.source import Files, SourceFile, Unreadable
from robots_hook.sites.settings import (
    DEFAULT_EXPORT,
    Settings,
    UnreadSetting,
    common_value,
    picked,
    question,
)
from robots_hook.sources.snapshot import Snapshot

SCRIPT_ENDINGS = (".js", ".mjs", ".ts", ".mts", ".cjs", ".cts")


def scripts(*stems: str) -> list[str]:
    return [stem + ending for stem in stems for ending in SCRIPT_ENDINGS]


class Project:
    """A site's folder, which is `root`. Other paths are relative to it."""

    def __init__(self, snapshot: Snapshot, root: str, runs_programs: bool) -> None:
        self.snapshot, self.root, self._runs_programs = snapshot, root, runs_programs
        self.files = Files(snapshot, {})
        self.unread: list[UnreadSetting] = []
        self._listed: dict[str, list[str]] = {}
        self._searched: dict[str, list[str]] = {}

    def file(self, *names: str) -> SourceFile | None:
        """The first of these files that exists."""
        try:
            return self.files.first(self.root + name for name in names)
        except LimitError:
            return None

    def text(self, *names: str) -> str:
        return file.text if (file := self.file(*names)) else ""

    def holds(self, *names: str) -> bool:
        self.snapshot.look_up(paths := [self.root + name for name in names])
        return any(map(self.snapshot.holds, paths))

    def paths_under(self, *folders: str) -> list[str]:
        if missing := [folder for folder in folders if folder not in self._listed]:
            found = self.snapshot.paths_under([self.root + folder for folder in missing])
            inner = [path.removeprefix(self.root) for path in found]
            for folder in missing:
                self._listed[folder] = [path for path in inner if path.startswith(folder)]
        return [path for folder in folders for path in self._listed[folder]]

    def has_folder(self, *folders: str) -> bool:
        return self.snapshot.has_folder([self.root + folder for folder in folders])

    def containing(self, pattern: str, paths: Iterable[str]) -> list[str]:
        found = self.snapshot.containing(pattern, [self.root + path for path in paths])
        return [path.removeprefix(self.root) for path in found]

    def scripts_containing(self, pattern: str) -> list[str]:
        if pattern not in self._searched:
            self._searched[pattern] = self.containing(
                pattern, filter(is_script, self.paths_under(""))
            )
        return self._searched[pattern]

    @cached_property
    def package(self) -> Mapping[str, Any]:
        return read_data(self.text("package.json") or "{}", "json") or {}

    @cached_property
    def dependencies(self) -> Mapping[str, Any]:
        return {
            **table(self.package.get("dependencies")),
            **table(self.package.get("devDependencies")),
        }

    def version(self, package: str) -> tuple[int, int] | None:
        """The lowest major and minor version that `package.json` allows."""
        wanted = str(self.dependencies.get(package))
        found = re.fullmatch(r"[\^~=v]?(\d+)(?:\.(\d*)[\w.-]*)?", wanted)
        return (int(found[1]), int(found[2] or 0)) if found else None

    def major_version(self, package: str) -> int | None:
        return found[0] if (found := self.version(package)) else None

    def settings(self, names: Sequence[str], keys: str, start: str = DEFAULT_EXPORT) -> Settings:
        """Read these keys, set apart by spaces, from the first of the files that exists."""
        file, wanted = self.file(*names), keys.split()
        if not file:
            return Settings("", {}, self.unread)
        if is_script(file.path):
            answers = self.ask(file, [question(start, key) for key in wanted])
            values = {
                key: common_value(answer) for key, answer in zip(wanted, answers, strict=True)
            }
        else:
            values = picked(read_data(file.text, file.path.rpartition(".")[2]), wanted)
        return Settings(file.path, values, self.unread)

    def ask(self, file: SourceFile, works: Sequence[str]) -> list[list[str]]:
        """What each function gives of a module in production. Empty where that is not known."""
        from robots_hook.readers.branches import production_runs
        from robots_hook.readers.programs.program import Program

        found: list[list[str]] = [[] for _ in works]
        try:
            answers = Program(file, self.files).answers(works) if self._runs_programs else []
        except (Unreadable, LimitError):
            return found
        for texts, runs in zip(found, answers, strict=False):
            with suppress(Unreadable):
                texts += [run.text for run in production_runs(runs)]
        return found

    def front_matter(self, paths: Sequence[str], keys: str) -> dict[str, Mapping[str, Any] | None]:
        """The front matter of the pages that may set any of these keys. None if it is broken."""
        found = {}
        for path in self.containing(f"^ *({keys.replace(' ', '|')}) *[:=]", paths):
            text, language, _ = split_front_matter(self.text(path))
            data = read_data(text, language) if language else {}
            found[path] = data and {str(key).lower(): value for key, value in data.items()}
        return found
