"""`check`: a change to its report."""

from __future__ import annotations

from typing import TYPE_CHECKING

from robots_hook.commands.work.choose import choose
from robots_hook.commands.work.request import Request
from robots_hook.errors import CheckError

if TYPE_CHECKING:
    from robots_hook.lint.results.records import Report
    from robots_hook.sites.side import Side


def check(request: Request, *, fixes: bool = False, tidies: bool = False) -> Report | None:
    """Judge a change. None where it touches nothing, as most do: no rule is then loaded."""
    chosen = choose(request, judges_unchanged=True)
    if not (chosen.comparisons or chosen.notes or chosen.configs):
        return None
    # From here on, all that judges a file may be loaded.
    from robots_hook.commands.work.report import report_on

    for comparison in chosen.comparisons:
        for side in comparison.old_sides:
            _refuse_server_error(side)
    if fixes and chosen.worktree:
        from robots_hook.commands.work.fix import fix_change

        return fix_change(chosen, chosen.worktree, tidies=tidies)
    return report_on(chosen)


def _refuse_server_error(old: Side) -> None:
    if not old.document or old.document.has_source:
        return
    status = old.document.outputs[0].status
    if status >= 500:
        raise CheckError(f"{old.label} answers {status}, so the old rules are not known")
