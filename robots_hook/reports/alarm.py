"""A harmful change that passes, since it brings a waiver or a looser configuration along."""

from robots_hook.lint.harm import Harm
from robots_hook.lint.results.records import Report
from robots_hook.quoting import listing


def let_through_by(report: Report) -> str:
    """What a change that passes brings along, which a reviewer must weigh."""
    if report.has_errors:
        return ""
    means = []
    if report.unlocked:
        means.append(f"loosens a locked promise, which no longer covers {listing(report.unlocked)}")
    has_excuse = any(finding.excuse for file in report.files for finding in file.findings)
    if has_excuse or any(file.waivers for file in report.files):
        means.append("has a waiver")
    if report.loosenings and not report.unlocked:
        means.append("loosens the configuration")
    return listing(means)


def alarm(report: Report) -> str:
    """The lead of a harmful change that is let through, for formats that would else say little."""
    means = let_through_by(report)
    if not means:
        return ""
    from robots_hook.reports.lead import clauses, lead_sentence

    if all(clause.harm is Harm.NONE for clause in clauses(report)):
        return ""
    return f"{lead_sentence(report)} It passes, and {means}."
