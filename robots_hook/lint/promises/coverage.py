"""Which promises cover a source, and for which crawlers. Every command asks this module."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from robots_hook.config.settings import Promise, applies_to
from robots_hook.lint.rule import RuleContext
from robots_hook.robots.crawlers.table import known
from robots_hook.robots.protocol.patterns import Rule, matches, permits, read_rule
from robots_hook.robots.protocol.ruleset import RuleSet, ruleset
from robots_hook.robots.protocol.signals import ANSWERS, PURPOSE_KEYS, SIGNAL, USAGE, WHOLE_SITE
from robots_hook.robots.protocol.tokens import EVERYONE, TRAINING_TOKEN, is_policy_token, token_key
from robots_hook.sites.side import Side, Stage


def covers_source(promise: Promise, side: Side) -> bool:
    """Whether a promise is about a source."""
    if side.is_excluded or side.stage is Stage.SAMPLE or not applies_to(promise, side.path):
        return False
    # Staging may be closed, unless the promise's own `files` names it.
    return not (side.stage is Stage.STAGING and is_to_stay_open(promise) and not promise.files)


def promises_for(side: Side) -> list[Promise]:
    """The promises of a source's own configuration that cover it."""
    return [promise for promise in side.config.promises if covers_source(promise, side)]


def promises_of(context: RuleContext) -> list[Promise]:
    return promises_for(context.side)


def waivable_promises(context: RuleContext) -> list[Promise]:
    """The promises that a waiver or a setting may lift. `locks.py` judges the others."""
    return [promise for promise in promises_of(context) if not promise.locked]


def may_close_on_purpose(context: RuleContext) -> bool:
    """Whether a waiver is enough to close a site, since no lock says that it stays open."""
    promises = (
        promise for version in (context, *context.earlier) for promise in promises_of(version)
    )
    return not any(promise.locked and is_to_stay_open(promise) for promise in promises)


def covers(promise: Promise, key: str) -> bool:
    """Whether a promise is about a crawler."""
    if key in map(token_key, promise.exceptions):
        return False
    if not promise.tokens and not promise.roles:
        return not is_policy_token(key)
    if key in map(token_key, promise.tokens):
        return True
    if is_policy_token(key):
        # A shared group for less than the whole site would consent to all the rest.
        is_whole = closes_all(promise) and not promise.carve_outs and not promise.exceptions
        return key == TRAINING_TOKEN and "ai-training" in promise.roles and is_whole
    return key in known() and known()[key].has_role(promise.roles)


def spared_keys(promise: Promise) -> list[str]:
    """The crawlers that a promise about `*` leaves out, so that they need a group of their own."""
    keys = map(token_key, promise.exceptions) if covers(promise, EVERYONE) else ()
    return [key for key in keys if not is_policy_token(key)]


def unnamed_exceptions(context: RuleContext) -> list[str]:
    """The crawlers that read `*`, though some promise about `*` leaves them out."""
    keys = (key for promise in promises_of(context) for key in spared_keys(promise))
    return [key for key in keys if not context.robots.names(key)]


def sparing(context: RuleContext, key: str) -> list[Promise]:
    """The promises about `*` that leave a crawler out. To tell it something else is on purpose."""
    if not context.config.promises:
        return []
    return [promise for promise in promises_of(context) if key in spared_keys(promise)]


def promised_in(promises: Iterable[Promise], promise: Promise, key: str) -> bool:
    """Whether one of some promises claims all that this one does, for a crawler."""
    is_for_the_site = key == EVERYONE and promise.kind == "not-blocked"
    return any(
        other.claim == promise.claim
        and set(other.carve_outs) <= set(promise.carve_outs)
        and (is_for_the_site or covers(other, key))
        for other in promises
    )


def covered_keys(context: RuleContext, promise: Promise) -> list[str]:
    """The crawlers to check a promise for. `*` stands for all that the file does not name."""
    keys = [EVERYONE, *context.robots.agents, *map(token_key, promise.tokens)]
    if promise.roles:
        keys += [key for key, crawler in known().items() if not crawler.successor]
    if _is_closed_staging(context) and not context.robots.names(TRAINING_TOKEN):
        keys = [key for key in keys if key != TRAINING_TOKEN]
    return [key for key in dict.fromkeys(keys) if covers(promise, key)]


def _is_closed_staging(context: RuleContext) -> bool:
    """Whether this is a staging file that leaves nothing for the shared opt-out to refuse."""
    if context.side.stage is not Stage.STAGING:
        return False
    return not any(context.can_fetch(context.robots.policy(key)) for key in (EVERYONE, "bingbot"))


def scope(promise: Promise) -> Rule:
    """The URLs that a promise is about, as a rule."""
    return read_rule(promise.subject, promise.kind == "allow") or WHOLE_SITE


def in_scope(promise: Promise) -> RuleSet:
    """The same URLs, as those that a set of rules disallows."""
    return ruleset([scope(promise)._replace(allow=False)])


def opposite_kind(promise: Promise) -> str | None:
    return {"allow": "disallow", "disallow": "allow"}.get(promise.kind)


def signal_record(promise: Promise) -> str:
    """The record in which a promised signal is written."""
    return USAGE if promise.value in ANSWERS[USAGE] else SIGNAL


def is_to_stay_open(promise: Promise) -> bool:
    return promise.kind in ("allow", "not-blocked")


def closes_all(promise: Promise) -> bool:
    return promise.kind == "disallow" and scope(promise).is_blanket


def promised_closed(promises: Sequence[Promise], key: str) -> RuleSet:
    """What these promises close to a crawler."""
    rules: list[Rule] = []
    for promise in promises:
        if promise.kind == "disallow" and covers(promise, key):
            rules += [scope(promise), *_rules(promise.carve_outs, allow=True)]
    return ruleset(rules)


def excepted(promises: Sequence[Promise], promise: Promise, key: str) -> RuleSet:
    """What a promise does not ask for, as the URLs that a set of rules disallows."""
    if promise.kind == "not-blocked":
        return promised_closed(promises, key)
    if promise.kind == "allow":
        return promised_closed([other for other in promises if _wins(other, promise)], key)
    return ruleset(_rules(promise.carve_outs, allow=False))


def promising_open(context: RuleContext, key: str, url: str) -> Promise | None:
    """A promise of `allow` that asks for a URL to be open to a crawler."""
    promises = promises_of(context)
    for promise in promises:
        if promise.kind != "allow" or not covers(promise, key):
            continue
        is_asked_for = permits(excepted(promises, promise, key).decide(url))
        if is_asked_for and matches(scope(promise).glob, url):
            return promise
    return None


def _wins(other: Promise, allow: Promise) -> bool:
    """Whether a promise's `disallow` wins over an `allow`."""
    if other.kind != "disallow" or allow.subject in other.carve_outs:
        return False
    return scope(other).length > scope(allow).length or bool(other.roles and allow.roles)


def _rules(patterns: Sequence[str], *, allow: bool) -> list[Rule]:
    return [rule for pattern in patterns if (rule := read_rule(pattern, allow))]


def same_table(promises: Sequence[Promise], promise: Promise, kind: str) -> list[str]:
    """The patterns in one list of a promise's own `[[expect]]`."""
    blank = promise._replace(kind=kind, subject="", value="", carve_outs=())
    siblings = [other for other in promises if other._replace(subject="", carve_outs=()) == blank]
    return [other.subject for other in siblings]


class Twin(NamedTuple):
    """A promised signal, as the other record spells it."""

    record: str
    key: str
    value: str
    opposite: str


def twin_of(promise: Promise) -> Twin | None:
    if promise.kind != "signals":
        return None
    record = signal_record(promise)
    other = USAGE if record == SIGNAL else SIGNAL
    for keys in PURPOSE_KEYS.values():
        if keys[record] == promise.subject:
            place = ANSWERS[record].index(promise.value)
            return Twin(other, keys[other], ANSWERS[other][place], ANSWERS[other][1 - place])
    return None
