"""Counting requests for each crawler, in bounded memory."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from robots_hook.commands.traffic.hosts import Hosts
from robots_hook.commands.traffic.log_lines import NO_REQUEST, LogReader, LogRequest
from robots_hook.commands.traffic.times import Timeline
from robots_hook.commands.work.timeline import Replaced
from robots_hook.errors import CheckError
from robots_hook.lint.load import remarks_on
from robots_hook.lint.rule import RuleContext
from robots_hook.robots.crawlers import table
from robots_hook.robots.crawlers.user_agents import Recogniser
from robots_hook.robots.diff.dropped import inherited, overrules
from robots_hook.robots.protocol.patterns import url_path


class Seen(NamedTuple):
    url: str
    status: int | None
    times: int


class CrawlerTraffic(NamedTuple):
    token: str
    group: str
    requests: int
    disallowed: int
    examples: Sequence[Seen]
    before_the_rule: int  # disallowed now, but not yet when they were made
    dropped: int  # allowed only because its group dropped a `*` Disallow
    dropped_examples: Sequence[Seen]
    refusals: Mapping[int, int]  # of the allowed requests, how many got each refusing status
    vendor_remark: str | None

    @property
    def allowed(self) -> int:
        return self.requests - self.disallowed - self.before_the_rule

    @property
    def refused(self) -> int:
        return sum(self.refusals.values())


class Traffic(NamedTuple):
    path: str
    read_lines: int
    unread_lines: int
    crawlers: Sequence[CrawlerTraffic]
    notes: Sequence[str]
    host: str = ""  # whose requests are counted, where the log names hosts
    left_out: Mapping[str, int] = {}  # the requests for each other host, the commonest first


_REFUSING_STATUSES = (401, 403, 429)
_MOST_STRANGERS = 500
_MOST_URLS = 100_000  # over all crawlers
_LONGEST_URL = 200
_EXAMPLES = 5
_IP_ADDRESS = (
    r"(?i)\d+(?:\.\d+){3,}"
    r"|(?:[0-9a-f]{0,4}(?::|%3a)){3,7}[0-9a-f]{0,4}|[0-9a-f]{0,4}(?::|%3a){2}[0-9a-f]{1,4}"
)


class _Crawler:
    def __init__(self, context: RuleContext, token: str) -> None:
        key, robots = token.lower(), context.robots
        self.key = key
        self.token = table.spelling(key, robots, unknown=token)
        self.rules = robots.policy(key).rules
        can_drop = robots.names(key) and not table.never_reads_wildcard(key)
        self.inherited = (
            inherited(context.search, robots.wildcard, robots.policy(key)) if can_drop else None
        )


class _Counts:
    """One crawler's requests."""

    def __init__(self) -> None:
        self.requests = 0
        self.refusals: Counter[int] = Counter()
        self.totals: Counter[str] = Counter()  # by kind
        self.urls: dict[str, Counter[tuple[bytes, int]]] = defaultdict(Counter)

    def add(self, other: "_Counts") -> None:
        self.requests += other.requests
        self.refusals += other.refusals
        self.totals += other.totals
        for kind, urls in other.urls.items():
            self.urls[kind] += urls


class Tally:
    """Counts for each host, since the commonest is known only at the end of the log.

    `host` is the one to report on. `earlier` are the versions that the source had before.
    """

    def __init__(
        self, context: RuleContext, host: str = "", earlier: Iterable[Replaced] = ()
    ) -> None:
        self._context, self._hosts = context, Hosts(host)
        self._timeline = Timeline(iter(earlier))
        self._recogniser = Recogniser(context.robots)
        self._crawlers: dict[str, _Crawler] = {}
        self._crawler = lru_cache(maxsize=8192)(self._find_crawler)
        self._host = lru_cache(maxsize=8192)(self._hosts.key_for)
        self._standing = lru_cache(maxsize=16384)(_standing)
        self._counts: dict[tuple[str, _Crawler], _Counts] = defaultdict(_Counts)
        self.read = 0
        self.unread = 0

    def add_log(self, name: str, batches: Iterable[list[bytes]]) -> None:
        read_before, anonymous, reader = self.read, 0, LogReader()
        for lines in batches:
            anonymous += self._add_lines(reader.read, lines)
            self._forget_rare_urls()
        if anonymous and self.read == read_before:
            raise CheckError(
                f"{name} has no User-Agent field, so crawlers cannot be told apart; log in the "
                "Combined format, or add `ClientRequestUserAgent` to the Logpush job"
            )

    def _add_lines(
        self, read_request: Callable[[bytes], LogRequest | None], lines: list[bytes]
    ) -> int:
        """Count the requests in some lines. Return how many had no User-Agent field."""
        read = anonymous = 0
        for line in lines:
            request = read_request(line)
            if request is None or request[2] is None:
                anonymous += request is not None
                self.unread += bool(line.strip())
                continue
            read += request is not NO_REQUEST
            if host := request[3] and self._host(request[3][:300]):
                self._hosts.requests[host] += 1
            if crawler := self._crawler(request[2][:600]):
                counts, target, status = self._counts[host, crawler], request[0], request[1]
                counts.requests += 1
                judge = self._standing if len(target) < _LONGEST_URL else _standing
                kind, path = judge(crawler, target)
                is_disallowed = kind == "disallowed"
                if is_disallowed and self._timeline.was_allowed(crawler.key, path, request[4]):
                    counts.totals["before the rule"] += 1
                elif kind:
                    counts.totals[kind] += 1
                    counts.urls[kind][target[:_LONGEST_URL], status] += 1
                if status in _REFUSING_STATUSES and not is_disallowed:
                    counts.refusals[status] += 1
        self.read += read
        return anonymous

    def _find_crawler(self, user_agent: bytes) -> _Crawler | None:
        token = self._recogniser.token(user_agent.decode("utf-8", "replace"))
        if token is None:
            return None
        is_stranger = not (table.lookup(token) or self._context.robots.names(token.lower()))
        is_full = len(self._crawlers) >= _MOST_STRANGERS
        if is_stranger and is_full and token.lower() not in self._crawlers:
            token = "*"
        if token.lower() not in self._crawlers:
            self._crawlers[token.lower()] = _Crawler(self._context, token)
        return self._crawlers[token.lower()]

    def _forget_rare_urls(self) -> None:
        counters = [urls for counts in self._counts.values() for urls in counts.urls.values()]
        if sum(map(len, counters)) > _MOST_URLS:
            for urls in counters:
                kept = urls.most_common(max(_EXAMPLES, len(urls) // 20))
                urls.clear()
                urls.update(dict(kept))

    def result(self) -> Traffic:
        if not self.read:
            raise CheckError(
                f"no line could be read as a request ({self.unread:,} tried); the formats are "
                "Combined Log Format, CloudFront's, and JSON from Caddy, Cloudflare or Vercel"
            )
        side = self._context.side
        host = self._hosts.chosen(side.label if self._context.document.is_served else "")
        own: dict[_Crawler, _Counts] = defaultdict(_Counts)
        for (asked, crawler), counts in self._counts.items():
            if asked in (host, ""):  # a line that names no host may be for any
                own[crawler].add(counts)
        crawlers = [self._summary(crawler, counts) for crawler, counts in own.items()]
        crawlers.sort(key=lambda crawler: (-crawler.requests, crawler.token))
        left_out: Counter[str] = Counter()
        for other, requests in self._hosts.requests.items():
            if other != host:
                left_out[_without_addresses(other.encode(errors="replace"))] += requests
        return Traffic(
            path=self._context.side.label,
            read_lines=self.read,
            unread_lines=self.unread,
            crawlers=crawlers,
            notes=list(remarks_on(self._context)),
            host=host,
            left_out=dict(left_out.most_common()),
        )

    def _summary(self, crawler: _Crawler, counts: _Counts) -> CrawlerTraffic:
        examples = {
            kind: [
                Seen(_without_addresses(url), status or None, times)
                for (url, status), times in counts.urls[kind].most_common(_EXAMPLES)
            ]
            for kind in ("disallowed", "dropped")
        }
        key, robots = crawler.key, self._context.robots
        return CrawlerTraffic(
            token=crawler.token,
            group=robots.group_kind(key),
            requests=counts.requests,
            disallowed=counts.totals["disallowed"],
            examples=examples["disallowed"],
            before_the_rule=counts.totals["before the rule"],
            dropped=counts.totals["dropped"],
            dropped_examples=examples["dropped"],
            refusals=counts.refusals,
            vendor_remark=table.vendor_remark(key, robots),
        )


def _standing(crawler: _Crawler, target: bytes) -> tuple[str | None, str]:
    """The kind of a request, if it is `disallowed` or `dropped`, and its path."""
    path = url_path(target.decode("utf-8", "surrogateescape"))
    own = crawler.rules.decide(path)
    if own and not own.allow:
        return "disallowed", path
    is_dropped = crawler.inherited and overrules(crawler.inherited.wildcard.decide(path), own)
    return "dropped" if is_dropped else None, path


def _without_addresses(target: bytes) -> str:
    """A URL with each IP address hidden, since a query may carry the visitor's."""
    return re.sub(_IP_ADDRESS, "[address]", target.decode("utf-8", "replace"))
