"""Which of the `*` signals a group must repeat, without overwriting one of its own."""

from collections.abc import Collection
from typing import NamedTuple

from robots_hook.robots.diff.overlap import probe
from robots_hook.robots.protocol.patterns import Rule
from robots_hook.robots.protocol.signals import USAGE, Signal, Signals


class Addition(NamedTuple):
    record: str
    scope: Rule
    items: str  # such as `ai-train=no, search=yes`
    whole_line: str  # for a group that has no line for this record and path yet


def additions(
    wildcard: Signals, own: Signals, record: str, keys: Collection[str] | None
) -> list[Addition]:
    """The signals to add to a group: these keys, or all of `*` where it has no such record."""
    theirs = [statement for statement in wildcard.statements if statement.record == record]
    mine = [statement for statement in own.statements if statement.record == record]
    if not mine:
        return [
            Addition(record, statement.scope, _items(statement), statement.line.content)
            for statement in theirs
        ]
    wanted = keys or [key for its_record, key in wildcard.keys if its_record == record]
    found: list[Addition] = []
    planned = list(mine)
    models = {statement.scope: statement for statement in theirs + mine}
    for scope, model in sorted(models.items()):
        url, so_far = probe(scope.glob), Signals(planned)
        values = {
            key: value
            for key in wanted
            if own.topic(record, key).value(url) is None
            and (value := wildcard.topic(record, key).value(url))
            and so_far.topic(record, key).value(url) != value
        }
        if not values:
            continue
        # A Content-Usage path hides the shorter ones, so it restates what they say.
        kept = _values_at(so_far, url) if record == USAGE else {}
        planned.append(model._replace(values=kept | values))
        lead = model.line.content.removesuffix(model.line.value)
        path = f"{model.path} " if model.path else ""
        found.append(Addition(record, scope, _join(values), lead + path + _join(kept | values)))
    return found


def _values_at(signals: Signals, url: str) -> dict[str, str]:
    keys = [key for record, key in signals.keys if record == USAGE]
    return {key: value for key in keys if (value := signals.topic(USAGE, key).value(url))}


def _items(statement: Signal) -> str:
    return _join(statement.values)


def _join(values: dict[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in values.items())
