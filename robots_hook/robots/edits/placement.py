"""Where new lines go: in which group, and at which place in it."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from robots_hook.robots.edits.edit import Edit, insert_after, insert_before
from robots_hook.robots.protocol.groups import Group, rule_on
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.robots import Robots

Need = TypeVar("Need", bound=Hashable)


class TargetGroup(NamedTuple):
    """Tokens with one need, and a group of theirs."""

    group: Group
    tokens: list[str]

    @property
    def is_shared(self) -> bool:
        """Whether lines added to the group would reach a token that must not get them."""
        return len(self.tokens) < len(self.group.tokens.keys() - {""})


def target_groups(robots: Robots, needs: Mapping[str, Need]) -> Iterator[tuple[TargetGroup, Need]]:
    """Choose one group for each token, if possible one whose tokens all need the same."""
    pending = dict(needs)
    for accept_shared in (False, True):
        for group in robots.groups:
            alike: dict[Need, list[str]] = {}
            for key in group.tokens:
                if key in pending:
                    alike.setdefault(pending[key], []).append(key)
            for need, tokens in alike.items():
                target = TargetGroup(group, tokens)
                if accept_shared or not target.is_shared:
                    for key in tokens:
                        del pending[key]
                    yield target, need


def add_rules(robots: Robots, target: TargetGroup, contents: Sequence[str]) -> list[Edit]:
    group = target.group
    if target.is_shared:
        return [_second_group(robots, target, contents)]
    if not group.rule_lines:
        # Rules at the end alone would visibly fuse the sections of a group that has none.
        return [insert_after(last, _like(last, contents)) for last in _section_ends(group)]
    last = group.rule_lines[-1]
    theirs = robots.wildcard.rule_lines
    if _allows_the_rest(last) and not (len(theirs) > 1 and _allows_the_rest(theirs[0])):
        # Above it, the Disallows also work for old parsers that take the first match.
        return [insert_before(_first_comment_above(robots, last), _like(last, contents))]
    return [insert_after(last, _like(last, contents))]


def add_signals(robots: Robots, target: TargetGroup, contents: Sequence[str]) -> Edit:
    group = target.group
    if target.is_shared:
        return _second_group(robots, target, [*contents, _harmless_rule(robots, target)])
    if any(len(readers) < len(group.tokens) for readers in group.usage_readers.values()):
        return _second_group(robots, target, [*contents, _harmless_rule(robots, target)])
    if group.statements:
        beside = group.statements[-1].line
    elif group.rule_lines and _signals_follow_rules(robots):
        beside = group.rule_lines[-1]
    else:
        beside = group.agents[-1]
    return insert_after(beside, _like(group.lines[-1], contents))


def add_groups(robots: Robots, groups: Sequence[Sequence[str]]) -> Edit:
    """Put groups below the last one that a rule ends, so that none runs on into them."""
    texts = [text for group in groups for text in ("", *group)]
    if ended := [group for group in robots.groups if group.rule_lines]:
        return insert_after(_last_comment_below(robots, ended[-1].lines[-1]), texts)
    if robots.groups:
        first = _first_comment_above(robots, robots.groups[0].agents[0])
        return insert_before(first, [*texts[1:], ""])
    return Edit(len(robots.lines), tuple(texts if robots.lines else texts[1:]))


def _first_comment_above(robots: Robots, line: Line) -> Line:
    while line.number > 1 and robots.lines[line.number - 2].is_comment:
        line = robots.lines[line.number - 2]
    return line


def _second_group(robots: Robots, target: TargetGroup, contents: Sequence[str]) -> Edit:
    """A group for these tokens alone, which crawlers merge with the shared one."""
    agents = [target.group.tokens[key] for key in target.tokens]
    last = target.group.lines[-1]
    texts = [line.indent + line.content for line in agents] + _like(last, contents)
    if target.group.rule_lines:
        return insert_after(_last_comment_below(robots, last), ["", *texts])
    # Below a group with no rule, it would fuse with it.
    return insert_before(_first_comment_above(robots, target.group.agents[0]), [*texts, ""])


def _last_comment_below(robots: Robots, line: Line) -> Line:
    """The last comment below a line. Those that head the next group do not count."""
    below = line.number
    while below < len(robots.lines) and robots.lines[below].is_comment:
        below += 1
    heads_next = below < len(robots.lines) and robots.lines[below].key == "user-agent"
    return line if heads_next else robots.lines[below - 1]


def _harmless_rule(robots: Robots, target: TargetGroup) -> str:
    """A rule that ends a group and changes nothing."""
    return target.group.rule_lines[0].content if target.group.rule_lines else "Allow:"


def _like(neighbour: Line, contents: Sequence[str]) -> list[str]:
    indent = neighbour.indent
    return [indent + content for content in contents]


def _allows_the_rest(line: Line) -> bool:
    rule = rule_on(line)
    return not line.value or bool(rule and rule.allow and rule.is_blanket)


def _section_ends(group: Group) -> list[Line]:
    lines = group.lines
    ends = [
        line for line, following in pairwise(lines) if line.key != "user-agent" == following.key
    ]
    return [*ends, lines[-1]]


def _signals_follow_rules(robots: Robots) -> bool:
    return any(
        group.statements[0].line.number > group.rule_lines[-1].number
        for group in robots.wildcard.groups
        if group.statements and group.rule_lines
    )
