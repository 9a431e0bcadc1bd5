"""A comparison to a report."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from robots_hook.diff.changes import Change, changes, record_changes
from robots_hook.engine import cloudflare
from robots_hook.engine.cascades import identities, raised_in, without_cascades
from robots_hook.engine.glance import glance
from robots_hook.engine.opening import opened, why_unjudged
from robots_hook.engine.triage import Triaged, triage
from robots_hook.engine.waiver_news import waiver_news
from robots_hook.model.case import Case, tokens_of
from robots_hook.model.comparison import Comparison
from robots_hook.model.problem import merge_diagnostics, remark
from robots_hook.model.report import SEVERITIES, FileReport, Finding
from robots_hook.protocol.robots import Robots
from robots_hook.protocol.tokens import token_key


def judge(
    comparison: Comparison,
    *,
    find: bool = True,
    keys: Sequence[str] | None = None,
    path: str | None = None,
) -> FileReport:
    """Without `find`, the diff alone. `keys` and `path` narrow the diff to tokens and to a URL."""
    with opened(comparison) as case:
        report = _diff(case, keys, path)
        block = cloudflare.managed_block(case.robots)
        if block:
            report = report._replace(
                changes=[
                    cloudflare.attributed(each, case.robots, block) for each in report.changes
                ],
                notes=[
                    *report.notes,
                    *(cloudflare.side_effects(case, block) if report.changes else ()),
                ],
            )
        if find:
            return _with_findings(case, report, block)
        if case.obstacle and not case.is_unchanged():
            report = report._replace(notes=[*report.notes, why_unjudged(case, case.obstacle)])
        return report


def _is_template(case: Case) -> bool:
    return case.obstacle is not None and case.obstacle.id == "template"


def _diff(case: Case, keys: Sequence[str] | None, path: str | None) -> FileReport:
    comparison, first = case.comparison, next(iter(case.earlier), None)
    renamed = first and first.exists and first.side.path != case.side.path
    report = FileReport(
        case.side.label,
        comparison.purpose,
        case.side.origin,
        first.side.path if first and renamed else None,
        notes=comparison.notes,
    )
    if _is_template(case) or comparison.purpose == "unchanged":
        return report
    # A template's lines are not what crawlers got, unless they are all that is known of it.
    known = first and (not _is_template(first) or not case.exists)
    old = first.robots if first and known else Robots(b"")
    found = changes(case.search, old, case.robots, keys, path)
    records = [] if keys or path else record_changes(old, case.robots)
    rows = glance(case) if comparison.purpose == "audit" and not case.obstacle else []
    return report._replace(changes=found, records=records, glance=rows)


def _with_findings(case: Case, report: FileReport, block: cloudflare.Managed | None) -> FileReport:
    found = triage(case)
    is_shown = _visibility(case, report.changes)
    batches: dict[Hashable, list[Triaged]] = {}
    older = set()
    for each in without_cascades(case, found):
        likeness = (each.rule.id, each.level, each.problem.kind, bool(each.waiver))
        if is_shown(each):
            batches.setdefault(likeness, []).append(each)
        elif each.level != "note":
            older.add(likeness)
    shown = [each for batch in batches.values() for each in batch]
    at_origin = raised_in(case, block.origin.data, shown) if block else None
    findings = [_finding(case, batch, at_origin) for batch in batches.values()]
    findings.sort(key=lambda each: (SEVERITIES.index(each.severity), each.line, each.rule))
    news = list(waiver_news(case, found)) if case.comparison.purpose == "change" else []
    return report._replace(findings=findings, older=len(older), waivers=news)


def _visibility(case: Case, found: Sequence[Change]) -> Callable[[Triaged], bool]:
    touched = {token_key(token) for change in found for token in change.tokens}

    def is_shown(each: Triaged) -> bool:
        if each.waiver or case.comparison.purpose == "audit":
            return True
        if each.level != "note":
            return not each.old
        if each.rule.level != "note":  # lowered by the configuration
            return not each.old and case.comparison.purpose == "change"
        return not touched.isdisjoint(each.problem.tokens)

    return is_shown


def _finding(
    case: Case, batch: list[Triaged], at_origin: set[tuple[str, str, str]] | None
) -> Finding:
    first, problems = batch[0], [each.problem for each in batch]
    rule = first.rule
    words = rule.describe(case, problems) if rule.describe else merge_diagnostics(problems)
    advice = list(words.advice)
    if at_origin is not None and first.is_raised and at_origin.isdisjoint(identities(first)):
        advice.append(
            remark("this comes from Cloudflare's managed block, not from your file alone")
        )
    line = min((problem.line.number for problem in problems if problem.line), default=1)
    tokens = tuple(map(case.spell, tokens_of(problems)))
    return Finding(
        rule.id,
        first.level,
        line,
        tokens,
        words.message,
        words.examples,
        bool(first.waiver),
        words.labels,
        advice,
        subjects=tuple(sorted({problem.key for problem in problems})),
        source_line=_generator_line(case, tokens) if case.side.origin == "rendered" else line,
    )


def _generator_line(case: Case, tokens: Sequence[str]) -> int:
    """Where the generator's source first spells the finding's token."""
    wanted = tokens[0].lower().encode("utf-8", "surrogateescape") if tokens else b""
    source = case.comparison.generator_source.lower()
    return source.count(b"\n", 0, max(source.find(wanted), 0)) + 1
