"""GitHub Actions annotations, worst first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_hook.lint.results.account import DiffRow
from robots_hook.lint.results.records import FileReport, Report
from robots_hook.quoting import code, count, visible
from robots_hook.reports import row_words, sentences
from robots_hook.reports.alarm import alarm
from robots_hook.reports.style import Style

SHOWN = 10  # of each level; GitHub drops the rest unsaid
_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


class Annotation(NamedTuple):
    level: str
    title: str
    message: str
    path: str | None = None
    line: int | None = None


def render(report: Report, style: Style) -> str:
    if not style.verbose:
        report = report.without_notes_beside_errors()
    annotations = list(_annotations(report))
    lines: list[str] = []
    for level in _LEVELS.values():
        found = [annotation for annotation in annotations if annotation.level == level]
        if len(found) > SHOWN:
            # The count takes the last place, or it would be dropped too.
            more = count(len(found) - SHOWN + 1, f"more {level}")
            message = f"{more} not shown: GitHub shows {SHOWN} of each level; see the full report"
            found[SHOWN - 1 :] = [Annotation(level, "robots-hook", message)]
        lines += map(workflow_command, found)
    return "".join(line + "\n" for line in lines)


def _annotations(report: Report) -> Iterator[Annotation]:
    if text := alarm(report):
        yield Annotation("warning", "what this change does", text)
    for site in report.unproved:
        yield Annotation("error", "not proved", f"{code(site.url)}: {site.doubt}")
    for file, finding in report.worst_first():
        message = "\n".join(sentences.in_full(file, finding))
        level = _LEVELS[finding.severity]
        yield Annotation(
            level, finding.rule, message, finding.annotated.file, finding.annotated.line
        )
    for text in report.loosenings:
        yield Annotation("notice", "the configuration is looser", text)
    for text in sentences.report_notes(report):
        yield Annotation("notice", "robots-hook", text)
    for file in report.files:
        for news in file.waivers:
            line = None if file.is_rendered else news.line
            yield Annotation("notice", "waiver", sentences.waiver(news), file.path, line)
        for text in sentences.notes(file, verbose=False):
            yield Annotation("notice", "robots-hook", text, file.path)
        if not report.judges:
            yield from _changes(file, file.rows)
        elif file.is_of_a_change and not file.has_errors:
            yield from _changes(file, [row for row in file.rows if row.site or row.moved])


def _changes(file: FileReport, rows: Sequence[DiffRow]) -> Iterator[Annotation]:
    for row in rows:
        parts = [row_words.who(row), row_words.in_one_line(row), row.when, *row_words.remarks(row)]
        line = None if file.is_rendered else row.line
        place = (line.file or file.path, line.number) if line else (file.path, None)
        yield Annotation(
            "notice", "what crawlers may fetch", "\n".join(filter(None, parts)), *place
        )


def workflow_command(annotation: Annotation) -> str:
    properties = {"file": annotation.path, "line": annotation.line, "title": annotation.title}
    listed = ",".join(
        f"{key}={_property(str(value))}" for key, value in properties.items() if value
    )
    return f"::{annotation.level} {listed}::{_data(annotation.message)}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return visible(_data(text).replace(":", "%3A").replace(",", "%2C"))
