"""Making the installed dependencies usable in a temporary copy of the repository."""

from __future__ import annotations

import os
import shutil
import sys

from robots_hook.sources.disk import Disk, inside
from robots_hook.sources.git.repository import Repository, split_paths

# Other ignored folders are build output, which a generator would read stale, or overwrite.
_DEPENDENCY_FOLDERS = frozenset(
    ("node_modules", ".venv", "venv", "vendor", "_vendor", "bundle", ".bundle", ".yarn", "deps")
)
_CACHES = frozenset((".cache", ".vite", ".vite-temp", ".astro", ".tmp"))


def lend_dependencies(repository: Repository, folder: str) -> None:
    if not repository.has_worktree:
        return
    real, copy = Disk(repository.root), Disk(folder)
    for path in _dependencies(repository):
        source, target = real.locate(path), copy.locate(path)
        if os.path.lexists(target) or not os.path.exists(source):
            continue
        os.makedirs(os.path.dirname(target), exist_ok=True)
        if os.path.basename(source) == "node_modules":
            _lend_packages(source, target, real, copy)
        else:
            _link(source, target)


def _dependencies(repository: Repository) -> list[str]:
    others = split_paths(repository.ask("ls-files", "--others", "--directory", "-z"))
    untracked = [path.rstrip("/") for path in others]
    staged = split_paths(repository.ask("ls-files", "--stage", "-z"))
    submodules = [row.partition("\t")[2] for row in staged if row.startswith("160000")]
    return submodules + [path for path in untracked if _is_dependency(path.rpartition("/")[2])]


def _is_dependency(name: str) -> bool:
    return name in _DEPENDENCY_FOLDERS or name.startswith((".env", ".pnp."))


def _lend_packages(source: str, target: str, real: Disk, copy: Disk) -> None:
    """Package by package, so that caches land in the copy, and workspaces are the copy's own."""
    os.mkdir(target)
    for entry in os.scandir(source):
        link = os.path.join(target, entry.name)
        workspace = inside(real.root, os.path.realpath(entry.path))
        if (
            workspace
            and "node_modules" not in workspace.split("/")
            and os.path.isdir(copy.locate(workspace))
        ):
            _link(copy.locate(workspace), link)
        elif entry.name.startswith("@") and entry.is_dir():
            _lend_packages(entry.path, link, real, copy)
        elif entry.name not in _CACHES and os.path.exists(entry.path):
            _link(entry.path, link)


def _link(source: str, target: str) -> None:
    if not os.path.isdir(source):
        shutil.copy(source, target)
    elif sys.platform == "win32":  # where symbolic links need a privilege
        import _winapi

        _winapi.CreateJunction(source, target)
    else:
        os.symlink(source, target)
