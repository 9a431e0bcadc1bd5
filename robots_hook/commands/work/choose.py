"""From a request to the comparisons that it asks for: two named files, or a change in git."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from robots_hook.commands.work.request import Pair, Request, Staged
from robots_hook.config.settings import Config
from robots_hook.sources.disk import Disk

if TYPE_CHECKING:
    from robots_hook.lint.comparison import Comparison


class Chosen(NamedTuple):
    comparisons: Sequence["Comparison"]
    notes: Sequence[str] = ()
    configs: tuple[Config, Config] | None = None  # before and after, where they differ
    worktree: Disk | None = None  # where the change is not committed yet, and can be fixed


def choose(request: Request, *, judges_unchanged: bool) -> Chosen:
    """Choose the files of a request. `judges_unchanged` lets a named file be judged whole."""
    if isinstance(request.change, Pair):
        from robots_hook.commands.work.named import read_pair

        return Chosen([read_pair(request.change, request)])
    from robots_hook.commands.work.notes import notes_on
    from robots_hook.commands.work.reached import comparisons_in
    from robots_hook.commands.work.scope import Scope

    scope = Scope(request)
    comparisons = comparisons_in(scope, judges_unchanged=judges_unchanged)
    return Chosen(
        comparisons=comparisons,
        notes=list(notes_on(scope, comparisons)),
        configs=(scope.old_configs[0], scope.config) if scope.is_config_changed else None,
        worktree=scope.disk if isinstance(request.change, Staged) else None,
    )
