"""A comparison to its report. Each mode has one function, which says what its report holds."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from robots_hook.lint.advice import Advice, Caveat
from robots_hook.lint.comparison import Comparison, Mode
from robots_hook.lint.deciding.decide import decide
from robots_hook.lint.deciding.rated import RatedViolation
from robots_hook.lint.deciding.running import runs
from robots_hook.lint.load import gate_notes, load, why_unjudged
from robots_hook.lint.results.effects import effects_of
from robots_hook.lint.results.findings import finding_for
from robots_hook.lint.results.merging import merge_outputs
from robots_hook.lint.results.records import Audit, FileReport, in_order
from robots_hook.lint.results.rule_diff import EVERYTHING, DiffScope, old_text, with_diff
from robots_hook.lint.results.waiver_news import waiver_news
from robots_hook.lint.rule import RuleContext, Rules
from robots_hook.robots.crawlers.table import SEARCH_CRAWLERS
from robots_hook.robots.protocol.tokens import EVERYONE, token_key
from robots_hook.sites.degrees import Serving
from robots_hook.sites.side import Stage
from robots_hook.sites.stages import says_production

_MANY_CRAWLERS = 4  # from which on a change is also summed up by purpose


def judge(comparison: Comparison, rules: Rules, scope: DiffScope = EVERYTHING) -> FileReport:
    """Report the effective-rule diff and the findings."""
    report_on = {
        Mode.CHANGE: lambda context: _of_change(context, scope),
        Mode.PAGES: _of_pages,
        Mode.WHOLE: _of_unchanged_file,
        Mode.FIX: _of_whole_file,
        Mode.AUDIT: _of_audit,
    }[comparison.mode]
    with load(comparison, rules) as contexts:
        return merge_outputs(contexts, [report_on(context) for context in contexts])


def diff_only(comparison: Comparison, rules: Rules) -> FileReport:
    with load(comparison, rules) as contexts:
        report = merge_outputs(contexts, [_diff(context, EVERYTHING) for context in contexts])
        return report._replace(
            notes=[*report.notes, *report.unjudged],
            is_fully_compared=not report.unjudged and _is_fully_compared(comparison),
        )


def _is_fully_compared(comparison: Comparison) -> bool:
    """Whether each version is fully read, or all are made from the same files."""
    sides = (comparison.after, *comparison.old_sides)
    documents = [side.document for side in sides if side.document]
    if all(document.is_fully_read for document in documents):
        return True
    is_on_each_side = len(documents) == len(sides)
    return is_on_each_side and all(other.sources == documents[0].sources for other in documents)


def _of_change(context: RuleContext, scope: DiffScope) -> FileReport:
    """Report the diff, and what is new or waived."""
    found = decide(context)
    if context.comparison.has_unchanged_heir:
        blocking = [rated for rated in found if rated.blocks]
        return with_findings(context, _heading(context), blocking)
    report = _diff(context, scope)
    report = report._replace(
        waivers=list(waiver_news(context, found)),
        notes=[*report.notes, *_skipped_checks(context)],
    )
    return with_findings(context, report, found)


def _skipped_checks(context: RuleContext) -> list[str]:
    """Name the checks that were skipped, if a change gives search engines a new Disallow."""
    project = context.site.project
    unread = project.unread if project else []
    if not (unread or context.site.notes) or context.side.stage is not Stage.PRODUCTION:
        return []
    from robots_hook.sites.settings import skipped_page_checks

    for key in SEARCH_CRAWLERS:
        earlier = [version.robots.policy(key).rules.rules for version in context.earlier]
        for rule in context.robots.policy(key).rules.disallows:
            if not rule.is_blanket and not any(rule in rules for rules in earlier):
                return [*context.site.notes, *(skipped_page_checks(unread) if unread else ())]
    return []


def _of_pages(context: RuleContext) -> FileReport:
    """Report only what is new about the pages. The file's older findings are left out."""
    found = decide(context)
    report = _heading(context)._replace(
        waivers=list(waiver_news(context, found)),
        is_of_a_change=True,
    )
    return with_findings(context, report, found)._replace(older=0)


def _of_unchanged_file(context: RuleContext) -> FileReport:
    return _of_whole_file(context)._replace(is_judged_whole=True)


def _of_whole_file(context: RuleContext) -> FileReport:
    """Report every error and warning, and no diff."""
    report = with_findings(context, _heading(context), decide(context))
    return report._replace(notes=[*report.notes, *context.site.notes])


def _of_audit(context: RuleContext) -> FileReport:
    """Report what was found, who is told what, and every finding."""
    from robots_hook.lint.results.audit import (
        overview,
        promise_record,
        unknown_purposes,
        what_was_found,
    )
    from robots_hook.lint.results.purposes import present_purposes

    report = _heading(context)
    audit = Audit(found=what_was_found(context.side), promises=promise_record(context))
    if not context.obstacle:
        audit = audit._replace(
            overview=overview(context), unknown_purposes=unknown_purposes(context)
        )
        report = report._replace(
            purposes=present_purposes(context), notes=[*report.notes, *gate_notes(context)]
        )
    report = report._replace(audit=audit)
    if not context.is_behind_gate:
        report = with_diff(context, report, EVERYTHING, names_pages=False)
    found, site = decide(context), context.site
    unread = [setting.note for setting in site.project.unread] if site.project else []
    report = report._replace(notes=[*report.notes, *site.notes, *unread])
    return with_findings(context, report, found)


def _heading(context: RuleContext) -> FileReport:
    """What every report says of its file."""
    side = context.side
    old_path = next((version.side.path for version in context.earlier if version.exists), None)
    reason = None if context.is_unchanged() else why_unjudged(context)
    return FileReport(
        path=side.label,
        origin=context.document.origin,
        old_path=None if old_path == side.path else old_path,
        stage=side.stage,
        notes=context.comparison.notes,
        unjudged=[reason] if reason else [],
        is_fully_read=all(
            version.document.is_fully_read for version in (context, *context.earlier)
        ),
    )


def _diff(context: RuleContext, scope: DiffScope) -> FileReport:
    comparison = context.comparison
    may_be_copied = context.side.serving is Serving.DOUBTED and says_production(
        context.side.path, context.config
    )
    if comparison.has_unchanged_heir or (comparison.is_set_aside and not may_be_copied):
        return _heading(context)
    report = with_diff(context, _heading(context), scope)._replace(is_of_a_change=True)
    if scope != EVERYTHING:
        return report
    old = old_text(context)
    report = report._replace(effects=effects_of(context, old, report))
    changed = {
        token_key(token): change
        for change in report.changes
        if change.access or change.signals
        for token in change.tokens
    }
    if context.is_behind_gate or len(changed.keys() - {EVERYONE}) < _MANY_CRAWLERS:
        return report
    from robots_hook.lint.results.purposes import changed_purposes

    return report._replace(purposes=changed_purposes(context, old, changed))


def _is_shown(rated: RatedViolation, mode: Mode) -> bool:
    """Whether a report of this mode lists a violation that counts."""
    if mode is Mode.AUDIT:
        return True
    if rated.waiver:
        return not (rated.old and mode is Mode.PAGES)
    has_a_change = mode in (Mode.CHANGE, Mode.PAGES)
    return not rated.old and (has_a_change or rated.severity != "note")


def with_findings(
    context: RuleContext, report: FileReport, found: Sequence[RatedViolation]
) -> FileReport:
    """Add the findings to a report: one for each rule and cause among those that are shown."""
    batches: dict[Hashable, list[RatedViolation]] = {}
    older = set()
    for rated in found:
        if rated.hidden_behind:
            continue
        if _is_shown(rated, context.comparison.mode):
            batches.setdefault(rated.likeness, []).append(rated)
        elif rated.severity != "note":
            older.add(rated.likeness)
    remarks: list[list[Advice]] = [[] for _ in batches]
    if context.document.is_served:
        from robots_hook.lint.results import cloudflare

        remarks = cloudflare.remarks(context, list(batches.values()))
    findings = [finding_for(context, *pair) for pair in zip(batches.values(), remarks, strict=True)]
    notes: dict[str, None] = {}
    caveats: list[Caveat] = []
    for rule in context.rules.values():
        if rule.notes and runs(context, rule):
            notes.update(dict.fromkeys(rule.notes(context)))
        if rule.caveats and runs(context, rule):
            caveats += rule.caveats(context)
    return report._replace(
        findings=in_order(findings),
        older=len(older),
        notes=[*report.notes, *notes],
        caveats=caveats,
    )
