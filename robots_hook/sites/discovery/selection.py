"""Which files may be sources, by the configuration and by what the user names."""

from collections.abc import Collection
from typing import NamedTuple

from robots_hook.config.names import has_usual_name, is_foreign, may_be_generator
from robots_hook.config.samples import Use, is_in_sample_folder, looks_like_sample, use_of
from robots_hook.config.settings import DEFAULTS, Config
from robots_hook.sources.snapshot import Snapshot


class Selection(NamedTuple):
    config: Config = DEFAULTS
    named: Collection[str] = ()  # files that the user says are robots.txt, excluded or not
    folders: Collection[str] = ()  # named too, so that their own names do not get them skipped

    def names(self, path: str) -> bool:
        """Whether the user says that a file is robots.txt."""
        return path in self.named or self.config.adds(path)

    def excludes(self, path: str) -> bool:
        return path not in self.named and self.config.excludes(path)

    def by_name(self, path: str) -> bool:
        """Whether its name alone makes a file worth reading."""
        has_own_name = has_usual_name(path) or may_be_generator(path)
        return (has_own_name and not is_foreign(self._inner(path))) or self.names(path)

    def by_content(self, path: str) -> bool:
        """Whether a file is worth reading if it holds a `User-agent` line."""
        return use_of(self._inner(path)) is Use.SITE

    def is_sample(self, path: str, data: bytes) -> bool:
        return not self.by_name(path) and looks_like_sample(self._inner(path), data)

    def is_test(self, path: str) -> bool:
        """Whether a file belongs to the tests, and the user does not name it."""
        return not self.names(path) and use_of(self._inner(path)) is Use.TEST

    def is_in_sample_folder(self, path: str) -> bool:
        """Whether a file stands where samples do, and the user does not name it."""
        return not self.names(path) and is_in_sample_folder(self._inner(path))

    def covers(self, path: str) -> bool:
        """Whether a file is checked by its name."""
        return self.by_name(path) and not self.excludes(path)

    def admits(self, path: str) -> bool:
        """Whether a file is checked if it proves to hold robots.txt."""
        return (self.by_name(path) or self.by_content(path)) and not self.excludes(path)

    def named_in(self, snapshot: Snapshot) -> list[str]:
        """The files of a side whose name makes them worth reading."""
        return list(filter(self.by_name, snapshot.likely_paths([*self.config.files, *self.named])))

    def _inner(self, path: str) -> str:
        around = (folder for folder in self.folders if path.startswith(folder + "/"))
        return path.removeprefix(max(around, key=len, default="") + "/")
