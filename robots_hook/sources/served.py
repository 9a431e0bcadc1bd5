"""Requests to a site. The checks' only use of the network."""

import gzip
import io
import os
import socket
import ssl
import string
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

import httpx2

from robots_hook import __version__, limits
from robots_hook.deadline import waiting_time, within
from robots_hook.errors import CheckError
from robots_hook.quoting import code
from robots_hook.robots.protocol.tokens import OWN_TOKEN
from robots_hook.sources.challenges import challenger_of
from robots_hook.sources.hosts import checked_url, host_of, name_of

USER_AGENT = f"{OWN_TOKEN}/{__version__}"
PAST_THE_FIREWALL = "let this check past the firewall, as with `verify --header 'Name: value'`"
PAST_THE_RATE_LIMIT = "try again later, or let this check past the rate limit"
_REDIRECTS = (301, 302, 303, 307, 308)
_ERROR_PAGE_BYTES = 2**16  # read to the end, so that the connection can serve again


class Response(NamedTuple):
    steps: Sequence[str]  # each URL that was asked for, from the first to the one that answered
    status: int = 0  # 0: there is no answer, and `failure` says why
    headers: Sequence[tuple[str, str]] = ()  # with names in lower case
    body: bytes = b""
    leads_to: str = ""  # of a redirect that was not followed
    challenger: str = ""  # the firewall that answers with a bot challenge
    failure: str = ""

    @property
    def url(self) -> str:
        return self.steps[-1]

    @property
    def why_failed(self) -> str:
        """The failure, in words that follow the first URL. After a redirect, they name the last."""
        way = f"redirects to {code(self.url, 300)}, which " if self.url != self.steps[0] else ""
        return f"{way}cannot be fetched: {self.failure}"

    def header_values(self, name: str) -> list[str]:
        return [value for key, value in self.headers if key == name]


class Asking(NamedTuple):
    """Who a request says it is, and what it says it can read."""

    agent: str = USER_AGENT
    accept: str = "*/*"


ANYTHING = Asking()
# Some logins show themselves only to one who asks for HTML, as a crawler does.
FOR_A_PAGE = Asking(accept="text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8")


def user_agent_with(crawler: str, address: str = "") -> str:
    """A User-Agent that holds a crawler's name and ours, so that it never hides who asks."""
    vendor = f"; +{address}" if address else ""
    return f"Mozilla/5.0 (compatible; {crawler}/1.0{vendor}) {USER_AGENT}"


def fetch(source: str) -> Response:
    """One robots.txt. A bare origin means its `/robots.txt`."""
    parts = urlsplit(checked_url(source))
    url = urljoin(source, "/robots.txt") if parts.path in ("", "/") and not parts.query else source
    with Client(source) as client:
        response = client.get(url)
    if response.failure and response.url != url:
        raise CheckError(f"{code(url, 300)} {response.why_failed}")
    reason = response.failure
    if response.challenger:
        reason = (
            f"{response.challenger} answers with a bot challenge, which says nothing about the "
            f"site; {PAST_THE_FIREWALL}"
        )
    elif response.status == 429:
        reason = (
            "it answers 429 (too many requests), which says nothing about the site; "
            + PAST_THE_RATE_LIMIT
        )
    if reason:
        raise CheckError(f"cannot fetch {code(url, 300)}: {reason}")
    return response


class _Failure(Exception):
    """Why a request has no answer, in words."""

    def __init__(self, why: str, *, may_pass: bool = False) -> None:
        super().__init__(why)
        self.may_pass = may_pass  # another try may get an answer


class Client:
    """The requests to one site, over shared connections and within one time limit.

    `headers` go to the origin of `typed` alone, which also answers for the host of `public`.
    After each of the `pauses`, a request that met a passing fault is tried again.
    """

    def __init__(
        self,
        typed: str,
        headers: Sequence[tuple[str, str]] = (),
        public: str = "",
        pauses: Sequence[float] = (),
    ) -> None:
        self._typed, self._headers, self._pauses = typed, headers, pauses
        self._public = host_of(public).removeprefix("www.")
        self._end = waiting_time() + limits.VISIT_SECONDS
        self.retried: dict[str, str] = {}  # each URL that was tried again, with its first fault
        try:
            self._http = httpx2.Client(
                headers={"Accept-Encoding": "gzip"},
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # as for Googlebot
                timeout=limits.FETCH_SECONDS + 1,
                verify=_certificates(),
            )
        except (ImportError, ValueError, httpx2.InvalidURL):
            raise CheckError(
                "the proxy in the environment cannot be used; `HTTP_PROXY`, `HTTPS_PROXY` and "
                "`ALL_PROXY` must be http or https URLs, and `NO_PROXY` a list of hosts"
            ) from None

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *error: object) -> None:
        self._http.close()

    @property
    def is_out_of_time(self) -> bool:
        return waiting_time() >= self._end

    def gets_headers(self, url: str) -> bool:
        """Whether a URL is asked of the typed origin, which alone gets the user's headers."""
        return self._stands_in_for(url) or _origin(url) == _origin(self._typed)

    def _stands_in_for(self, url: str) -> bool:
        return bool(self._public) and host_of(url).removeprefix("www.") == self._public

    def get(
        self,
        url: str,
        may_follow: Callable[[str], bool] = lambda url: True,
        most: int = limits.FILE_BYTES,
        asking: Asking = ANYTHING,
    ) -> Response:
        """Follow a URL's redirects, and read at most one byte more than `most` of the answer."""
        steps = [url]
        end = waiting_time() + limits.FETCH_SECONDS
        try:
            while len(steps) <= limits.REDIRECTS + 1:
                response = self._ask_until_answered(steps[-1], most, asking, end)
                if response.challenger or not 300 <= response.status < 400:
                    return response._replace(steps=steps)
                target = _target_of(response)
                if not may_follow(target):
                    return response._replace(steps=steps, leads_to=target)
                steps.append(target)
            raise _Failure(f"it passes the limit of {limits.REDIRECTS} redirects")
        except _Failure as failure:
            return Response(steps, failure=str(failure))

    def _ask_until_answered(self, url: str, most: int, asking: Asking, end: float) -> Response:
        for pause in self._pauses:
            try:
                response = self._ask_in_time(url, most, asking, end)
                if response.challenger or (response.status < 500 and response.status != 429):
                    return response
                self.retried.setdefault(url, f"it answered {response.status}")
            except _Failure as failure:
                if not failure.may_pass:
                    raise
                self.retried.setdefault(url, str(failure))
            time.sleep(pause)
        return self._ask_in_time(url, most, asking, end)

    def _ask_in_time(self, url: str, most: int, asking: Asking, end: float) -> Response:
        reason = f"no whole answer within {limits.FETCH_SECONDS} seconds"
        if self._end < end:
            end, reason = (
                self._end,
                f"the site's answers took over {limits.VISIT_SECONDS} seconds in all",
            )
        try:
            if waiting_time() >= end:
                raise TimeoutError
            # A socket's time-out is for one read, and a server that drips bytes never meets it.
            return within(
                end - waiting_time(), lambda: self._ask(url, most, asking, end), waiting_time
            )
        except (TimeoutError, httpx2.TimeoutException):
            raise _Failure(f"timed out: {reason}") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
            raise self._failure(error) from None

    def _ask(self, url: str, most: int, asking: Asking, end: float) -> Response:
        headers = httpx2.Headers({"User-Agent": asking.agent, "Accept": asking.accept})
        if self.gets_headers(url):
            headers.update(httpx2.Headers(self._headers))
        with self._http.stream("GET", self._address(url), headers=headers) as answer:
            body = _body(answer, most, end) if answer.is_success else _error_page(answer, end)
        sent = [
            (name.decode("latin-1").lower(), value.decode("latin-1"))
            for name, value in answer.headers.raw
        ]
        return Response(
            steps=[url],
            status=answer.status_code,
            headers=sent,
            body=body if answer.is_success else b"",
            challenger=challenger_of(dict(sent), body),
        )

    def _address(self, url: str) -> httpx2.URL:
        """The URL that is really asked for, in ASCII and without a user name."""
        parts = urlsplit(url)
        origin = self._typed if self._stands_in_for(url) else url
        target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        return httpx2.URL(
            scheme=urlsplit(origin).scheme,
            host=name_of(origin),
            port=urlsplit(origin).port,
            raw_path=quote(target, string.punctuation, errors="replace").encode(),
        )

    def _failure(self, error: BaseException) -> _Failure:
        """A library's error in plain words."""
        causes = [error]
        while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
            causes.append(cause)
        for cause in causes:
            if isinstance(cause, ssl.SSLCertVerificationError):
                return _Failure(
                    f"its certificate is not trusted ({code(cause.verify_message or str(cause))}), "
                    "so crawlers may refuse it too; renew it, or if your own authority signed it, "
                    "set `SSL_CERT_FILE` to that authority's certificate"
                )
            if isinstance(cause, socket.gaierror):
                return _Failure("its host name is not known; check the spelling")
            if isinstance(cause, ConnectionRefusedError):
                return _Failure("the connection was refused", may_pass=True)
        detail = code(str(error) or type(error).__name__)
        if isinstance(error, httpx2.DecodingError):
            return _Failure(f"the compressed answer was cut short, or cannot be read ({detail})")
        if isinstance(error, (httpx2.NetworkError, httpx2.RemoteProtocolError)):
            return _Failure(f"the connection was cut short ({detail})", may_pass=True)
        return _Failure(detail)


@cache
def _certificates() -> ssl.SSLContext:
    """The system's authorities, or those of `SSL_CERT_FILE`. They are slow to load."""
    try:
        return httpx2.create_ssl_context()
    except OSError:
        file = code(os.environ.get("SSL_CERT_FILE", ""))
        raise CheckError(f"cannot read the certificates in {file}; check `SSL_CERT_FILE`") from None


def _origin(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, name_of(url), parts.port or (443 if parts.scheme == "https" else 80)


def _target_of(redirect: Response) -> str:
    locations = redirect.header_values("location")
    if redirect.status not in _REDIRECTS or not any(locations):
        raise _Failure(f"it answers {redirect.status}, with no file and no redirect")
    target = quote(locations[0], string.punctuation, "latin-1")
    try:
        target = urljoin(redirect.url, target)
    except ValueError:
        raise _Failure(f"it redirects to {code(target)}, which is no URL") from None
    if not host_of(target):
        raise _Failure(f"it redirects to {code(target)}, which is not an http or https URL")
    return target


def _body(answer: httpx2.Response, most: int, end: float) -> bytes:
    """At most one byte more than `most` of an answer, after decompression."""
    encoding = answer.headers.get("Content-Encoding", "").strip().lower()
    if encoding in ("br", "zstd", "compress"):
        raise httpx2.DecodingError(f"it is encoded as {encoding}, which was not asked for")
    if encoding not in ("gzip", "x-gzip", "deflate"):
        return _joined(answer.iter_bytes(), most, end)
    # Some versions of httpx2 take a stream that is cut short for a whole one.
    packed = _joined(answer.iter_raw(), most, end)
    try:
        if encoding == "deflate":
            return _inflated(packed, most)
        return gzip.GzipFile(fileobj=io.BytesIO(packed)).read(most + 1)
    except (zlib.error, gzip.BadGzipFile, EOFError) as error:
        raise httpx2.DecodingError(str(error)) from None


def _inflated(packed: bytes, most: int) -> bytes:
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
    body = stream.decompress(packed, most + 1)
    if not stream.eof and len(body) <= most:
        raise EOFError("the stream has no end")
    return body


def _joined(chunks: Iterable[bytes], most: int, end: float) -> bytes:
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if len(body) > most:
            break
        if waiting_time() > end:
            raise TimeoutError
    return bytes(body[: most + 1])


def _error_page(answer: httpx2.Response, end: float) -> bytes:
    """The start of a body that matters little, so that a fault in it hides no status."""
    try:
        return _body(answer, _ERROR_PAGE_BYTES, end)
    except httpx2.HTTPError:
        return b""
