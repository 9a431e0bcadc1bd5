"""Git's blobs and trees, all through one `git cat-file --batch`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from robots_hook import limits
from robots_hook.errors import CheckError
from robots_hook.sources.git.process import Git, GitConversation

FOLDER = "40000"
_KEPT_TREES = 512


class Entry(NamedTuple):
    mode: str
    id: str


class Objects:
    """A repository's objects. Commits share most of them, so they are kept."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._batch: GitConversation | None = None
        self._blobs: dict[str, bytes] = {}
        self.tree = lru_cache(maxsize=_KEPT_TREES)(self._tree)

    def blob(self, object_id: str, path: str) -> bytes:
        """A file's bytes, cut one past the size limit."""
        if object_id not in self._blobs:
            _, self._blobs[object_id] = self._read(object_id, path)
        return self._blobs[object_id]

    def _tree(self, object_id: str) -> Mapping[str, Entry]:
        """The entries of a tree, or of a commit's top, by their names."""
        _, data = self._read(f"{object_id}^{{tree}}", "a folder")
        rows = re.findall(rb"(?s)0*([0-7]+) ([^\0]+)\0(.{%d})" % (len(object_id) // 2), data)
        return {
            name.decode("utf-8", "surrogateescape"): Entry(mode.decode(), raw_id.hex())
            for mode, name, raw_id in rows
        }

    def top_of(self, revision: str) -> str:
        """The id of a commit's tree."""
        return self._read(f"{revision}^{{tree}}", "a folder")[0]

    def _read(self, name: str, what: str) -> tuple[str, bytes]:
        """An object's id and its bytes. A blob is cut one past the size limit."""
        # The process serves again only if all that it had to say was read.
        batch, self._batch = self._batch or self._git.converse("cat-file", "--batch"), None
        batch.ask(name)
        header = batch.answers.readline().decode().split()
        if len(header) == 3:
            object_id, kind, size = header
            if kind == "blob" and int(size) > limits.FILE_BYTES:
                return object_id, batch.answers.read(limits.FILE_BYTES + 1)
            data = batch.answers.read(int(size))
            if batch.answers.read(1) == b"\n":
                self._batch = batch
                return object_id, data
        object_id = name.partition("^")[0]
        raise CheckError(f"cannot read {what}: git object {object_id} is missing or damaged")
