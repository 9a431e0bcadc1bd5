"""What a named group is taken to have meant to inherit from `*`."""

from __future__ import annotations

from collections.abc import Collection, Set

from robots_hook.lint.exemptions import exemption
from robots_hook.lint.rule import RuleContext
from robots_hook.robots.crawlers.table import SEARCH_CRAWLERS, never_reads_wildcard
from robots_hook.robots.diff.access import closes_site
from robots_hook.robots.diff.dropped import (
    InheritedRules,
    inherited,
    not_dropped,
    without_blanket_disallow,
)
from robots_hook.robots.diff.search import Demand, Search
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import Rule
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.ruleset import ruleset


def inherited_by(context: RuleContext, key: str) -> InheritedRules:
    """A crawler's own rules, beside those of `*` that it was meant to inherit."""
    found = _inherited_in(context, context.robots, key)
    if replaced := _replaced_rules(context, key):
        found = found._replace(wildcard=ruleset([*found.wildcard.rules, *replaced]))
    return found


def _replaced_rules(context: RuleContext, key: str) -> Collection[Rule]:
    """The rules of `*` that gave way to `Disallow: /`, in the change that names this crawler."""
    if not closes_site(context.robots.wildcard) or not context.robots.names(key):
        return ()
    previous = context.previous
    versions = [previous, *(parent.robots for parent in context.earlier)]
    if any(robots.names(key) or closes_site(robots.wildcard) for robots in versions):
        return ()
    rules = _inherited_in(context, previous, key).wildcard.rules
    return [rule for rule in rules if not rule.is_blanket]


def wildcard_line(context: RuleContext, rule: Rule) -> Line:
    """The line of a rule that a group was meant to inherit. It may be in the previous text."""
    return context.robots.wildcard.line_of.get(rule) or context.previous.wildcard.line_of[rule]


def wildcard_lines(context: RuleContext, rules: Set[Rule]) -> dict[Rule, Line]:
    """The same for many rules, in the order of their lines."""
    current = context.robots.wildcard.line_of
    found = {rule: line for rule, line in current.items() if rule in rules}
    if len(found) == len(rules):
        return found
    every = ((rule, wildcard_line(context, rule)) for rule in rules)
    return dict(sorted(every, key=lambda pair: pair[1].number))


def maybe_meant(context: RuleContext, key: str) -> InheritedRules | None:
    """A search crawler's rules in the last commit, if what they drop may be on purpose.

    That is so where its group repeats some Disallows of `*`: the author knew that nothing is
    inherited.
    """
    if key not in SEARCH_CRAWLERS or not context.previous.names(key):
        return None
    committed = _inherited_in(context, context.previous, key)
    repeats = any(rule in committed.wildcard.rules for rule in committed.own.disallows)
    return committed if repeats else None


def _inherited_in(context: RuleContext, robots: Robots, key: str) -> InheritedRules:
    found = inherited(context.search, robots.wildcard, robots.policy(key))
    if exempt := exemption(context, key, robots).globs:
        kept = (rule for rule in found.wildcard.rules if rule.allow or rule.glob not in exempt)
        return found._replace(wildcard=ruleset(kept))
    return found


def all_but_dropped(context: RuleContext, key: str) -> Demand | None:
    """The URLs that a fix must keep open if it may close only what a group dropped."""
    if never_reads_wildcard(key) or context.waivers.waives("dropped-disallow", key):
        return None
    return context.search.once(_never_blanket, inherited_by(context, key))


def _never_blanket(search: Search, rules: InheritedRules) -> Demand:
    """Demand a URL that was not dropped. `Disallow: /` is left out: that is the owner's choice."""
    return not_dropped(
        search, rules._replace(wildcard=without_blanket_disallow(search, rules.wildcard))
    )
