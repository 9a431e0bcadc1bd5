"""One mistake gives one finding: what would go away with its cause is held back."""

from __future__ import annotations

from collections.abc import Iterable

from robots_hook.edits.edit import apply
from robots_hook.engine.triage import Triaged, triage_rule
from robots_hook.model.case import SPELLING, STRUCTURE, Case


def without_cascades(case: Case, found: list[Triaged]) -> list[Triaged]:
    """Only a cause that blocks hides anything, so nothing passes unseen."""
    for stage in (SPELLING, STRUCTURE):
        causes = [each for each in found if each.rule.stage == stage and each.blocks]
        edits = [edit for cause in causes for edit in cause.problem.meant]
        effects = [each for each in found if each.rule.stage > stage and each.is_raised]
        if edits and effects:
            lasting = raised_in(case, apply(case.robots, edits), effects)
            hideable = set(map(id, effects))
            kept = (_narrowed(each, lasting) if id(each) in hideable else each for each in found)
            found = [each for each in kept if each]
    return found


def raised_in(case: Case, data: bytes, among: Iterable[Triaged]) -> set[tuple[str, str, str]]:
    """What the same rules raise where the file is `data` instead."""
    other = Case(case.comparison.with_data(data), case.rules, case.search)
    other.earlier = case.earlier
    return {
        identity
        for rule in {each.rule.id: each.rule for each in among}.values()
        for each in triage_rule(other, rule)
        if each.is_raised
        for identity in identities(each)
    }


def identities(found: Triaged) -> list[tuple[str, str, str]]:
    problem = found.problem
    return [(found.rule.id, problem.key, token) for token in problem.tokens or [""]]


def _narrowed(found: Triaged, lasting: set[tuple[str, str, str]]) -> Triaged | None:
    tokens = [identity[2] for identity in identities(found) if identity in lasting]
    if not tokens:
        return None
    return found._replace(problem=found.problem._replace(tokens=list(filter(None, tokens))))
