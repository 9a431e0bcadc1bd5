"""The Disallows that one crawler's group drops, sorted by their age and their waivers."""

from collections.abc import Sequence
from typing import NamedTuple

from robots_hook.lint.rule import RuleContext
from robots_hook.lint.rules._inheritance import inherited_by, maybe_meant
from robots_hook.robots.diff.dropped import Drop, InheritedRules, drops, new_drops
from robots_hook.robots.diff.search import Search
from robots_hook.robots.edits.inherit_rules import Plan, plan
from robots_hook.robots.protocol.patterns import Rule

_RULE = "dropped-disallow"


class Drops:
    """The drops of one finding. Equal ones are one object, so that long lists compare quickly."""

    def __init__(self, search: Search, found: tuple[Drop, ...], may_be_meant: bool) -> None:
        self.found = found
        self.may_be_meant = may_be_meant  # to close them could take pages out of search
        self.is_whole_site = any(drop.disallow.is_blanket for drop in found)


class Batch(NamedTuple):
    """Some of a crawler's drops, which have the same age and the same waiver."""

    drops: Drops
    is_old: bool
    waived_glob: str | None


def batches_of(context: RuleContext, key: str) -> Sequence[Batch]:
    """All that a crawler's group drops. Crawlers with equal rules share the work."""
    now = inherited_by(context, key)
    if not context.search.once(drops, now):
        return ()
    parents = [
        parent for parent in context.unwaived_earlier(_RULE, key) if parent.robots.names(key)
    ]
    earlier = tuple(inherited_by(parent, key) for parent in parents)
    waived = _waived_globs([context], key)
    # Removing a path's waiver makes its drop new.
    no_longer_waived = frozenset[str]()
    if not context.waivers.waives(_RULE, key):
        no_longer_waived = _waived_globs(parents, key) - waived
    meant = _maybe_meant_disallows(context, key)
    return context.search.once(_batches, now, earlier, waived, no_longer_waived, meant)


def _maybe_meant_disallows(context: RuleContext, key: str) -> frozenset[Rule]:
    """The Disallows that a search crawler drops just as in the last commit, maybe on purpose."""
    committed = maybe_meant(context, key)
    if not committed:
        return frozenset()
    search, now = context.search, inherited_by(context, key)
    new = {drop.disallow for drop in search.once(new_drops, now, (committed,))}
    return frozenset(drop.disallow for drop in search.once(drops, now)) - new


def _batches(
    search: Search,
    now: InheritedRules,
    earlier: tuple[InheritedRules, ...],
    waived: frozenset[str],
    no_longer_waived: frozenset[str],
    meant: frozenset[Rule],
) -> list[Batch]:
    if not (earlier or waived or meant):  # all are alike, and they may be very many
        return [Batch(search.once(Drops, search.once(drops, now), False), False, None)]
    new = {drop.disallow: drop for drop in search.once(new_drops, now, earlier)}
    alike: dict[tuple[bool, str | None, bool], list[Drop]] = {}
    for drop in search.once(drops, now):
        glob = drop.disallow.glob
        is_old = drop.disallow not in new and glob not in no_longer_waived
        waived_glob = glob if glob in waived else None
        likeness = is_old, waived_glob, drop.disallow in meant
        alike.setdefault(likeness, []).append(new.get(drop.disallow, drop))
    return [
        Batch(search.once(Drops, tuple(found), may_be_meant), is_old, waived_glob)
        for (is_old, waived_glob, may_be_meant), found in alike.items()
    ]


def copying_plan(context: RuleContext, key: str, dropped: Drops) -> Plan:
    """Which of the `*` rules to copy into a crawler's group, to close these drops."""
    to_stay_open = _waived_globs([context], key)
    if not dropped.may_be_meant:
        to_stay_open |= {rule.glob for rule in _maybe_meant_disallows(context, key)}
    return context.search.once(_plan, inherited_by(context, key), dropped, to_stay_open)


def _plan(search: Search, now: InheritedRules, dropped: Drops, kept: frozenset[str]) -> Plan:
    disallows = (drop.disallow for drop in search.once(drops, now)) if kept else ()
    to_stay_open = frozenset(rule for rule in disallows if rule.glob in kept)
    return plan(search, now, dropped.found, to_stay_open)


def _waived_globs(contexts: Sequence[RuleContext], key: str) -> frozenset[str]:
    """The paths for which some versions waive the rule for a crawler."""
    waivers = [waiver for context in contexts for waiver in context.waivers.of_token(_RULE, key)]
    return frozenset(glob for waiver in waivers for glob in waiver.globs)
