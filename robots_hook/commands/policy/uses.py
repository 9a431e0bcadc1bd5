"""The crawlers that the page is about, each with a purpose."""

from typing import NamedTuple

from robots_hook.robots.crawlers.table import crawlers_for
from robots_hook.robots.diff.access import first_opening
from robots_hook.robots.diff.search import Search
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.signals import TRAINING
from robots_hook.robots.protocol.tokens import is_policy_token
from robots_hook.robots.terms import Told, told

PURPOSES = (TRAINING, "AI search", "search", "link previews")  # in the order of the page
OTHER = "other crawlers that it lets in"  # in place of a purpose


class CrawlerUse(NamedTuple):
    """One crawler, for one purpose."""

    purpose: str
    key: str


def all_uses() -> list[CrawlerUse]:
    return [CrawlerUse(purpose, key) for purpose in PURPOSES for key in crawlers_for(purpose)]


def told_for(search: Search, robots: Robots, use: CrawlerUse) -> Told:
    return told(search, robots, use.key, None if use.purpose == OTHER else use.purpose)


def without_a_purpose(robots: Robots) -> list[str]:
    """The crawlers that a file names, and that are on the page under no purpose."""
    listed = {use.key for use in all_uses()}
    named = (key for key in robots.agents if robots.names(key) and not is_policy_token(key))
    return [key for key in named if key not in listed]


def may_fetch_more(search: Search, robots: Robots, key: str) -> bool:
    """Whether a crawler may fetch some URL that `*` may not."""
    return bool(search.once(first_opening, robots.wildcard.rules, robots.policy(key).rules))
