"""A crawler's own group leaves open what `*` disallows.

A crawler that has a `User-agent` group of its own reads nothing from `*`. So each Disallow of `*`
that the group does not repeat is dropped for that crawler. A commit is blocked only for a URL that
it newly opens in this way.

Repeat the Disallow in the group, or delete a group that only repeats `*`. If it is on purpose,
write `Allow:` with the same path, or add a waiver.

Where `*` has `Disallow: /`, a group with `Allow: /` or with any Disallow line is an allow-list and
is fine; it gets a warning if it lists Allows as if the rest were closed. A change that closes `*`
and names a crawler must still give it the Disallows that `*` had.

Tokens that never read `*`, such as AdsBot-Google, are exempt. So is a crawler in the `except` of a
promise about that path. For Googlebot and Bingbot, a Disallow of scripts or stylesheets is left to
`blocked-asset`.

`fix` copies each Disallow together with its `Allow` exceptions. It skips one whose exception would
undo one of the group's own Disallows, and it never copies `Disallow: /`. If the group of Googlebot
or Bingbot repeats other Disallows of `*`, a gap that is already committed may be on purpose. `fix`
leaves that gap to you, since to close it could take pages out of search.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from robots_hook.lint.advice import (
    Advice,
    Diagnostic,
    Label,
    Lead,
    on_purpose,
    proof,
    remark,
    remedy,
)
from robots_hook.lint.harm import Consequence, Harm
from robots_hook.lint.rule import Example, Fix, LintRule, RuleContext
from robots_hook.lint.rules._allow_lists import describe_allow_list, unlisted_url
from robots_hook.lint.rules._drops import Batch, Drops, batches_of, copying_plan
from robots_hook.lint.rules._inheritance import all_but_dropped, wildcard_line, wildcard_lines
from robots_hook.lint.violation import Violation, tokens_of
from robots_hook.quoting import code, listing
from robots_hook.robots.crawlers.table import never_reads_wildcard
from robots_hook.robots.diff.access import closes_site
from robots_hook.robots.diff.changes import is_narrower
from robots_hook.robots.edits.edit import Edit
from robots_hook.robots.edits.inherit_rules import Hindrance
from robots_hook.robots.protocol.groups import Policy, rule_on
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import Rule

ID = "dropped-disallow"


def find(context: RuleContext) -> Iterator[Violation]:
    """Yield what each named group leaves open, and `*` closes."""
    robots = context.robots
    if not robots.wildcard.rules.disallows:
        return
    for policy in robots.named_policies:
        keys = [key for key in policy.tokens if not never_reads_wildcard(key)]
        if not keys or _has_unread_rules(context, policy):
            continue
        if unlisted_url(context, keys[0]):
            line = robots.agents[keys[0]]
            yield Violation(line, key="open allow-list", tokens=keys, severity="warning")
        for batch, sharing in _crawlers_by_batch(context, keys).items():
            yield Violation(
                robots.agents[sharing[0]],
                key="may be meant" if batch.drops.may_be_meant else "",
                tokens=sharing,
                cause=batch.drops,
                glob=batch.waived_glob,
                old=batch.is_old,
            )


def _has_unread_rules(context: RuleContext, policy: Policy) -> bool:
    """Whether a group has a list that cannot be read. It may hold the Disallows that seem lost."""
    unread = {part.line for part in context.output.unread}
    if not unread:
        return False
    unread -= {line.number for line in context.robots.wildcard.rule_lines}
    return any(line.number in unread for line in policy.rule_lines)


def _crawlers_by_batch(context: RuleContext, keys: Sequence[str]) -> dict[Batch, list[str]]:
    """The drops of a group, each with its crawlers. A waiver may set one crawler apart."""
    crawlers: dict[Batch, list[str]] = {}
    for key in keys:
        for batch in batches_of(context, key):
            crawlers.setdefault(batch, []).append(key)
    return crawlers


def describe(context: RuleContext, violations: Sequence[Violation]) -> Diagnostic:
    tokens, naming = tokens_of(violations), context.naming
    cause = violations[0].cause
    if not isinstance(cause, Drops):
        return describe_allow_list(context, tokens)
    url_of = {drop.disallow: drop.url for drop in cause.found}
    lines = wildcard_lines(context, url_of.keys())
    urls = [url_of[rule] for rule in lines]
    found = list(zip(lines.values(), urls, strict=True))
    policy = context.robots.policy(tokens[0])
    own = policy.cite(policy.rules.decide(urls[0]))
    because = f"{code(own.record)} ({naming.where(own)})" if own else "default: no rule matches it"
    what = listing(found, lambda drop: code(_open_path(context, tokens[0], *drop)), most=2)
    if cause.is_whole_site:
        what = "the whole site"
    replaces = "this group replaces `*`; it inherits nothing"
    allow = naming.record(f"Allow: {found[0][0].value}")
    # Where the other Disallows are repeated, a waiver should lift no more than this gap.
    gap = [line.value for line, _ in found] if cause.may_be_meant and len(found) <= 3 else []
    waiver = naming.waiver(" ".join([ID, *gap]))
    ways = waiver if context.output.holds_unknown(found[0][0]) else f"{allow} or {waiver}"
    current = context.robots.wildcard.line_of
    verb, closes = (
        ("disallows", "closes") if next(iter(lines)) in current else ("disallowed", "closed")
    )
    return Diagnostic(
        f"{naming.who(tokens)} may fetch {what}, which `*` {verb}",
        [
            *(
                Label(line, "only for crawlers without a group", False, rule not in current)
                for rule, line in lines.items()
                if context.earlier or rule in current
            ),
            *(Label(context.robots.agents[key], replaces) for key in tokens),
        ],
        [
            proof(f"{code(urls[0])} is allowed to {naming.who(tokens[:1])} by {because}"),
            *_remedies(context, cause, violations),
            on_purpose(f"give the group {ways}"),
        ],
        urls,
        asks_to_close=True,
        consequence=Consequence(
            Harm.OPENED,
            f"lets {naming.for_heading(tokens)} visit {what}, which robots.txt {closes} to others",
        ),
    )


def _open_path(context: RuleContext, key: str, disallow: Line, url: str) -> str:
    """What a dropped Disallow leaves open, as it is written: an Allow may open only a part."""
    policy = context.robots.policy(key)
    allow = policy.rules.decide(url)
    if not allow or is_narrower(rule_on(disallow), allow):
        return disallow.value
    return policy.line_of[allow].value


def _remedies(
    context: RuleContext, cause: Drops, violations: Sequence[Violation]
) -> Iterator[Advice]:
    if cause.is_whole_site:
        closing = context.naming.record("Disallow: /")
        yield remedy(f"add {closing} to the group, to close all that it does not allow by name")
        return
    keys = [violation.tokens[0] for violation in violations]
    plans = [copying_plan(context, key, cause) for key in keys]
    plans = list({id(found): found for found in plans}.values())  # equal ones are one object
    hindrances = [hindrance for found in plans for hindrance in found.hindrances]
    if plans[0].copies:
        where = "the group" if len(keys) == 1 else "each group"
        if any(other.copies != plans[0].copies for other in plans):
            where = f"the group of {context.naming.who(keys[:1])}, and alike to the others"
        lines = _contents(context, plans[0].copies)
        yield remedy(f"add to {where}:", lines, automatic=not (cause.may_be_meant or hindrances))
    if cause.may_be_meant:
        yield remark(
            "the group repeats other Disallows of `*`, so this gap may be on purpose. `fix` leaves "
            "such a gap once it is committed, since to close it could take pages out of search"
        )
    for hindrance in hindrances[:3]:
        yield _why_not_copied(context, hindrance)
    if alone := {hindrance.disallow for hindrance in hindrances if hindrance.needed_allow}:
        records = sorted(wildcard_line(context, rule).record for rule in alone)
        yield Advice(
            Lead.BY_HAND,
            f"if the exceptions may close too, add just {listing(records, code, most=20)}",
        )
    if closes_site(context.robots.wildcard):
        return  # without its group, the crawler would be shut out
    tokens = tokens_of(violations)
    if all(_only_repeats_wildcard(context, context.robots.policy(key)) for key in tokens):
        yield Advice(Lead.ALTERNATIVE, f"{context.naming.leaving(tokens)}, so that `*` applies")


def _why_not_copied(context: RuleContext, hindrance: Hindrance) -> Advice:
    reason = f"it would close {code(hindrance.url)}, which is to stay open"
    if hindrance.needed_allow:
        allow = wildcard_line(context, hindrance.needed_allow)
        reason = (
            f"it needs {code(allow.record)}, which would undo a Disallow "
            f"of the group's own and open {code(hindrance.url)}"
        )
    left_out = code(wildcard_line(context, hindrance.disallow).record)
    return Advice(Lead.BY_HAND, f"{left_out} cannot be copied safely: {reason}")


def _only_repeats_wildcard(context: RuleContext, policy: Policy) -> bool:
    wildcard = context.robots.wildcard
    extra = policy.rules.rules - wildcard.rules.rules
    return (
        all(rule.allow and rule.is_blanket for rule in extra)
        and policy.signals.content <= wildcard.signals.content
        and policy.delay in (None, wildcard.delay)
    )


def _contents(context: RuleContext, copies: frozenset[Rule]) -> list[str]:
    context.search.meter.spend(2 * len(copies))
    return [line.content for line in wildcard_lines(context, copies).values()]


def fix(context: RuleContext, violations: Sequence[Violation]) -> list[Edit]:
    from robots_hook.robots.edits.placement import add_rules, target_groups

    needs: dict[str, frozenset[Rule]] = {}
    for violation in violations:
        # With a Disallow of its own, a group that is open by mistake would pass as an allow-list.
        cause = violation.cause
        if not isinstance(cause, Drops) or cause.is_whole_site or cause.may_be_meant:
            continue
        if copies := copying_plan(context, violation.tokens[0], cause).copies:
            needs.update(dict.fromkeys(violation.tokens, copies))
    return [
        edit
        for target, copies in target_groups(context.robots, needs)
        for edit in add_rules(context.robots, target, _contents(context, copies))
    ]


_BEFORE = "User-agent: *\nDisallow: /admin/\n"
RULE = LintRule(
    ID,
    "error",
    __doc__,
    failing=Example(_BEFORE + "\nUser-agent: Bingbot\nAllow: /\n", _BEFORE),
    passing=Example(_BEFORE + "\nUser-agent: Bingbot\nDisallow: /admin/\nAllow: /\n", _BEFORE),
    find=find,
    describe=describe,
    fix=Fix(fix, keeps_open=all_but_dropped, only_copies=True),
)
