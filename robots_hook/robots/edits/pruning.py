"""The lines that say nothing: repeated ones, and Disallows that `Disallow: /` makes idle."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence

from robots_hook.robots.diff.access import differing_url
from robots_hook.robots.diff.search import Search
from robots_hook.robots.edits.blocks import Block, comment_on
from robots_hook.robots.edits.managed import marked_lines
from robots_hook.robots.protocol.groups import rule_on
from robots_hook.robots.protocol.lines import FILE_KEYS, Line
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.ruleset import ruleset
from robots_hook.robots.protocol.tokens import EVERYONE


def idle_lines(search: Search, robots: Robots, blocks: Sequence[Block]) -> list[list[Line]]:
    """The lines to delete, in one list for each group, and one for the file's own records."""
    marked = marked_lines(robots)
    records = [line for line in robots.lines if line.key in FILE_KEYS and line.number not in marked]
    found = [list(_repeated(records))]
    for block in blocks:
        found.append([*_repeated(block.group.lines), *_below_a_closed_site(search, robots, block)])
    pruned = [[line for line in lines if not _has_a_heading(robots, line)] for lines in found]
    return [lines for lines in pruned if lines]


def _repeated(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines that an earlier one has said, comment and all."""
    comments: dict[Hashable, set[str]] = {}
    for line in lines:
        record = line.key, line.value.lower() if line.key == "user-agent" else line.value
        if comment_on(line) in comments.get(record, ()):
            yield line
        comments.setdefault(record, {""}).add(comment_on(line))


def _below_a_closed_site(search: Search, robots: Robots, block: Block) -> Iterator[Line]:
    """The copies of `*`'s Disallows in a named group that closes the site."""
    rules = block.policy.rules
    if EVERYONE in block.group.tokens or not rules.blanket_disallows:
        return
    copies = {
        rule
        for rule in rules.disallows
        if not rule.is_blanket and rule in robots.wildcard.rules.rules
    }
    if rules.allows and differing_url(search, rules, ruleset(rules.rules - copies)):
        # Some take a part out of an Allow.
        allows = ruleset(rules.allows)
        copies = {rule for rule in copies if not search.near(allows, rule.glob, allow=True)}
    for line in block.group.rule_lines:
        if rule_on(line) in copies and not comment_on(line):
            yield line


def _has_a_heading(robots: Robots, line: Line) -> bool:
    """Whether a comment stands right above a line, and would be left with another, or with none."""
    return line.number > 1 and robots.lines[line.number - 2].is_comment
