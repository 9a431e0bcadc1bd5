"""A crawler's name is retired, misspelt, or only the name of its company or product.

The group then misses the crawler that it was written for: Googlebot does not read a group for
`Google`. A name that is only missing from our table never raises this. Neither does one whose
right name is in the file too, unless it closes the site to an AI product whose crawler stays open.

A retired name, a company or a product is raised only where it matters: the crawler that is meant
may fetch what the group closes, or is shut out while the group lets in.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from functools import cache

from robots_hook.lint.advice import Advice, Diagnostic, Label, proof, remark, remedy
from robots_hook.lint.rule import Example, LintRule, RuleContext
from robots_hook.lint.violation import Violation
from robots_hook.quoting import code, name
from robots_hook.robots.crawlers.table import (
    SEARCH_CRAWLERS,
    Crawler,
    introduce,
    is_ai_product,
    known,
    lookup,
    tokens_behind,
    vendor_remark,
)
from robots_hook.robots.diff.access import closes_site, differing_url, first_opening
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.tokens import EVERYONE

# Shorter names differ from other real crawlers by one letter: `bingbot`, `pingbot`.
_LONG_NAME = 9


class _Fault(Enum):
    """What is wrong with a name. The right one follows these words."""

    RETIRED = "is retired; its successor is"
    MISSPELT = "is one slip away from"
    BRAND = "names a company or a product; its crawler is"


def find(context: RuleContext) -> Iterator[Violation]:
    robots = context.robots
    for key, line in robots.agents.items():
        if key == EVERYONE:
            continue
        meant, fault = _meant(key)
        if not meant:
            continue
        own, theirs = robots.policy(key), robots.policy(meant.token.lower())
        is_named = robots.names(meant.token.lower())
        if is_named and not (is_ai_product(key) and closes_site(own) and not closes_site(theirs)):
            continue
        url = differing_url(context.search, own.rules, theirs.rules)
        if fault is not _Fault.MISSPELT and not (url := _missed_url(context, own, theirs)):
            continue
        advice = []
        if url:
            verdict = "allowed" if robots.allows(meant.token, url) else "disallowed"
            advice.append(
                proof(f"{code(url)} is {verdict} to {meant.token}, which does not read this group")
            )
        diagnostic = Diagnostic(
            f"{name(line.value)} {fault.value} {introduce(meant.token)}",
            [Label(line, f"this does not name {meant.token}")],
            [*advice, *_remedies(context, key, meant)],
            [url] if url else [],
        )
        yield Violation(line, diagnostic, tokens=[key], cause=meant.token)


def _missed_url(context: RuleContext, own: Policy, theirs: Policy) -> str | None:
    """A URL that the group closes in vain, or any that it opens in vain to a crawler shut out."""
    opening = context.search.once(first_opening, own.rules, theirs.rules)
    if not opening and closes_site(theirs):
        opening = context.search.once(first_opening, theirs.rules, own.rules)
    return opening.url if opening else None


def _remedies(context: RuleContext, key: str, meant: Crawler) -> Iterator[Advice]:
    token, robots = meant.token, context.robots
    if is_ai_product(key) and token.lower() in SEARCH_CRAWLERS:
        yield remedy(f"{context.naming.leaving([key])}, since no crawler reads it")
        yield remark(
            f"its answers come from {token}'s index, so to close that would also take the site out "
            "of search. A page can opt out with a robots `<meta>` tag"
        )
    elif robots.names(token.lower()):
        where = context.naming.where(robots.agents[token.lower()])
        yield remedy(f"if you mean {token}, move `User-agent: {token}` from {where} to this group")
    else:
        yield remedy(f"if you mean {token}, add `User-agent: {token}` to this group")
        if fallback := vendor_remark(token.lower(), robots):
            yield remark(fallback)


def _meant(key: str) -> tuple[Crawler | None, _Fault]:
    """The crawler that a name was most likely written for, and what is wrong with the name."""
    if key in known() and known()[key].successor:
        return lookup(known()[key].successor), _Fault.RETIRED
    if key not in known() and (crawler := _slipped_from(key)):
        return crawler, _Fault.MISSPELT
    tokens = tokens_behind(key)
    return lookup(tokens[0]) if tokens else None, _Fault.BRAND


def _slipped_from(key: str) -> Crawler | None:
    if len(key) > 40 or not key.isascii() or any(mark in key for mark in ",;:*\"'"):
        return None
    bare = _bare(key)
    slips = _slips()
    if bare in slips:
        return slips[bare]
    # One letter too many, or one wrong.
    shorter = _each_letter_dropped(bare) if len(bare) >= _LONG_NAME else []
    for place, rest in enumerate(shorter):
        crawler = slips.get(rest)
        right = _bare(crawler.token.lower()) if crawler else ""
        if len(right) >= _LONG_NAME and rest in (right, right[:place] + right[place + 1 :]):
            return None if bare[place].isdigit() else crawler
    return None


def _bare(key: str) -> str:
    return key.replace("-", "").replace("_", "").replace(" ", "").replace(".", "")


def _each_letter_dropped(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(len(word))]


@cache
def _slips() -> dict[str, Crawler]:
    """Known names, without separators, and with a letter swapped, doubled or dropped."""
    slips: dict[str, Crawler] = {}
    for key, crawler in known().items():
        if crawler.token.rpartition("-")[2].isupper():
            continue  # other initials name another crawler: SemrushBot-SA, SemrushBot-SWA
        word = _bare(key)
        places = range(len(word) - 1) if len(word) > 4 else ()
        variants = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in places]
        variants += [word[: at + 1] + word[at:] for at in places]
        # Without its first letter a name is often another one: OAI-SearchBot, AISearchBot.
        if len(word) >= _LONG_NAME - 1:
            variants += _each_letter_dropped(word)[1:]
        slips.update(dict.fromkeys(variants, crawler))
    return slips | {_bare(key): crawler for key, crawler in known().items()}


RULE = LintRule(
    "unknown-token",
    "warning",
    __doc__,
    failing=Example("User-agent: GTPBot\nDisallow: /\n"),
    passing=Example("User-agent: MyOwnCrawler\nDisallow: /\n"),
    find=find,
)
