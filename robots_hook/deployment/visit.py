"""What a deployed site answered. No request is made here."""

import re
from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import urlsplit

from robots_hook.deployment.markup import Markup
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import url_path
from robots_hook.robots.protocol.robots import PARSED_BYTES, Robots
from robots_hook.sources.hosts import host_of, name_of
from robots_hook.sources.served import Response

_GOOGLE_REDIRECTS = 5  # after more, Google takes robots.txt to be missing
_SIGN_IN_HOST = (
    r"vercel\.com|accounts\.google\.com|login\.microsoftonline\.com"
    r"|.+\.(?:cloudflareaccess|okta|auth0|amazoncognito)\.com"
)
_SIGN_IN_WORD = r"(?i)(?<![a-z])(?:log[-_]?in|sign[-_]?in)(?![a-z])"
# A manual has these in its paths too, so they count only in the first or the last part of a path.
_PROTOCOL_WORD = r"(?i)(?<![a-z])(?:sso|oauth|authori[sz]e)(?![a-z])"  # or anywhere, with a query
_SIGN_IN_SEGMENT = r"(?i)(?:auth|password)(?:\.\w+)?"


class End(Enum):
    """Why the way to a page ends where it does."""

    ASKED = auto()  # its last step was asked for
    DISALLOWED = auto()
    SIGN_IN = auto()
    LEAVES = auto()  # the site


class VisitedPage(NamedTuple):
    """A page, with each redirect and refresh that leads to it."""

    steps: Sequence[str]
    end: End
    response: Response  # to the last step. Its status is 0 where that was not asked for.
    markup: Markup = Markup()

    @property
    def url(self) -> str:
        return self.steps[-1]


class AskedTwice(NamedTuple):
    """A page as it came with our own name, and with a crawler's."""

    own: VisitedPage
    theirs: VisitedPage


class ServedFile:
    """One host's robots.txt. It has no rules unless the answer is a 2xx."""

    def __init__(self, response: Response) -> None:
        self.response = response
        self.robots = self.google_reads = Robots(response.body)
        if len(response.steps) - 1 > _GOOGLE_REDIRECTS:
            self.google_reads = Robots(b"")
        elif len(response.body) > PARSED_BYTES:
            self.google_reads = Robots(response.body[:PARSED_BYTES])

    def policy(self, key: str) -> Policy:
        return (self.google_reads if key == "googlebot" else self.robots).policy(key)

    def disallowing(self, key: str, url: str) -> Line | None:
        """The Disallow that closes a URL to a crawler, if one does."""
        policy = self.policy(key)
        rule = policy.rules.decide(url_path(url))
        return policy.line_of[rule] if rule and not rule.allow else None


class Listing(NamedTuple):
    """The pages of a sitemap, in sum. "Others" are the site's own, without its home page."""

    urls: int = 0
    has_own: bool = False
    relative: int = 0  # URLs that are not absolute
    first_relative: str = ""
    first_foreign: str = ""  # on another host
    some_others: Sequence[str] = ()
    open_to: Collection[str] = ()  # the search engines that may fetch one of the others
    allowed: int = 0  # of the others, to some search engine
    some_allowed: Sequence[str] = ()
    disallowed: Sequence[str] = ()  # the paths that a Disallow other than `/` closes


class ServedSitemap(NamedTuple):
    named: str  # the `Sitemap` line's URL that leads to it. Empty for the one beside the home page.
    url: str
    response: Response | None  # None for one on another host, which is not asked for
    listing: Listing = Listing()
    children: Sequence[str] = ()
    fault: str = ""  # why a 200 is no sitemap
    is_read: bool = False
    is_too_long: bool = False  # it has more URLs than the protocol allows
    left_out: str = ""  # what a limit kept from being read


class Visit(NamedTuple):
    hosts: Collection[str]  # those of the site
    folder: str  # the path below which the site stands, such as `/` or `/docs/`
    files: Mapping[str, ServedFile]  # by host
    home: VisitedPage
    sitemaps: Sequence[ServedSitemap] = ()
    sampled: Sequence[VisitedPage] = ()  # from the sitemaps
    allowed: Sequence[VisitedPage] = ()  # what an Allow opens, where the home page is disallowed
    home_by_type: Mapping[str, VisitedPage] = {}  # as it came with each `Accept` of a check
    by_crawler: Mapping[str, Sequence[AskedTwice]] = {}  # by key, with the home page first
    home_again: VisitedPage | None = None  # with our own name, after one of those was not open
    left_out: Sequence[str] = ()
    retried: Mapping[str, str] = {}  # each URL that was tried again, with its first fault
    is_out_of_time: bool = False
    is_build: bool = False  # it is served here, before it is deployed at its public address

    def holds(self, url: str) -> bool:
        return host_of(url) in self.hosts

    def file_for(self, url: str) -> ServedFile | None:
        return self.files.get(host_of(url))

    @property
    def home_files(self) -> list[ServedFile]:
        """The robots.txt of each host on the way to the home page."""
        return list(filter(None, map(self.file_for, self.home.steps)))

    @property
    def file(self) -> ServedFile:
        """The site's robots.txt: that of the host where the home page ends."""
        return self.home_files[-1]


def is_sign_in(url: str, folder: str = "/") -> bool:
    """Whether a URL is a sign-in page, by its host or by its path below the site's folder."""
    parts = urlsplit(url)
    if re.fullmatch(_SIGN_IN_HOST, name_of(url)) or "password-protected=login" in parts.query:
        return True
    path = parts.path.removeprefix(folder)
    segments = path.strip("/").split("/")
    for name in (segments[0], segments[-1]):
        if re.fullmatch(_SIGN_IN_SEGMENT, name) or re.search(_PROTOCOL_WORD, name):
            return True
    return bool(re.search(_SIGN_IN_WORD, path) or (parts.query and re.search(_PROTOCOL_WORD, path)))
