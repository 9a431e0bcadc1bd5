"""A set of rules, apart from the lines that they stand on, and its verdicts."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from weakref import WeakValueDictionary

from robots_hook.limits import Meter
from robots_hook.robots.protocol.indexes import FragmentIndex, HeadIndex
from robots_hook.robots.protocol.patterns import ALWAYS_ALLOWED, Rule, matches


class RuleSet:
    """Some rules. Make one with `ruleset`, so that equal sets are one object with one index."""

    def __init__(self, rules: frozenset[Rule]) -> None:
        self.rules = rules

    @cached_property
    def allows(self) -> list[Rule]:
        return sorted(rule for rule in self.rules if rule.allow)

    @cached_property
    def disallows(self) -> list[Rule]:
        # Two sorts by one field each take half as long as one by the whole rule.
        by_glob = sorted((rule for rule in self.rules if not rule.allow), key=attrgetter("glob"))
        return sorted(by_glob, key=attrgetter("length"))

    @cached_property
    def blanket_disallows(self) -> list[Rule]:
        return [rule for rule in self.disallows if rule.is_blanket]

    @cached_property
    def allow_index(self) -> HeadIndex:
        return HeadIndex(self.allows)

    @cached_property
    def disallow_index(self) -> HeadIndex:
        return HeadIndex(self.disallows)

    @cached_property
    def _lookups(self) -> tuple[HeadIndex, dict[str, Rule], FragmentIndex | None]:
        prefixes, exact, wild = [], {}, []
        for rule in self.disallows + self.allows:
            star = rule.glob.find("*")
            if star < 0:
                exact[rule.glob] = rule
            elif star == rule.length:
                prefixes.append(rule)
            else:
                wild.append(rule)
        return HeadIndex(prefixes), exact, FragmentIndex(wild) if wild else None

    def decide(self, path: str, meter: Meter | None = None) -> Rule | None:
        """The rule that decides a canonical path: the longest match, and Allow on a tie."""
        if path == ALWAYS_ALLOWED:
            return None
        prefixes, exact, wild = self._lookups
        best = exact.get(path) or prefixes.deepest(path)
        suspects = wild.suspects(path) if wild else ()
        if meter:
            meter.spend((2 + len(suspects)) * (1 + len(path) // 32) + len(path) // 256 * 100)
        for rule in suspects:
            if (best is None or rule > best) and matches(rule.glob, path):
                best = rule
        return best


_in_use: WeakValueDictionary[frozenset[Rule], RuleSet] = WeakValueDictionary()


def ruleset(rules: Iterable[Rule]) -> RuleSet:
    content = frozenset(rules)
    return _in_use.get(content) or _in_use.setdefault(content, RuleSet(content))
