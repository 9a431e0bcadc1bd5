"""The URLs that one set of rules disallows and another allows."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_hook.robots.crawlers.table import SEARCH_CRAWLERS
from robots_hook.robots.diff.overlap import ANY_PAGE, probe
from robots_hook.robots.diff.search import Search
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.patterns import Rule, forbids, permits
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.ruleset import RuleSet
from robots_hook.robots.protocol.tokens import EVERYONE


class Opening(NamedTuple):
    url: str
    disallow: Rule
    allow: Rule | None


def openings(search: Search, old: RuleSet, new: RuleSet) -> tuple[Opening, ...]:
    """Find the URLs that open, one for each pair of deciding rules. None are missed."""
    if old is new:
        return ()
    found: dict[tuple[Rule, Rule | None], Opening] = {}
    for opening in _each_opening(search, old, new):
        found.setdefault((opening.disallow, opening.allow), opening)
    return tuple(found.values())


def first_opening(search: Search, old: RuleSet, new: RuleSet) -> Opening | None:
    return None if old is new else next(_each_opening(search, old, new), None)


def differing_url(search: Search, one: RuleSet, other: RuleSet) -> str | None:
    found = search.once(first_opening, one, other) or search.once(first_opening, other, one)
    return found.url if found else None


def closes_site(policy: Policy) -> bool:
    """Whether a crawler is told to stay off the site at large, whatever Allows remain."""
    return forbids(policy.rules.decide(ANY_PAGE))


def closes_site_to_search(robots: Robots) -> bool:
    """Whether the site at large is closed to `*` and to search crawlers."""
    return all(closes_site(robots.policy(key)) for key in (EVERYONE, *SEARCH_CRAWLERS))


def say_the_same(search: Search, one: Policy, other: Policy) -> bool:
    return (
        one.delay == other.delay
        and one.signals.content == other.signals.content
        and differing_url(search, one.rules, other.rules) is None
    )


def _each_opening(search: Search, old: RuleSet, new: RuleSet) -> Iterator[Opening]:
    # A verdict can differ only where the rule that decides on one side is absent from the other.
    search.meter.spend(4 + (len(old.rules) + len(new.rules)) // 16)
    if new.blanket_disallows and not new.allows:
        return  # it is shut out
    for disallow in old.disallows:
        if disallow in new.rules:
            continue
        url = search.own_url(old, disallow)
        if url and not new.disallows:
            yield Opening(url, disallow, search.decide(new, url))
        else:
            yield from _behind_lost_disallow(search, old, new, disallow)
    # A Disallow that stays is in both sets, and the smaller one is quicker to look through.
    smaller, larger = sorted((old, new), key=lambda rules: len(rules.disallows))
    for allow in new.allows:
        if allow not in old.rules:
            for disallow in search.near(smaller, allow.glob, allow=False):
                if allow > disallow and disallow in larger.rules:
                    yield from _between(search, old, new, disallow, allow)


def _behind_lost_disallow(
    search: Search, old: RuleSet, new: RuleSet, disallow: Rule
) -> Iterator[Opening]:
    decided = search.decided_by(old, disallow)
    for region in search.regions(disallow.glob):
        if permits(search.decide(new, probe(region))):
            # Its most general URL opens, and stands for the narrower ones.
            if url := search.example(region, decided, search.allowed(new)):
                yield Opening(url, disallow, search.decide(new, url))
        elif decided.met(probe(region)):
            for allow in search.competing_rules(new, region, allow=True):
                if disallow > allow or allow not in old.rules:
                    yield from _between(search, old, new, disallow, allow)


def _between(
    search: Search, old: RuleSet, new: RuleSet, disallow: Rule, allow: Rule
) -> Iterator[Opening]:
    demands = search.decided_by(old, disallow), search.decided_by(new, allow)
    if url := search.shared_example(disallow.glob, allow.glob, *demands):
        yield Opening(url, disallow, allow)
