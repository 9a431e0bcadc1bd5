"""Bytes to lines that keep their position and can be written back unchanged."""

from typing import NamedTuple

from robots_hook import limits
from robots_hook.errors import LimitError

BOM = b"\xef\xbb\xbf"
BLANKS = " \t\f\v"

RULE_KEYS = frozenset({"allow", "disallow"})
SIGNAL_KEYS = frozenset({"content-signal", "content-usage"})
PACING_KEYS = frozenset({"crawl-delay", "request-rate", "visit-time"})
FILE_KEYS = frozenset(
    {"sitemap", "host", "clean-param", "license", "agentmap", "schemamap", "entitymap"}
)
KNOWN_KEYS = RULE_KEYS | SIGNAL_KEYS | PACING_KEYS | FILE_KEYS | {"user-agent"}


class Line(NamedTuple):
    number: int
    offset: int  # in bytes, from the start of the file
    text: str  # without the line end; undecodable bytes are surrogate escapes
    end: str
    key: str  # in lower case; empty where the line has no colon
    value: str
    file: str | None = None  # in a report, where it is written in another file than the judged

    @property
    def content(self) -> str:
        """The line without its comment and outer blanks."""
        return self.text.partition("#")[0].strip(BLANKS)

    @property
    def indent(self) -> str:
        return self.text[: len(self.text) - len(self.text.lstrip(BLANKS))]

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    @property
    def is_comment(self) -> bool:
        return self.text.lstrip().startswith("#")

    @property
    def record(self) -> str:
        """The record in its usual spelling, such as `Disallow: /admin/`."""
        return f"{usual_spelling(self.key)}: {self.value}".rstrip()

    def with_content(self, content: str) -> str:
        """The line's text with other content, and the same indent and comment."""
        return self.indent + content + self.text[len(self.indent) + len(self.content) :]

    def with_value(self, value: str) -> str:
        return self.with_content(self.content[: len(self.content) - len(self.value)] + value)


def usual_spelling(key: str) -> str:
    return key.title() if key in SIGNAL_KEYS else key.capitalize()


def read_lines(data: bytes) -> list[Line]:
    limits.check_size(len(data))
    if data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n") > limits.LINES:
        raise LimitError(f"line {limits.LINES + 1:,} is past the limit of {limits.LINES:,} lines")
    offset = len(BOM) if data.startswith(BOM) else 0
    lines = []
    for number, raw in enumerate(data[offset:].splitlines(keepends=True), 1):
        if len(raw) > limits.LINE_BYTES:
            most = limits.LINE_BYTES >> 20
            raise LimitError(f"line {number} is longer than the line limit of {most} MiB")
        whole = raw.decode("utf-8", "surrogateescape")
        text = whole.rstrip("\r\n")
        key, colon, value = text.partition("#")[0].partition(":")
        key = key.strip(BLANKS).lower() if colon else ""
        lines.append(Line(number, offset, text, whole[len(text) :], key, value.strip(BLANKS)))
        offset += len(raw)
    return lines
