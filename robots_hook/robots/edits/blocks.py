"""Each group with the comments that belong to it, and whether it may be tidied at all."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_hook.robots.edits.managed import marked_lines
from robots_hook.robots.protocol.groups import Group, Policy
from robots_hook.robots.protocol.lines import FILE_KEYS, KNOWN_KEYS, Line
from robots_hook.robots.protocol.robots import Robots


class Block(NamedTuple):
    """A group that may be tidied, as it is laid out."""

    number: int  # among all the groups of the file
    group: Group
    policy: Policy
    heading: Sequence[Line]  # the comments above it, and any blank lines among them
    stack: Sequence[Line]  # its `User-agent` lines, and the comments between them
    body: Sequence[Line]  # its other records, with their comments and blank lines
    section: range  # the numbers of the groups down to the next heading
    has_loose_waiver: bool  # one stands apart below it, and would stay behind

    @property
    def lines(self) -> list[Line]:
        return [*self.heading, *self.stack, *self.body]


def comment_on(line: Line) -> str:
    """A line's comment, with its `#`. Empty where it has none."""
    _, mark, text = line.text.partition("#")
    return (mark + text).rstrip()


def is_waiver(comment: str) -> bool:
    return bool(re.search(r"(?i)robots\W?hook", comment))


def blocks_of(robots: Robots) -> Iterator[Block]:
    """The groups that no tool has marked, with no unknown line, whose names are in no other."""
    groups, lines, marked = robots.groups, robots.lines, marked_lines(robots)
    ends = [_end_of(lines, group) for group in groups]
    starts = [
        _start_of(lines, group, ends[number - 1] if number else None)
        for number, group in enumerate(groups)
    ]
    starts.append(len(lines))
    section_ends = [len(groups)] * len(groups)
    for number in reversed(range(len(groups) - 1)):
        has_heading = starts[number + 1] < groups[number + 1].start - 1
        section_ends[number] = number + 1 if has_heading else section_ends[number + 1]
    for number, group in enumerate(groups):
        first, last = group.start - 1, group.agents[-1].number
        span, stack = lines[starts[number] : starts[number + 1]], lines[first:last]
        if not _is_plain(robots, group, stack) or not all(map(_is_known, span)):
            continue
        if any(line.number in marked for line in lines[starts[number] : ends[number]]):
            continue
        loose = lines[ends[number] : starts[number + 1]]
        yield Block(
            number,
            group,
            robots.policy(next(iter(group.tokens))),
            heading=lines[starts[number] : first],
            stack=stack,
            body=_without_file_records(lines[last : ends[number]]),
            section=range(number, section_ends[number]),
            has_loose_waiver=any(is_waiver(comment_on(line)) for line in loose),
        )


def _is_plain(robots: Robots, group: Group, stack: Sequence[Line]) -> bool:
    """Whether its names stand together above a rule, and are in no other group."""
    return (
        bool(group.rule_lines)
        and all(line.key == "user-agent" or line.is_comment for line in stack)
        and all(key and len(robots.policy(key).groups) == 1 for key in group.tokens)
    )


def _is_known(line: Line) -> bool:
    return line.key in KNOWN_KEYS or line.is_blank or line.is_comment


def _end_of(lines: Sequence[Line], group: Group) -> int:
    """How many lines stand above a group's end. Comments right below it head nothing else."""
    end = below = group.lines[-1].number
    while below < len(lines) and lines[below].is_comment:
        below += 1
    return below if below == len(lines) or lines[below].is_blank else end


def _start_of(lines: Sequence[Line], group: Group, end_above: int | None) -> int:
    """How many lines stand above a group's heading. The file's own first comments are none."""
    start = group.start - 1
    while start > (end_above or 0) and lines[start - 1].is_comment:
        start -= 1
    if end_above is None:
        return start
    # A comment that a blank line sets apart heads a section.
    for place in reversed(range(end_above, start)):
        line = lines[place]
        if not line.is_blank:
            if not line.is_comment or is_waiver(line.text) or is_a_record_in_a_comment(line.text):
                break
            start = place
    return start


def is_a_record_in_a_comment(comment: str) -> bool:
    return comment.lstrip("# \t").partition(":")[0].strip().lower() in KNOWN_KEYS


def _without_file_records(lines: Sequence[Line]) -> list[Line]:
    """Some lines, without each `Sitemap` and the comments right above it."""
    kept: list[Line] = []
    for line in lines:
        if line.key not in FILE_KEYS:
            kept.append(line)
            continue
        above = line.number - 1
        while kept and kept[-1].number == above and kept[-1].is_comment:
            if is_waiver(kept[-1].text):
                break
            above = kept.pop().number - 1
    return kept
