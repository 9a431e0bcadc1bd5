"""Reading the change that a request names: staged, on disk, a range, a push or a patch."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from robots_hook import limits
from robots_hook.commands.work.request import Pair, Patch, Range, Request, Staged
from robots_hook.sites.discovery.selection import Selection
from robots_hook.sources.disk import Disk, find_root, read_file, read_stream
from robots_hook.sources.git.repository import Repository
from robots_hook.sources.git.snapshots import Worktree
from robots_hook.sources.git.uncommitted import on_disk, staged
from robots_hook.sources.snapshot import ChangeSet


def repository_for(request: Request) -> Repository | None:
    """The repository around the current folder. Only a patch can be checked without one."""
    if isinstance(request.change, Patch) and not find_root():
        return None
    return Repository()


def read_change(request: Request, repository: Repository | None, paths: Sequence[str]) -> ChangeSet:
    """Ask git, or the patch, what changes. `paths` are the request's, from the root."""
    asked = request.change
    if isinstance(asked, Patch):
        selection = Selection(request.config.on_disk(), paths)
        return _read_patch(asked.file, repository, selection)
    assert repository and not isinstance(asked, Pair)
    if isinstance(asked, Staged):
        return on_disk(repository) if asked.on_disk else staged(repository)
    from robots_hook.sources.git.ranges import default_branch_of, proposed, pushed

    if isinstance(asked, Range):
        return proposed(repository, asked.base, asked.head)
    default = asked.default_branch
    if asked.remote:
        default = default_branch_of(repository, asked.remote, unless=asked.destination)
    return pushed(repository, asked.old, asked.new, default)


def _read_patch(file: str, repository: Repository | None, selection: Selection) -> ChangeSet:
    from robots_hook.sources.patches.change import patch_change

    most = limits.PATCH_BYTES
    data = read_stream(sys.stdin.buffer, most) if file == "-" else read_file(file, most)
    at_hand = Worktree(repository) if repository else Disk(os.getcwd())
    return patch_change(data, at_hand, repository, selection.covers)
