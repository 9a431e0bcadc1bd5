"""Cloudflare's managed block: which changes and findings come from it, not from the origin.

It is for a server's answer alone. In a committed file, the same lines are the author's own.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from robots_hook.lint.advice import Advice, remark
from robots_hook.lint.deciding.follow_ons import raised_in
from robots_hook.lint.deciding.rated import RatedViolation
from robots_hook.lint.results.records import FileReport
from robots_hook.lint.rule import RuleContext
from robots_hook.quoting import code
from robots_hook.robots.diff.changes import Access
from robots_hook.robots.diff.signals import SignalChange
from robots_hook.robots.edits.managed import Managed, managed_block
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.tokens import EVERYONE, token_key


def attributed(report: FileReport, context: RuleContext) -> FileReport:
    """Mark the changes that would be otherwise without the block, and name its side effects."""
    block = managed_block(context.robots) if report.changes else None
    if not block:
        return report
    marked: set[tuple[str, Access | SignalChange]] = set()
    for change in report.changes:
        token = change.tokens[0]
        signals = block.origin.policy(token_key(token)).signals
        for access in change.access:
            url = access.example
            if context.robots.allows(token, url) != block.origin.allows(token, url):
                marked.add((token, access))
        for signal in change.signals:
            if signals.topic(signal.record, signal.key).value(signal.example) != signal.after:
                marked.add((token, signal))
    notes = [*report.notes, *_side_effects(context, block)]
    return report._replace(from_cloudflare=marked, notes=notes)


def remarks(context: RuleContext, batches: Sequence[list[RatedViolation]]) -> list[list[Advice]]:
    """For each finding, a remark if the file would not have it without the block."""
    block = managed_block(context.robots)
    if not block:
        return [[] for _ in batches]
    at_origin = raised_in(
        context,
        block.origin.data,
        [rated for batch in batches for rated in batch if not rated.is_of_server],
    )
    cause = remark("this comes from Cloudflare's managed block, not from your file alone")
    return [
        [cause]
        if first.is_raised and not first.is_of_server and at_origin.isdisjoint(first.identities)
        else []
        for first, *_ in batches
    ]


def _side_effects(context: RuleContext, block: Managed) -> Iterator[str]:
    robots = context.robots
    yield (
        f"lines {block.first} to {block.last} are Cloudflare's managed block, which is set in its "
        "dashboard; crawlers merge its groups with yours"
    )
    for policy in dict.fromkeys([robots.wildcard, *robots.named_policies]):
        yield from _lost_ties(context, block, policy)
    strays = block.origin.orphans.rule_lines
    if strays and robots.group_at(block.last).agents:
        who = context.naming.who(list(robots.group_at(block.last).tokens))
        yield f"your {code(strays[0].record)} has no group, and joins Cloudflare's last: {who}"


def _lost_ties(context: RuleContext, block: Managed, policy: Policy) -> Iterator[str]:
    who = context.naming.who(policy.tokens or [EVERYONE])
    for rule in policy.rules.disallows:
        allow, disallow = policy.line_of.get(rule._replace(allow=True)), policy.line_of[rule]
        if not rule.is_blanket or not allow or block.holds(allow) == block.holds(disallow):
            continue
        if block.holds(allow):
            yield (
                f"your {code(disallow.record)} ties with Cloudflare's {code(allow.record)} and "
                f"loses, so `/` is open to {who}; `Disallow: /*` would hold"
            )
        else:
            yield f"your {code(allow.record)} cancels Cloudflare's block of {who}"
