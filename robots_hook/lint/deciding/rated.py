"""A violation, with all that was decided about it."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from robots_hook.lint.rule import LintRule
from robots_hook.lint.violation import Violation
from robots_hook.lint.waiver import Waiver

Identity = tuple[str, str, str]  # a rule's id, a violation's key, and one of its tokens


class RatedViolation(NamedTuple):
    rule: LintRule
    violation: Violation
    severity: str
    waiver: Waiver | None
    old: bool
    is_locked: bool = False  # it breaks a locked promise, so no waiver or setting lifts it
    is_of_server: bool = False  # a server's answers show it, and not the text
    hidden_behind: tuple["RatedViolation", ...] = ()  # what is reported in its place

    @property
    def is_raised(self) -> bool:
        return not self.old and not self.waiver and not self.hidden_behind

    @property
    def blocks(self) -> bool:
        return self.is_raised and self.severity == "error"

    @property
    def likeness(self) -> Hashable:
        """What the violations of one finding have in common."""
        return self.rule.id, self.severity, self.violation.cause, bool(self.waiver)

    @property
    def identities(self) -> list[Identity]:
        """What makes it the same violation in another version of the file, for each crawler."""
        violation = self.violation
        return [(self.rule.id, violation.key, token) for token in violation.tokens or [""]]

    def for_tokens(self, tokens: Sequence[str]) -> "RatedViolation":
        return self._replace(violation=self.violation.for_tokens(tokens))
