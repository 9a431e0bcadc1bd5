"""A commit, the index and the working tree as snapshots."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from robots_hook.config.settings import CONFIG_NAME
from robots_hook.sources.disk import Disk
from robots_hook.sources.git.repository import Repository, split_paths
from robots_hook.sources.snapshot import Parent, Snapshot

RAW_DIFF = ("--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--ignore-submodules")
_KINDS = {"100644": "file", "100755": "file", "100664": "file", "120000": "link"}


class Entry(NamedTuple):
    mode: str
    id: str


ABSENT = Entry("000000", "")


class Stored(Snapshot):
    """Files in git's object store. What a diff has told of them is not asked again."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.entries: dict[str, Entry] = {}

    @abstractmethod
    def _list(self, *pathspecs: str) -> dict[str, Entry]: ...

    def entry(self, path: str) -> Entry:
        if path not in self.entries:
            listed = self._list(f":(literal){path}") if path != "." else {}
            self.entries[path] = listed.get(path, ABSENT)
        return self.entries[path]

    def kind(self, path: str) -> str | None:
        return _KINDS.get(self.entry(path).mode)

    def identity(self, path: str) -> str | None:
        return self.entry(path).id

    def content(self, path: str) -> bytes:
        if path == CONFIG_NAME or self.kind(path) == "link":
            # These are read before it is known whether any robots.txt changed.
            return self.repository.ask("cat-file", "blob", self.entry(path).id)
        return self.repository.objects.blob(self.entry(path).id, path)

    @cached_property
    def _everything(self) -> dict[str, Entry]:
        self.entries = self._list() | self.entries
        return self.entries

    def paths(self) -> list[str]:
        return [path for path, entry in self._everything.items() if entry.mode in _KINDS]

    def links(self, globs: Sequence[str]) -> list[str]:
        return [path for path in self.paths() if self.kind(path) == "link"]

    def export(self, folder: str) -> None:
        """Through an index of its own, so that the user's is not touched."""
        listing = "".join(
            f"{entry.mode} {entry.id}\t{path}\0"
            for path, entry in self._everything.items()
            if entry.mode in _KINDS
        )
        objects = self.repository.objects
        env = {"GIT_INDEX_FILE": folder + ".index", "GIT_WORK_TREE": folder}
        env["GIT_DIR"] = self.repository.git_dir
        given = listing.encode("utf-8", "surrogateescape")
        objects.run("update-index", "--no-split-index", "-z", "--index-info", env=env, given=given)
        objects.run("checkout-index", "--all", env=env)


class Tree(Stored):
    def __init__(self, repository: Repository, revision: str) -> None:
        super().__init__(repository)
        self.revision = revision

    def _list(self, *pathspecs: str) -> dict[str, Entry]:
        depth = () if pathspecs else ("-r",)
        arguments = ("-z", "--full-tree", *depth, self.revision, "--", *pathspecs)
        rows = _rows(self.repository.ask("ls-tree", *arguments))
        return {path: Entry(mode, object_id) for (mode, _, object_id), path in rows}


class Index(Stored):
    def __init__(self, repository: Repository) -> None:
        super().__init__(repository)
        self._likely = repository.start("ls-files", "--stage", "-z", "--", ":(icase)*robots*")

    def _list(self, *pathspecs: str) -> dict[str, Entry]:
        return self._read(self.repository.ask("ls-files", "--stage", "-z", "--", *pathspecs))

    def _read(self, output: bytes) -> dict[str, Entry]:
        return {path: Entry(mode, object_id) for (mode, object_id, _), path in _rows(output)}

    def load_likely(self) -> None:
        """Takes in the robots.txt files and the configuration, listed while the diff ran."""
        self.entries = {CONFIG_NAME: ABSENT} | self._read(self._likely.answer()) | self.entries

    def links(self, globs: Sequence[str]) -> list[str]:
        if globs:
            endings = [":(top)*" + glob.rpartition("/")[2] for glob in globs]
            self.entries = self._list(*endings) | self.entries
        return [path for path, entry in self.entries.items() if _KINDS.get(entry.mode) == "link"]


class Worktree(Disk):
    """The files on disk that git does not ignore."""

    def __init__(self, repository: Repository) -> None:
        super().__init__(repository.root)
        self._repository = repository

    def paths(self) -> list[str]:
        options = ("--cached", "--others", "--exclude-standard", "-z")
        return sorted(set(split_paths(self._repository.ask("ls-files", *options))))

    def export(self, folder: str) -> None:
        import shutil

        for path in filter(self.kind, self.paths()):
            copy = Disk(folder).locate(path)
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            shutil.copy(self.locate(path), copy, follow_symlinks=False)


def _rows(output: bytes) -> Iterator[tuple[list[str], str]]:
    for row in split_paths(output):
        facts, _, path = row.partition("\t")
        yield facts.split(), path


def read_raw_facts(facts: str) -> tuple[Entry, Entry, str]:
    """The entries before and after, and the status."""
    old_mode, new_mode, old_id, new_id, status = facts[1:].split()
    return Entry(old_mode, old_id), Entry(new_mode, new_id), status


def read_raw_diff(output: bytes, before: Stored, after: Snapshot) -> Parent:
    fields = split_paths(output)
    changed = {}
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        before.entries[path], new, status = read_raw_facts(facts)
        if isinstance(after, Stored):
            after.entries[path] = new
        changed[path] = status if status in "ADU" else "M"
    return Parent(before, changed)
