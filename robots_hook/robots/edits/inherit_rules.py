"""Which of the `*` rules a group can copy without anything opening."""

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
    carved = {drop.disallow: _carve_outs(search, inherited, drop.disallow) for drop in drops}
    hindrances: list[Hindrance] = []
    while True:
        copies = frozenset(carved).union(*carved.values())
        found = _hindrances(search, inherited, carved, copies, waived)
        if not found:
            return Plan(copies, tuple(hindrances))
        hindrances += found
        for hindrance in found:
            carved.pop(hindrance.disallow, None)


def _carve_outs(search: Search, inherited: InheritedRules, disallow: Rule) -> list[Rule]:
    wildcard, own = inherited
    if not wildcard.allows:
        return []
    would_close = search.decider(own, lambda rule: overrules(disallow, rule))
    return [
        allow
        for allow in search.near(wildcard, disallow.glob, allow=True)
        if allow > disallow
        and search.overlaps(
            disallow.glob, allow.glob, search.decided_by(wildcard, allow), would_close
        )
    ]


def _hindrances(
    search: Search,
    inherited: InheritedRules,
    carved: dict[Rule, list[Rule]],
    copies: frozenset[Rule],
    waived: frozenset[Rule],
) -> list[Hindrance]:
    if not waived and not any(carved.values()):
        return []
    wildcard, own = inherited
    trial = ruleset(own.rules | copies)
    opens = {opening.allow: opening.url for opening in openings(search, own, trial)}
    found = {
        disallow: Hindrance(disallow, opens[allow], allow)
        for disallow, allows in carved.items()
        for allow in allows
        if allow in opens
    }
    for kept in sorted(waived):
        closes = search.decided_by(wildcard, kept), search.allowed(own), search.disallowed(trial)
        if (url := search.example(kept.glob, *closes)) and (culprit := trial.decide(url)):
            found[culprit] = Hindrance(culprit, url, None)
    return list(found.values())
