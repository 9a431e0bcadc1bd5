"""Git's blobs and trees, all through one `git cat-file --batch`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import IO, NamedTuple

from robots_hook import limits
from robots_hook.errors import CheckError
from robots_hook.sources.git.process import Git, GitConversation

FOLDER = "40000"
_KEPT_TREES = 512
_IDS_AT_ONCE = 50  # they fit any system's pipe, so that neither end waits for the other


class Entry(NamedTuple):
    mode: str
    id: str


class Objects:
    """A repository's objects. Commits share most of them, so they are kept."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._batch: GitConversation | None = None
        self._blobs: dict[str, bytes] = {}
        self._named: dict[str, dict[str, list[tuple[str, Entry]]]] = {}  # by a name and a tree
        self.tree = lru_cache(maxsize=_KEPT_TREES)(self._tree)

    def blob(self, object_id: str, path: str) -> bytes:
        """A file's bytes, cut one past the size limit."""
        if object_id not in self._blobs:
            [self._blobs[object_id]] = self._read([object_id], path)
        return self._blobs[object_id]

    def _tree(self, object_id: str) -> Mapping[str, Entry]:
        """The entries of a tree, or of a commit's top, by their names."""
        [rows] = self._rows([object_id])
        return {_name(name): _entry(mode, raw_id) for mode, name, raw_id in rows}

    def named(self, top: str, name: str) -> list[tuple[str, Entry]]:
        """The files of one name below a tree or a commit. No tree is searched twice."""
        found = self._named.setdefault(name, {})
        wanted, folder = name.encode(), FOLDER.encode()
        levels, pending = [], [top]
        while pending := [tree for tree in dict.fromkeys(pending) if tree not in found]:
            level = {
                tree: [
                    (_name(own), _entry(mode, raw_id))
                    for mode, own, raw_id in rows
                    if mode == folder or own == wanted
                ]
                for tree, rows in zip(pending, self._rows(pending), strict=True)
            }
            levels.append(level)
            entries = (entry for listed in level.values() for _, entry in listed)
            pending = [entry.id for entry in entries if entry.mode == FOLDER]
        for level in reversed(levels):
            for tree, listed in level.items():
                found[tree] = []
                for own, entry in listed:
                    if entry.mode == FOLDER:
                        found[tree] += [(f"{own}/{path}", file) for path, file in found[entry.id]]
                    else:
                        found[tree].append((own, entry))
        return found[top]

    def _rows(self, object_ids: Sequence[str]) -> Iterator[list[tuple[bytes, bytes, bytes]]]:
        """For each of some trees, the mode, the name and the id of its entries."""
        row = re.compile(rb"(?s)0*([0-7]+) ([^\0]+)\0(.{%d})" % (len(object_ids[0]) // 2))
        for at in range(0, len(object_ids), _IDS_AT_ONCE):
            trees = [f"{tree}^{{tree}}" for tree in object_ids[at : at + _IDS_AT_ONCE]]
            yield from map(row.findall, self._read(trees, "a folder"))

    def _read(self, names: Sequence[str], what: str) -> list[bytes]:
        # The process serves again only if all that it had to say was read.
        batch, self._batch = self._batch or self._git.converse("cat-file", "--batch"), None
        batch.ask(names)
        found = []
        for name in names:
            if (data := _next_object(batch.answers)) is None:
                object_id = name.partition("^")[0]
                raise CheckError(
                    f"cannot read {what}: git object {object_id} is missing or damaged"
                )
            found.append(data)
        if all(len(data) <= limits.FILE_BYTES for data in found):
            self._batch = batch
        return found


def _name(raw: bytes) -> str:
    return raw.decode("utf-8", "surrogateescape")


def _entry(mode: bytes, raw_id: bytes) -> Entry:
    return Entry(mode.decode(), raw_id.hex())


def _next_object(answers: IO[bytes]) -> bytes | None:
    """The next object, a blob cut one past the size limit. None if it is missing or damaged."""
    header = answers.readline().split()
    if len(header) != 3:
        return None
    _, kind, size = header
    if kind == b"blob" and int(size) > limits.FILE_BYTES:
        return answers.read(limits.FILE_BYTES + 1)
    data = answers.read(int(size))
    return data if answers.read(1) == b"\n" else None
