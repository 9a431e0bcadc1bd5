"""`Content-Signal` and `Content-Usage`: what a line states, and what holds for a URL."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from robots_hook.limits import Meter
from robots_hook.robots.protocol.lines import BLANKS, Line
from robots_hook.robots.protocol.patterns import Rule, read_rule
from robots_hook.robots.protocol.ruleset import RuleSet, ruleset

SIGNAL = "content-signal"
USAGE = "content-usage"

# Values run from the strictest, which wins a conflict, to the most permissive.
ANSWERS = {SIGNAL: ("no", "yes"), USAGE: ("n", "y")}
VOCABULARY: dict[str, dict[str, tuple[str, ...]]] = {
    SIGNAL: {
        **dict.fromkeys(("search", "ai-input", "ai-train"), ANSWERS[SIGNAL]),
        "use": ("immediate", "reference", "full"),
    },
    USAGE: dict.fromkeys(("search", "train-ai", "ai-use"), ANSWERS[USAGE]),
}
# Files still hold the keys of earlier drafts, and a refusal in their words is one all the same.
FORMER_TRAINING_KEYS = ("ai", "all", "bots", "tdm", "genai", "train-genai")
FORMER_KEYS = {SIGNAL: (), USAGE: (*FORMER_TRAINING_KEYS, "ai-output")}
TRAINING = "AI training"
# Each record's key for a purpose. Link previews have none.
PURPOSE_KEYS = {
    "search": {SIGNAL: "search", USAGE: "search"},
    "AI search": {SIGNAL: "ai-input", USAGE: "ai-use"},
    TRAINING: {SIGNAL: "ai-train", USAGE: "train-ai"},
}
REFUSALS = ("no", "n")
WHOLE_SITE = Rule(0, False, "/*")


class Signal(NamedTuple):
    line: Line
    path: str | None  # as written
    scope: Rule
    values: dict[str, str]  # those that are understood, unknown keys included
    faults: tuple[str, ...]  # the items that are not

    @property
    def record(self) -> str:
        return self.line.key

    @property
    def is_valid(self) -> bool:
        return any(is_known_key(self.record, key) for key in self.values)


def is_known_key(record: str, key: str) -> bool:
    return key in VOCABULARY[record] or key in FORMER_KEYS[record]


def read_statement(line: Line) -> Signal:
    text, path, scope = line.value, None, WHOLE_SITE
    first, *rest = re.split("[ \t]+", text, maxsplit=1)
    if rule := read_rule(first):
        text = "".join(rest)
        if not rule.is_blanket:
            path, scope = first, rule
    items = [item.strip(BLANKS) for item in text.split(",")]
    values, faults = _read_usage(items) if line.key == USAGE else _read_signal(items)
    return Signal(line, path, scope, values, tuple(faults))


def _choices(record: str, key: str) -> tuple[str, ...]:
    return VOCABULARY[record].get(key, ANSWERS[record])


def _strictest(record: str, key: str, value: str, other: str | None) -> str:
    return min(value, other or value, key=_choices(record, key).index)


def _read_signal(items: list[str]) -> tuple[dict[str, str], list[str]]:
    values: dict[str, str] = {}
    faults = []
    for item in [item for item in items if item] or [""]:
        key, _, value = (part.strip(BLANKS) for part in item.lower().partition("="))
        if re.fullmatch("[a-z][a-z0-9_-]*", key) and value in _choices(SIGNAL, key):
            values[key] = _strictest(SIGNAL, key, value, values.get(key))
        else:
            faults.append(item)
    return values, faults


def _read_usage(items: list[str]) -> tuple[dict[str, str], list[str]]:
    """Read a Structured Fields dictionary. A malformed member voids it, and a key's last wins."""
    member = r'([a-z*][a-z0-9_.*-]*)(?:=([!-:<>-~]+|"[ -~]*"))?(?:;.*)?'
    values: dict[str, str] = {}
    faults = []
    void = False
    for item in items:
        found = re.fullmatch(member, item)
        if found and found[2] in ANSWERS[USAGE]:
            values[found[1]] = found[2]
            continue
        faults.append(item)
        if found:
            values.pop(found[1], None)
        else:
            void = True
    return {} if void else values, faults


class Answer(NamedTuple):
    value: str | None
    statement: Signal


class Stated(NamedTuple):
    record: str
    key: str
    path: str | None
    value: str
    line: Line

    @property
    def text(self) -> str:
        return f"{self.path or ''} {self.key}={self.value}".lstrip()


class Topic(NamedTuple):
    """All that a crawler is told about one key.

    Its scopes are ranked so that, between paths of one length, a refusal wins, and then any value.
    """

    scopes: RuleSet
    answers: dict[Rule, Answer]

    def answer(self, path: str, meter: Meter | None = None) -> Answer | None:
        scope = self.scopes.decide(path, meter)
        return self.answers[scope] if scope else None

    def value(self, path: str, meter: Meter | None = None) -> str | None:
        answer = self.answer(path, meter)
        return answer.value if answer else None


_SILENCE = Topic(ruleset(()), {})


class Signals:
    """The statements of all of a crawler's groups."""

    def __init__(self, statements: Iterable[Signal]) -> None:
        self.statements = [statement for statement in statements if statement.values]
        self.records = {statement.record for statement in self.statements if statement.is_valid}
        self._stated: dict[tuple[str, str], dict[Rule, Answer]] = {}
        self._topics: dict[tuple[str, str], Topic] = {}
        for statement in self.statements:
            for key, value in statement.values.items():
                answers = self._stated.setdefault((statement.record, key), {})
                held = answers.get(statement.scope)
                if not held or _strictest(statement.record, key, value, held.value) != held.value:
                    answers[statement.scope] = Answer(value, statement)
        self.keys = list(self._stated)
        self.content = frozenset(
            (key, scope, answer.value)
            for key, answers in self._stated.items()
            for scope, answer in answers.items()
        )

    def topic(self, record: str, key: str) -> Topic:
        if (record, key) not in self._stated:
            return _SILENCE
        if (record, key) not in self._topics:
            answers = self._stated[record, key]
            if record == USAGE:
                # Its longest path answers for every key, even one that it leaves out.
                usage = [statement for statement in self.statements if statement.record == USAGE]
                answers = {
                    statement.scope: Answer(None, statement) for statement in usage
                } | answers
            ranked = {
                Rule(
                    2 * scope.length + bool(answer.value), answer.value in REFUSALS, scope.glob
                ): answer
                for scope, answer in answers.items()
            }
            self._topics[record, key] = Topic(ruleset(ranked), ranked)
        return self._topics[record, key]

    def without(self, keys: Collection[str]) -> "Signals":
        """The same statements, with these keys taken out of their values and their lines."""
        kept = []
        for statement in self.statements:
            values = {key: value for key, value in statement.values.items() if key not in keys}
            items = ", ".join(f"{key}={value}" for key, value in values.items())
            said = f"{statement.path or ''} {items}".lstrip()
            line = statement.line._replace(text=statement.line.with_value(said), value=said)
            kept.append(statement._replace(line=line, values=values))
        return Signals(kept)

    def stated(self) -> list[Stated]:
        return [
            Stated(record, key, statement.path, value, statement.line)
            for (record, key), answers in self._stated.items()
            for value, statement in answers.values()
            if value
        ]
