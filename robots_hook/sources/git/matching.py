"""The files that match some patterns, in one commit after another."""

from collections.abc import Mapping, Sequence

from robots_hook.errors import CheckError
from robots_hook.sources.git.objects import Entry, Objects
from robots_hook.sources.git.process import Git
from robots_hook.sources.git.raw_diffs import RAW_DIFF, read_changes

_END = "/"  # git repeats a line that names no tree, and no path starts so


class MatchingFiles:
    """Lists each commit by its diff from the last one. `ls-tree` takes no patterns."""

    def __init__(self, git: Git, objects: Objects, pathspecs: Sequence[str]) -> None:
        self._objects = objects
        self._differ = git.converse("diff-tree", "--stdin", "-r", *RAW_DIFF, "--", *pathspecs)
        self._tree = git.empty_tree
        self._files: dict[str, Entry] = {}

    def of(self, revision: str) -> Mapping[str, Entry]:
        tree = self._objects.tree(revision).id
        if tree == self._tree:
            return self._files
        files = dict(self._files)
        for path, _, entry, status in read_changes(self._diff(self._tree, tree)):
            if status == "D":
                del files[path]
            else:
                files[path] = entry
        self._tree, self._files = tree, files
        return files

    def _diff(self, old: str, new: str) -> bytes:
        answer = self._differ.ask(f"{old} {new}\n{_END}")
        is_known = answer.readline() == f"{old} {new}\n".encode()
        output = b""
        while is_known and (line := answer.readline()):
            output += line
            if output.rpartition(b"\0")[2] == f"{_END}\n".encode():
                return output
        self._differ.stop()
        raise CheckError(f"cannot list the files of git object {new}: one is missing or damaged")
