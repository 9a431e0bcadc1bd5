"""What a run says of the files that it did not read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import TYPE_CHECKING

from robots_hook.commands.work.request import Staged
from robots_hook.commands.work.scope import Scope
from robots_hook.config.names import (
    has_usual_name,
    is_foreign,
    matches_any,
    matches_glob,
    may_be_generator,
)
from robots_hook.config.samples import is_other_code
from robots_hook.config.settings import CONFIG_NAME, Config
from robots_hook.quoting import code, listing
from robots_hook.sources.disk import Disk

if TYPE_CHECKING:
    from robots_hook.lint.comparison import Comparison

CONFLICT_NOTE = (
    "it conflicts with the base, so this compares the branch with where it forked; "
    "check again once the conflict is resolved"
)


def notes_on(scope: Scope, comparisons: Sequence[Comparison]) -> Iterator[str]:
    """Name the generators, sources and configurations that a run did not read."""
    request, change, config = scope.request, scope.change, scope.config
    present = [path for path, status in change.changed.items() if status != "D"]
    judged = [comparison.after.path for comparison in comparisons if comparison.after.document]
    for path in filter(is_other_code, present):
        is_left_out = config.excludes(path) or (may_be_generator(path) and not scope.includes(path))
        is_checked = path in judged or matches_any(scope.paths.inputs, path)
        if not is_left_out and not is_checked:
            yield f"{code(path)} is a generator and was not checked; `--render CMD PATH` checks it"
    skipped = [
        path
        for path in change.changed
        if has_usual_name(path) and not scope.selection.by_name(path) and not config.excludes(path)
        if not scope.is_narrowed and (not request.hook or path in scope.paths.passed)
    ]
    if skipped:
        yield (
            f"skipped {listing(skipped, code, 1)}, as other people's code or test data; "
            f"`files` in `{CONFIG_NAME}` can name it"
        )
    if request.config.file:
        return
    changed_configs = [path for path in present if path.endswith("/" + CONFIG_NAME)]
    yield from stray_configs(scope.disk, [*judged, *filterfalse(is_foreign, changed_configs)])
    judges_staged = request.change == Staged() and any(
        comparison.old_sides for comparison in comparisons
    )
    if judges_staged and not change.after.kind(CONFIG_NAME) and scope.disk.kind(CONFIG_NAME):
        yield f"`{CONFIG_NAME}` is not staged, so it was not read; `git add` it"


def idle_globs(config: Config, paths: Sequence[str]) -> Iterator[str]:
    """Name each glob of the configuration that matches none of these files."""
    for key, glob in config.globs():
        if any(matches_glob(glob, path) for path in paths):
            continue
        hint = ""
        if glob.startswith("!"):
            hint = "; `!` has no meaning in a glob, so list the files that you mean"
        elif "{" in glob:
            hint = "; braces have no meaning in a glob, so write one glob for each name"
        yield f"{code(glob)} in {key} matches no file{hint}"


def stray_configs(disk: Disk, paths: Sequence[str]) -> Iterator[str]:
    """Name each configuration in a folder above these paths, which a person may think applies."""
    folders = {path[:at] for path in paths for at, char in enumerate(path) if char == "/" and at}
    for stray in filter(disk.kind, sorted(f"{folder}/{CONFIG_NAME}" for folder in folders)):
        yield f"{code(stray)} is not read; move it to the repository's root, or name it in --config"
