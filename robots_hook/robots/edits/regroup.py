"""Telling some crawlers something else, and every other crawler the same as before."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from robots_hook.robots.edits.edit import Edit, insert_after, replace
from robots_hook.robots.edits.placement import TargetGroup, add_groups, add_rules, add_signals
from robots_hook.robots.protocol.groups import Group, Policy
from robots_hook.robots.protocol.lines import RULE_KEYS, Line
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.tokens import token_key


class Regrouping(NamedTuple):
    """How the records that a crawler reads are to change."""

    replaced: Mapping[Line, Sequence[str]] = {}
    rules: Sequence[str] = ()  # to add
    signals: Sequence[str] = ()
    stands_alone: bool = False  # a new group needs only the added rules
    moves: bool = False  # its name leaves a stack, though none of those rules has to change
    unnames: bool = False  # it is to have no group, and read `*`
    is_spared: bool = False  # it is to be told the same as before, while the others are not


def regroup(
    robots: Robots,
    regroupings: Mapping[str, Regrouping],
    spell: Callable[[str], str],
    looped: Collection[Group] = (),
    why: str = "",
    extendable: Sequence[Group] = (),
) -> list[Edit]:
    """Edit the groups that only these crawlers read, and give them new ones for the rest.

    The rules of a `looped` group are written once for several groups, so it counts as shared.
    `why` is a comment for a new group of many names. In place of a new group, one of the
    `extendable` ones gets the names, if it says just the same.
    """
    replaced: dict[Line, Sequence[str]] = {}
    rules: dict[Group, list[str]] = {}
    signals: dict[Group, list[str]] = {}
    new_groups: dict[tuple[str, ...], list[str]] = {}
    spared = {key for key, regrouping in regroupings.items() if regrouping.is_spared}
    revised = regroupings.keys() - spared
    for key, regrouping in regroupings.items():
        groups = robots.policy(key).groups
        alike = spared if regrouping.is_spared else revised
        own = [
            group
            for group in groups
            if key in group.tokens and _is_only_for(group, alike) and group not in looped
        ]
        if regrouping.unnames:
            for group in groups:
                stays = group in looped or any(
                    token not in regroupings or not regroupings[token].unnames
                    for token in group.tokens
                )
                replaced |= dict.fromkeys(_agents(group, key) if stays else group.lines, ())
            continue
        # It leaves a group that others read too where a line of that has to change.
        left = [
            group
            for group in groups
            if group not in own
            and (
                key not in group.tokens
                or (regrouping.moves and not own)
                or not regrouping.replaced.keys().isdisjoint(group.lines)
            )
        ]
        for group in own:
            replaced |= {
                line: regrouping.replaced[line]
                for line in group.lines
                if line in regrouping.replaced
            }
        for group in left:
            replaced |= dict.fromkeys(_agents(group, key), ())
        if own and not left:
            rules.setdefault(own[-1], []).extend(regrouping.rules)
            signals.setdefault(own[-1], []).extend(regrouping.signals)
        else:
            body = _body(robots.policy(key), left, regrouping)
            moved = [line for group in left for line in _agents(group, key) if regrouping.moves]
            name = moved[0].text.strip() if moved else f"User-agent: {spell(key)}"
            new_groups.setdefault(body, []).append(name)
    edits = list(_in_place(robots, replaced, rules, signals))
    for group in extendable:
        body = tuple(line.content for line in group.lines if line.key != "user-agent")
        if body in new_groups and replaced.keys().isdisjoint(group.lines):
            last = group.agents[-1]
            edits.append(insert_after(last, [last.indent + name for name in new_groups.pop(body)]))
    groups_text = [[*agents, *body] for body, agents in new_groups.items()]
    if why and sum(map(len, new_groups.values())) > 3:
        groups_text[0].insert(0, f"# {why}")
    if groups_text:
        edits.append(add_groups(robots, groups_text))
    return edits


def _agents(group: Group, key: str) -> list[Line]:
    return [line for line in group.agents if token_key(line.value) == key]


def _is_only_for(group: Group, keys: Collection[str]) -> bool:
    return all(key in keys for key in group.tokens if key)


def _body(policy: Policy, left: Sequence[Group], regrouping: Regrouping) -> tuple[str, ...]:
    """A new group's records. It inherits nothing, so it repeats those that it stands in for."""
    lines = [line for group in left for line in group.lines if line.key != "user-agent"]
    kept = [] if regrouping.stands_alone else [line for line in lines if line.value]
    copies = [text for line in kept for text in regrouping.replaced.get(line, [line.content])]
    body = [*regrouping.signals, *copies, *regrouping.rules]
    if not any(text.lower().startswith(tuple(RULE_KEYS)) for text in body):
        # Only a rule ends a group. One that the crawler has changes nothing.
        lasting = (
            line.content for line in policy.line_of.values() if line not in regrouping.replaced
        )
        body.append(next(lasting, "Disallow:"))
    return tuple(dict.fromkeys(body))


def _in_place(
    robots: Robots,
    replaced: Mapping[Line, Sequence[str]],
    rules: Mapping[Group, Sequence[str]],
    signals: Mapping[Group, Sequence[str]],
) -> Iterator[Edit]:
    replaced = dict(replaced)
    for group in robots.groups:
        target, added = TargetGroup(group, list(group.tokens)), _unique(rules.get(group, ()))
        gone = [line for line in group.rule_lines if replaced.get(line) == ()]
        is_named = any(line not in replaced for line in group.agents)
        if gone and is_named and (added or len(gone) == len(group.rule_lines)):
            # With no rule left, the group would run on into the next.
            replaced[gone[0]] = added or ["Disallow:"]
        elif added:
            yield from add_rules(robots, target, added)
        if stated := _unique(signals.get(group, ())):
            yield add_signals(robots, target, stated)
    for line, texts in sorted(replaced.items()):
        yield replace(line, *(line.indent + text for text in texts))


def _unique(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(texts))
