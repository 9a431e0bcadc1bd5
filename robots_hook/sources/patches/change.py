"""A patch and the files at hand, as a change with two whole sides.

A hunk's context does not show which group a rule is in, so the whole old file is needed: the
object that the `index` line names, or else the file at hand.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from robots_hook.errors import CheckError
from robots_hook.sources.disk import Disk, inside, read_file
from robots_hook.sources.git.repository import Repository
from robots_hook.sources.patches.applying import apply_series, both_sides
from robots_hook.sources.patches.reader import FilePatch, read_patch
from robots_hook.sources.snapshot import ChangeSet, Parent, Snapshot


class FileHistory:
    """All that a patch or a series does to one file. It is applied only if the file is read."""

    def __init__(self, first: FilePatch, at_hand: Snapshot, repository: Repository | None) -> None:
        self.steps = [first]
        self.other_files: list[str] = []  # where a plain diff's file may be found on disk
        self._at_hand = at_hand
        self._repository = repository

    @cached_property
    def sides(self) -> tuple[bytes, bytes]:
        first, last = self.steps[0], self.steps[-1]
        name = last.new_path or first.old_path
        series = [step.hunks() for step in self.steps]
        old = b"" if first.old_path is None else self._stored(first.old_id)
        if any(step.is_binary for step in self.steps):
            new = b"" if last.new_path is None else self._stored(last.new_id)
            if old is None or new is None:
                raise CheckError(f"the patch has {name} as a binary file; is it UTF-16?")
            return old, new
        if old is not None and (new := apply_series(old, series)) is not None:
            return old, new
        if old is None:
            deleted = [b""] if last.new_path is None and any(series) else []
            candidates = [*self._files_at_hand(), *deleted]
            for data in candidates:
                if found := both_sides(data, series):
                    return found
            if not candidates:
                raise CheckError(f"the patch changes {name}, which is not here; run it where it is")
        raise CheckError(
            f"the patch does not apply to {name}; check out the revision it was made on"
        )

    def may_hold(self, pattern: str) -> bool:
        """Whether a hunk, or the file at hand, matches. The patch need not apply."""
        wanted = re.compile(pattern.encode(), re.IGNORECASE | re.MULTILINE)
        if any(wanted.search(step.body) for step in self.steps):
            return True
        files = [path for path in self._paths() if self._at_hand.kind(path) == "file"]
        return any(wanted.search(self._at_hand.content(path)) for path in files)

    def _paths(self) -> list[str]:
        """The file's first and last path, where those are in the repository."""
        named = (self.steps[0].old_path, self.steps[-1].new_path)
        return [path for path in named if path and _is_within(path)]

    def _stored(self, object_id: str | None) -> bytes | None:
        if not (self._repository and object_id and object_id.strip("0")):
            return None
        found = self._repository.find(object_id, "blob")
        return self._repository.objects.blob(found, self.steps[0].old_path or "") if found else None

    def _files_at_hand(self) -> Iterator[bytes]:
        yield from map(read_file, self.other_files)
        for path in self._paths():
            if self._at_hand.kind(path):
                yield self._at_hand.content(path)


class Patched(Snapshot):
    """One side of a patch, laid over the files at hand."""

    def __init__(self, at_hand: Snapshot, side: int) -> None:
        self.histories: dict[str, FileHistory | None] = {}  # None: absent on this side
        self._at_hand = at_hand
        self._side = side

    def kind(self, path: str) -> str | None:
        if path not in self.histories:
            return self._at_hand.kind(path)
        history = self.histories[path]
        if not history:
            return None
        is_link = history.steps[-1].new_is_link if self._side else history.steps[0].old_is_link
        return "link" if is_link else "file"

    def holds(self, path: str) -> bool:
        return super().holds(path) if path in self.histories else self._at_hand.holds(path)

    def content(self, path: str) -> bytes:
        history = self.histories.get(path)
        data = history.sides[self._side] if history else self._at_hand.content(path)
        return data.rstrip(b"\n") if self.kind(path) == "link" else data

    def containing(self, pattern: str, paths: Sequence[str] | None = None) -> list[str]:
        paths = self.paths() if paths is None else paths
        patched = [
            path
            for path in paths
            if (history := self.histories.get(path)) and history.may_hold(pattern)
        ]
        others = [path for path in paths if path not in self.histories]
        return [*patched, *self._at_hand.containing(pattern, others)]

    def identity(self, path: str) -> str | None:
        history = self.histories.get(path)
        return str(id(history)) if history else None

    def paths(self) -> list[str]:
        return list(filter(self.kind, dict.fromkeys([*self._at_hand.paths(), *self.histories])))

    def likely_paths(self, globs: Sequence[str] = ()) -> list[str]:
        paths = dict.fromkeys([*self._at_hand.likely_paths(globs), *self.histories])
        return list(filter(self.kind, paths))


def patch_change(
    data: bytes, at_hand: Disk, repository: Repository | None, wanted: Callable[[str], bool]
) -> ChangeSet:
    before, after = Patched(at_hand, 0), Patched(at_hand, 1)
    for step in read_patch(data):
        named = [path for path in (step.old_path, step.new_path) if path]
        is_plain = not step.is_git
        step = _with_one_path(step, at_hand, wanted) if is_plain else _within(step)
        # A file that an earlier mail of the series deleted starts again from nothing.
        history = after.histories.get(step.old_path or "") if not step.is_copy else None
        if history:
            history.steps.append(step)
        else:
            history = FileHistory(step, at_hand, repository)
            history.other_files = _on_disk(named, wanted) if is_plain else []
            if step.old_path and not step.is_copy:
                before.histories.setdefault(step.old_path, history)
        if step.old_path and not step.is_copy:
            after.histories[step.old_path] = None
        if step.new_path:
            before.histories.setdefault(step.new_path, None)
            after.histories[step.new_path] = history
    statuses = {(True, True): "M", (False, True): "A", (True, False): "D"}
    changed = {
        path: statuses[bool(before.histories.get(path)), bool(history)]
        for path, history in after.histories.items()
        if history or before.histories.get(path)
    }
    return ChangeSet(after, [Parent(before, changed)])


def _is_within(path: str) -> bool:
    return not os.path.isabs(path) and ".." not in path.replace("\\", "/").split("/")


def _within(step: FilePatch) -> FilePatch:
    for path in filter(None, (step.old_path, step.new_path)):
        if not _is_within(path):
            raise CheckError(f"the patch names {path}, which is outside the repository")
    return step


def _with_one_path(step: FilePatch, at_hand: Disk, wanted: Callable[[str], bool]) -> FilePatch:
    """Give a plain diff's file one path. Its two names are two copies, perhaps in two folders."""
    named = [
        posixpath.normpath(path.replace("\\", "/"))
        for path in (step.new_path, step.old_path)
        if path
    ]
    tails = [path.partition("/")[2] for path in named]
    in_two_trees = len(set(tails)) == 1 and (len(set(named)) == 2 or named[0][:2] in ("a/", "b/"))
    names = [tails[0], *named] if in_two_trees else named
    paths = [inside(at_hand.root, name) or posixpath.basename(name) for name in filter(None, names)]
    path = max(paths or [""], key=lambda name: (wanted(name), bool(at_hand.kind(name))))
    if not step.old_path and in_two_trees and tails[0]:
        path = paths[0]
    return step._replace(old_path=step.old_path and path, new_path=step.new_path and path)


def _on_disk(named: Sequence[str], wanted: Callable[[str], bool]) -> list[str]:
    """Those of a patch's files that are to be checked. A stranger's patch opens no other."""
    return [path for path in named if wanted(posixpath.basename(path)) and os.path.isfile(path)]
