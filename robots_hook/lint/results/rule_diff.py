"""The effective-rule diff of one output, in the terms of its source."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from robots_hook.lint.results.records import FileReport
from robots_hook.lint.results.rows import RowMaker
from robots_hook.lint.rule import RuleContext
from robots_hook.robots.diff.changes import Change, Citing, RecordChange, changes, record_changes
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.robots import Robots, parse
from robots_hook.robots.protocol.tokens import EVERYONE


class DiffScope(NamedTuple):
    """Narrows a diff to some crawlers, or to one URL."""

    keys: Sequence[str] = ()
    path: str | None = None


EVERYTHING = DiffScope()


def is_unknown(context: RuleContext) -> bool:
    """Whether the text does not even tell what crawlers get."""
    return bool(context.obstacle and context.output.unread)


def earlier_rules(context: RuleContext) -> RuleContext | None:
    """The version that the diff starts from, where its rules are known."""
    if context.earlier and not is_unknown(context.earlier[0]):
        return context.earlier[0]
    return None


def old_text(context: RuleContext) -> Robots:
    """What crawlers got before the change, as far as that is known."""
    before = earlier_rules(context)
    if before and before.exists:
        return before.robots
    return parse(context.document.replaced_text)


def with_diff(
    context: RuleContext, report: FileReport, scope: DiffScope, *, names_pages: bool = True
) -> FileReport:
    if is_unknown(context):
        return report
    before, old = earlier_rules(context), old_text(context)
    if context.is_behind_gate:
        scope = DiffScope(scope.keys or [EVERYONE], scope.path)
    citing = Citing()
    if any(not version.document.is_static for version in (before or context, context)):
        citing = Citing((before or context).cite, context.cite)
    if old.groups and not (before and before.exists):
        citing = citing._replace(before=lambda line: line._replace(file=context.document.served_by))
    if names_pages and context.site.pages.at:
        citing = citing._replace(pages=context.site.pages.decided_like)
    found = changes(context.search, old, context.robots, scope.keys, scope.path, citing)
    records = _record_changes(before, context, found) if scope == EVERYTHING else []
    report = report._replace(changes=found, records=records)
    if context.document.is_served:
        from robots_hook.lint.results import cloudflare

        report = cloudflare.attributed(report, context)
    if report.audit:
        return report  # its table shows who is told what
    return report._replace(rows=RowMaker(context, report, old, scope.path).rows())


def _record_changes(
    before: RuleContext | None, after: RuleContext, shown: Sequence[Change]
) -> list[RecordChange]:
    sides = [before, after] if before else [after]
    unknown_paths = _unknown_path_changes(before, after, shown) if before else []
    return unknown_paths + record_changes(
        before.robots if before else Robots(b""),
        after.robots,
        [name for version in sides for name in version.output.unknowns],
        are_filled_in=not all(version.document.has_source for version in sides),
    )


def _unknown_path_changes(
    before: RuleContext, after: RuleContext, shown: Sequence[Change]
) -> list[RecordChange]:
    """The rules with an unknown that a crawler gains or loses, but for those in `shown`."""
    has_unknowns = before.output.unknowns or after.output.unknowns
    if not has_unknowns or not (before.document.has_source and after.document.has_source):
        return []
    cited = {
        line.record
        for change in shown
        for access in change.access
        for line in (access.before, access.after)
        if line
    }
    found: dict[tuple[str, str], RecordChange] = {}
    for key in dict.fromkeys([EVERYONE, *after.robots.agents, *before.robots.agents]):
        old, new = _rules_with_unknowns(before, key), _rules_with_unknowns(after, key)
        for verb, own, other in (("removed", old, new), ("added", new, old)):
            for text, (line, value) in own.items():
                if text not in other and line.record not in cited:
                    found[verb, text] = RecordChange(verb, line._replace(value=value))
    return list(found.values())


def _rules_with_unknowns(context: RuleContext, key: str) -> dict[str, tuple[Line, str]]:
    """A crawler's rules by their text without layout, each with its path as the source has it."""
    found = {}
    for line in filter(context.output.holds_unknown, context.robots.policy(key).rule_lines):
        value = line.value
        for placeholder, expression in context.output.unknowns.items():
            value = value.replace(placeholder, f"[{expression}]")
        found[line.key + re.sub(r"""[\s'"`]""", "", value)] = line, value
    return found
