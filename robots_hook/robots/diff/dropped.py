"""URLs that a named group leaves open only because groups do not inherit from `*`."""

from typing import NamedTuple

from robots_hook.robots.diff.search import Demand, Search
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.patterns import Rule
from robots_hook.robots.protocol.ruleset import RuleSet, ruleset


class InheritedRules(NamedTuple):
    """A group's own rules, beside the `*` rules that its author may think it inherits."""

    wildcard: RuleSet
    own: RuleSet

    def drops(self, path: str, search: Search) -> bool:
        return overrules(search.decide(self.wildcard, path), search.decide(self.own, path))


class Drop(NamedTuple):
    disallow: Rule
    url: str


def overrules(theirs: Rule | None, own: Rule | None) -> bool:
    """Whether the deciding `*` rule, if inherited, would close what the group's own allows."""
    if theirs is None or theirs.allow:
        return False
    return own is None or (own.allow and theirs > own)


def _is_allow_list(search: Search, policy: Policy) -> bool:
    """Whether the group shows that it is meant to get past a `*` that blocks everything."""
    has_disallow = any(line.key == "disallow" for line in policy.rule_lines)
    return has_disallow or any(rule.is_blanket for rule in policy.rules.allows)


def inherited(search: Search, wildcard: Policy, policy: Policy) -> InheritedRules:
    if search.once(_is_allow_list, policy):
        return InheritedRules(search.once(without_blanket_disallow, wildcard.rules), policy.rules)
    return InheritedRules(wildcard.rules, policy.rules)


def without_blanket_disallow(search: Search, rules: RuleSet) -> RuleSet:
    blankets = rules.blanket_disallows
    return ruleset(rules.rules.difference(blankets)) if blankets else rules


def not_dropped(search: Search, then: InheritedRules) -> Demand:
    def helpers(region: str) -> list[Rule]:
        return [
            *search.competing_rules(then.wildcard, region, allow=True),
            *search.competing_rules(then.own, region, allow=True),
            *search.competing_rules(then.own, region, allow=False),
        ]

    return Demand(lambda url: not then.drops(url, search), helpers)


def drops(search: Search, now: InheritedRules) -> tuple[Drop, ...]:
    """Find a dropped URL for each `*` Disallow that has one."""
    if not now.own.allows and now.own.blanket_disallows:
        return ()
    search.meter.spend(len(now.wildcard.rules) // 16)
    missing = [rule for rule in now.wildcard.disallows if rule not in now.own.rules]
    return tuple(filter(None, (_drop(search, now, rule) for rule in missing)))


def new_drops(
    search: Search, now: InheritedRules, earlier: tuple[InheritedRules, ...]
) -> tuple[Drop, ...]:
    """Find, for each `*` Disallow, a URL that is dropped now and in no earlier version."""
    if now in earlier:
        return ()
    found = search.once(drops, now)
    if not earlier:
        return found
    unseen = [not_dropped(search, then) for then in earlier]
    return tuple(filter(None, (_drop(search, now, drop.disallow, *unseen) for drop in found)))


def _drop(search: Search, now: InheritedRules, disallow: Rule, *more: Demand) -> Drop | None:
    url = None if more else search.own_url(now.wildcard, disallow)
    if url and overrules(disallow, search.decide(now.own, url)):
        return Drop(disallow, url)

    def weaker_allows(region: str) -> list[Rule]:
        allows = search.competing_rules(now.own, region, allow=True)
        return [allow for allow in allows if disallow > allow]

    left_open = Demand(lambda url: overrules(disallow, search.decide(now.own, url)), weaker_allows)
    url = search.example(disallow.glob, search.decided_by(now.wildcard, disallow), left_open, *more)
    return Drop(disallow, url) if url else None
