"""The group that a crawler gets, and its verdicts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from robots_hook.crawlers import table
from robots_hook.crawlers.user_agents import Recogniser
from robots_hook.diff.access import openings
from robots_hook.diff.dropped import heritage, overrules
from robots_hook.engine.opening import opened_readable
from robots_hook.errors import CheckError
from robots_hook.model.case import Case
from robots_hook.model.comparison import Comparison
from robots_hook.model.explanation import Explanation, Verdict
from robots_hook.protocol.groups import Policy
from robots_hook.protocol.lines import Line
from robots_hook.protocol.patterns import ALWAYS_ALLOWED, permits, url_path
from robots_hook.protocol.robots import Robots
from robots_hook.protocol.tokens import EVERYONE, token_key
from robots_hook.wording import name


def explain(comparison: Comparison, crawler: str, urls: Sequence[str]) -> Explanation:
    with opened_readable(comparison) as case:
        robots = case.robots
        token = _token(robots, crawler.strip())
        key = token_key(token)
        policy, chosen = robots.policy(key), key if robots.names(key) else EVERYONE
        return Explanation(
            case.side.label,
            table.spelling(key, robots, unknown=token),
            robots.group_kind(key),
            [group.tokens[chosen].number for group in policy.groups],
            sorted(policy.line_of.values()),
            policy.signals.stated(),
            policy.delay,
            _not_inherited(case, policy),
            [_verdict(case, policy, url) for url in urls],
            [*comparison.notes, *_remarks(robots, key, urls)],
        )


def _token(robots: Robots, crawler: str) -> str:
    if not crawler:
        raise CheckError("name a crawler's token, such as GPTBot, or its User-Agent string")
    key = token_key(crawler)
    if robots.names(key) or key in table.known() or not set(key) & set("/(;"):
        return crawler
    return Recogniser(robots).token(crawler) or crawler


def _not_inherited(case: Case, policy: Policy) -> list[Line]:
    wildcard = case.robots.wildcard
    opened = case.search.once(openings, wildcard.rules, policy.rules)
    lines = {wildcard.line_of[each.disallow] for each in opened} - set(policy.rule_lines)
    own = {each[:4] for each in policy.signals.stated()}
    lines |= {each.line for each in wildcard.signals.stated() if each[:4] not in own}
    if not policy.delay:
        pacing = [line for group in wildcard.groups for line in group.pacing]
        lines |= {line for line in pacing if line.key == "crawl-delay"}
    return sorted(lines)


def _verdict(case: Case, policy: Policy, url: str) -> Verdict:
    path, wildcard = url_path(url), case.robots.wildcard
    rule = policy.rules.decide(path)
    theirs = heritage(case.search, wildcard, policy).wildcard.decide(path)
    dropped = wildcard.cite(theirs) if overrules(theirs, rule) else None
    reason = "RFC 9309 always allows it" if path == ALWAYS_ALLOWED else "no rule matches"
    return Verdict(url, permits(rule), policy.cite(rule), reason, dropped)


def _remarks(robots: Robots, key: str, urls: Sequence[str]) -> Iterator[str]:
    yield from filter(None, [table.vendor_remark(key, robots)])
    if robots.names(key):
        yield from filter(None, [table.followers_remark(key, robots)])
    if fallback := table.vendor_fallback(key, robots):
        for url in urls:
            if robots.allows(fallback, url) != robots.allows(key, url):
                verdict = "allows" if robots.allows(fallback, url) else "disallows"
                yield f"the group of {name(table.spelling(fallback, robots))} {verdict} {name(url)}"
