"""Whether a violation is older than the change."""

from __future__ import annotations

import re
from collections import Counter

from robots_hook.lint.deciding.running import violations_of
from robots_hook.lint.rule import LintRule, RuleContext
from robots_hook.lint.violation import Violation

_MOST_EDITED = 20  # lines that are compared with each new one


class EarlierViolations:
    """The violations that earlier versions had, wherever their lines stood."""

    def __init__(self, context: RuleContext, rule: LintRule, current: list[Violation]) -> None:
        self._context = context
        self._tokens: dict[tuple[str, str], bool] = {}  # and whether it was waived
        self._lines: Counter[tuple[str, str]] = Counter()
        self._waived_keys: set[str] = set()
        for parent in context.readable_earlier():
            lines: Counter[tuple[str, str]] = Counter()
            for violation in violations_of(parent, rule.id):
                for token in violation.tokens or [""]:
                    waived = bool(parent.waivers.covering(rule.id, violation, token))
                    if token:
                        waived = waived and self._tokens.get((violation.key, token), True)
                        self._tokens[violation.key, token] = waived
                    elif waived:
                        self._waived_keys.add(violation.key)
                    else:
                        lines[violation.key, _place(parent, violation)] += 1
            self._lines |= lines
        # A faulty line that left one group may be the one that turns up in another.
        still_there = Counter(
            (violation.key, _place(context, violation))
            for violation in current
            if not violation.tokens
        )
        self._moved: Counter[str] = Counter()
        for (key, _), number in (self._lines - still_there).items():
            self._moved[key] += number
        keys = {violation.key for violation in current}
        self._gone = [key for key in self._moved if key not in keys][:_MOST_EDITED]

    def had(self, violation: Violation, token: str, *, waived: bool, is_error: bool) -> bool:
        """Whether an earlier version had this violation. Removing its waiver makes it new."""
        if token:
            was_waived = self._tokens.get((violation.key, token))
            return was_waived is not None and (waived or not was_waived)
        here = violation.key, _place(self._context, violation)
        if self._lines[here] > 0:
            self._lines[here] -= 1
        elif self._moved[violation.key] > 0:
            self._moved[violation.key] -= 1
        elif is_error or not self._was_edited(violation):
            return waived and violation.key in self._waived_keys
        return True

    def _was_edited(self, violation: Violation) -> bool:
        """Whether a warning is on an older line with a small edit, such as a new year."""
        if not self._gone:
            return False
        from difflib import SequenceMatcher

        for key in self._gone:
            old, new = (re.sub(r"\d+", "0", text[:200]) for text in (key, violation.key))
            if SequenceMatcher(None, old, new).ratio() >= 0.9:
                self._gone.remove(key)
                return True
        return False


def _place(context: RuleContext, violation: Violation) -> str:
    group = context.robots.group_at(violation.line.number if violation.line else 0)
    return next(iter(group.tokens), "")
