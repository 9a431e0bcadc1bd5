"""The files of one side of a change, and a change as a whole."""

import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from robots_hook.errors import CheckError

_MOST_LINKS = 40


class BrokenLinkError(CheckError):
    """A symbolic link leads to nothing that this side holds."""


class Snapshot(ABC):
    """Paths are relative to the root, with `/`."""

    @abstractmethod
    def kind(self, path: str) -> str | None:
        """`file` or `link`; None for anything else."""

    @abstractmethod
    def content(self, path: str) -> bytes:
        """A file's bytes, cut one past the size limit, or a link's target."""

    @abstractmethod
    def paths(self) -> list[str]: ...

    def look_up(self, paths: Sequence[str]) -> None:  # noqa: B027
        """Ask about several paths at once, where that is quicker than one by one."""

    def likely_paths(self, globs: Sequence[str] = ()) -> list[str]:
        """At least the paths that are named like a source, or that match one of these globs."""
        return self.paths()

    def paths_under(self, folders: Sequence[str]) -> list[str]:
        """The paths in these folders, each given as a prefix."""
        return [path for path in self.paths() if path.startswith(tuple(folders))]

    def has_folder(self, folders: Sequence[str]) -> bool:
        """Whether any of these folders, each given as a prefix, holds something."""
        return bool(self.paths_under(folders))

    def paths_named(self, name: str) -> list[str]:
        """The files of one name, in any folder."""
        return [path for path in self.paths() if posixpath.basename(path) == name]

    def holding(self, folders: Sequence[str], names: Sequence[str]) -> list[str]:
        """The files that have any of these names, relative to any of these folders."""
        return [folder + name for folder in folders for name in names if self.holds(folder + name)]

    def containing(self, pattern: str, paths: Sequence[str] | None = None) -> list[str]:
        """The text files, among these or all, with a line that matches in any letter case.

        The pattern must mean the same to Python and to `grep -E`.
        """
        wanted = re.compile(pattern.encode(), re.IGNORECASE | re.MULTILINE)
        found = []
        for path in filter(self.holds, self.paths() if paths is None else paths):
            data = self.content(path)
            is_binary = b"\0" in data[:8000]
            if not is_binary and wanted.search(data):
                found.append(path)
        return found

    def containing_with(
        self, pattern: str, paths: Sequence[str], other: "Snapshot", other_paths: Sequence[str]
    ) -> set[str]:
        """Search some files of this side and of another, at once where that is possible."""
        return {*self.containing(pattern, paths), *other.containing(pattern, other_paths)}

    def holds(self, path: str) -> bool:
        """Whether a file at this path is a part of the side."""
        return self.kind(path) == "file"

    def submodules(self) -> list[str]:
        return []

    def identity(self, path: str) -> str | None:
        """A value that is equal for equal content, where that is known without reading it."""
        return None

    def export(self, folder: str) -> None:
        """Writes every file into a folder. Only git's snapshots are ever asked to."""
        raise NotImplementedError

    def trail(self, path: str) -> list[str]:
        """The links that lead from a path to a file, and last the path that they end at."""
        trail: list[str] = []
        names = [path]  # git holds no file below a link, so only targets are taken apart
        done = ""
        while names:
            here = posixpath.normpath(posixpath.join(done, names.pop(0)))
            if here.split("/")[0] == ".." or len(trail) > _MOST_LINKS:
                raise BrokenLinkError(f"{path} links outside the repository, or in a circle")
            if self.kind(here) != "link":
                done = here
                continue
            trail.append(here)
            target = self.content(here).decode("utf-8", "surrogateescape")
            if target.startswith("/"):
                raise BrokenLinkError(f"{path} links to an absolute path; make the link relative")
            done, names = posixpath.dirname(here), target.split("/") + names
        return [*trail, done]

    def read(self, path: str) -> bytes | None:
        """The bytes that would be served: a link's target's."""
        target = self.trail(path)[-1]
        if self.kind(target):
            return self.content(target)
        if target == path:
            return None
        raise BrokenLinkError(f"{path} links to {target}, which this side of the change lacks")

    def read_if_sound(self, path: str) -> bytes | None:
        try:
            return self.read(path)
        except BrokenLinkError:
            return None


class Parent(NamedTuple):
    snapshot: Snapshot
    changed: dict[str, str]  # path to `A` (added), `D` (deleted), `U` (unmerged) or `M`
    is_default_branch: bool = False  # of a push's remote: what it already has is older


class ChangeSet(NamedTuple):
    after: Snapshot
    parents: Sequence[Parent]  # more than one in a merge
    conflicted: Collection[str] = ()  # where a range could not be merged with its base
    unlisted: Collection[str] = ()  # changed, but not on the branch, so pre-commit omits them

    @property
    def changed(self) -> dict[str, str]:
        return self.parents[0].changed

    def containing(self, pattern: str, paths: Sequence[str]) -> set[str]:
        """Those of some changed files that hold a pattern on either side."""
        present = [path for path in paths if self.changed[path] != "D"]
        former = [path for path in paths if self.changed[path] != "A"]
        return self.after.containing_with(pattern, present, self.parents[0].snapshot, former)

    def with_status(self, status: str) -> Iterable[str]:
        return (path for path, its_status in self.changed.items() if its_status == status)
