"""A group of its own that takes a crawler out of the shared opt-out of AI training."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from robots_hook.lint.advice import Advice, Diagnostic, Label, Lead, on_purpose, proof, remedy
from robots_hook.lint.exemptions import exemption
from robots_hook.lint.harm import Consequence, Harm
from robots_hook.lint.rule import RuleContext
from robots_hook.lint.violation import Violation
from robots_hook.quoting import code, listing
from robots_hook.robots.crawlers.table import known
from robots_hook.robots.diff.access import closes_site
from robots_hook.robots.diff.search import Demand
from robots_hook.robots.protocol.patterns import Rule
from robots_hook.robots.protocol.signals import TRAINING
from robots_hook.robots.protocol.tokens import TRAINING_TOKEN
from robots_hook.robots.voices import voices_of


def lost_opt_outs(context: RuleContext, rule_id: str) -> Iterator[Violation]:
    """Find each crawler whose own group leaves open a URL that the shared name disallows."""
    if not context.robots.names(TRAINING_TOKEN):
        return
    for key in context.robots.agents:
        if not _replaces_the_opt_out(context, key) or not (lost := _lost(context, key, ())):
            continue
        earlier = [
            version
            for version in context.unwaived_earlier(rule_id, key)
            if _replaces_the_opt_out(version, key)
        ]
        new = _lost(context, key, earlier) if earlier else lost
        cause = LostOptOut(tuple((new or lost).items()))
        yield Violation(
            context.robots.agents[key], key="shared", tokens=[key], cause=cause, old=not new
        )


class LostOptOut(NamedTuple):
    urls: tuple[tuple[Rule, str], ...]  # one for each Disallow of the shared name


def _replaces_the_opt_out(context: RuleContext, key: str) -> bool:
    """Whether a crawler's group comes before the shared name, and nothing says that is meant."""
    robots = context.robots
    if key not in known() or not known()[key].puts_own_group_first or not robots.names(key):
        return False
    is_licence = closes_site(robots.policy(key))
    return not is_licence and not exemption(context, key, robots).is_an_exception


def _lost(context: RuleContext, key: str, earlier: Sequence[RuleContext]) -> dict[Rule, str]:
    """For each Disallow of the shared name, a URL that is lost now, and was not before."""
    search, policy = context.search, context.robots.policy(key)
    shared = context.robots.policy(TRAINING_TOKEN)
    unconsented = [
        voice.not_saying(search, True) for voice in search.once(voices_of, policy.signals, TRAINING)
    ]
    found = {}
    for rule in shared.line_of:
        lost = search.decided_by(shared.rules, rule), search.allowed(policy.rules), *unconsented
        for kept in () if rule.allow else product(*(_ways_to_keep(old, key) for old in earlier)):
            if url := search.example(rule.glob, *lost, *kept):
                found[rule] = url
                break
    return found


def _ways_to_keep(version: RuleContext, key: str) -> list[Demand]:
    """The ways in which a version did not lose the opt-out for a URL."""
    search, policy = version.search, version.robots.policy(key)
    voices = search.once(voices_of, policy.signals, TRAINING)
    return [
        search.disallowed(policy.rules),
        search.allowed(version.robots.policy(TRAINING_TOKEN).rules),
        *(voice.saying(search, True) for voice in voices),
    ]


def describe_lost_opt_out(
    context: RuleContext, lost: LostOptOut, keys: Sequence[str], rule_id: str
) -> Diagnostic:
    robots, naming = context.robots, context.naming
    lines = [robots.policy(TRAINING_TOKEN).line_of[rule] for rule, _ in lost.urls]
    urls, who = [url for _, url in lost.urls], naming.who(keys)
    is_stacked = any(
        group.tokens.keys() - set(keys) for key in keys for group in robots.policy(key).groups
    )
    has_allow = any(robots.policy(key).rules.allows for key in keys)
    consent = naming.record("Content-Signal: ai-train=yes")
    records = [line.content for line in lines]
    fix = remedy("add to the group:" if len(keys) == 1 else "add to each group:", records)
    if is_stacked or has_allow:  # the other names must stay open, and an Allow may win
        group = f"a group of its own with {listing(records, naming.record)}"
        fix = remedy(f"{naming.leaving(keys)}, and give {who} {group}")
    return Diagnostic(
        f"the opt-out of AI training in `{TRAINING_TOKEN}` does not reach {who}",
        [
            *(Label(line, "the opt-out", primary=False) for line in lines),
            *(
                Label(robots.agents[key], "its company reads this group in its place")
                for key in keys
            ),
        ],
        [
            proof(
                f"{naming.who(keys[:1])} may fetch {code(urls[0])}, by the group that comes first"
            ),
            fix,
            Advice(Lead.ALTERNATIVE, f"{naming.leaving(keys)}, so that the opt-out applies"),
            on_purpose(f"give the group {consent} or {naming.waiver(rule_id)}"),
        ],
        urls,
        consequence=Consequence(
            Harm.OPT_OUT_LOST,
            f"takes {naming.for_heading(keys)} out of the shared opt-out of AI training",
        ),
    )
