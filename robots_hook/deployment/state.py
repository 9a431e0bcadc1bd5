"""From a site's answers to its state and the proof of that. No setting has a say here."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from robots_hook.deployment.markup import Noindex
from robots_hook.deployment.visit import End, Visit, VisitedPage, is_sign_in
from robots_hook.quoting import code
from robots_hook.robots.crawlers.table import SEARCH_CRAWLERS
from robots_hook.robots.diff.overlap import probe
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import url_path
from robots_hook.sources.hosts import name_of
from robots_hook.sources.served import Response

_FEWEST_TO_TELL = 5  # sampled pages. A small site may rightly hide all of its few others.


class Cause(Enum):
    """The answer that decides what a page is."""

    OPEN = auto()
    DISALLOWED = auto()
    SIGN_IN = auto()
    PASSWORD = auto()
    NOINDEX = auto()
    DOWN = auto()
    CHALLENGE = auto()
    FORBIDDEN = auto()
    LEAVES = auto()
    OTHER = auto()


_CLOSING = (Cause.DISALLOWED, Cause.SIGN_IN, Cause.PASSWORD, Cause.NOINDEX)


class Standing(NamedTuple):
    """What one page is to one crawler."""

    key: str  # the crawler's
    page: VisitedPage
    cause: Cause
    url: str  # the step that shows it
    proof: str
    line: Line | None = None  # the Disallow
    noindex: Noindex | None = None

    @property
    def is_open(self) -> bool:
        return self.cause is Cause.OPEN

    @property
    def is_closed(self) -> bool:
        return self.cause in _CLOSING

    @property
    def is_closed_or_down(self) -> bool:
        return self.is_closed or self.cause is Cause.DOWN

    @property
    def is_missing(self) -> bool:
        return self.cause is Cause.OTHER and self.page.response.status in (404, 410)


class State(Enum):
    PARTLY_OPEN = "partly-open"
    OPEN = "open"
    CLOSED = "closed"
    REFUSED = "refused"
    DOWN = "down"
    UNKNOWN = "unknown"


class Verdict(NamedTuple):
    """A site's state, with all that it rests on."""

    state: State
    shown_by: Standing  # an open page if there is one, and else the home page
    home: Sequence[Standing]  # for each search engine
    failing_file: Response | None  # a robots.txt that answers 5xx
    only_home: Sequence[str]  # the engines that may fetch no page, or no listed one, but that
    lost_pages: Sequence[Standing]  # all the sampled pages, if each is missing, closed or down


def verdict_on(visit: Visit) -> Verdict:
    """Work out a site's state. It is the same for production and for staging."""
    home = standings(visit, visit.home)
    others = [
        found for page in (*visit.sampled, *visit.allowed) for found in standings(visit, page)
    ]
    opened = [standing for standing in (*home, *others) if standing.is_open]
    responses = (file.response for file in visit.home_files)
    failing = [answer for answer in responses if answer.status >= 500 and not answer.challenger]
    only_home = [
        standing.key
        for standing in home
        if standing.is_open
        if may_fetch_only_home(visit, standing.key) or disallowed_listed_page(visit, standing.key)
    ]
    lost_pages = _lost_pages(visit)

    causes = {standing.cause for standing in home}
    is_home_sound = causes in ({Cause.OPEN}, {Cause.LEAVES})
    if opened and (not is_home_sound or failing or only_home or lost_pages):
        state = State.PARTLY_OPEN
    elif opened:
        state = State.OPEN
    elif all(standing.is_closed for standing in home):
        state = State.CLOSED
    elif Cause.FORBIDDEN in causes:
        state = State.REFUSED
    elif Cause.DOWN in causes:
        state = State.DOWN
    else:
        state = State.UNKNOWN
    not_closed = [standing for standing in home if not standing.is_closed]
    return Verdict(
        state=state,
        shown_by=(opened or not_closed or home)[0],
        home=home,
        failing_file=failing[0] if failing else None,
        only_home=only_home,
        lost_pages=lost_pages,
    )


def standings(visit: Visit, page: VisitedPage) -> list[Standing]:
    """What a page is to each search engine."""
    return [standing_of(visit, page, key) for key in SEARCH_CRAWLERS]


def standing_of(visit: Visit, page: VisitedPage, key: str) -> Standing:
    """What a page is to a crawler. The first cause that fits decides."""
    start, response = page.steps[0], page.response

    def found(cause: Cause, url: str, what: str) -> Standing:
        way = f"{code(start)} leads to {code(url)}, which" if url != start else code(url)
        return Standing(key, page, cause, url, f"{way} {what}")

    for url in page.steps:
        file = visit.file_for(url)
        if file and (line := file.disallowing(key, url)):
            what = f"is disallowed by {code(line.record)}"
            return found(Cause.DISALLOWED, url, what)._replace(line=line)
    if page.end is End.SIGN_IN:
        # Its query may hold a one-time token, and says nothing.
        return found(Cause.SIGN_IN, page.url.partition("?")[0], "is a sign-in page")
    if page.end is End.LEAVES:
        return found(Cause.LEAVES, page.url, f"is on another site, {code(name_of(page.url))}")
    answer = what_came(response)
    if response.challenger:
        return found(Cause.CHALLENGE, page.url, answer)
    if response.status == 401:
        return found(Cause.PASSWORD, page.url, answer)
    for noindex in page.markup.noindex:
        if key in noindex.crawlers or noindex.crawlers.issuperset(SEARCH_CRAWLERS):
            return found(Cause.NOINDEX, page.url, noindex.told)._replace(noindex=noindex)
    is_home = start == visit.home.steps[0]
    if response.status >= 500 or (is_home and response.status in (404, 410)):
        return found(Cause.DOWN, page.url, answer)
    if response.status == 200 and is_sign_in(page.url, visit.folder):
        return found(Cause.OTHER, page.url, "is a sign-in page")
    if response.status == 200:
        return found(Cause.OPEN, page.url, "answers 200, with no `noindex`")
    if response.failure:
        return found(Cause.OTHER, start, response._replace(steps=page.steps).why_failed)
    return found(Cause.FORBIDDEN if response.status == 403 else Cause.OTHER, page.url, answer)


def what_came(response: Response) -> str:
    """An answer in words that follow its URL."""
    if response.failure:
        return response.why_failed
    if response.challenger:
        return f"answers with a bot challenge of {response.challenger}"
    if response.leads_to:
        return f"redirects to {code(response.leads_to)}"
    return f"answers {response.status}"


def may_fetch_only_home(visit: Visit, key: str) -> bool:
    """Whether robots.txt itself leaves an engine nothing else, whatever pages there are."""
    if not visit.file.disallowing(key, probe(visit.folder + "*")):
        return False
    own = set(map(url_path, visit.home.steps))
    allows = visit.file.policy(key).rules.allows
    deciding = (rule for rule in allows if not visit.file.disallowing(key, probe(rule.glob)))
    return all(rule.glob in own for rule in deciding)


def disallowed_listed_page(visit: Visit, key: str) -> str | None:
    """One of the listed pages, if all but the home page are disallowed to an engine."""
    listings = [sitemap.listing for sitemap in visit.sitemaps]
    others = list(dict.fromkeys(url for listing in listings for url in listing.some_others))
    if len(others) < _FEWEST_TO_TELL or any(key in listing.open_to for listing in listings):
        return None
    return others[0]


def _lost_pages(visit: Visit) -> list[Standing]:
    def is_lost(page: Standing) -> bool:
        # The file server that shows a build may know no clean URLs.
        return page.is_closed_or_down or (page.is_missing and not visit.is_build)

    if len(visit.sampled) >= _FEWEST_TO_TELL:
        for key in SEARCH_CRAWLERS:
            found = [standing_of(visit, page, key) for page in visit.sampled]
            if all(map(is_lost, found)):
                return found
    return []
