"""The records that can say yes or no to a purpose, each in one form."""

from collections.abc import Mapping
from typing import NamedTuple

from robots_hook.robots.diff.search import Demand, Search
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import Rule
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.ruleset import RuleSet
from robots_hook.robots.protocol.signals import (
    FORMER_TRAINING_KEYS,
    PURPOSE_KEYS,
    REFUSALS,
    TRAINING,
    USAGE,
    Signals,
)
from robots_hook.robots.protocol.tokens import TRAINING_TOKEN


class Saying(NamedTuple):
    value: bool | None  # yes, no, or neither
    path: str  # as written
    line: Line


class Voice:
    """One key of one record, or the rules for `__usage_ai-training`.

    `otherwise` is what it says where none of its patterns matches.
    """

    def __init__(
        self,
        record: str,
        scopes: RuleSet,
        sayings: Mapping[Rule, Saying],
        otherwise: Saying | None = None,
    ) -> None:
        self.record, self.scopes, self.sayings = record, scopes, sayings
        self._otherwise = otherwise
        self.has_yes = any(saying and saying.value for saying in (*sayings.values(), otherwise))

    def says(self, url: str) -> bool | None:
        return self._value(self.scopes.decide(url))

    def line_for(self, url: str) -> Line | None:
        saying = self._saying(self.scopes.decide(url))
        return saying.line if saying else None

    def saying(self, search: Search, value: bool) -> Demand:
        return search.decider(self.scopes, lambda scope: self._value(scope) is value)

    def not_saying(self, search: Search, value: bool) -> Demand:
        return search.decider(self.scopes, lambda scope: self._value(scope) is not value)

    def _saying(self, scope: Rule | None) -> Saying | None:
        return self.sayings[scope] if scope else self._otherwise

    def _value(self, scope: Rule | None) -> bool | None:
        saying = self._saying(scope)
        return saying.value if saying else None


def voices_of(search: Search, signals: Signals, purpose: str | None) -> tuple[Voice, ...]:
    """The voices of a crawler's own signals that speak of a purpose."""
    keys = list(PURPOSE_KEYS.get(purpose or "", {}).items())
    former = [(USAGE, key) for key in FORMER_TRAINING_KEYS] if purpose == TRAINING else []
    return tuple(
        _of_key(signals, record, key, may_agree=(record, key) in keys)
        for record, key in (*keys, *former)
        if (record, key) in signals.keys
    )


def shared_voice(search: Search, robots: Robots, purpose: str) -> Voice:
    """The shared name's voice. It refuses where it disallows, and else consents to training."""
    policy, consent = robots.policy(TRAINING_TOKEN), True if purpose == TRAINING else None
    sayings = {
        rule: Saying(consent if rule.allow else False, line.value, line)
        for rule, line in policy.line_of.items()
    }
    otherwise = Saying(consent, "/", robots.agents[TRAINING_TOKEN])
    return Voice(TRAINING_TOKEN, policy.rules, sayings, otherwise)


def _of_key(signals: Signals, record: str, key: str, *, may_agree: bool) -> Voice:
    """One key's voice. A former key can refuse, but its yes is no consent."""
    topic, sayings = signals.topic(record, key), {}
    for scope, (value, statement) in topic.answers.items():
        said = False if value in REFUSALS else True if value and may_agree else None
        sayings[scope] = Saying(said, statement.path or "/", statement.line)
    return Voice(record, topic.scopes, sayings)
