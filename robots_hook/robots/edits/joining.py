"""Which groups say the same, and may share a stack of names with no comment losing its sense."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from robots_hook.robots.crawlers.table import known
from robots_hook.robots.diff.access import closes_site, differing_url
from robots_hook.robots.diff.overlap import FILLER, probe
from robots_hook.robots.diff.search import Search
from robots_hook.robots.edits.blocks import Block, comment_on, is_a_record_in_a_comment, is_waiver
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import permits
from robots_hook.robots.protocol.ruleset import RuleSet
from robots_hook.robots.protocol.tokens import EVERYONE, is_policy_token

# Words by which a comment speaks of where its group stands, or of why it is a group of its own.
_ABOUT_ITS_PLACE = (
    r"(?i)\b(?:above|below|previous|preceding|following|next|earlier"
    r"|restate[ds]?|repeat(?:ed|s)?)\b"
)
_SHORT = 100  # characters, for a comment at the end of a line
_MOST_HOSTS = 8  # that a group is offered to, so that the work stays linear


class Join(NamedTuple):
    """The names of the guest move to the stack of the host."""

    host: Block
    guest: Block


def joins(search: Search, blocks: Sequence[Block]) -> Iterator[Join]:
    """Each group that can move to the first one with the same effect, or to that of `*`."""
    for alike in _by_effect(search, blocks):
        numbers = {block.number for block in alike}
        wildcard = next((block for block in alike if EVERYONE in block.group.tokens), None)
        hosts = [wildcard] if wildcard else []
        # A long heading must stand right above its names, so one stack has room for one.
        has_room = bool(wildcard) and len(hosts[0].group.agents) == 1
        heading_this: list[Block] = []
        for block in alike:
            if block is wildcard:
                continue
            heading_this = [host for host in heading_this if block.number in host.section]
            offered = [*heading_this, *hosts[:_MOST_HOSTS]]
            if has_long_heading(block):
                offered = hosts[:1] if has_room else []
            host = _host_for(block, offered) if _may_move(block, numbers) else None
            if host:
                has_room = has_room and not has_long_heading(block)
                yield Join(host, block)
            elif has_long_heading(block) and (block.number > 0 or names_its_crawlers(block)):
                heading_this = [block]  # its heading is not about the groups of other sections
            else:
                hosts.append(block)


def _by_effect(search: Search, blocks: Iterable[Block]) -> Iterator[list[Block]]:
    buckets: dict[Hashable, list[list[Block]]] = {}
    for block in blocks:
        policy = block.policy
        if _stays_apart(search, block):
            continue
        likeness = (
            search.once(_outline, policy.rules),
            policy.signals.content,
            frozenset(signal.line.record for signal in block.group.statements if signal.faults),
            policy.delay,
            frozenset(line.record for line in block.group.pacing if line.key != "crawl-delay"),
            frozenset(filter(is_waiver, map(comment_on, block.lines))),
        )
        bucket = buckets.setdefault(likeness, [])
        for alike in bucket[-_MOST_HOSTS:]:
            rules = alike[0].policy.rules
            if rules is policy.rules or not differing_url(search, rules, policy.rules):
                alike.append(block)
                break
        else:
            bucket.append([block])
    return (alike for bucket in buckets.values() for alike in bucket if len(alike) > 1)


def _stays_apart(search: Search, block: Block) -> bool:
    if EVERYONE in block.group.tokens:
        return closes_site(block.policy)  # a launch would open the site to the others too
    # Where the shared name does not refuse, it consents, which the same rules do for no crawler.
    has_shared_name = any(map(is_policy_token, block.group.tokens))
    return block.has_loose_waiver or (has_shared_name and bool(search.open_url(block.policy.rules)))


def _outline(search: Search, rules: RuleSet) -> Hashable:
    """A value that rules with the same effect nearly always share, and most others do not."""
    urls = {probe(rule.glob) for rule in rules.rules if rule.glob.startswith("/")}
    outline: list[tuple[str, bool]] = []
    around: list[tuple[str, bool]] = [("", True)]
    for url in sorted(urls):
        while not url.startswith(around[-1][0]):
            around.pop()
        is_open = permits(search.decide(rules, url))
        if is_open != around[-1][1]:
            around.append((url.removesuffix(FILLER), is_open))
            outline.append((url, is_open))
    return tuple(outline)


def _may_move(block: Block, alike: set[int]) -> bool:
    comments = [comment_on(line) for line in block.lines]
    if any("allow-file" in comment or is_a_record_in_a_comment(comment) for comment in comments):
        return False
    if speaks_of_its_place(block.lines):
        return False
    # The groups that a long heading leaves behind would stand under another.
    return not has_long_heading(block) or all(number in alike for number in block.section)


def _host_for(guest: Block, hosts: Sequence[Block]) -> Block | None:
    """The first of some groups that would keep the comments on a guest's rules."""
    for host in hosts:
        if rule_remark(guest) or set(remarks_on(guest.body)) <= set(remarks_on(host.body)):
            return host
    return None


def speaks_of_its_place(lines: Iterable[Line]) -> bool:
    return any(re.search(_ABOUT_ITS_PLACE, comment) for comment in remarks_on(lines))


def remarks_on(lines: Iterable[Line]) -> list[str]:
    """The comments of some lines, without the waivers."""
    return [comment for comment in map(comment_on, lines) if comment and not is_waiver(comment)]


def rule_remark(block: Block) -> str:
    """The one comment of a named group that has one rule. It is as much about the names."""
    remarks = remarks_on(block.body)
    is_single = len(remarks) == 1 and sum(bool(line.key) for line in block.body) == 1
    is_named = EVERYONE not in block.group.tokens
    return remarks[0] if is_single and is_named and len(remarks[0]) <= _SHORT else ""


def has_long_heading(block: Block) -> bool:
    """Whether the comments above a group would not fit at the end of a line."""
    remarks = remarks_on(block.heading)
    has_frame = any(not re.search(r"[^\W_]", remark) for remark in remarks)
    return has_frame or sum(map(len, remarks)) > _SHORT


def names_its_crawlers(block: Block) -> bool:
    """Whether a heading says whom it is about, by a crawler's name or its company's."""
    heading = " ".join(remarks_on(block.heading)).lower()
    names = [*block.group.tokens]
    names += (known()[key].operator.lower() for key in block.group.tokens if key in known())
    return any(len(name) > 2 and name in heading for name in names)
