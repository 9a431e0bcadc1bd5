"""Applying the rules' fixes, and keeping only those that are proved safe."""

from collections.abc import Sequence
from typing import NamedTuple

from robots_hook.lint.comparison import Comparison, Mode
from robots_hook.lint.deciding.decide import decide
from robots_hook.lint.fixes.proof import is_safe
from robots_hook.lint.load import load
from robots_hook.lint.promises.coverage import unnamed_exceptions
from robots_hook.lint.rule import LintRule, RuleContext, Rules
from robots_hook.lint.violation import Violation
from robots_hook.readers.document import Document
from robots_hook.robots.protocol.tokens import EVERYONE
from robots_hook.sites.side import Stage

_MOST_STEPS = 200  # ends the work of a fix that never clears its own finding


class Fixed(NamedTuple):
    comparison: Comparison  # ending in the repaired document
    rules: tuple[str, ...] = ()  # those whose fixes went in
    crawlers: frozenset[str] = frozenset()  # the keys that their violations were about


def fix(comparison: Comparison, rules: Rules) -> Fixed:
    """Repair what the comparison raises, until a further run would change nothing."""
    result = Fixed(comparison)
    if comparison.after.stage is Stage.SAMPLE:
        return result
    for _ in range(_MOST_STEPS):
        if not (step := _safe_step(result.comparison, rules)):
            break
        applied = tuple(dict.fromkeys(result.rules + step.rules))
        result = Fixed(step.comparison, applied, result.crawlers | step.crawlers)
    return result


def _safe_step(comparison: Comparison, rules: Rules) -> Fixed | None:
    """Apply all fixes at once, since one may need another; failing that, as much as is safe."""
    fixing = [rule for rule in rules.values() if rule.fix]
    together = _all_at_once(comparison, rules, fixing)
    if not together.rules:
        return None
    while together.rules:
        if is_safe(comparison, together.comparison, rules, together.rules, together.crawlers):
            return together
        first = fixing.index(rules[together.rules[0]])
        together = _all_at_once(comparison, rules, fixing[first + 1 :])
    with load(comparison, rules) as contexts:
        for rule in fixing:
            for context in contexts:
                if part := _safe_part(context, rule, _raised(context, rule)):
                    return part
    return None


def _all_at_once(comparison: Comparison, rules: Rules, fixing: Sequence[LintRule]) -> Fixed:
    applied = []
    crawlers: frozenset[str] = frozenset()
    for rule in fixing:
        with load(comparison, rules) as contexts:
            for context in contexts:
                violations = _raised(context, rule)
                if document := _edited(context, rule, violations):
                    comparison = comparison.with_document(document)
                    applied.append(rule.id)
                    crawlers |= _crawlers_of(context, rule, violations)
                    break
    return Fixed(comparison, tuple(applied), crawlers)


def _crawlers_of(
    context: RuleContext, rule: LintRule, violations: Sequence[Violation]
) -> frozenset[str]:
    """The crawlers that some violations are about. One without tokens is about its group."""
    keys: set[str] = set()
    for violation in violations:
        group = context.robots.group_at(violation.line.number if violation.line else 0)
        if rule.fix and rule.fix.crawlers:
            own = list(rule.fix.crawlers(context, violation))
        else:
            own = list(violation.tokens or group.tokens or [EVERYONE])
        keys.update(own)
        if EVERYONE in own and rule.fix:
            keys.update(set(unnamed_exceptions(context)).difference(rule.fix.spares(violation)))
    return frozenset(keys)


def _raised(context: RuleContext, rule: LintRule) -> list[Violation]:
    raised = [rated.violation for rated in decide(context, [rule.id]) if rated.is_raised]
    if not rule.fix or context.comparison.mode is Mode.FIX:
        return raised
    return [violation for violation in raised if not rule.fix.by_hand_only(violation)]


def _edited(
    context: RuleContext, rule: LintRule, violations: Sequence[Violation]
) -> Document | None:
    """The document with a rule's fix for these violations. None where that changes nothing."""
    if not rule.fix or not violations:
        return None
    edits = rule.fix.edits(context, violations)
    document = context.document.edited(context.output, edits) if edits else None
    return document if document and document.sources != context.document.sources else None


def _safe_part(
    context: RuleContext, rule: LintRule, violations: Sequence[Violation]
) -> Fixed | None:
    """Fix these violations, or the first half of a half that is safe."""
    document = _edited(context, rule, violations)
    if document is None:
        return None
    context.search.meter.spend(10 * len(context.robots.lines))
    result = context.comparison.with_document(document)
    crawlers = _crawlers_of(context, rule, violations)
    if is_safe(context.comparison, result, context.rules, [rule.id], crawlers):
        return Fixed(result, (rule.id,), crawlers)
    half = len(violations) // 2
    if not half:
        return None
    first, second = violations[:half], violations[half:]
    return _safe_part(context, rule, first) or _safe_part(context, rule, second)
