"""Hiding a violation where another one reports the same mistake better.

A violation is hidden only by one that is reported, and is at least as severe. So to lower, waive or
turn off one rule silences no other.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from robots_hook.lint.deciding.rated import RatedViolation
from robots_hook.lint.violation import SEVERITIES
from robots_hook.robots.protocol.tokens import EVERYONE

# What a rule reports in another source of the same change, from the rule's id and that path.
Elsewhere = Callable[[str, str], Sequence[RatedViolation]]


def hide_repeats(found: Sequence[RatedViolation], elsewhere: Elsewhere) -> list[RatedViolation]:
    """Hide each violation for which a rule of its `hidden_by` reports the mistake."""

    @cache
    def reported_by(rule_id: str) -> list[RatedViolation]:
        # One that gives way to its own rule cannot stand in for that rule.
        own = (
            rated
            for rated in found
            if rated.rule.id == rule_id and rule_id not in rated.violation.hidden_by
        )
        return [rated for rated in map(decided, own) if rated.is_raised]

    def decided(rated: RatedViolation) -> RatedViolation:
        if not rated.is_raised:
            return rated
        path = rated.violation.hidden_in
        for rule_id in rated.violation.hidden_by:
            for other in elsewhere(rule_id, path) if path else reported_by(rule_id):
                if _may_hide(other, rated):
                    return rated._replace(hidden_behind=(other,))
        return rated

    return list(map(decided, found))


def _may_hide(other: RatedViolation, rated: RatedViolation) -> bool:
    """Whether one violation is as severe as another, and is about some of the same crawlers."""
    if SEVERITIES.index(other.severity) > SEVERITIES.index(rated.severity):
        return False
    theirs, own = set(other.violation.tokens), set(rated.violation.tokens)
    return not theirs or not own or EVERYONE in theirs or not theirs.isdisjoint(own)


def hide_behind_first_lock(found: Sequence[RatedViolation]) -> list[RatedViolation]:
    """Leave one finding for a lost source that breaks locks. It says what became of the source."""
    blocking = [rated for rated in found if rated.is_locked and rated.blocks]
    if not blocking:
        return list(found)
    # A breach has a URL to show, and a doubt has none.
    first = max(blocking, key=lambda rated: bool(rated.violation.tokens))
    return [
        rated
        if rated in blocking and rated.violation.key == first.violation.key
        else rated._replace(hidden_behind=(first,))
        for rated in found
    ]
