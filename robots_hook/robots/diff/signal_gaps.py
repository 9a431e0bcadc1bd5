"""What the `*` signals say that a named group is not told."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from robots_hook.robots.diff.search import Search
from robots_hook.robots.diff.signals import says
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import Rule, matches
from robots_hook.robots.protocol.ruleset import RuleSet
from robots_hook.robots.protocol.signals import REFUSALS, Signals, is_known_key


class Gap(NamedTuple):
    record: str
    key: str  # a key that `*` sets to no; empty where the group lacks the record altogether
    scope: Rule
    said: str
    line: Line
    url: str  # one that the group may fetch


def gaps(search: Search, wildcard: Signals, own: Signals, rules: RuleSet) -> tuple[Gap, ...]:
    return (
        *_missing_records(search, wildcard, own, rules),
        *_missing_refusals(search, wildcard, own, rules),
    )


def had_gap(earlier: Iterable[Gap], gap: Gap) -> bool:
    return any(
        (old.record, old.key) == (gap.record, gap.key)
        and (not gap.key or old.scope.glob == gap.scope.glob or matches(old.scope.glob, gap.url))
        for old in earlier
    )


def _missing_records(
    search: Search, wildcard: Signals, own: Signals, rules: RuleSet
) -> Iterator[Gap]:
    missing = wildcard.records - own.records
    for statement in wildcard.statements:
        wanted = statement.record in missing and statement.is_valid
        if wanted and (url := search.example(statement.scope.glob, search.allowed(rules))):
            missing.remove(statement.record)
            yield Gap(
                statement.record, "", statement.scope, statement.line.value, statement.line, url
            )


def _missing_refusals(
    search: Search, wildcard: Signals, own: Signals, rules: RuleSet
) -> Iterator[Gap]:
    for record, key in wildcard.keys:
        if not is_known_key(record, key):
            continue
        theirs = wildcard.topic(record, key)
        silent = says(search, own.topic(record, key), None)
        for scope, (value, statement) in theirs.answers.items():
            demands = search.decided_by(theirs.scopes, scope), silent, search.allowed(rules)
            if value in REFUSALS and (url := search.example(scope.glob, *demands)):
                said = f"{statement.path or ''} {key}={value}".lstrip()
                yield Gap(record, key, scope, said, statement.line, url)
