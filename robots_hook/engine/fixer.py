"""Applying the rules' fixes, and keeping only those that are proved safe."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from robots_hook.edits.edit import apply
from robots_hook.engine.opening import opened
from robots_hook.engine.safety import is_safe
from robots_hook.engine.triage import triage_rule
from robots_hook.model.case import Case, LintRule
from robots_hook.model.comparison import Comparison
from robots_hook.model.problem import Problem
from robots_hook.rules import all_rules


class Fixed(NamedTuple):
    data: bytes
    rules: tuple[str, ...]  # those whose fixes went in


def fix(comparison: Comparison) -> Fixed:
    """Repairs what the comparison raises, until a further run would change nothing."""
    result = Fixed(comparison.after.data or b"", ())
    while step := _safe_step(comparison.with_data(result.data)):
        result = Fixed(step.data, tuple(dict.fromkeys(result.rules + step.rules)))
    return result


def _safe_step(comparison: Comparison) -> Fixed | None:
    """All fixes at once, since one may need another; failing that, as much as is safe."""
    rules = [rule for rule in all_rules().values() if rule.fix]
    together = _all_at_once(comparison, rules)
    if not together.rules:
        return None
    while together.rules:
        if is_safe(comparison.after, together.data):
            return together
        first = rules.index(all_rules()[together.rules[0]])
        together = _all_at_once(comparison, rules[first + 1 :])
    with opened(comparison) as case:
        for rule in rules:
            if data := _safe_part(case, rule, _raised(case, rule)):
                return Fixed(data, (rule.id,))
    return None


def _all_at_once(comparison: Comparison, rules: Sequence[LintRule]) -> Fixed:
    data, applied = comparison.after.data or b"", []
    for rule in rules:
        with opened(comparison.with_data(data)) as case:
            if edited := _edited(case, rule, _raised(case, rule)):
                data = edited
                applied.append(rule.id)
    return Fixed(data, tuple(applied))


def _raised(case: Case, rule: LintRule) -> list[Problem]:
    found = triage_rule(case, rule) if case.runs(rule) else ()
    return [each.problem for each in found if each.is_raised]


def _edited(case: Case, rule: LintRule, problems: Sequence[Problem]) -> bytes | None:
    edits = rule.fix(case, problems) if rule.fix and problems else []
    data = apply(case.robots, edits) if edits else case.robots.data
    return None if data == case.robots.data else data


def _safe_part(case: Case, rule: LintRule, problems: Sequence[Problem]) -> bytes | None:
    """The fix of these problems, or of the first half of a half that is safe."""
    data = _edited(case, rule, problems)
    if data is None:
        return None
    case.search.meter.spend(10 * len(case.robots.lines))
    if is_safe(case.side, data):
        return data
    half = len(problems) // 2
    parts = (problems[:half], problems[half:]) if half else ()
    return next(filter(None, (_safe_part(case, rule, part) for part in parts)), None)
