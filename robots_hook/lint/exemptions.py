"""What a crawler's own group need not repeat from `*`, as a plain value for the rules."""

from typing import NamedTuple

from robots_hook.lint.assets import asset_disallows
from robots_hook.lint.promises.coverage import promises_of, scope, sparing
from robots_hook.lint.rule import RuleContext
from robots_hook.robots.crawlers.table import SEARCH_CRAWLERS
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.tokens import token_key


class Exemption(NamedTuple):
    globs: frozenset[str]  # of Disallows
    signals: frozenset[str]  # their keys, such as `ai-train`
    is_an_exception: bool  # some promise has it in its `except`


def exemption(context: RuleContext, key: str, robots: Robots) -> Exemption:
    """What one crawler is exempt from in some version of the file.

    A promise about everyone exempts the crawlers in its `except`. A search crawler is also exempt
    from Disallows of scripts and styles, since it needs those to render a page.
    """
    promises = sparing(context, key)
    globs = {scope(promise).glob for promise in promises if promise.kind == "disallow"}
    if key in SEARCH_CRAWLERS:
        globs |= context.search.once(asset_disallows, robots.wildcard.rules, context.site)
    signals = {promise.subject for promise in promises if promise.kind == "signals"}
    excepted = (token for promise in promises_of(context) for token in promise.exceptions)
    return Exemption(frozenset(globs), frozenset(signals), key in map(token_key, excepted))
