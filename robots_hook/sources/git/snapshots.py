"""A commit, the index and the working tree as snapshots."""

import os
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from robots_hook.config.names import LIKELY_PATHSPECS
from robots_hook.config.settings import CONFIG_NAME
from robots_hook.sources.disk import Disk
from robots_hook.sources.git.objects import FOLDER, Entry
from robots_hook.sources.git.process import split_paths
from robots_hook.sources.git.raw_diffs import read_changes
from robots_hook.sources.git.repository import Repository
from robots_hook.sources.snapshot import Parent, Snapshot

SUBMODULE = "160000"
_MOST_QUESTIONS = 12
_MOST_BYTES = 16_000  # of paths on one command line
_KINDS = {"100644": "file", "100755": "file", "100664": "file", "120000": "link"}


ABSENT = Entry("000000", "")


class Stored(Snapshot):
    """Files in git's object store. What a diff has told of them is not asked again."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.entries: dict[str, Entry] = {}
        # The other side of a diff, which knows each changed path. All others are as they are here.
        self.later: Stored | None = None
        self._is_complete = False
        self._questions = 0

    @abstractmethod
    def _list(self, *pathspecs: str) -> dict[str, Entry]: ...

    @abstractmethod
    def _search_all(self, pattern: str) -> list[str]: ...

    def _ask(self, paths: Sequence[str]) -> dict[str, Entry]:
        """List some paths or folders. A side that is asked often is listed whole instead."""
        self._questions += 1
        is_long = self._questions > _MOST_QUESTIONS or sum(map(len, paths)) > _MOST_BYTES
        if self._is_complete or is_long or "" in paths:
            return self._everything
        listed = self._list(*(f":(literal){path}" for path in paths))
        self.entries = listed | self.entries
        return listed

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted(self.paths())

    def paths_under(self, folders: Sequence[str]) -> list[str]:
        listed = self._ask(folders)
        if not self._is_complete:
            return list(filter(self.kind, listed))
        paths = self._sorted_paths
        return [
            path
            for folder in folders
            for path in paths[
                bisect_left(paths, folder) : bisect_left(paths, folder + "\U0010ffff")
            ]
        ]

    def look_up(self, paths: Sequence[str]) -> None:
        unknown = [path for path in paths if path not in self.entries and path not in (".", "")]
        if self._is_complete or not unknown:
            return
        listed = self._find(unknown)
        for path in unknown:
            entry = self.entries[path] = listed.get(path, ABSENT)
            if self.later:
                self.later.entries.setdefault(path, entry)

    def _find(self, paths: Sequence[str]) -> Mapping[str, Entry]:
        """The entries of at least these paths."""
        return self._ask(paths)

    def entry(self, path: str) -> Entry:
        if path not in self.entries:
            self.look_up([path])
        return self.entries.get(path, ABSENT)

    def kind(self, path: str) -> str | None:
        return _KINDS.get(self.entry(path).mode)

    def identity(self, path: str) -> str | None:
        return self.entry(path).id

    def content(self, path: str) -> bytes:
        return self.repository.objects.blob(self.entry(path).id, path)

    @property
    def _everything(self) -> dict[str, Entry]:
        if not self._is_complete:
            self.entries, self._is_complete = self._list() | self.entries, True
        return self.entries

    def holding(self, folders: Sequence[str], names: Sequence[str]) -> list[str]:
        self.look_up(paths := [folder + name for folder in folders for name in names])
        return [path for path in paths if path in self.entries and self.holds(path)]

    def containing(self, pattern: str, paths: Sequence[str] | None = None) -> list[str]:
        if paths is None:
            return self._search_all(pattern)
        found = self._search(pattern, self._blobs(paths))
        return [path for path in paths if path in found]

    def containing_with(
        self, pattern: str, paths: Sequence[str], other: Snapshot, other_paths: Sequence[str]
    ) -> set[str]:
        if not isinstance(other, Stored):
            return super().containing_with(pattern, paths, other, other_paths)
        return self._search(pattern, [*self._blobs(paths), *other._blobs(other_paths)])

    def _blobs(self, paths: Sequence[str]) -> list[tuple[str, str]]:
        """Each of these paths that holds a file, with the id of its content."""
        self.look_up(paths)
        return [(path, self.entry(path).id) for path in filter(self.holds, paths)]

    def _search(self, pattern: str, blobs: Sequence[tuple[str, str]]) -> set[str]:
        found = self.repository.git.blobs_containing(pattern, [blob for _, blob in blobs])
        return {path for path, blob in blobs if blob in found}

    def submodules(self) -> list[str]:
        return [path for path, entry in self._everything.items() if entry.mode == SUBMODULE]

    def paths(self) -> list[str]:
        return [path for path, entry in self._everything.items() if entry.mode in _KINDS]

    def export(self, folder: str) -> None:
        """Write the files through an index of their own, so that the user's is not touched."""
        listing = "".join(
            f"{entry.mode} {entry.id}\t{path}\0"
            for path, entry in self._everything.items()
            if entry.mode in _KINDS
        )
        git, given = self.repository.git, listing.encode("utf-8", "surrogateescape")
        os.makedirs(folder, exist_ok=True)
        env = {"GIT_INDEX_FILE": folder + ".index", "GIT_WORK_TREE": folder}
        env["GIT_DIR"] = self.repository.git_dir
        git.run("update-index", "--no-split-index", "-z", "--index-info", env=env, given=given)
        git.run("checkout-index", "--all", env=env)
        with suppress(FileNotFoundError):
            os.remove(folder + ".index")
        for path in self.submodules():
            inner = self.repository.submodule(path)
            if inner and inner.find(self.entry(path).id):
                Tree(inner, self.entry(path).id).export(Disk(folder).locate(path))


class Tree(Stored):
    def __init__(self, repository: Repository, revision: str) -> None:
        super().__init__(repository)
        self.revision = revision
        self._folders: dict[str, Mapping[str, Entry]] = {}

    def _find(self, paths: Sequence[str]) -> Mapping[str, Entry]:
        found = {}
        for path in paths:
            folder, _, name = path.rpartition("/")
            entry = self._folder(folder).get(name)
            if entry and entry.mode != FOLDER:
                found[path] = entry
        return found

    def _folder(self, path: str) -> Mapping[str, Entry]:
        """What a folder holds, by name. Nothing where there is no such folder."""
        if path not in self._folders:
            above, _, name = path.rpartition("/")
            entry = self._folder(above).get(name) if path else Entry(FOLDER, self.revision)
            if entry and entry.mode == FOLDER:
                self._folders[path] = self.repository.objects.tree(entry.id).entries
            else:
                self._folders[path] = {}
        return self._folders[path]

    def holding(self, folders: Sequence[str], names: Sequence[str]) -> list[str]:
        if self.later:  # it is to learn of the absent ones too
            return super().holding(folders, names)
        found = []
        for folder in folders:
            listed = self._folder(folder.removesuffix("/"))
            for name in names:
                may_be_held = name.partition("/")[0] in listed or folder + name in self.entries
                if may_be_held and self.holds(folder + name):
                    found.append(folder + name)
        return found

    def has_folder(self, folders: Sequence[str]) -> bool:
        return any(self._folder(folder.removesuffix("/")) for folder in folders)

    def paths_named(self, name: str) -> list[str]:
        return self._matching(f":(glob)**/{name}")

    def _list(self, *pathspecs: str) -> dict[str, Entry]:
        arguments = ("-z", "--full-tree", "-r", self.revision, "--", *pathspecs)
        rows = _rows(self.repository.git.run("ls-tree", *arguments))
        return {path: Entry(mode, object_id) for (mode, _, object_id), path in rows}

    def likely_paths(self, globs: Sequence[str] = ()) -> list[str]:
        if self._is_complete or sum(map(len, globs)) > _MOST_BYTES:
            return self.paths()
        if not globs:
            return self._usual
        return sorted({*self._usual, *self._matching(*_as_pathspecs(globs))})

    @cached_property
    def _usual(self) -> list[str]:
        return self._matching(*LIKELY_PATHSPECS)

    def _matching(self, *pathspecs: str) -> list[str]:
        found = self.repository.matching(self.revision, *pathspecs)
        self.entries = {**found, **self.entries}
        return sorted(filter(self.kind, found))

    def _search_all(self, pattern: str) -> list[str]:
        self.repository.git.fetch_missing("diff-tree", self.revision)
        return [name.partition(":")[2] for name in self.repository.git.grep(pattern, self.revision)]


class Index(Stored):
    def __init__(self, repository: Repository) -> None:
        super().__init__(repository)
        self._likely = repository.git.start("ls-files", "--stage", "-z", "--", *LIKELY_PATHSPECS)

    def _list(self, *pathspecs: str) -> dict[str, Entry]:
        return self._read(self.repository.git.run("ls-files", "--stage", "-z", "--", *pathspecs))

    def _search_all(self, pattern: str) -> list[str]:
        self.repository.git.fetch_missing("diff-index", "--cached")
        return self.repository.git.grep(pattern, "--cached")

    def _read(self, output: bytes) -> dict[str, Entry]:
        return {path: Entry(mode, object_id) for (mode, object_id, _), path in _rows(output)}

    @cached_property
    def _usual(self) -> dict[str, Entry]:
        """The usual names and the configuration, which were listed while the diff ran."""
        listed = self._read(self._likely.output())
        self.entries = {CONFIG_NAME: ABSENT} | listed | self.entries
        return listed

    def look_up(self, paths: Sequence[str]) -> None:
        unknown = [path for path in paths if path not in self.entries]
        super().look_up([path for path in unknown if path not in self._usual])

    def likely_paths(self, globs: Sequence[str] = ()) -> list[str]:
        listed = self._usual
        if globs:
            listed = listed | self._list(*_as_pathspecs(globs))
            self.entries = listed | self.entries
        return list(filter(self.kind, listed))


def _as_pathspecs(globs: Sequence[str]) -> Iterator[str]:
    """Patterns for git that match at least what each of these does, as a glob or as a path."""
    for glob in globs:
        name = glob.rstrip("/").rpartition("/")[2]
        plain = name.partition("[")[0].partition("\\")[0].removesuffix(".")
        yield f":(top)*{plain}*"


class Worktree(Disk):
    """The files on disk that git does not ignore."""

    def __init__(self, repository: Repository) -> None:
        super().__init__(repository.root)
        self._repository = repository

    def paths(self) -> list[str]:
        return self._listed

    @cached_property
    def _listed(self) -> list[str]:
        options = ("--cached", "--others", "--exclude-standard", "-z")
        return sorted(set(split_paths(self._repository.git.run("ls-files", *options))))

    def containing(self, pattern: str, paths: Sequence[str] | None = None) -> list[str]:
        if paths is None:
            return self._repository.git.grep(pattern, "--untracked")
        return super().containing(pattern, paths)

    def submodules(self) -> list[str]:
        return Index(self._repository).submodules()

    def export(self, folder: str) -> None:
        import shutil

        for path in self.submodules():
            if inner := self._repository.submodule(path):
                Worktree(inner).export(Disk(folder).locate(path))

        for path in filter(self.kind, self.paths()):
            copy = Disk(folder).locate(path)
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            shutil.copy(self.locate(path), copy, follow_symlinks=False)


def _rows(output: bytes) -> Iterator[tuple[list[str], str]]:
    for row in split_paths(output):
        facts, _, path = row.partition("\t")
        yield facts.split(), path


def read_raw_diff(output: bytes, before: Stored, after: Snapshot) -> Parent:
    changed = {}
    if isinstance(after, Stored):
        before.later = after
    for path, old, new, status in read_changes(output):
        before.entries[path] = old
        if isinstance(after, Stored):
            after.entries[path] = new
        changed[path] = status if status in "ADU" else "M"
    return Parent(before, changed)
