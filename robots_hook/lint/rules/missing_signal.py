"""A crawler's own group lacks a signal that the file gives to others.

`Content-Signal` and `Content-Usage` apply only to the group that they are in. This is raised if a
named crawler has no valid signal, or lacks a key that `*` sets to no. It is fine to give it another
value, or to leave out a yes. The two records are checked separately, and a signal with a path
applies only to that path. It is not raised for a crawler that can fetch nothing, or for a name such
as `__usage_ai-training`, or where a promise of that signal has the crawler in its `except`. A
missing signal means neither yes nor no.

If `*` has no signal:

- If only named groups carry signals, this is an error where the file used signals before the
  change too, and else a warning.
- If the file has none, and no `__usage_ai-training`, a commit gets a warning where it names a
  training crawler, closes no more to it than to `*`, and the source can state a signal. `audit`
  says nothing.
- With `--require-signal`, every new group without one is an error.

It is also raised where the file opts out of training by `__usage_ai-training`, and a group for
ClaudeBot or Google-Extended leaves those pages open. Their companies read that group in its place,
and neither says that it reads a signal. Close the pages in the group, or take the name out; `fix`
leaves that to you. A licence, a signal that says yes, or a promise's `except` allows it.

If you remove a `no` from `*` and put nothing in its place, that is a warning.

`fix` repeats the `*` signal in the group, and never changes a value that the group chose.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from robots_hook.config.settings import CONFIG_NAME
from robots_hook.lint.advice import Diagnostic, Label, on_purpose, proof, remark, remedy
from robots_hook.lint.comparison import Mode
from robots_hook.lint.exemptions import exemption
from robots_hook.lint.harm import Consequence, Harm
from robots_hook.lint.rule import Example, Fix, LintRule, RuleContext
from robots_hook.lint.rules._parents import against_every_parent
from robots_hook.lint.rules._shared_name import LostOptOut, describe_lost_opt_out, lost_opt_outs
from robots_hook.lint.stating import can_state_signals, how_to_state
from robots_hook.lint.violation import Violation, tokens_of
from robots_hook.quoting import code, listing
from robots_hook.robots.crawlers.table import SEARCH_CRAWLERS, crawlers_for, known
from robots_hook.robots.diff.access import closes_site, first_opening
from robots_hook.robots.diff.overlap import ANY_PAGE
from robots_hook.robots.diff.search import Search
from robots_hook.robots.diff.signal_gaps import Gap, gaps, had_gap
from robots_hook.robots.diff.signals import signal_changes
from robots_hook.robots.edits.edit import Edit, replace
from robots_hook.robots.edits.inherit_signals import Addition, additions
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.lines import usual_spelling
from robots_hook.robots.protocol.signals import (
    FORMER_TRAINING_KEYS,
    PURPOSE_KEYS,
    REFUSALS,
    TRAINING,
)
from robots_hook.robots.protocol.tokens import EVERYONE, TRAINING_TOKEN, is_policy_token
from robots_hook.robots.terms import told

if TYPE_CHECKING:
    from robots_hook.robots.edits.placement import TargetGroup

ID = "missing-signal"
UNSTATED = "unstated"


class _LostSignals:
    """The gaps of one group. Those that differ only in their example URLs have one repair."""

    def __init__(self, gaps: tuple[Gap, ...]) -> None:
        self.gaps = gaps
        self._lost = frozenset(gap._replace(url="") for gap in gaps)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _LostSignals) and self._lost == other._lost

    def __hash__(self) -> int:
        return hash(self._lost)


def find(context: RuleContext) -> Iterator[Violation]:
    yield from against_every_parent(context, _withdrawn_refusals)
    yield from lost_opt_outs(context, ID)
    wildcard = context.robots.wildcard
    for policy in context.robots.named_policies:
        tokens = [key for key in policy.tokens if not is_policy_token(key)]
        if wildcard.signals.records:
            yield from _not_inherited(context, policy, tokens)
        elif not policy.signals.records:
            yield from _unstated(context, policy, tokens)


def _gaps(search: Search, wildcard: Policy, policy: Policy) -> tuple[Gap, ...]:
    return search.once(gaps, wildcard.signals, policy.signals, policy.rules)


def _not_inherited(context: RuleContext, policy: Policy, tokens: list[str]) -> Iterator[Violation]:
    found = _gaps(context.search, context.robots.wildcard, policy)
    if not found:
        return
    alike: dict[tuple[bool, tuple[Gap, ...]], list[str]] = {}
    for key in tokens:
        earlier = [
            _gaps(context.search, parent.robots.wildcard, parent.robots.policy(key))
            for parent in context.unwaived_earlier(ID, key)
            if parent.robots.names(key)
        ]
        context.search.meter.spend(len(found) * (1 + sum(map(len, earlier))))
        unmeant = _without_spared(context, key, found)
        is_old = {gap: any(had_gap(then, gap) for then in earlier) for gap in unmeant}
        for old in set(is_old.values()):
            some = tuple(gap for gap in unmeant if is_old[gap] == old)
            alike.setdefault((old, some), []).append(key)
    for (old, some), keys in alike.items():
        line = context.robots.agents[keys[0]]
        yield Violation(line, tokens=keys, cause=_LostSignals(some), old=old)


def _without_spared(context: RuleContext, key: str, found: Sequence[Gap]) -> Sequence[Gap]:
    spared = exemption(context, key, context.robots).signals
    if not spared:
        return found
    stated = context.robots.wildcard.signals.keys
    wanted = {record for record, signal in stated if signal not in spared}
    return [gap for gap in found if gap.record in wanted and gap.key not in spared]


def _unstated(context: RuleContext, policy: Policy, tokens: list[str]) -> Iterator[Violation]:
    """Find the groups with no signal, where `*` has none to lose."""
    others_do = context.robots.uses_signals
    if not others_do and not context.config.require_signal:
        is_commit = context.comparison.mode is Mode.CHANGE
        if context.robots.names(TRAINING_TOKEN):
            return  # the shared name states the owner's choice
        tokens = [key for key in tokens if is_commit and _is_welcomed_to_train(context, key)]
    if not tokens or not context.can_fetch(policy):
        return
    established = others_do and any(
        parent.robots.uses_signals for parent in context.readable_earlier()
    )
    for key in tokens:
        named_in = [
            version for version in context.unwaived_earlier(ID, key) if version.robots.names(key)
        ]
        required = context.config.require_signal and not named_in
        old = (
            any(_was_unsignalled(version, key) for version in named_in)
            if others_do
            else bool(named_in)
        )
        severity = "error" if established or required else "warning"
        line = context.robots.agents[key]
        violation = Violation(
            line, key=UNSTATED, tokens=[key], cause=UNSTATED, severity=severity, old=old
        )
        if not others_do and not required:
            violation.hidden_by = ["dropped-disallow"]  # its advice may be to delete the group
        yield violation


def _is_welcomed_to_train(context: RuleContext, key: str) -> bool:
    """Whether a training crawler loses no more than `*` does, and the source could say no to it."""
    if key not in known() or not known()[key].is_for_training:
        return False
    robots = context.robots
    if closes_site(robots.policy(key)):
        return False  # the owner has chosen the few paths that it gets
    closes_more = context.search.once(
        first_opening, robots.policy(key).rules, robots.wildcard.rules
    )
    return not closes_more and can_state_signals(context)


def _was_unsignalled(parent: RuleContext, key: str) -> bool:
    policy = parent.robots.policy(key)
    return parent.robots.uses_signals and not policy.signals.records and parent.can_fetch(policy)


def _withdrawn_refusals(parent: RuleContext, context: RuleContext) -> Iterator[Violation]:
    before, after = parent.robots.wildcard, context.robots.wildcard
    if not context.robots.groups or not before.signals.records:
        return
    for change in signal_changes(context.search, before.signals, after.signals):
        answer = before.signals.topic(change.record, change.key).answer(change.example)
        if answer and change.before in REFUSALS and not change.after and context.can_fetch(after):
            said = code(f"{change.key}={change.before}")
            diagnostic = Diagnostic(
                f"`*` no longer says {said}, and says nothing in its place",
                [Label(answer.statement.line, "this is gone", earlier=True)],
                [
                    proof(f"{code(change.example)} now has no {code(change.key)} preference"),
                    remedy(f"put {said} back under `User-agent: *`, or state the value you mean"),
                ],
                [change.example],
            )
            line = context.robots.agents.get(EVERYONE)
            yield Violation(
                line,
                diagnostic,
                said,
                [EVERYONE],
                cause=said,
                severity="warning",
                hidden_by=["wildcard-removed"],
            )


def describe(context: RuleContext, violations: Sequence[Violation]) -> Diagnostic:
    loss = violations[0].cause
    if isinstance(loss, LostOptOut):
        return describe_lost_opt_out(context, loss, tokens_of(violations), ID)
    if not isinstance(loss, _LostSignals):
        return _describe_unstated(context, tokens_of(violations))
    tokens = tokens_of(violations)
    refusals = [gap for gap in loss.gaps if gap.key]
    first = (refusals or loss.gaps)[0]
    said = list(dict.fromkeys(gap.said for gap in refusals or loss.gaps))
    sources = dict.fromkeys(gap.line for gap in loss.gaps)
    lines = [addition.whole_line for addition in _additions(context, loss, tokens[0])]
    where = "the group" if len(violations) == 1 else "each group"
    lacks = code(first.key) if first.key else usual_spelling(first.record)
    return Diagnostic(
        f"{context.naming.who(tokens)} {'is' if len(tokens) == 1 else 'are'} not told "
        f"{listing(said, code)}, which `*` says",
        [
            *(Label(line, "only for crawlers without a group", primary=False) for line in sources),
            *(Label(context.robots.agents[key], "this group inherits no signal") for key in tokens),
        ],
        [
            proof(
                f"{context.naming.who(tokens[:1])} may fetch {code(first.url)}, with no "
                f"{lacks} stated"
            ),
            remedy(f"add to {where}:", lines, automatic=True),
            on_purpose(f"give the group its own value, or {context.naming.waiver(ID)}"),
        ],
        list(dict.fromkeys(gap.url for gap in loss.gaps)),
        consequence=_consequence(context, tokens, refusals),
    )


def _consequence(context: RuleContext, keys: Sequence[str], refusals: Sequence[Gap]) -> Consequence:
    naming = context.naming
    of_training = (*PURPOSE_KEYS[TRAINING].values(), *FORMER_TRAINING_KEYS)
    trainers = [key for key in keys if key in crawlers_for(TRAINING) and key not in SEARCH_CRAWLERS]
    if not trainers or all(gap.key not in of_training for gap in refusals):
        said = listing(list(dict.fromkeys(gap.said for gap in refusals)), code, 2)
        what = said or "the signal that it gives to other crawlers"
        return Consequence(Harm.OPENED, f"leaves {naming.for_heading(keys)} without {what}")
    who = naming.for_heading(trainers)
    had_opt_out = all(
        not told(context.search, context.previous, key, TRAINING).grants(ANY_PAGE)
        for key in trainers
    )
    if had_opt_out:
        return Consequence(Harm.OPT_OUT_LOST, f"ends the opt-out of AI training for {who}")
    return Consequence(Harm.OPT_OUT_LOST, f"leaves {who} out of the opt-out of AI training")


def _describe_unstated(context: RuleContext, tokens: list[str]) -> Diagnostic:
    url = context.search.open_url(context.robots.policy(tokens[0]).rules) or "/"
    why = ", though other groups have one" if context.robots.uses_signals else ""
    advice = [remedy(how_to_state(context))]
    if not context.robots.uses_signals and not context.config.require_signal:
        advice.append(remark(f"`require-signal = true` in `{CONFIG_NAME}` makes this an error"))
    return Diagnostic(
        f"{context.naming.who(tokens)} may fetch {code(url)} with no signal on how it may be "
        f"used{why}",
        [Label(context.robots.agents[key], "no signal in this group") for key in tokens],
        advice,
        [url],
        consequence=Consequence(
            Harm.NONE, f"gives {context.naming.for_heading(tokens)} a group with no signal"
        ),
    )


def _additions(context: RuleContext, loss: _LostSignals, token: str) -> tuple[Addition, ...]:
    theirs, own = context.robots.wildcard.signals, context.robots.policy(token).signals
    found: list[Addition] = []
    if spared := exemption(context, token, context.robots).signals:
        theirs = theirs.without(spared)
    for record in dict.fromkeys(gap.record for gap in loss.gaps):
        keys = dict.fromkeys(gap.key for gap in loss.gaps if gap.record == record and gap.key)
        context.search.meter.spend((len(theirs.statements) + len(own.statements)) ** 2)
        found += additions(theirs, own, record, keys)
    return tuple(found)


def fix(context: RuleContext, violations: Sequence[Violation]) -> list[Edit]:
    from robots_hook.robots.edits.placement import target_groups

    needs: dict[str, tuple[Addition, ...]] = {}
    for violation in violations:
        loss = violation.cause
        if isinstance(loss, _LostSignals) and (
            need := _additions(context, loss, violation.tokens[0])
        ):
            needs.update(dict.fromkeys(violation.tokens, need))
    return [
        edit
        for target, need in target_groups(context.robots, needs)
        for edit in _edits(context, target, need)
    ]


def _edits(context: RuleContext, target: TargetGroup, need: tuple[Addition, ...]) -> Iterator[Edit]:
    """Add signals to a group. A line that it already has for the same path is extended."""
    from robots_hook.robots.edits.placement import add_signals

    sound = [
        statement
        for statement in target.group.statements
        if not statement.faults and not target.is_shared
    ]
    extendable = {(statement.record, statement.scope): statement.line for statement in sound}
    new_lines = []
    for addition in need:
        if line := extendable.get((addition.record, addition.scope)):
            yield replace(line, line.with_value(f"{line.value.rstrip(', ')}, {addition.items}"))
        else:
            new_lines.append(addition.whole_line)
    if new_lines:
        yield add_signals(context.robots, target, new_lines)


_BEFORE = "User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n"
RULE = LintRule(
    ID,
    "error",
    __doc__,
    failing=Example(_BEFORE + "\nUser-agent: GPTBot\nAllow: /\n", _BEFORE),
    passing=Example(
        _BEFORE + "\nUser-agent: GPTBot\nContent-Signal: ai-train=no\nAllow: /\n", _BEFORE
    ),
    find=find,
    describe=describe,
    fix=Fix(fix, only_copies=True),
    reference="https://contentsignals.org/",
)
