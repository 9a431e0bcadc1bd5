"""Questions about signals over all URLs."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_hook.robots.diff.search import Demand, Search
from robots_hook.robots.protocol.patterns import Rule
from robots_hook.robots.protocol.signals import Answer, Signals, Topic


class SignalChange(NamedTuple):
    record: str
    key: str
    path: str | None
    before: str | None
    after: str | None
    example: str


def says(search: Search, topic: Topic, value: str | None) -> Demand:
    return search.decider(topic.scopes, lambda scope: _value(topic, scope) == value)


def says_other_than(search: Search, topic: Topic, value: str | None) -> Demand:
    return search.decider(topic.scopes, lambda scope: _value(topic, scope) != value)


def _value(topic: Topic, scope: Rule | None) -> str | None:
    return topic.answers[scope].value if scope else None


def signal_changes(search: Search, old: Signals, new: Signals) -> tuple[SignalChange, ...]:
    """Find each change of a signal. There is none exactly when every URL keeps every value."""
    if old.content == new.content:
        return ()
    changes: dict[SignalChange, SignalChange] = {}
    for record, key in dict.fromkeys(old.keys + new.keys):
        search.meter.spend(len(old.statements) + len(new.statements))
        before, after = old.topic(record, key), new.topic(record, key)
        for url in (*_disputed(search, before, after), *_disputed(search, after, before)):
            change = _change_at(url, record, key, before, after)
            changes.setdefault(change._replace(example=""), change)
    return tuple(changes.values())


def signal_changes_at(url: str, old: Signals, new: Signals) -> tuple[SignalChange, ...]:
    """Each change of a signal for one URL."""
    changes = []
    for record, key in dict.fromkeys(old.keys + new.keys):
        before, after = old.topic(record, key), new.topic(record, key)
        if before.value(url) != after.value(url):
            changes.append(_change_at(url, record, key, before, after))
    return tuple(changes)


def _change_at(url: str, record: str, key: str, before: Topic, after: Topic) -> SignalChange:
    narrowest = max(filter(None, (before.answer(url), after.answer(url))), key=_length)
    path = narrowest.statement.path
    return SignalChange(record, key, path, before.value(url), after.value(url), url)


def _length(answer: Answer) -> int:
    return answer.statement.scope.length


def _disputed(search: Search, one: Topic, other: Topic) -> Iterator[str]:
    """For each of one's paths, a URL for each other value that the other has within it."""
    values = dict.fromkeys([None, *(answer.value for answer in other.answers.values())])
    for scope, answer in one.answers.items():
        decided = search.decided_by(one.scopes, scope)
        for value in values:
            differs = value != answer.value
            if differs and (url := search.example(scope.glob, decided, says(search, other, value))):
                yield url
