"""One line of a log to its request. Visitors' addresses are never taken out of it."""

from __future__ import annotations

import json
import re
from typing import Any

# Target, status and User-Agent; the last is None where the format has none.
Request = tuple[bytes, int, bytes | None]

_STATUS = {b" %d " % status: status for status in range(100, 1000)}
_BACKSLASH = ord("\\")  # a number is quicker to look for than a string
_decode_json = json.JSONDecoder().raw_decode
_QUOTED = rb'"((?:[^"\\]|\\.)*)"'
_COMBINED = re.compile(
    rb'[^"]*' + _QUOTED + rb"\s+(\d{3})\s+\S+(?:\s+" + _QUOTED + rb"\s+" + _QUOTED + rb'|[^"]*$)'
)


def read_request(line: bytes) -> Request | None:
    if line[:1] == b"{":
        return _from_json(line)
    parts = line.split(b'"', 6)
    if len(parts) == 7 and parts[4] == b" " and _BACKSLASH not in line:
        # The plain Combined Log Format, which nearly every line is, without a regex.
        words, status = parts[1].split(), _STATUS.get(parts[2][:5])
        if status and len(words) == 3:
            return words[1], status, parts[5]
    line = line.lstrip()
    return _from_json(line) if line[:1] == b"{" else _from_combined(line)


def _from_combined(line: bytes) -> Request | None:
    found = _COMBINED.match(line[:65536].replace(b"\xc2\xa0", b" "))
    words = found[1].split() if found else []
    if not found or len(words) < 2:
        return None
    target = b" ".join(words[1:-1] if words[-1].startswith(b"HTTP/") else words[1:])
    # nginx and Apache write other bytes as \xHH, and Apache puts a backslash before a quote.
    target = re.sub(rb"\\x([0-9A-Fa-f]{2})", rb"%\1", target).replace(b'\\"', b'"')
    return (target, int(found[2]), found[4]) if target else None


def _from_json(line: bytes) -> Request | None:
    try:
        entry = _decode_json(line.decode("utf-8", "replace"))[0]
        target, status, agent = _caddy(entry) if "request" in entry else _logpush(entry)
        agent = None if agent is None else agent.encode("utf-8", "replace")
        return target.encode("utf-8", "replace"), int(status or 0), agent
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        return None


def _caddy(entry: Any) -> tuple[Any, Any, Any]:
    request = entry["request"]
    headers = request.get("headers")
    agent = None if headers is None else headers.get("User-Agent", "")
    return request["uri"], entry["status"], agent[0] if isinstance(agent, list) else agent


def _logpush(entry: Any) -> tuple[Any, Any, Any]:
    target = entry.get("ClientRequestURI") or entry["ClientRequestPath"]
    return target, entry.get("EdgeResponseStatus"), entry.get("ClientRequestUserAgent")
