"""What a generator asks of its environment, and what is known of production's answers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from robots_hook.quoting import code, listing
from robots_hook.readers.marks import without_marks

TRUTH = ...  # in place of a value: the setting is only asked whether it is true
TEXT = "the text"  # the setting by which code chooses among its strings: a number and a name
_ANOTHER = object()  # any true value that no condition names

PRODUCTION_WORDS = ("production", "prod")
STAGE_WORDS = (
    *("staging", "stage", "preview", "deploy-preview", "branch-deploy", "development", "dev"),
    *("test", "qa", "local", "localhost"),
)

_PLATFORMS = "NODE|VERCEL|VERCEL_TARGET|GATSBY_ACTIVE|JEKYLL|HUGO|RAILS"

# Production's value of the settings that platforms and frameworks set, by how their names end.
_PINS: Mapping[str, str | bool] = {
    rf"(?<![A-Za-z])(?:{_PLATFORMS})_ENV['\])]*": "production",
    r"import\.meta\.env\.MODE|jekyll\.environment|hugo\.Environment|Rails\.env": "production",
    r"import\.meta\.(?:env\.(?:PROD|SSR)|server)|hugo\.IsProduction": True,
    r"import\.meta\.(?:env\.DEV|dev)|process\.dev|^dev|hugo\.IsDevelopment|\.IsServer": False,
    r"(?:^|(?<!env)\.)(?:debug|DEBUG)": False,
}
# The application's own flag or method. Its value is not pinned, since it need not be a boolean.
_PRODUCTION_FLAG = r"(?:^|[.:>$@])(?:production|is_production|[iI]sProduction)\??(?:\(\))?$"
_VARIABLE = r"process\.env\.\w+|ENV\.\w+"
_RECASED = r"(?:\.(?:toLowerCase|toUpperCase|trim)\(\))+$"


class Condition(NamedTuple):
    """One answer: whether a setting is true, or equals a value. The value None means unset."""

    setting: str
    value: object
    holds: bool

    def is_met_by(self, actual: object) -> bool:
        return (bool(actual) if self.value is TRUTH else actual == self.value) == self.holds

    @property
    def negated(self) -> "Condition":
        return self._replace(holds=not self.holds)


Way = tuple[Condition, ...]  # the answers of one run


@lru_cache(maxsize=4096)
def pinned_value(setting: str) -> str | bool | None:
    """Production's value of a setting, where its name alone tells."""
    for ending, value in _PINS.items():
        if re.search(f"(?:{ending})$", setting):
            return value
    return None


def is_production_flag(setting: str) -> bool:
    """Whether a setting's whole name says that it is true in production."""
    return bool(re.search(_PRODUCTION_FLAG, without_marks(setting)))


def is_variable(setting: str) -> bool:
    """Whether a setting is an environment variable, which is a string or is unset."""
    return bool(re.fullmatch(_VARIABLE, setting))


def by_setting(conditions: Iterable[Condition]) -> dict[str, list[Condition]]:
    found: dict[str, list[Condition]] = {}
    for condition in conditions:
        found.setdefault(condition.setting, []).append(condition)
    return found


def fitting(
    conditions: Sequence[Condition], values: Iterable[object] | None = None
) -> list[object]:
    """The values that meet these conditions on one setting. By default, of every kind."""
    if values is None:
        named = [asked.value for asked in conditions if asked.holds and asked.value is not TRUTH]
        values = named[:1] or [None, "", _ANOTHER]
    return [value for value in values if all(asked.is_met_by(value) for asked in conditions)]


def conflicts(*ways: Way) -> list[str]:
    """The settings for which no value takes all of these ways."""
    asked = by_setting(condition for way in ways for condition in way)
    return [setting for setting, conditions in asked.items() if not fitting(conditions)]


class Production:
    """What some ways tell of production: a setting that is compared with a stage's name."""

    def __init__(self, ways: Iterable[Way]) -> None:
        self._values: dict[str, set[object]] = {}
        conditions = {condition for way in ways for condition in way}
        compared = {setting for setting, value, _ in conditions if isinstance(value, str)}
        for setting, value, _ in conditions:
            if (pinned := pinned_value(setting)) is not None:
                self._values[setting] = {pinned}
            elif setting not in compared and is_production_flag(setting):
                self._values[setting] = {True}
            elif isinstance(value, str) and value.lower() in PRODUCTION_WORDS:
                self._values.setdefault(setting, set()).add(value)

    def may_take(self, way: Way) -> bool:
        if any(condition.holds and _names_a_stage(condition) for condition in way):
            return False
        asked = by_setting(condition for condition in way if condition.setting in self._values)
        return all(fitting(conditions, self._values[name]) for name, conditions in asked.items())

    def unsettled(self, way: Way) -> Way:
        """The conditions of a way for which production's answer is not known."""
        return tuple(
            asked
            for asked in way
            if asked.setting not in self._values and not _names_a_stage(asked)
        )


def _names_a_stage(condition: Condition) -> bool:
    return isinstance(condition.value, str) and condition.value.lower() in STAGE_WORDS


class Environment:
    """The answers of one run. Those in `plan` are given, and any other is the likelier one."""

    def __init__(self, plan: Way) -> None:
        self._plan = {(setting, value): holds for setting, value, holds in plan}
        self._asked: dict[str, list[Condition]] = {}
        self.way: list[Condition] = []

    def afresh(self) -> "Environment":
        """The same plan, with nothing asked yet."""
        return Environment(
            tuple(Condition(*question, holds) for question, holds in self._plan.items())
        )

    def ask(self, setting: str, value: object = TRUTH) -> bool:
        """Whether a setting is true, or equals a value. No answer contradicts an earlier one."""
        if recased := re.search(_RECASED, setting):
            setting = setting[: recased.start()]
            if isinstance(value, str) and "Upper" in recased[0]:
                value = value.swapcase()
        if is_variable(setting) and not (value in (TRUTH, None) or isinstance(value, str)):
            return False
        earlier = self._asked.setdefault(setting, [])
        yes = Condition(setting, value, True)
        possible = [option for option in (yes, yes.negated) if fitting([*earlier, option])]
        if len(possible) == 1:
            return possible[0].holds
        answer = yes._replace(holds=self._plan.get((setting, value), value is not None))
        earlier.append(answer)
        self.way.append(answer)
        return answer.holds

    def pinned(self, setting: str) -> str | bool | None:
        """The value of a pinned setting in this run. None for any other, and for another stage."""
        value = pinned_value(setting)
        if isinstance(value, bool):
            return self.ask(setting)
        return value if value and self.ask(setting, value) else None


def describe(conditions: Sequence[Condition], lead: str = "when") -> str:
    """Conditions in words, without those that another one implies."""
    parts = []
    for setting, asked in by_setting(conditions).items():
        equal = [
            condition
            for condition in asked
            if condition.holds and condition.value not in (TRUTH, None)
        ]
        subject = "the code" if setting == TEXT else code(without_marks(setting))
        parts += [f"{subject} {_answer(condition)}" for condition in equal or asked]
    return f"{lead} {listing(list(dict.fromkeys(parts)))}" if parts else ""


def _answer(condition: Condition) -> str:
    setting, value, holds = condition
    if isinstance(value, tuple):
        return f"serves {code(value[1])}" if value[1] else f"serves its text number {value[0]}"
    if value is None or (value is TRUTH and is_variable(setting)):
        return "is set" if holds == (value is TRUTH) else "is not set"
    if value is TRUTH:
        return "is true" if holds else "is false"
    text = str(value).lower() if isinstance(value, bool) else str(value)
    shown = code(text) if text else "empty"
    return f"is {shown}" if holds else f"is not {shown}"
