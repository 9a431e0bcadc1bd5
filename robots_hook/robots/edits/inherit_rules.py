"""Which of the `*` rules a group can copy without anything opening."""

from collections.abc import Sequence
from typing import NamedTuple

from robots_hook.robots.diff.access import openings
from robots_hook.robots.diff.dropped import Drop, InheritedRules, overrules
from robots_hook.robots.diff.search import Search
from robots_hook.robots.protocol.patterns import Rule
from robots_hook.robots.protocol.ruleset import ruleset


class Hindrance(NamedTuple):
    """Why a Disallow cannot be copied."""

    disallow: Rule
    url: str
    needed_allow: Rule | None  # would open the URL; without one, the URL is waived and would close


class Plan(NamedTuple):
    copies: frozenset[Rule]
    hindrances: tuple[Hindrance, ...]


def plan(
    search: Search, inherited: InheritedRules, drops: tuple[Drop, ...], waived: frozenset[Rule]
) -> Plan:
    """Plan which rules to copy. A Disallow goes with its `*` Allow exceptions, or not at all."""
    search.meter.spend(len(drops))
    disallows = [drop.disallow for drop in drops]
    hindrances: list[Hindrance] = []
    while True:
        exceptions = _exceptions(search, inherited, disallows)
        found = _hindrances(search, inherited, disallows, exceptions, waived)
        if not found:
            return Plan(frozenset([*disallows, *exceptions]), tuple(hindrances))
        hindrances += found
        hindered = {hindrance.disallow for hindrance in found}
        disallows = [disallow for disallow in disallows if disallow not in hindered]


def _exceptions(search: Search, inherited: InheritedRules, disallows: Sequence[Rule]) -> set[Rule]:
    """The Allows of `*` that any of these Disallows needs."""
    needed: set[Rule] = set()
    if not inherited.wildcard.allows:
        return needed
    for disallow in disallows:
        for allow in search.near(inherited.wildcard, disallow.glob, allow=True):
            if allow not in needed and _needs(search, inherited, disallow, allow):
                needed.add(allow)
    return needed


def _needs(search: Search, inherited: InheritedRules, disallow: Rule, allow: Rule) -> bool:
    """Whether a copy of the Disallow alone would close a URL that this Allow opens for `*`."""
    if allow < disallow:
        return False
    would_close = search.decider(inherited.own, lambda rule: overrules(disallow, rule))
    is_opened = search.decided_by(inherited.wildcard, allow)
    return search.overlaps(disallow.glob, allow.glob, is_opened, would_close)


def _hindrances(
    search: Search,
    inherited: InheritedRules,
    disallows: Sequence[Rule],
    exceptions: set[Rule],
    waived: frozenset[Rule],
) -> list[Hindrance]:
    if not waived and not exceptions:
        return []
    wildcard, own = inherited
    trial = ruleset([*own.rules, *disallows, *exceptions])
    opens = {opening.allow: opening.url for opening in openings(search, own, trial)}
    found = {
        disallow: Hindrance(disallow, opens[allow], allow)
        for disallow in (disallows if opens else ())
        for allow in search.near(wildcard, disallow.glob, allow=True)
        if allow in opens and _needs(search, inherited, disallow, allow)
    }
    for kept in sorted(waived):
        closes = search.decided_by(wildcard, kept), search.allowed(own), search.disallowed(trial)
        if (url := search.example(kept.glob, *closes)) and (culprit := trial.decide(url)):
            found[culprit] = Hindrance(culprit, url, None)
    return list(found.values())
