"""The comparisons for what a change in git reaches, and no more."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from robots_hook.commands.work.pre_commit import HOOK_CONFIG
from robots_hook.commands.work.reach import Reach
from robots_hook.commands.work.request import Staged
from robots_hook.commands.work.scope import Scope
from robots_hook.config.settings import CONFIG_NAME
from robots_hook.errors import CheckError

if TYPE_CHECKING:
    from robots_hook.lint.comparison import Comparison


def comparisons_in(scope: Scope, *, judges_unchanged: bool) -> list[Comparison]:
    """Compare the files of a change. `judges_unchanged` lets a named file be judged whole."""
    request, reach = scope.request, Reach(scope)
    judges_unchanged = judges_unchanged and request.change == Staged()
    rendered = _rendered(scope, judges_unchanged)
    whole = _judged_whole(scope, reach, judges_unchanged)
    compared = _compared(scope, reach, [*rendered, *whole])
    if isinstance(request.change, Staged):
        compared = [comparison.as_uncommitted() for comparison in compared]
    comparisons = [*rendered, *compared, *whole]
    if scope.is_config_changed and not (request.render or scope.is_narrowed):
        comparisons += _of_new_promises(scope, reach, comparisons)
    return comparisons


def _compared(scope: Scope, reach: Reach, others: Sequence[Comparison]) -> list[Comparison]:
    """Compare each source and site that the change reaches, and that `others` do not cover."""
    done = {side.path for other in others for side in (other.after, *other.old_sides)}
    paths = [path for path in reach.sources() if path not in done]
    pages, noindex, settings = reach.pages(), reach.noindex(), reach.settings()
    do_settings_matter = settings and (reach.unchanged or scope.config.promises)
    if not (paths or pages or noindex or do_settings_matter):
        return []  # nearly every commit ends here
    from robots_hook.commands.work.compare import Comparer, without_idle_pages

    comparer = Comparer(scope, reach.finder, reach.old_finders())
    if not (scope.is_config_changed or settings or scope.change.conflicted):
        # `of_sites` holds an unchanged source against the pages, if those change.
        may_be_idle = reach.importers if pages or noindex else paths
        idle = set(filter(comparer.prints_the_same, may_be_idle))
        paths = [path for path in paths if path not in idle]
    paths += comparer.restaged(reach.unchanged, paths)
    at_risk = comparer.at_risk(reach.unchanged, [*settings, *pages])
    pasts = comparer.pasts([*paths, *at_risk])
    compared = comparer.of_sources(paths, at_risk, pasts)
    if not (scope.is_config_changed or settings or pages or noindex):
        compared = list(map(without_idle_pages, compared))
    compared += comparer.of_sites(reach.unchanged, pages, noindex, [*compared, *others])
    if scope.config.promises and not scope.is_narrowed:
        compared += comparer.of_new_sites(settings, compared, pasts[0])
    return [comparison._replace(may_set_noindex=bool(noindex)) for comparison in compared]


def _of_new_promises(scope: Scope, reach: Reach, others: Sequence[Comparison]) -> list[Comparison]:
    """Compare the missing file for which the change makes a promise that reaches no source."""
    from robots_hook.commands.work.idle_promises import of_idle_promises
    from robots_hook.lint.comparison import Mode

    old = {promise for config in scope.old_configs for promise in config.promises}
    new = [promise for promise in scope.config.promises if promise not in old]
    judged = {comparison.after.path for comparison in others if not comparison.after.document}
    found = of_idle_promises(reach.finder, new, Mode.CHANGE)
    return [comparison for comparison in found if comparison.after.path not in judged]


def _rendered(scope: Scope, judges_unchanged: bool) -> list[Comparison]:
    """Run the command of `--render`, if the change reaches it or it is to be judged whole."""
    request, change = scope.request, scope.change
    if not request.render or not scope.paths.inputs:
        return []
    from robots_hook.commands.work.rendering import Renderer
    from robots_hook.lint.comparison import Mode

    renderer = Renderer(scope.repository, request.render, scope.paths.inputs)
    touched = renderer.touched_inputs(change)
    if touched or scope.is_config_changed:
        return [renderer.compare(change, touched, scope.config, scope.old_configs)]
    is_idle = not request.hook and not change.changed
    if judges_unchanged and (scope.is_sweep or is_idle):
        return [renderer.from_disk(request.config.on_disk())._replace(mode=Mode.WHOLE)]
    return []


def _judged_whole(scope: Scope, reach: Reach, judges_unchanged: bool) -> list[Comparison]:
    """Read the typed or passed files that have no change, from disk."""
    change, typed = scope.change, scope.paths.typed
    passed = [path for path in scope.paths.passed if path not in (CONFIG_NAME, HOOK_CONFIG)]
    asked = [*typed, *filter(scope.may_be_source, passed)]
    if scope.is_sweep:
        asked += filter(scope.config.adds, scope.selection.named_in(change.after))
    paths = [
        path
        for path in dict.fromkeys(asked)
        if path not in scope.touched and not reach.is_link_to_change(path) and scope.includes(path)
    ]
    if not judges_unchanged:
        for path in paths:
            if path in typed and not change.after.kind(path):
                raise CheckError(f"{path} is on neither side of the change")
        return []
    if not scope.is_sweep:
        # A generator whose imports change is judged with that change, not whole.
        paths = [path for path in paths if path not in reach.importers]
    if not paths:
        return []
    from robots_hook.commands.work.named import read_on_disk
    from robots_hook.lint.comparison import Comparison, Mode

    sides = read_on_disk(paths, typed, scope.selection, scope.request)
    return [Comparison(side, mode=Mode.WHOLE) for side in sides]
