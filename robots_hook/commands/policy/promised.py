"""The promises that are about one cell of the page, and whether they hold."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from robots_hook.commands.policy.uses import CrawlerUse
from robots_hook.config.settings import Promise
from robots_hook.lint.promises.coverage import (
    closes_all,
    covers,
    is_to_stay_open,
    scope,
    signal_record,
)
from robots_hook.lint.promises.keeping import Keeping
from robots_hook.lint.rule import RuleContext
from robots_hook.lint.violation import tokens_of
from robots_hook.robots.crawlers.table import PURPOSES, is_search_first
from robots_hook.robots.protocol.signals import PURPOSE_KEYS, TRAINING
from robots_hook.robots.protocol.tokens import EVERYONE, TRAINING_TOKEN, token_key
from robots_hook.robots.terms import Terms


class Promised(NamedTuple):
    is_locked: bool
    state: str  # `holds`, `broken` or `unknown`


def promised(
    context: RuleContext, kept: Mapping[Promise, Keeping], use: CrawlerUse, found: Terms
) -> Promised | None:
    keys = {use.key} if context.robots.names(use.key) else {use.key, EVERYONE}
    covering = [promise for promise in kept if _covers(promise, use)]
    if use.purpose == TRAINING and is_search_first(use.key, TRAINING):
        # Only the shared name opts Microsoft out.
        covering += [promise for promise in kept if covers(promise, TRAINING_TOKEN)]
        keys.add(TRAINING_TOKEN)
    paths = {path for promise in covering if closes_all(promise) for path in promise.carve_outs}
    if found.answer == "only":
        paths.update(found.paths, found.exceptions)
    promises = [promise for promise in covering if _is_about(promise, use, paths)]
    for promise in promises:
        if not keys.isdisjoint(tokens_of(kept[promise].breaches)):
            return Promised(promise.locked, "broken")
    if found.is_closed:  # something else closes it, which a promise to stay open gives way to
        promises = [promise for promise in promises if not is_to_stay_open(promise)]
    if not promises:
        return None
    is_sure = context.document.is_fully_read and context.side.is_served
    return Promised(all(promise.locked for promise in promises), "holds" if is_sure else "unknown")


def _covers(promise: Promise, use: CrawlerUse) -> bool:
    """Whether a promise covers a crawler for this purpose, and not only for another that it has."""
    if not covers(promise, use.key):
        return False
    with_a_purpose = {role for roles in PURPOSES.values() for role in roles}
    if use.key in map(token_key, promise.tokens) or with_a_purpose.isdisjoint(promise.roles):
        return True
    return not set(promise.roles).isdisjoint(PURPOSES.get(use.purpose, ()))


def _is_about(promise: Promise, use: CrawlerUse, licensed: Collection[str]) -> bool:
    """Whether a promise is about the whole site or a licence. One to close `/admin/` is neither."""
    if promise.kind == "signals":
        return PURPOSE_KEYS.get(use.purpose, {}).get(signal_record(promise)) == promise.subject
    return promise.kind == "not-blocked" or scope(promise).is_blanket or promise.subject in licensed
