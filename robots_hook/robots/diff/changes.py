"""What changes for each token between two files."""

from collections.abc import Callable, Collection, Hashable, Iterable
from itertools import chain, product
from typing import NamedTuple

from robots_hook.quoting import code, listing, name
from robots_hook.robots.crawlers.table import (
    fallback_evidence,
    followers_remark,
    known,
    spelling,
    vendor_fallback,
    wildcard_remark,
)
from robots_hook.robots.diff.access import Opening, openings
from robots_hook.robots.diff.overlap import probe
from robots_hook.robots.diff.search import Search
from robots_hook.robots.diff.signals import SignalChange, signal_changes, signal_changes_at
from robots_hook.robots.protocol.groups import Policy, rule_on
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import Rule, matches, permits
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.ruleset import RuleSet
from robots_hook.robots.protocol.tokens import EVERYONE, is_policy_token


class Access(NamedTuple):
    change: str  # `opened` or `closed`
    example: str
    before: Line | None
    after: Line | None
    pattern: str  # the path that opens or closes, as it is written
    pages: tuple[str, ...] = ()  # the site's own, where it has any there
    left_behind: tuple[str, ...] = ()  # tokens that keep a copy of the Disallow that `*` lost


def is_narrower(rule: Rule | None, other: Rule | None) -> bool:
    """Whether a rule says better than another what opens or closes, where both decide a URL."""
    if not rule or not other:
        return bool(rule)
    if rule.is_blanket:
        return False
    return other.is_blanket or matches(other.glob, probe(rule.glob))


class Change(NamedTuple):
    """The same change for one or more tokens. Its lines are those of the first."""

    tokens: tuple[str, ...]
    group_before: str
    group_after: str
    access: tuple[Access, ...]
    signals: tuple[SignalChange, ...]
    delay: tuple[str | None, str | None] | None
    vendor_remarks: tuple[str, ...] = ()
    deciding_remarks: tuple[str, ...] = ()  # those of them that change some crawler's answer
    line: Line | None = None  # where a review pins it
    when: str = ""  # the condition, where only some of a generator's outputs change so

    @property
    def gains_group(self) -> bool:
        return self.group_after == "named" != self.group_before

    @property
    def loses_group(self) -> bool:
        return self.group_before == "named" != self.group_after


class RecordChange(NamedTuple):
    change: str  # `added` or `removed`
    line: Line


class Citing(NamedTuple):
    """How a change names its lines, in each side's source, and the site's own pages."""

    before: Callable[[Line], Line] = lambda line: line
    after: Callable[[Line], Line] = lambda line: line
    # From the rules that close, the rules that open, and a URL on which they differ.
    pages: Callable[[RuleSet, RuleSet, str], tuple[str, ...]] = lambda *_: ()


AS_WRITTEN = Citing()


def changes(
    search: Search,
    old: Robots,
    new: Robots,
    keys: Iterable[str] | None = None,
    path: str | None = None,
    citing: Citing = AS_WRITTEN,
) -> list[Change]:
    """What changes between two files. `keys` and `path` narrow it to some tokens or one URL."""
    pairs: dict[tuple[Policy, Policy, str, str], list[str]] = {}
    for key in keys or dict.fromkeys([EVERYONE, *new.agents, *old.agents]):
        pair = old.policy(key), new.policy(key), old.group_kind(key), new.group_kind(key)
        pairs.setdefault(pair, []).append(key)

    alike: dict[Hashable, tuple[Change, list[str]]] = {}
    for (before, after, was, now), sharing in pairs.items():
        opened, closed = search.once(_moves, before.rules, after.rules, path)
        signals = _signals(search, before, after, path)
        delay = None if path or before.delay == after.delay else (before.delay, after.delay)
        if delay and not search.open_url(after.rules):
            delay = None  # there is nothing to wait between
        regrouped = not path and (was == "named") != (now == "named")
        if not (opened or closed or signals or delay or regrouped):
            continue
        likeness = (was, now, id(opened), id(closed), signals, delay)
        if likeness not in alike:
            access = _cite(opened, closed, before, after, citing)
            alike[likeness] = Change((), was, now, access, signals, delay), []
        alike[likeness][1].extend(sharing)
    return [_addressed(search, change, keys, old, new, citing) for change, keys in alike.values()]


def _signals(
    search: Search, old: Policy, new: Policy, path: str | None
) -> tuple[SignalChange, ...]:
    """The signals that change. A URL that may not be fetched needs none."""
    if path:
        is_allowed = permits(new.rules.decide(path))
        return signal_changes_at(path, old.signals, new.signals) if is_allowed else ()
    found = signal_changes(search, old.signals, new.signals)
    if found and not search.open_url(new.rules) and search.open_url(old.rules):
        return tuple(signal for signal in found if signal.after)  # it is shut out, and loses none
    return found


def _moves(
    search: Search, old: RuleSet, new: RuleSet, path: str | None
) -> list[tuple[Opening, ...]]:
    """What opens, and what closes."""
    sides = (old, new), (new, old)
    found = [_opening_at(path, *side) if path else search.once(openings, *side) for side in sides]
    return [search.shared(moved) for moved in found]


def _opening_at(path: str, old: RuleSet, new: RuleSet) -> tuple[Opening, ...]:
    disallow, allow = old.decide(path), new.decide(path)
    opens = disallow and not disallow.allow and permits(allow)
    return (Opening(path, disallow, allow),) if disallow and opens else ()


def _cite(
    opened: Iterable[Opening], closed: Iterable[Opening], old: Policy, new: Policy, citing: Citing
) -> tuple[Access, ...]:
    def access(change: str, url: str, was: Rule | None, now: Rule | None) -> Access:
        before, after = old.cite(was), new.cite(now)
        closing, opening = (old, new) if change == "opened" else (new, old)
        pages = citing.pages(closing.rules, opening.rules, url)
        telling = before if is_narrower(was, now) else after
        assert telling
        before, after = before and citing.before(before), after and citing.after(after)
        return Access(change, url, before, after, telling.value, pages)

    opened = sorted(opened, key=lambda opening: old.line_of[opening.disallow].number)
    closed = sorted(closed, key=lambda opening: new.line_of[opening.disallow].number)
    return (
        *(access("opened", url, no, yes) for url, no, yes in opened),
        *(access("closed", url, yes, no) for url, no, yes in closed),
    )


def _fallback_remark(search: Search, key: str, old: Robots, new: Robots) -> str | None:
    """What changes for a crawler that leaves or joins the group that it is said to follow."""
    left, joined = vendor_fallback(key, old), vendor_fallback(key, new)
    if not left and not joined:
        return None
    sides = old.policy(left or key).rules, new.policy(joined or key).rules
    moves = [
        f"{verb} {listing([opening.url for opening in found], code)}"
        for verb, found in zip(("opens", "closes"), search.once(_moves, *sides, None), strict=True)
        if found
    ]
    if not moves:
        return None
    group = name(spelling(left or joined or key, old, new))
    return (
        f"without a group of its own, {known()[key].token} is reported to follow {group}'s "
        f"({fallback_evidence(key)}); for it, this change {' and '.join(moves)}"
    )


def _addressed(
    search: Search, change: Change, keys: list[str], old: Robots, new: Robots, citing: Citing
) -> Change:
    named = [key for key in keys if new.names(key) or old.names(key)]
    # On the side where they have no group, some crawlers are said not to read `*`.
    unnamed_in = old if change.gains_group else new
    followers = [followers_remark(key, new) for key in named]
    ignoring = [wildcard_remark(key, unnamed_in) for key in named if not is_policy_token(key)]
    silent = [wildcard_remark(key, new) for key in named if is_policy_token(key)]
    fallbacks = [_fallback_remark(search, key, old, new) for key in named]
    access = change.access
    is_unlike_wildcard = any(
        new.allows(EVERYONE, entry.example) != (entry.change == "opened") for entry in access
    )
    deciding = [
        *(followers if is_unlike_wildcard else ()),
        *(ignoring if access else ()),
        *fallbacks,
    ]
    if EVERYONE in keys and new.named_policies:
        access = tuple(_with_left_behind(search, entry, new) for entry in access)
    agents = map(citing.after, filter(None, map(new.agents.get, (*keys, EVERYONE))))
    lines = chain((entry.after for entry in access), agents)
    return change._replace(
        access=access,
        line=next(filter(None, lines), None),
        tokens=tuple(spelling(key, new, old) for key in keys),
        vendor_remarks=tuple(filter(None, [*followers, *ignoring, *silent, *fallbacks])),
        deciding_remarks=tuple(filter(None, deciding)),
    )


def _with_left_behind(search: Search, access: Access, new: Robots) -> Access:
    lost = rule_on(access.before) if access.change == "opened" and access.before else None
    if not lost:
        return access
    search.meter.spend(len(new.named_policies) // 8)
    tokens = [
        spelling(key, new)
        for policy in new.named_policies
        if lost in policy.rules.rules and search.decide(policy.rules, access.example) == lost
        for key in policy.tokens
    ]
    return access._replace(left_behind=tuple(tokens))


def record_changes(
    old: Robots, new: Robots, unknowns: Collection[str] = (), *, are_filled_in: bool = False
) -> list[RecordChange]:
    """The records that come and go. Unknowns are all alike, and one side may have their values."""
    gone = {text: line for text, line in old.file_records.items() if text not in new.file_records}
    come = {text: line for text, line in new.file_records.items() if text not in old.file_records}
    if unknowns:
        for was, now in product(list(gone), list(come)):
            one, other = as_pattern(was, unknowns), as_pattern(now, unknowns)
            is_filled_in = are_filled_in and (matches(one, now) or matches(other, was))
            if (one == other or is_filled_in) and was in gone and now in come:
                del gone[was], come[now]
    return [
        *(RecordChange("removed", line) for line in gone.values()),
        *(RecordChange("added", line) for line in come.values()),
    ]


def as_pattern(record: str, unknowns: Collection[str]) -> str:
    for unknown in unknowns:
        record = record.replace(f"https://{unknown}", "*").replace(unknown, "*")
    return record
