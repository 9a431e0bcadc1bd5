"""A mistake of a deployed site, and the rules that report the same mistake better there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import NamedTuple

from robots_hook.lint.rule import LintRule, RuleContext
from robots_hook.lint.violation import Violation

# Each of these explains the later ones.
_CAUSES = (
    "site-blocked",
    "unreadable-file",
    "file-removed",
    "broken-expectation",
    "served-differs",
)


class Fault(NamedTuple):
    """A violation that the server's answers show."""

    rule: str
    violation: Violation


def with_better_rules(fault: Fault) -> Violation:
    """A fault's violation, which names the rules that would explain it."""
    return _giving_way(fault.violation, _causes_of(fault.rule))


def for_a_served_text(rule: LintRule) -> LintRule:
    """A rule about a text, whose violations give way to what the server's answers show."""

    def finding(
        find: Callable[[RuleContext], Iterable[Violation]],
    ) -> Callable[[RuleContext], Iterator[Violation]]:
        return lambda context: (
            _giving_way(violation, _better_than_text(rule, violation))
            for violation in find(context)
            if not _is_malformed_sitemap(rule, violation)
        )

    locked = rule.find_locked and finding(rule.find_locked)
    return rule._replace(find=finding(rule.find), find_locked=locked)


def _is_malformed_sitemap(rule: LintRule, violation: Violation) -> bool:
    """Whether it is about a `Sitemap` URL. Only the site's own address tells if that is sound."""
    return rule.id == "invalid-sitemap" and violation.severity == "error"


def _causes_of(rule_id: str) -> Sequence[str]:
    return _CAUSES[: _CAUSES.index(rule_id)] if rule_id in _CAUSES else ()


def _better_than_text(rule: LintRule, violation: Violation) -> Sequence[str]:
    if rule.id in _CAUSES:
        return _causes_of(rule.id)
    # If the site serves another text, the mistake is in lines that should not be there.
    better = ["served-differs"]
    if rule.id in ("blocked-asset", "blocked-page", "invalid-sitemap"):
        better.append("site-blocked")
    if rule.id in ("blocked-asset", "blocked-page"):
        better.append(rule.id)  # the server's own violation has real URLs
    return better


def _giving_way(violation: Violation, rules: Sequence[str]) -> Violation:
    marked = copy(violation)
    marked.hidden_by = [*violation.hidden_by, *rules]
    return marked
