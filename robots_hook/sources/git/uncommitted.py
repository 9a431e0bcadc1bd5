"""The change that is about to be committed: staged, or on disk."""

from __future__ import annotations

import os

from robots_hook.sources.disk import read_file
from robots_hook.sources.git.process import split_paths
from robots_hook.sources.git.raw_diffs import RAW_DIFF
from robots_hook.sources.git.repository import Repository
from robots_hook.sources.git.snapshots import Index, Tree, Worktree, read_raw_diff
from robots_hook.sources.snapshot import ChangeSet, Parent, Snapshot


def staged(repository: Repository) -> ChangeSet:
    repository.need_worktree()
    index = Index(repository)
    return ChangeSet(index, _parents(repository, index, "--cached", "--ita-invisible-in-index"))


def on_disk(repository: Repository) -> ChangeSet:
    repository.need_worktree()
    worktree = Worktree(repository)
    untracked = split_paths(repository.git.run("ls-files", "--others", "--exclude-standard", "-z"))
    parents = _parents(repository, worktree)
    for parent in parents:
        changed = parent.changed
        changed.update({path: "M" for path, status in changed.items() if status == "U"})
        changed.update({path: "M" if path in changed else "A" for path in untracked})
    return ChangeSet(worktree, parents)


def _parents(repository: Repository, after: Snapshot, *options: str) -> list[Parent]:
    revisions = [repository.head or repository.git.empty_tree, *_merge_heads(repository)]
    return [
        read_raw_diff(
            repository.git.run("diff-index", *RAW_DIFF, *options, revision, "--"),
            Tree(repository, revision),
            after,
        )
        for revision in revisions
    ]


def _merge_heads(repository: Repository) -> list[str]:
    recorded = os.path.join(repository.git_dir, "MERGE_HEAD")
    if os.path.exists(recorded):
        return read_file(recorded).decode("ascii", "replace").split()
    # In a pre-merge-commit hook that file is not written yet, but git names the heads here.
    return sorted(key[8:].lower() for key in os.environ if key.startswith("GITHEAD_"))
