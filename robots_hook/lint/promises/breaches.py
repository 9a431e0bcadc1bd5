"""A URL for which a promise fails."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from robots_hook.config.settings import Promise
from robots_hook.lint.promises.coverage import (
    covered_keys,
    covers,
    excepted,
    in_scope,
    opposite_kind,
    promised_in,
    promises_of,
    scope,
    signal_record,
    twin_of,
)
from robots_hook.lint.rule import RuleContext
from robots_hook.lint.violation import Violation
from robots_hook.robots.crawlers.table import crawlers_for
from robots_hook.robots.diff.overlap import ANY_PAGE
from robots_hook.robots.diff.search import Demand, Search
from robots_hook.robots.diff.signals import says, says_other_than
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import Rule
from robots_hook.robots.protocol.ruleset import RuleSet
from robots_hook.robots.protocol.signals import ANSWERS, PURPOSE_KEYS
from robots_hook.robots.protocol.tokens import EVERYONE, token_key


class Deciders(NamedTuple):
    """All that decides a promise for one crawler."""

    own: Policy
    wildcard: Policy
    excepted: RuleSet


class Breach(NamedTuple):
    promise: Promise
    url: str
    is_site_closed: bool = False
    is_held: bool = False  # the change itself cannot lift this promise
    is_waiting: bool = False  # for a narrower lock to be committed
    is_by_signal: bool = False  # a signal refuses search, though the URL may be fetched


def breaches(
    context: RuleContext, promise: Promise, bound: Callable[[str], Sequence[RuleContext]]
) -> Iterator[Violation]:
    """Each crawler for which the text proves a promise broken.

    `bound` gives the earlier versions for which the same was promised for a crawler.
    """
    if promise.kind == "not-blocked" and (url := _closed_site(context)):
        was_closed = any(map(_closed_site, bound(EVERYONE)))
        wildcard = context.robots.wildcard
        line = wildcard.cite(wildcard.rules.decide(url))
        cause = Breach(promise, url, is_site_closed=True)
        yield Violation(line, key=promise.claim, tokens=[EVERYONE], cause=cause, old=was_closed)
        return
    if promise.kind == "not-blocked" and context.robots.uses_signals:
        yield from _refusals_of_search(context, promise, bound)
    for key in covered_keys(context, promise):
        url = breach_url(context, promise, key)
        if not url or not _is_proved(context, promise, key, url):
            continue
        parents = [parent for parent in bound(key) if _is_settled(parent, promise, key)]
        is_old = _was_already_left_out(context, parents, promise, key)
        fresh = None if is_old else breach_url(context, promise, key, parents)
        is_waiting = bool(fresh) and _waits_for_a_lock(context, promise, key)
        yield Violation(
            _culprit(context, promise, key, fresh or url),
            key=promise.claim,
            tokens=[key],
            cause=Breach(promise, fresh or url, is_waiting=is_waiting),
            severity="warning" if is_waiting else None,
            glob=scope(promise).glob,
            old=not fresh,
        )


def _refusals_of_search(
    context: RuleContext, promise: Promise, bound: Callable[[str], Sequence[RuleContext]]
) -> Iterator[Violation]:
    """Each search crawler that a signal asks not to use the site for search."""
    for key in crawlers_for("search"):
        if covers(promise, key) and (refusal := _refusal_of_search(context, key)):
            url, line = refusal
            yield Violation(
                line,
                key=f"{promise.claim} by a signal",
                tokens=[key],
                cause=Breach(promise, url, is_by_signal=True),
                old=any(_refusal_of_search(parent, key) for parent in bound(key)),
            )


def _refusal_of_search(context: RuleContext, key: str) -> tuple[str, Line] | None:
    """A URL for which a signal refuses search, with that line.

    As with a Disallow, a part of the site that `*` refuses too does not count.
    """
    search, policy, wildcard = context.search, context.robots.policy(key), context.robots.wildcard
    for record, signal in PURPOSE_KEYS["search"].items():
        own, theirs = policy.signals.topic(record, signal), wildcard.signals.topic(record, signal)
        refusal = ANSWERS[record][0]
        demands = [search.allowed(policy.rules), says(search, own, refusal)]
        if own.value(ANY_PAGE) != refusal:
            demands.append(says_other_than(search, theirs, refusal))
        if own.answers and (url := search.example("/*", *demands)) and (answer := own.answer(url)):
            return url, answer.statement.line
    return None


def _waits_for_a_lock(context: RuleContext, promise: Promise, key: str) -> bool:
    """Whether a new promise fails only where a lock, which this change narrows, asked for that.

    The change cannot keep the promise, since a narrower lock counts only once it is committed.
    """
    opposite = opposite_kind(promise)
    if not context.earlier or not opposite:
        return False
    search, before, now = context.search, promises_of(context.earlier[0]), promises_of(context)
    locks = [lock for lock in before if lock.locked and lock.kind == opposite and covers(lock, key)]
    rivals = [other for other in now if other.kind == opposite and covers(other, key)]
    if not locks or promised_in(before, promise, key):
        return False
    own = _deciders(context, promise, key)
    [failing] = _failing(search, promise, own)
    glob = scope(promise).glob
    if any(search.example(glob, *failing, *_asked(search, now, other, key)) for other in rivals):
        return False  # the new promises contradict each other
    unasked = [[*_unasked(search, before, lock, key)] for lock in locks]
    return not any(search.example(glob, *failing, *way) for way in product(*unasked))


def _asked(search: Search, promises: Sequence[Promise], promise: Promise, key: str) -> list[Demand]:
    """Demand a URL that a promise of `allow` or `disallow` is about."""
    own = in_scope(promise)
    return [search.disallowed(own), search.allowed(excepted(promises, promise, key))]


def _unasked(
    search: Search, promises: Sequence[Promise], promise: Promise, key: str
) -> list[Demand]:
    """The two ways in which such a promise is not about a URL."""
    own = in_scope(promise)
    return [search.allowed(own), search.disallowed(excepted(promises, promise, key))]


def _is_proved(context: RuleContext, promise: Promise, key: str, url: str) -> bool:
    """Whether a breach stands, whatever the code that is not read adds to the text."""
    if context.document.is_fully_read:
        return True
    output, policy = context.output, context.robots.policy(key)
    has_unknown_rule = any(map(output.holds_unknown, policy.rule_lines))
    if not (context.document.may_hide_lines or output.unread or has_unknown_rule):
        return True
    line = _culprit(context, promise, key, url)
    is_its_own_rule = key in context.robots.agents and line and line.key != "user-agent"
    return bool(is_its_own_rule and line and not output.holds_unknown(line))


def _is_settled(version: RuleContext, promise: Promise, key: str) -> bool:
    """Whether a text either keeps a promise for a crawler, or proves it broken."""
    if version.document.is_fully_read:
        return True
    url = breach_url(version, promise, key)
    return not url or _is_proved(version, promise, key, url)


def breach_url(
    context: RuleContext, promise: Promise, key: str, held_in: Sequence[RuleContext] = ()
) -> str | None:
    earlier = tuple(_deciders(version, promise, key) for version in held_in)
    return context.search.once(_counterexample, promise, _deciders(context, promise, key), earlier)


def breaking_lines(context: RuleContext, promise: Promise, violation: Violation) -> list[Line]:
    """Each rule of a violation's crawler that breaks a promise of `allow` or `disallow`.

    Where the violation is new, a rule that broke the promise before the change is left out.
    """
    key = violation.tokens[0]
    told = _deciders(context, promise, key)
    earlier = tuple(
        _deciders(parent, promise, key)
        for parent in context.earlier
        if not violation.old and promised_in(promises_of(parent), promise, key)
    )
    rules = context.search.once(_breaking_rules, promise, told, earlier)
    return sorted((told.own.line_of[rule] for rule in rules), key=lambda line: line.number)


def _breaking_rules(
    search: Search, promise: Promise, told: Deciders, earlier: tuple[Deciders, ...]
) -> list[Rule]:
    rules, glob = told.own.rules, scope(promise).glob
    held = [_holding(search, promise, then) for then in earlier]
    found = []
    for rule in search.near(rules, glob, allow=promise.kind == "disallow"):
        ways = product(_failing(search, promise, told), *held)
        decides = search.decided_by(rules, rule)
        if any(search.overlaps(glob, rule.glob, decides, *chain(*way)) for way in ways):
            found.append(rule)
    return found


def _was_already_left_out(
    context: RuleContext, parents: Sequence[RuleContext], promise: Promise, key: str
) -> bool:
    """Whether a role's crawler was left out already, as one is that an upgrade adds to the role."""
    is_by_role = bool(promise.roles) and key not in map(token_key, promise.tokens)
    if not is_by_role or promise.kind != "disallow" or context.robots.names(key):
        return False
    return any(
        not parent.robots.names(key) and breach_url(parent, promise, key) for parent in parents
    )


def _closed_site(context: RuleContext) -> str | None:
    """A URL that a block-everything rule of `*` decides, whatever Allows remain."""
    rules, search = context.robots.wildcard.rules, context.search
    for rule in rules.disallows:
        if rule.is_blanket and (url := search.example("/*", search.decided_by(rules, rule))):
            return url
    return None


def _deciders(context: RuleContext, promise: Promise, key: str) -> Deciders:
    robots, left_out = context.robots, excepted(promises_of(context), promise, key)
    return Deciders(robots.policy(key), robots.wildcard, left_out)


def _failing(search: Search, promise: Promise, told: Deciders) -> list[list[Demand]]:
    """The ways in which a URL breaks a promise. It must meet all the demands of one."""
    rules, signals = told.own.rules, told.own.signals
    if promise.kind == "disallow":
        return [[search.allowed(rules), search.allowed(told.excepted)]]
    if promise.kind == "signals":
        topic = signals.topic(signal_record(promise), promise.subject)
        ways = [[search.allowed(rules), says_other_than(search, topic, promise.value)]]
        if twin := twin_of(promise):
            other = signals.topic(twin.record, twin.key)
            ways.append([search.allowed(rules), says(search, other, twin.opposite)])
        return ways
    demands = [search.disallowed(rules), search.allowed(told.excepted)]
    if promise.kind == "not-blocked":
        demands.append(search.allowed(told.wildcard.rules))
    return [demands]


def _holding(search: Search, promise: Promise, told: Deciders) -> list[list[Demand]]:
    """The ways in which a URL keeps a promise."""
    rules, signals = told.own.rules, told.own.signals
    if promise.kind == "signals":
        stated = [
            says(search, signals.topic(signal_record(promise), promise.subject), promise.value)
        ]
        if twin := twin_of(promise):
            other = signals.topic(twin.record, twin.key)
            stated.append(says_other_than(search, other, twin.opposite))
        return [[search.disallowed(rules)], stated]
    kept = search.disallowed(rules) if promise.kind == "disallow" else search.allowed(rules)
    ways = [[kept], [search.disallowed(told.excepted)]]
    if promise.kind == "not-blocked":
        ways.append([search.disallowed(told.wildcard.rules)])
    return ways


def _counterexample(
    search: Search, promise: Promise, told: Deciders, earlier: tuple[Deciders, ...]
) -> str | None:
    """A URL for which the promise fails now, and held in the earlier versions."""

    def deciding(version: Deciders) -> tuple[object, ...]:
        wildcard = version.wildcard.rules if promise.kind == "not-blocked" else None
        return version.own.rules, version.own.signals.content, version.excepted, wildcard

    follows_wildcard = promise.kind == "not-blocked" and told.own.rules is told.wildcard.rules
    if follows_wildcard or deciding(told) in map(deciding, earlier):
        return None
    held = [_holding(search, promise, then) for then in earlier]
    for ways in product(_failing(search, promise, told), *held):
        if url := search.example(scope(promise).glob, *chain(*ways)):
            return url
    return None


def _culprit(context: RuleContext, promise: Promise, key: str, url: str) -> Line | None:
    """The line of the crawler's own group that decides. `*` is not at fault for a few crawlers."""
    policy, agent = context.robots.policy(key), context.robots.agents.get(key)
    if promise.kind == "signals":
        answer = policy.signals.topic(signal_record(promise), promise.subject).answer(url)
        if answer and answer.value == promise.value and (twin := twin_of(promise)):
            answer = policy.signals.topic(twin.record, twin.key).answer(url)
        line = answer.statement.line if answer else None
    else:
        line = policy.cite(policy.rules.decide(url))
    return (line or agent) if agent or promise.kind != "disallow" else None
