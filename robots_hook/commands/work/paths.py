"""The paths of a request, sorted by who wrote them and what they are for."""

import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from robots_hook.commands.work.request import Push, Request, Staged
from robots_hook.config.settings import CONFIG_NAME
from robots_hook.errors import CheckError
from robots_hook.sources.disk import Disk, inside
from robots_hook.sources.snapshot import ChangeSet


class Paths(NamedTuple):
    typed: Collection[str]  # the files that a person named
    folders: Sequence[str]  # the folders that a person named
    inputs: Sequence[str]  # of `--render`, which alone judges them
    passed: Collection[str]  # by pre-commit


def from_root(typed: str, disk: Disk, *, is_from_root: bool) -> str:
    """A path as the repository knows it. `is_from_root` says that it likely is so already."""
    is_plain = ".." not in typed and "./" not in typed and typed[:1] != "/" and "\\" not in typed
    if is_from_root and is_plain:
        return typed.rstrip("/")  # pre-commit may pass thousands
    path = inside(disk.root, typed)
    if path is None:
        raise CheckError(f"{typed} is outside the repository; use `audit`, or --old and --new")
    return path


def sort_paths(paths: Sequence[str], request: Request, change: ChangeSet, disk: Disk) -> Paths:
    """Sort a request's paths, which are given from the root."""
    first_passed = _first_passed(paths, request, change, disk)
    written = [path for path in paths[:first_passed] if path != CONFIG_NAME]
    passed = dict.fromkeys(paths[first_passed:])
    if request.render:
        return Paths(typed=(), folders=[], inputs=written, passed=passed)
    folders = _folders_among(written, change)
    typed = dict.fromkeys(path for path in written if path not in folders)
    return Paths(typed=typed, folders=folders, inputs=[], passed=passed)


def _first_passed(paths: Sequence[str], request: Request, change: ChangeSet, disk: Disk) -> int:
    """Where pre-commit's list starts, behind the paths that a person wrote."""
    if not request.hook:
        return len(paths)
    if not request.render:
        return 0
    asked = request.change
    if isinstance(asked, Staged):
        lists_changes_only = request.hook.by_git
    else:
        lists_changes_only = not (isinstance(asked, Push) and asked.old is None)
    passed: set[str] = set()
    for path in reversed(paths[1:]):
        located = disk.locate(path)
        is_file = os.path.lexists(located) and not os.path.isdir(located)
        is_offered = path in change.changed or not lists_changes_only
        if path in passed or not is_offered or not is_file:
            break
        passed.add(path)
    return len(paths) - len(passed)


def _folders_among(typed: Sequence[str], change: ChangeSet) -> list[str]:
    no_files = [
        path for path in typed if path not in change.changed and not change.after.kind(path)
    ]
    if not no_files:
        return []
    files = [*change.after.paths(), *change.changed]
    return [
        folder
        for folder in no_files
        if any(is_below(file, folder) for file in files) or folder == "."
    ]


def is_below(path: str, folder: str) -> bool:
    return folder == "." or path.startswith(folder + "/")
