"""The report for a pull request, in GitHub-flavoured Markdown that always fits a comment."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from robots_hook import __version__
from robots_hook.lint.advice import Lead
from robots_hook.lint.results.account import DiffRow
from robots_hook.lint.results.records import FileReport, Finding, OverviewRow, Report, SiteReport
from robots_hook.quoting import code, count, listing, longest_backtick_run, name, shorten, visible
from robots_hook.reports import row_words, sentences, site_table
from robots_hook.reports.alarm import let_through_by
from robots_hook.reports.lead import heading_words, lead_sentence
from robots_hook.reports.style import Style
from robots_hook.robots.crawlers.table import TABLE_DATE, about, introduce
from robots_hook.robots.protocol.tokens import EVERYONE

Item = TypeVar("Item")

MOST_BYTES = 60_000  # a comment holds 65,536 characters
_MOST_IN_A_CELL = 4
_MOST_PATHS = 8


def render(report: Report, style: Style) -> str:
    if not style.verbose:
        report = report.without_notes_beside_errors()
    for room in (200, 50, 20, 8, 3, 1, 0):
        page = _Page(room, style.verbose)
        text = page.write_sites(report) if report.lists_sites else page.write(report)
        if len(text.encode("utf-8", "backslashreplace")) <= MOST_BYTES:
            break
    return text


class _Page:
    """One attempt, with at most `room` entries in each list."""

    def __init__(self, room: int, verbose: bool) -> None:
        self._room, self._verbose = room, verbose
        self._cut: Counter[str] = Counter()

    def _some(self, items: Sequence[Item], noun: str) -> Sequence[Item]:
        self._cut[noun] += max(len(items) - self._room, 0)
        return items[: self._room]

    def write(self, report: Report) -> str:
        heading = f"## robots.txt: {_verdict(report)}"
        if words := heading_words(report):
            heading += f": {words}"
        blocks = [heading]
        if lead := lead_sentence(report, follows_heading=True):
            blocks.append(lead)
        if report.audits:
            blocks.append(
                f"Audit{f' of {report.commit},' if report.commit else ''} by robots-hook "
                f"{__version__}, with the crawler table of {TABLE_DATE}. "
                + sentences.policy_hint("robots-hook policy")
            )
        loosened = self._some(report.loosenings, "configuration change")
        blocks += _bullets(f"**The configuration is looser:** {text}" for text in loosened)
        blocks += _bullets(self._some(report.notes, "note"))
        audits = self._some(report.audits, "source")
        blocks += _bullets(f"Found {code(file.path, 300)}: {audit.found}" for file, audit in audits)
        files = [file for file in report.files if file.has_news]
        files.sort(key=lambda file: not file.has_errors)
        for file in self._some(files, "file"):
            blocks += self._file(file)
        if unreached := self._some(report.unreached, "source or site"):
            blocks += ["### What no promise reaches", *_bullets(unreached)]
        return self._finish(report, blocks)

    def write_sites(self, report: Report) -> str:
        rows = _rows_that_fit(report.sites)
        self._cut["table row"] += len(report.sites) - len(rows)
        blocks = [
            f"## robots.txt on {report.date}: {site_table.tally(report)}",
            *markdown_table(site_table.HEADING, rows),
            site_table.POLICY_HINT,
            f"Checked by robots-hook {__version__}. robots.txt tells your wishes to crawlers that "
            "choose to read it. It enforces nothing.",
        ]
        to_tell = [site for site in report.sites if site.has_news]
        for site in self._some(sorted(to_tell, key=_rank), "section"):
            blocks.append(f"### {site_table.site_name(site)}")
            if site.doubt:
                blocks.append(f"**Not proved:** {site.doubt}")
            blocks += self._about_file(site.file)
        checked = [
            f"{site_table.site_name(site)}: {'; '.join(site_table.evidence(site))}"
            for site in self._some([site for site in report.sites if site.proof], "note")
        ]
        blocks += _folded("What was checked", "".join(_bullets([*checked, *report.notes])))
        return self._finish(report, blocks)

    def _finish(self, report: Report, blocks: list[str]) -> str:
        if older := sentences.older_findings(report, verbose=self._verbose):
            blocks.append(older)
        if cut := [count(number, noun) for noun, number in self._cut.items() if number]:
            blocks.append(
                f"**Cut to fit a comment:** {listing(cut, most=None)} not shown. "
                "`--format json` has everything."
            )
        return "\n\n".join(blocks) + "\n"

    def _file(self, file: FileReport) -> Iterator[str]:
        renamed = f" (was {code(file.old_path)})" if file.old_path else ""
        yield f"### {code(file.path, 300)}{renamed}"
        yield from self._about_file(file)

    def _about_file(self, file: FileReport) -> Iterator[str]:
        promises = self._some(file.audit.promises, "promise") if file.audit else ()
        overview = file.audit.overview if file.audit else ()
        yield from markdown_table(
            ("Promise", "State"), ((row.promise, row.words) for row in promises)
        )
        if file.audit:
            purposes = sentences.purposes(file)
            yield from _bullets(f"**{key}:** {text}" for key, text in purposes.items())
        rows = self._some(file.rows, "table row")
        yield from self._diff([row for row in rows if row.has_effect])
        yield from self._overview(overview)
        yield from _bullets(self._call_outs(file, rows))
        for finding in self._some(file.raised, "finding"):
            yield from self._finding(file, finding)
        yield from _folded("The other crawlers", "".join(_bullets(self._names_cut_from(rows))))
        if self._verbose and not file.audit:
            yield from _folded("The rules, before and after", "\n".join(self._deciding_rules(file)))

    def _diff(self, rows: Sequence[DiffRow]) -> Iterator[str]:
        shared = row_words.shared_condition(rows)
        most = max(self._room, 1) if self._verbose else min(max(self._room, 1), _MOST_PATHS)
        cells = (
            (
                row_words.who(row) + (f", {row.when}" if row.when != shared else ""),
                row_words.paths(row, "opened", most),
                row_words.paths(row, "closed", most),
                row_words.signals(row, most),
            )
            for row in rows
        )
        heading = f"Crawlers, {shared}" if shared else "Crawlers"
        return markdown_table((heading, "Opened", "Closed", "Signals"), cells)

    def _names_cut_from(self, rows: Sequence[DiffRow]) -> Iterator[str]:
        """For each row that ends in "and 5 more", those five."""
        for row in rows:
            names = row_words.names_in(row)
            if len(names) > _MOST_IN_A_CELL:
                rest = self._some(names[_MOST_IN_A_CELL - 1 :], "crawler")
                yield f"With {name(names[0])}: {', '.join(map(name, rest))}"

    def _deciding_rules(self, file: FileReport) -> Iterator[str]:
        for change in self._some(file.changes, "change"):
            if details := self._some(row_words.deciding_rules(file, change), "rule"):
                yield f"- {sentences.crawlers(change.tokens)} {change.when}".rstrip()
                yield from (f"  - {detail}" for detail in details)

    def _overview(self, overview: Sequence[OverviewRow]) -> Iterator[str]:
        rows = (
            (
                _who(row.tokens),
                sentences.overview_group(row),
                sentences.closed_to(row),
                sentences.exceptions(row),
                listing(row.signals, code) or "none",
            )
            for row in self._some(overview, "table row")
        )
        return markdown_table(sentences.OVERVIEW_HEADING, rows)

    def _call_outs(self, file: FileReport, rows: Sequence[DiffRow]) -> Iterator[str]:
        for row in rows:
            if not row.has_effect:
                yield f"{row_words.who(row)}: {row_words.in_one_line(row)} {row.when}".rstrip()
            yield from (f"Note: {remark}" for remark in row_words.remarks(row))
        for news in self._some(file.waivers, "waiver"):
            text = sentences.waiver(news)
            yield re.sub("^(new|the) waiver", lambda lead: f"**{lead[0].capitalize()}**", text)
        if not file.audit:
            for record in self._some(file.records, "record"):
                yield f"{record.change.title()} {code(record.line.record)}"
        yield from self._some(sentences.notes(file, verbose=self._verbose), "note")

    def _finding(self, file: FileReport, finding: Finding) -> Iterator[str]:
        place = sentences.rendered_place(file, finding) or sentences.finding_place(file, finding)
        title = f"**{finding.severity.title()}** `{finding.rule}`, {place}: {finding.message}"
        advice = []
        for step in finding.advice:
            advice.append(f"- **{step.lead.value.capitalize()}** {sentences.advice_text(step)}")
            if shown := self._some(step.lines, "suggested line"):
                advice += [f"  {line}" for line in _fenced(shown)]
        yield title
        if finding.severity == "error":
            yield "\n".join(advice)
        elif any(step.lead is Lead.FIX for step in finding.advice):
            yield from _folded("What to do", "\n".join(advice))


def _rank(site: SiteReport) -> tuple[bool, bool, bool]:
    """A site's place in a list that starts with the worst."""
    return not site.file.has_errors, not site.doubt, not site.file.raised


def _rows_that_fit(sites: Sequence[SiteReport]) -> list[tuple[str, ...]]:
    """The sites' rows, in their order. If they fill most of the page, the best ones are cut."""
    rows = list(map(site_table.site_row, sites))
    room, kept = MOST_BYTES * 5 // 6, []
    for number in sorted(range(len(sites)), key=lambda number: _rank(sites[number])):
        room -= len(f"| {' | '.join(rows[number])} |\n".encode("utf-8", "backslashreplace"))
        if room >= 0:
            kept.append(number)
    return [rows[number] for number in sorted(kept)]


def _verdict(report: Report) -> str:
    totals = sentences.totals(report)
    if report.has_errors:
        return f"failed ({totals})"
    if report.passing:
        return f"passed{f' ({totals})' if totals else ''}: {report.passing}"
    if not report.has_source:
        return "none found in this repository, so nothing was checked"
    changed = any(file.changes or file.records for file in report.files)
    if not report.judges:
        return "effective rules change" if changed else "no effective change"
    if means := let_through_by(report):
        return f"passed{f' ({totals})' if totals else ''}, and {means}"
    if totals:
        return f"passed ({totals})"
    return "passed" if report.has_news else "passed, no effective change"


def _crawler(token: str) -> str:
    if token == EVERYONE:
        return introduce(token)
    return f"{code(token)} ({about(token)})" if about(token) else code(token)


def _stacked(items: Sequence[str]) -> str:
    shown = items if len(items) <= _MOST_IN_A_CELL else [*items[:3], f"and {len(items) - 3:,} more"]
    return "<br>".join(shown)


def _who(tokens: Sequence[str]) -> str:
    return _stacked([_crawler(token) for token in sentences.worth_naming_first(tokens)])


def markdown_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Write a table, and leave out each column that has nothing in it."""
    columns = [column for column in zip(heading, *rows, strict=True) if any(column[1:])]
    # A pipe ends a cell even inside a code span.
    lines = [
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
        for row in zip(*columns, strict=True)
    ]
    if lines:
        yield "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]])


def _bullets(items: Iterable[str]) -> list[str]:
    text = "\n".join(f"- {item}" for item in items)
    return [text] if text else []


def _folded(summary: str, text: str) -> list[str]:
    return [f"<details><summary>{summary}</summary>", text, "</details>"] if text else []


def _fenced(lines: Sequence[str]) -> list[str]:
    shown = [visible(shorten(line, 300)) for line in lines]
    fence = "`" * max(3, longest_backtick_run("\n".join(shown)) + 1)
    return [fence + "text", *shown, fence]
