"""The report for a terminal. It is empty where there is nothing to say."""

from __future__ import annotations

from collections.abc import Iterator

from robots_hook.lint.results.records import FileReport, Report, SiteReport
from robots_hook.quoting import command_line, count, visible
from robots_hook.reports import sentences
from robots_hook.reports.alarm import alarm
from robots_hook.reports.changes import diff_lines
from robots_hook.reports.diagnostics import brief, diagnostic
from robots_hook.reports.style import Style, finish, table

_WAYS_TO_GREEN = (
    "repair them, as each finding says",
    "allow one on purpose: `# robots-hook: allow RULE -- REASON` in its group",
    "leave a file out: `exclude:` in the hook's entry, or `exclude` in `.robots-hook.toml`",
    "check only what a branch changes: `pre-commit run --from-ref origin/main --to-ref HEAD`",
)


def render(report: Report, style: Style) -> str:
    if report.lists_sites:
        return _sites(report, style)
    if not style.verbose:
        report = report.without_notes_beside_errors()
    blocks = [block for file in report.files for block in _file(report, file, style)]
    lead = style.wrap(text, "robots-hook: ", 2) if (text := alarm(report)) else []
    return finish(
        [
            lead,
            list(_found(report, style)),
            *blocks,
            [*_remarks(report, style), *_summary(report, style)],
        ]
    )


def _sites(report: Report, style: Style) -> str:
    from robots_hook.reports import site_table

    rows = [site_table.HEADING, *map(site_table.site_row, report.sites)]
    blocks = [
        [f"{count(len(report.sites), 'site')}, checked on {report.date}", *table(rows, style)],
        style.wrap(site_table.POLICY_HINT),
    ]
    for site in report.sites:
        if about_site := _site(report, site, style):
            blocks += [[style.paint(f"== {visible(site.url)}", "bold")], *about_site]
    tally = site_table.tally(report)
    if not style.verbose:
        tally += "; `--verbose` shows what was checked on each"
    ending = [*_remarks(report, style), *_summary(report, style)]
    return finish([*blocks, [*ending, *style.wrap(tally, "robots-hook: ", 2)]])


def _site(report: Report, site: SiteReport, style: Style) -> list[list[str]]:
    """What there is to say of one listed site. Of one that passes, usually nothing."""
    from robots_hook.reports.site_table import evidence

    blocks = []
    if site.doubt:
        blocks.append(style.wrap(site.doubt, style.paint("not proved", "error") + ": ", 2))
    if site.has_news or style.verbose:
        blocks += _file(report, site.file, style)
    if style.verbose:
        blocks.append([line for text in evidence(site) for line in style.wrap(text, "- ")])
    return [block for block in blocks if block]


def _found(report: Report, style: Style) -> Iterator[str]:
    if report.audits:
        yield f"Found {count(len(report.audits), 'source')} of robots.txt:"
    for file, audit in report.audits:
        yield from style.wrap(f"{visible(file.path)}: {audit.found}", "  ", 4)


def _file(report: Report, file: FileReport, style: Style) -> Iterator[list[str]]:
    is_audit = file.audit is not None
    if file.audit:
        from robots_hook.reports.overview import overview

        yield overview(file, file.audit.overview, style)
    # At commit time, what blocks must not scroll away behind what does not.
    in_full = ("error",) if file.has_errors else ("error", "warning")
    whole = [
        finding
        for finding in file.raised
        if is_audit or style.verbose or finding.severity in in_full
    ]
    shown, hidden = style.cut(whole, 12 if is_audit else 5)
    for finding in shown:
        yield diagnostic(file, finding, style)
    lesser, more = style.cut(file.raised[len(whole) :], 5)
    rest = [line for finding in lesser for line in brief(file, finding, style)]
    if hidden + more:
        rest.append(f"... and {count(hidden + more, 'more finding')} (--verbose shows all)")
    yield rest
    if report.sites:
        yield diff_lines(file, style, "how it differs from its source")
    elif not is_audit:
        yield diff_lines(file, style)


def _remarks(report: Report, style: Style) -> list[str]:
    remarks = [f"the configuration is looser: {text}" for text in report.loosenings]
    remarks += sentences.report_notes(report)
    if older := sentences.older_findings(report, verbose=style.verbose):
        remarks.append(older)
    if report.sites or any(file.caveats for file in report.files):
        return [line for remark in remarks for line in style.wrap(remark, "robots-hook: ", 2)]
    return [f"robots-hook: {remark}" for remark in remarks]


def _summary(report: Report, style: Style) -> Iterator[str]:
    worst = report.worst_first()
    audited = [file for file in report.files if file.audit]
    waived = sum(finding.waived for file in audited for finding in file.findings)
    waivers = f" ({waived:,} waived)" if waived else ""
    if worst and (audited or report.sites or worst[0][1].severity != "note"):
        more = "" if style.program else f"; `robots-hook rules {worst[0][1].rule}` says more"
        yield from style.wrap(f"{sentences.totals(report)}{waivers}{more}", "robots-hook: ", 2)
    elif audited:
        yield f"robots-hook: no findings{waivers}"
    if report.passing:
        yield from style.wrap(f"passed: {report.passing}", "robots-hook: ", 2)
    if any(file.is_judged_whole and file.has_errors for file in report.files):
        yield "These files have no staged change, so older errors count too. To pass, you can:"
        for way in _WAYS_TO_GREEN:
            yield from style.wrap(way, "  - ")
    if style.program and worst:
        yield from _commands(report, style)


def _commands(report: Report, style: Style) -> Iterator[str]:
    """What to run next, spelt so that it runs from any folder when it is pasted."""
    worst = report.worst_first()
    paths = [style.root + file.path for file, finding in worst if finding.is_fixable]
    if paths:
        yield "To run `fix`, paste this; then review the edit, and `git add` it:"
        words = [style.program, "fix", *style.fix_options, *dict.fromkeys(paths)]
    elif report.has_errors:
        yield "To read about the rule, paste this:"
        words = [style.program, "rules", worst[0][1].rule]
    else:
        return
    yield "  " + visible(command_line(words))
