"""A change in at most two sentences: why it fails, or the worst that it does, and then the rest."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from robots_hook.lint.harm import Harm
from robots_hook.lint.results.account import Act, Effect
from robots_hook.lint.results.records import FileReport, Finding, Report
from robots_hook.quoting import code
from robots_hook.reports.effect_words import FOR_PURPOSES, effect_words
from robots_hook.reports.row_words import UNKNOWN_CRAWLERS
from robots_hook.robots.crawlers.table import rank
from robots_hook.robots.protocol.tokens import EVERYONE, token_key


class Clause(NamedTuple):
    """One sentence of the lead, without its subject."""

    text: str
    harm: Harm
    path: str  # of its file
    when: str = ""
    is_message: bool = False  # a finding's own words, which do not follow "This change"
    is_minor: bool = False  # it is left to the diff, where there is more to tell


def clauses(report: Report) -> list[Clause]:
    """The sentences of the lead. If the check failed, the first is that of the worst error."""
    errors = sorted(_of_errors(report), key=lambda clause: clause.harm, reverse=True)
    others = [clause for file in report.files for clause in _of_effects(file)]
    if not errors:
        others += _of_findings_that_pass(report)
    others.sort(key=lambda clause: (-clause.harm, clause.is_minor))
    if errors or (others and not others[0].is_minor):
        others = [clause for clause in others if not clause.is_minor]
    further_errors = [clause for clause in errors[1:] if not clause.is_message]
    unique: dict[tuple[str, str], Clause] = {}
    for clause in (*errors[:1], *others, *further_errors):
        unique.setdefault((clause.text, clause.when), clause)
    return list(unique.values())[:2]


def _of_errors(report: Report) -> Iterator[Clause]:
    for file, finding in report.worst_first():
        if finding.severity != "error":
            break
        told = finding.consequence if file.is_of_a_change else None
        if any(effect.act is Act.NOT_SERVED for effect in file.effects):
            text = f"in a file that the site does not serve, {finding.message}"
            yield Clause(text, Harm.NONE, file.path, is_message=True)
        elif told:
            yield Clause(told.text, told.harm, file.path)
        else:
            yield Clause(finding.message, Harm.NONE, file.path, is_message=True)


def _of_findings_that_pass(report: Report) -> Iterator[Clause]:
    """What a waived or lowered error does, where no diff shows as much harm."""
    for file in report.files:
        if not file.is_of_a_change or any(effect.act is Act.NOT_SERVED for effect in file.effects):
            continue
        shown = max((effect.harm for effect in file.effects), default=Harm.NONE)
        for finding in file.findings:
            if finding.consequence and finding.consequence.harm > shown:
                yield Clause(finding.consequence.text, finding.consequence.harm, file.path)


def _of_effects(file: FileReport) -> Iterator[Clause]:
    """The effects that no error tells, the worst first, and else for the best-known crawlers."""
    errors = [finding for finding in file.raised if finding.severity == "error"]
    sentences: dict[Hashable, list[Effect]] = {}
    for effect in sorted(file.effects, key=_place):
        if not any(_tells(error, effect) for error in errors):
            is_joined = effect.act in FOR_PURPOSES and effect.harm < Harm.SITE_CLOSED
            sentences.setdefault((effect.act, effect.when) if is_joined else effect, []).append(
                effect
            )
    for effects in sentences.values():
        text = effect_words(effects)
        if not file.is_fully_read and effects[0].purpose:
            text += " (as far as read)"
        yield Clause(
            text,
            effects[0].harm,
            file.path,
            effects[0].when,
            is_minor=effects[0].act >= Act.CHANGES_DELAY,
        )


def _place(effect: Effect) -> tuple[int, Act, int]:
    return -effect.harm, effect.act, rank(effect.tokens[0]) if effect.tokens else 0


def _tells(error: Finding, effect: Effect) -> bool:
    """Whether an effect is what an error is about, and not what its author meant to do."""
    if effect.act is Act.NOT_SERVED:
        return True
    if not error.consequence or effect.harm is Harm.NONE:
        return False
    if not error.tokens or EVERYONE in error.tokens:
        return effect.harm <= error.consequence.harm
    is_shared = not set(map(token_key, error.tokens)).isdisjoint(map(token_key, effect.tokens))
    return is_shared and effect.harm == error.consequence.harm


def heading_words(report: Report) -> str:
    """What follows the verdict in a heading."""
    found = clauses(report)
    if not found:
        return _no_effect(report)
    if found[0].is_message:
        return found[0].text
    return f"this change {found[0].text} {found[0].when}".rstrip()


def _no_effect(report: Report) -> str:
    files = [file for file in report.files if file.is_of_a_change and file.has_news]
    if not files or any(file.unjudged for file in files):
        return ""
    if any(row.has_effect and not row.tokens for file in files for row in file.rows):
        return f"this change is for {UNKNOWN_CRAWLERS}"
    if all(file.is_fully_read for file in files):
        return "this change opens and closes no page"
    return "this change opens and closes no page, as far as read"


def lead_sentence(report: Report, *, follows_heading: bool = False) -> str:
    """The lead of a change, and the reason of each waiver that lets an error pass.

    With `follows_heading`, the first sentence is left out, since the heading has said it.
    """
    files = [file for file in report.files if file.is_of_a_change]
    if not files:
        return ""
    found, sentences = clauses(report), []
    if not follows_heading and (first := heading_words(report)):
        is_message = found and found[0].is_message
        sentences.append(
            f"This change fails: {first}." if is_message else f"{first[0].upper()}{first[1:]}."
        )
    for clause in found[1:]:
        subject = "This change also" if found[0].is_message else "It also"
        if clause.when and clause.when == found[0].when:
            sentences.append(f"It then also {clause.text}.")
        else:
            sentences.append(f"{subject} {clause.text} {clause.when}".rstrip() + ".")
    excuses = dict.fromkeys(
        (finding.rule, finding.excuse)
        for file in files
        for finding in file.findings
        if finding.excuse
    )
    sentences += (f"`{rule}` is waived: {code(reason)}." for rule, reason in list(excuses)[:3])
    return " ".join(sentences)
