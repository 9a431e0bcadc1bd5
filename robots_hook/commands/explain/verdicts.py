"""The group that a crawler gets, and its verdicts."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_hook.errors import CheckError
from robots_hook.lint.comparison import Comparison
from robots_hook.lint.load import load_readable, remarks_on
from robots_hook.lint.rule import RuleContext
from robots_hook.lint.rules import all_rules
from robots_hook.quoting import code, listing, name, nearest
from robots_hook.robots.crawlers import table
from robots_hook.robots.crawlers.user_agents import Recogniser
from robots_hook.robots.diff.access import openings
from robots_hook.robots.diff.dropped import inherited, overrules
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import ALWAYS_ALLOWED, permits, typed_path
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.signals import Stated
from robots_hook.robots.protocol.tokens import EVERYONE, token_key


class UrlVerdict(NamedTuple):
    url: str
    allowed: bool
    line: Line | None
    reason: str  # where no line decides
    dropped: Line | None  # the `*` Disallow that would close it, if groups inherited


class Explanation(NamedTuple):
    path: str
    token: str
    group: str
    agent_lines: Sequence[int]  # one for each group that is merged
    rules: Sequence[Line]
    signals: Sequence[Stated]
    delay: str | None
    not_inherited: Sequence[Line]
    urls: Sequence[UrlVerdict]
    remarks: Sequence[str]
    alike: Sequence[str] = ()  # further tokens that are told the same


def explain_every_group(comparison: Comparison, urls: Sequence[str]) -> list[Explanation]:
    """One explanation for each set of crawlers that are told alike, and last that for `*`."""
    with load_readable(comparison, all_rules()) as context:
        sets = [*(policy.tokens for policy in context.robots.named_policies), [EVERYONE]]
        return [
            _explain(context, keys[0], urls)._replace(
                alike=[context.naming.spell(key) for key in keys[1:]]
            )
            for keys in sets
        ]


def explain(comparison: Comparison, crawler: str, urls: Sequence[str]) -> Explanation:
    with load_readable(comparison, all_rules()) as context:
        return _explain(context, _token(context.robots, crawler.strip()), urls)


def _explain(context: RuleContext, token: str, urls: Sequence[str]) -> Explanation:
    robots, key = context.robots, token_key(token)
    policy = robots.policy(key)
    chosen = key if robots.names(key) else EVERYONE
    return Explanation(
        path=context.side.label,
        token=table.spelling(key, robots, unknown=token),
        group=robots.group_kind(key),
        agent_lines=[context.cite(group.tokens[chosen]).number for group in policy.groups],
        rules=[context.cite(line) for line in sorted(policy.line_of.values())],
        signals=policy.signals.stated(),
        delay=policy.delay,
        not_inherited=_not_inherited(context, policy),
        urls=[_verdict(context, policy, url) for url in urls],
        remarks=[
            *remarks_on(context),
            *_remarks(robots, key, urls),
            *_pages(context, policy, urls),
        ],
    )


def _token(robots: Robots, crawler: str) -> str:
    if not crawler:
        raise CheckError("name a crawler's token, such as GPTBot, or its User-Agent string")
    key = token_key(crawler)
    if key == EVERYONE or robots.names(key):
        return crawler
    uses = [*table.ROLES, *table.ROLES.values(), *table.PURPOSES, "training", "ai", "ai-train"]
    if _letters(key) in map(_letters, uses):
        raise CheckError(
            f"{name(crawler)} names a purpose, and no crawler; `robots-hook policy` shows what "
            "each purpose's crawlers are told"
        )
    if meant := table.tokens_behind(key):
        raise CheckError(
            f"{name(crawler)} names a company or a product; ask about {listing(meant, name, 6)}"
        )
    is_user_agent_string = any(char in key for char in "/(;")
    if is_user_agent_string:
        return Recogniser(robots).token(crawler) or crawler
    return crawler


def _letters(text: str) -> str:
    return re.sub(r"[-_ ]|s$", "", text.lower())


def _not_inherited(context: RuleContext, policy: Policy) -> list[Line]:
    wildcard = context.robots.wildcard
    opened = context.search.once(openings, wildcard.rules, policy.rules)
    lines = {wildcard.line_of[opening.disallow] for opening in opened} - set(policy.rule_lines)
    own = {(signal.record, signal.text) for signal in policy.signals.stated()}
    lines |= {
        signal.line
        for signal in wildcard.signals.stated()
        if (signal.record, signal.text) not in own
    }
    if not policy.delay:
        pacing = [line for group in wildcard.groups for line in group.pacing]
        lines |= {line for line in pacing if line.key == "crawl-delay"}
    return [context.cite(line) for line in sorted(lines)]


def _verdict(context: RuleContext, policy: Policy, url: str) -> UrlVerdict:
    path, wildcard = typed_path(url), context.robots.wildcard
    rule = policy.rules.decide(path)
    theirs = inherited(context.search, wildcard, policy).wildcard.decide(path)
    dropped = wildcard.cite(theirs) if overrules(theirs, rule) else None
    reason = (
        "the robots.txt standard always allows it" if path == ALWAYS_ALLOWED else "no rule matches"
    )
    line = policy.cite(rule)
    return UrlVerdict(
        url=url,
        allowed=permits(rule),
        line=context.cite(line) if line else None,
        reason=reason,
        dropped=context.cite(dropped) if dropped else None,
    )


def _pages(context: RuleContext, policy: Policy, urls: Sequence[str]) -> Iterator[str]:
    """Name the file of each page, and its `noindex`."""
    site = context.site
    for path in map(typed_path, urls):
        page = site.own_pages.find(path.partition("?")[0])
        if not page:
            continue
        yield f"{code(path)} is the page {code(page.file)}"
        if not (place := site.indexing and site.indexing.of_page(page)):
            continue
        has = f"{code(path)} has `noindex` ({code(f'{place.file}:{place.line}')})"
        if permits(policy.rules.decide(path)):
            yield f"{has}, which asks search engines to drop it"
        else:
            yield (
                f"{has}, but a crawler that may not fetch the page never sees it. So Google can "
                'keep the URL in its results, as "Indexed, though blocked by robots.txt". '
                "To remove it from search, take out the Disallow and keep the `noindex`"
            )


def _remarks(robots: Robots, key: str, urls: Sequence[str]) -> Iterator[str]:
    if about_vendor := table.vendor_remark(key, robots):
        yield about_vendor
    is_stranger = key != EVERYONE and not robots.names(key) and key not in table.known()
    if is_stranger and (near := nearest(key, [*table.known(), *robots.agents], 0.8)):
        yield f"this name is not known; did you mean {name(table.spelling(near, robots))}?"
    if robots.names(key) and (about_followers := table.followers_remark(key, robots)):
        yield about_followers
    if fallback := table.vendor_fallback(key, robots):
        for url in urls:
            if robots.allows(fallback, url) != robots.allows(key, url):
                verdict = "allows" if robots.allows(fallback, url) else "disallows"
                yield f"the group of {name(table.spelling(fallback, robots))} {verdict} {name(url)}"
