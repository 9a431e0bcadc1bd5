"""Settling each problem's level, whether it is waived, and whether the change brought it in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from robots_hook.model.case import Case, LintRule
from robots_hook.model.problem import Problem
from robots_hook.model.waivers import Waiver


class Triaged(NamedTuple):
    rule: LintRule
    problem: Problem
    level: str
    waiver: Waiver | None
    old: bool

    @property
    def is_raised(self) -> bool:
        return not self.old and not self.waiver

    @property
    def blocks(self) -> bool:
        return self.is_raised and self.level == "error"


def triage(case: Case) -> list[Triaged]:
    rules = [rule for rule in case.rules.values() if case.runs(rule)]
    return [each for rule in rules for each in triage_rule(case, rule)]


def triage_rule(case: Case, rule: LintRule) -> Iterator[Triaged]:
    problems = case.problems(rule)
    past = _Past(case, rule, problems) if any(p.old is None for p in problems) else None
    for problem in problems:
        alike: dict[tuple[Waiver | None, bool], list[str]] = {}
        for token in problem.tokens or [""]:
            waiver = next(iter(case.waivers.covering(rule.id, problem, token)), None)
            old = problem.old
            if old is None:
                old = bool(past and past.had(problem, token, waived=bool(waiver)))
            alike.setdefault((waiver, old), []).append(token)
        level = _level(case, rule, problem)
        for (waiver, old), tokens in alike.items():
            some = problem._replace(tokens=tokens if problem.tokens else ())
            yield Triaged(rule, some, level, waiver, old)


def _level(case: Case, rule: LintRule, problem: Problem) -> str:
    return case.config.level(rule.id) or problem.level or rule.level


class _Past:
    """The problems that earlier versions had, wherever their lines stood."""

    def __init__(self, case: Case, rule: LintRule, current: list[Problem]) -> None:
        self._case = case
        self._tokens: dict[tuple[str, str], bool] = {}  # and whether it was waived
        self._lines: Counter[tuple[str, str]] = Counter()
        self._waived_keys: set[str] = set()
        for parent in case.parents:
            lines: Counter[tuple[str, str]] = Counter()
            for problem in parent.problems(rule):
                for token in problem.tokens or [""]:
                    waived = bool(parent.waivers.covering(rule.id, problem, token))
                    if token:
                        waived = waived and self._tokens.get((problem.key, token), True)
                        self._tokens[problem.key, token] = waived
                    elif waived:
                        self._waived_keys.add(problem.key)
                    else:
                        lines[problem.key, _place(parent, problem)] += 1
            self._lines |= lines
        # A faulty line that left one group may be the one that turns up in another.
        still_there = Counter((p.key, _place(case, p)) for p in current if not p.tokens)
        self._moved: Counter[str] = Counter()
        for (key, _), number in (self._lines - still_there).items():
            self._moved[key] += number

    def had(self, problem: Problem, token: str, *, waived: bool) -> bool:
        """A problem whose waiver was taken away counts as new."""
        if token:
            was_waived = self._tokens.get((problem.key, token))
            return was_waived is not None and (waived or not was_waived)
        here = problem.key, _place(self._case, problem)
        if self._lines[here] > 0:
            self._lines[here] -= 1
        elif self._moved[problem.key] > 0:
            self._moved[problem.key] -= 1
        else:
            return waived and problem.key in self._waived_keys
        return True


def _place(case: Case, problem: Problem) -> str:
    group = case.robots.group_at(problem.line.number if problem.line else 0)
    return next(iter(group.tokens), "")
