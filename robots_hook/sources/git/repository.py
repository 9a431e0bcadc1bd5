"""A repository: where it is, and its revisions."""

from __future__ import annotations

import os
from collections.abc import Mapping

from robots_hook.errors import CheckError
from robots_hook.quoting import code
from robots_hook.sources.disk import Disk, find_root
from robots_hook.sources.git.matching import MatchingFiles
from robots_hook.sources.git.objects import Entry, Objects
from robots_hook.sources.git.process import Git


class Repository:
    """The repository around the current folder, or the one of a submodule's folder."""

    def __init__(self, submodule: str | None = None) -> None:
        here, is_foreign = submodule or os.getcwd(), submodule is not None
        facts = ("--is-inside-work-tree", "--absolute-git-dir", "--show-prefix")
        asking = Git(here, is_foreign=is_foreign).start(
            "rev-parse", *facts, "-q", "--verify", "HEAD", env={"LC_ALL": "C"}
        )
        try:
            output = asking.output(accepted=(0, 1))
        except CheckError as error:
            if find_root() or "not a git repository" not in str(error):
                raise
            raise CheckError(
                "not in a git repository; run it in one, or name two files with --old and --new"
            ) from None
        worktree, self.git_dir, self.prefix, head = os.fsdecode(output).split("\n")[:4]
        self.has_worktree = worktree == "true"
        self.head = head or None
        self.root = os.path.normpath(os.path.join(here, *[os.pardir] * self.prefix.count("/")))
        self.git = Git(self.root, is_foreign=is_foreign)
        self.objects = Objects(self.git)
        self._matching: dict[tuple[str, ...], MatchingFiles] = {}

    def matching(self, revision: str, *pathspecs: str) -> Mapping[str, Entry]:
        """The files of a commit that match some patterns."""
        if pathspecs not in self._matching:
            self._matching[pathspecs] = MatchingFiles(self.git, self.objects, pathspecs)
        return self._matching[pathspecs].of(revision)

    def need_worktree(self) -> None:
        if not self.has_worktree:
            raise CheckError("there is no working tree here; name a range with --base and --head")

    def is_shallow(self) -> bool:
        return self.git.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def find(self, revision: str, kind: str = "commit") -> str | None:
        if revision.startswith("-"):
            return None
        verify = ("rev-parse", "-q", "--verify", "--end-of-options")
        result = self.git.attempt(*verify, f"{revision}^{{{kind}}}")
        return None if result.status else result.output.decode().strip()

    def commit(self, revision: str) -> str:
        if found := self.find(revision):
            return found
        self.git.refuse_old_version()
        remedy = "check its spelling, or `git fetch` it"
        if self.is_shallow():
            remedy = (
                "this clone is shallow, so fetch it, with `git fetch --unshallow origin BRANCH`"
            )
        raise CheckError(f"unknown revision {code(revision)}: {remedy}")

    def merge_base(self, one: str, other: str) -> str | None:
        return self.git.attempt("merge-base", one, other).output.decode().strip() or None

    def submodule(self, path: str) -> Repository | None:
        """The submodule at a path, if it is checked out."""
        folder = Disk(self.root).locate(path)
        return Repository(folder) if os.path.exists(os.path.join(folder, ".git")) else None
