"""The crawler table, `crawlers.tsv`. Its rows run from the best known to the least."""

import os
import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from robots_hook.quoting import listing, name
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.tokens import EVERYONE, is_policy_token, token_key

TABLE_DATE = "2026-08-22"  # of the last public list that `crawlers.tsv` has in full
ROLES = {
    "search": "search",
    "ai-training": "AI training",
    "ai-search": "AI search",
    "user-fetch": "fetches for a user",
    "control": "a name for opting out",
    "ads": "ads",
    "preview": "link previews",
    "archive": "archive",
    "seo": "SEO",
    "other": "other",
    "unknown": "AI of unknown purpose",
}
# What owners decide by, and the roles that serve each.
PURPOSES = {
    "search": ("search",),
    "AI search": ("ai-search", "user-fetch"),
    "AI training": ("ai-training",),
    "link previews": ("preview",),
}


# The tokens by which each AI product reads a site. Copilot has only its company's search crawler.
_AI_PRODUCTS = {
    "chatgpt": ("ChatGPT-User", "OAI-SearchBot", "GPTBot"),
    "gpt": ("GPTBot",),
    "searchgpt": ("OAI-SearchBot",),
    "claude": ("ClaudeBot", "Claude-SearchBot", "Claude-User"),
    "gemini": ("Google-Extended",),
    "bard": ("Google-Extended",),
    "llama": ("meta-externalagent",),
    "copilot": ("bingbot",),
}
_PRODUCTS = {
    **dict.fromkeys(("bing", "msn"), "microsoft"),
    **dict.fromkeys(("facebook", "instagram"), "meta"),
    "siri": "apple",
    "alexa": "amazon",
    "tiktok": "bytedance",
    "twitter": "x",
}


SEARCH_CRAWLERS = ("googlebot", "bingbot")
# The names that ai.robots.txt lists with a version. People paste them as they are.
LISTED_WITH_VERSION = ("iaskspider/2.0", "mistralai-user/1.0")
_LEADING = 4  # crawlers, with which a list for a purpose starts
_BEYOND = "not in the robots.txt standard"


class Crawler(NamedTuple):
    token: str
    operator: str  # empty where it is not known
    roles: tuple[str, ...]  # the main one first
    fallback: str  # the token whose group it is said to try before `*`
    fallback_evidence: str
    ignores_wildcard: str
    # Who says that it may ignore robots.txt: `vendor`, or `reported` by others. With `always`, its
    # vendor says that it never reads the file.
    ignores_file: str
    also_serves: str  # the purposes for which its company uses what it fetches for search
    shared_name: str  # `own-group-first` where a group that names it replaces the shared opt-out
    successor: str  # set where the token is retired
    evidence: str  # `vendor`, `quoted` from the vendor's page by others, or `unconfirmed`
    source: str

    @property
    def is_ai(self) -> bool:
        """Whether it mainly fetches for AI."""
        ai_role = self.roles[0] in ("ai-training", "ai-search", "user-fetch")
        return ai_role and self.ignores_wildcard == "no"

    @property
    def is_for_training(self) -> bool:
        return "ai-training" in self.roles and not self.successor

    @property
    def follows_wildcard(self) -> bool:
        """Whether, without a group of its own, nothing is known to keep it from obeying `*`."""
        has_other_group = self.fallback.lower() in SEARCH_CRAWLERS
        ignores_it = self.ignores_wildcard == "yes" or self.ignores_file == "always"
        return not (self.successor or has_other_group or ignores_it)

    @property
    def puts_own_group_first(self) -> bool:
        """Whether its company says that a group for it comes before `__usage_ai-training`."""
        return self.shared_name == "own-group-first"

    def has_role(self, roles: Collection[str]) -> bool:
        return not set(roles).isdisjoint(self.roles)


@cache
def known() -> dict[str, Crawler]:
    with open(os.path.join(os.path.dirname(__file__), "crawlers.tsv"), encoding="utf-8") as file:
        rows = [row.split("\t") for row in file.read().splitlines()[1:]]
    return {
        token.lower(): Crawler(token, operator, tuple(roles.split(",")), *rest)
        for token, operator, roles, *rest in rows
    }


def best_known_first(tokens: Iterable[str]) -> list[str]:
    return sorted(tokens, key=rank)


def rank(token: str) -> int:
    """A token's place, from `*` and the best-known crawlers to those that we do not know."""
    return _ranks().get(token_key(token), len(_ranks()))


@cache
def _ranks() -> dict[str, int]:
    return {key: rank for rank, key in enumerate([EVERYONE, *known()])}


@cache
def run_by(operator: str) -> dict[str, Crawler]:
    """An operator's crawlers that are not retired."""
    return {
        key: crawler
        for key, crawler in known().items()
        if crawler.operator == operator and not crawler.successor
    }


@cache
def serving(purpose: str) -> dict[str, Crawler]:
    """The crawlers of a purpose. The best known of those that are made for it come first."""
    own = [key for key, crawler in known().items() if crawler.has_role(PURPOSES[purpose])]
    with_other_uses = [key for key, crawler in known().items() if crawler.also_serves]
    of_search = [key for key in with_other_uses if is_search_first(key, purpose)]
    return {key: known()[key] for key in (*own[:_LEADING], *of_search, *own[_LEADING:])}


@cache
def crawlers_for(purpose: str) -> dict[str, Crawler]:
    """The crawlers of a purpose that are not retired, the best known first."""
    return {key: crawler for key, crawler in serving(purpose).items() if not crawler.successor}


def is_search_first(key: str, purpose: str | None) -> bool:
    """Whether a search crawler serves this purpose only through its company's other uses."""
    return key in known() and purpose in known()[key].also_serves.split(",")


def lookup(token: str) -> Crawler | None:
    return known().get(token_key(token))


def is_retired(token: str) -> bool:
    crawler = lookup(token)
    return bool(crawler and crawler.successor)


def is_ai_product(key: str) -> bool:
    return _letters(key) in _AI_PRODUCTS or _letters(key).removesuffix("ai") in _AI_PRODUCTS


def tokens_behind(key: str) -> list[str]:
    """The tokens that a company's or a product's name stands for, the likeliest first."""
    if key in known() and known()[key].roles != ("unknown",):
        return []
    own = _by_brand().get(key, ())
    if own and all(re.split("[ .]", crawler.token.lower())[0] == key for crawler in own):
        return []  # parsers cut a name such as `Linguee Bot` there
    # A brand with `bot` behind it is how crawlers are named, so that may be one which we lack.
    for brand in (_letters(key), _letters(key).removesuffix("ai")):
        if brand in _AI_PRODUCTS:
            return list(_AI_PRODUCTS[brand])
        if crawlers := _by_brand().get(_PRODUCTS.get(brand, brand)):
            tokens = [crawler.token for crawler in crawlers if crawler.token.lower() != key]
            is_product = brand in _PRODUCTS
            return sorted(
                tokens, key=lambda token: is_product and not token.lower().startswith(brand)
            )
    return []


@cache
def _by_brand() -> dict[str, list[Crawler]]:
    """The crawlers of each well-known operator. A small one may use its own name as a token."""
    found: dict[str, list[Crawler]] = {}
    for crawler in known().values():
        if crawler.operator and not crawler.successor:
            found.setdefault(_letters(crawler.operator), []).append(crawler)
    return {
        brand: crawlers
        for brand, crawlers in found.items()
        if any(
            crawler.evidence != "unconfirmed" or crawler.has_role(("search", "preview"))
            for crawler in crawlers
        )
    }


def _letters(text: str) -> str:
    return re.sub(r"[-_. ]", "", text.lower())


def never_reads_wildcard(key: str) -> bool:
    return is_policy_token(key) or (key in known() and known()[key].ignores_wildcard == "yes")


def spelling(key: str, *files: Robots, unknown: str | None = None) -> str:
    """The token as the first of these files spells it, or else as its operator does."""
    for robots in files:
        if robots.names(key):
            return robots.agents[key].value
    return known()[key].token if key in known() else unknown or key


def about(token: str) -> str:
    """Operator and roles, or nothing for a token that is not in the table."""
    if not (crawler := lookup(token)):
        return ""
    telling = [role for role in crawler.roles if role not in ("control", "other")]
    roles = listing([ROLES[role] for role in telling or crawler.roles])
    return ", ".join(filter(None, [crawler.operator, roles]))


def introduce(token: str) -> str:
    if token == EVERYONE:
        return "everyone else (`*`)"
    return f"{name(token)} ({about(token)})" if about(token) else name(token)


def vendor_fallback(key: str, robots: Robots) -> str | None:
    """The key of the group that the crawler is said to use where RFC 9309 gives it `*`."""
    fallback = known()[key].fallback.lower() if key in known() else ""
    return fallback if robots.names(fallback) and not robots.names(key) else None


def followers(key: str, robots: Robots) -> list[Crawler]:
    """The crawlers that the file does not name, and that are said to follow this token's group."""
    return [
        crawler for crawler in _followers().get(key, []) if not robots.names(crawler.token.lower())
    ]


@cache
def _followers() -> dict[str, list[Crawler]]:
    found: dict[str, list[Crawler]] = {}
    for crawler in known().values():
        if crawler.fallback:
            found.setdefault(crawler.fallback.lower(), []).append(crawler)
    return found


def followers_remark(key: str, robots: Robots) -> str | None:
    """Name the crawlers that are said to follow a token's group."""

    def order(crawler: Crawler) -> tuple[bool, Crawler]:
        # Another operator's crawler is the surprise, so it is named first.
        return crawler.operator == known()[key].operator, crawler

    found = sorted(followers(key, robots), key=order)
    if not found:
        return None
    who = listing([crawler.token for crawler in found], most=2)
    verb = "is" if len(found) == 1 else "are"
    return f"{who} {verb} reported to follow {known()[key].token}'s group ({_BEYOND})"


def fallback_evidence(key: str) -> str:
    crawler = known()[key]
    if crawler.fallback_evidence == "unconfirmed":
        return f"{_BEYOND}; unconfirmed"
    return f"{_BEYOND}; {crawler.operator} says so"


def vendor_remark(key: str, robots: Robots) -> str | None:
    """Where a crawler is said to depart from the group that RFC 9309 gives it."""
    if fallback := vendor_fallback(key, robots):
        return (
            f"{known()[key].token} is reported to follow {name(spelling(fallback, robots))}'s "
            f"group instead ({fallback_evidence(key)})"
        )
    return wildcard_remark(key, robots)


def wildcard_remark(key: str, robots: Robots) -> str | None:
    if is_policy_token(key) and not robots.names(key):
        return (
            f"{name(spelling(key))} is a purpose, not a crawler: with no group of its own, the "
            "file states no preference on it (an IETF draft)"
        )
    if never_reads_wildcard(key) and robots.group_kind(key) == "wildcard":
        return f"{name(spelling(key))} is reported to ignore the `*` group ({_BEYOND})"
    return None
