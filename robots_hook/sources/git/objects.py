"""Git's blobs and trees, all through one `git cat-file --batch`."""

import re
import threading
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from robots_hook import limits
from robots_hook.errors import CheckError
from robots_hook.sources.git.process import Git

FOLDER = "40000"
_KEPT_TREES = 512


class Entry(NamedTuple):
    mode: str
    id: str


class Folder:
    def __init__(self, tree_id: str, entries: Mapping[str, Entry]) -> None:
        self.id, self.entries = tree_id, entries  # by their names


class Objects:
    """A repository's objects. Commits share most of them, so they are kept."""

    def __init__(self, git: Git) -> None:
        self._batch = git.converse("cat-file", "--batch")
        self._turn = threading.Lock()  # a program's thread that is given up may still be reading
        self._blobs: dict[str, bytes] = {}
        self.tree = lru_cache(maxsize=_KEPT_TREES)(self._tree)

    def blob(self, object_id: str, path: str) -> bytes:
        """A file's bytes, cut one past the size limit."""
        if object_id not in self._blobs:
            _, self._blobs[object_id] = self._read(object_id, path)
        return self._blobs[object_id]

    def _tree(self, object_id: str) -> Folder:
        """A tree, or a commit's top."""
        tree_id, data = self._read(f"{object_id}^{{tree}}", "a folder")
        rows = re.findall(rb"(?s)0*([0-7]+) ([^\0]+)\0(.{%d})" % (len(object_id) // 2), data)
        entries = {
            name.decode("utf-8", "surrogateescape"): Entry(mode.decode(), raw_id.hex())
            for mode, name, raw_id in rows
        }
        return Folder(tree_id, entries)

    def _read(self, name: str, what: str) -> tuple[str, bytes]:
        """An object's id and its bytes. A blob is cut one past the size limit."""
        with self._turn:
            return self._ask_for(name, what)

    def _ask_for(self, name: str, what: str) -> tuple[str, bytes]:
        answer = self._batch.ask(name)
        header = answer.readline().decode().split()
        if len(header) == 3:
            object_id, kind, size = header
            if kind == "blob" and int(size) > limits.FILE_BYTES:
                start = answer.read(limits.FILE_BYTES + 1)
                self._batch.stop()
                return object_id, start
            data = answer.read(int(size))
            if answer.read(1) == b"\n":
                return object_id, data
        self._batch.stop()
        object_id = name.partition("^")[0]
        raise CheckError(f"cannot read {what}: git object {object_id} is missing or damaged")
