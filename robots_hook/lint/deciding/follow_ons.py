"""Hiding the violations that would go away if an error of spelling or structure were mended."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from robots_hook.lint.deciding.rated import Identity, RatedViolation
from robots_hook.lint.deciding.rating import rated_by
from robots_hook.lint.load import checked
from robots_hook.lint.rule import Phase, RuleContext
from robots_hook.robots.edits.edit import apply


def hide_follow_ons(context: RuleContext, found: list[RatedViolation]) -> list[RatedViolation]:
    """Hide each violation that the suggested edits of a blocking one would clear."""
    for phase in (Phase.FORMAT, Phase.SPELLING, Phase.STRUCTURE):
        causes = [
            rated
            for rated in found
            if rated.rule.phase == phase and rated.blocks and rated.violation.suggested_edits
        ]
        effects = [rated for rated in found if _may_follow(rated, phase)]
        if not causes or not effects:
            continue
        edits = [edit for cause in causes for edit in cause.violation.suggested_edits]
        lasting = raised_in(context, apply(context.robots, edits), effects)
        decided: list[RatedViolation] = []
        for rated in found:
            if _may_follow(rated, phase):
                decided += _split(rated, lasting, causes[0])
            else:
                decided.append(rated)
        found = decided
    return found


def raised_in(context: RuleContext, data: bytes, among: Iterable[RatedViolation]) -> set[Identity]:
    """What the rules of these violations would raise if the file were `data`."""
    output = context.output._replace(data=data, unread=())  # its lines have moved
    other = checked(
        RuleContext(
            context.comparison,
            output,
            context.rules,
            context.search,
            context.earlier,
            gate=context.gate,
        )
    )
    rules = {rated.rule.id: rated.rule for rated in among}
    raised = (
        rated for rule in rules.values() for rated in rated_by(other, rule) if rated.is_raised
    )
    return {identity for rated in raised for identity in rated.identities}


def _may_follow(rated: RatedViolation, phase: Phase) -> bool:
    return rated.rule.phase > phase and rated.is_raised and not rated.is_locked


def _split(
    rated: RatedViolation, lasting: set[Identity], cause: RatedViolation
) -> Iterator[RatedViolation]:
    """The part of a violation that lasts, and the part that goes away with the cause."""
    staying = [identity[2] for identity in rated.identities if identity in lasting]
    going = [identity[2] for identity in rated.identities if identity not in lasting]
    if not going:
        yield rated
    elif not staying:
        yield rated._replace(hidden_behind=(cause,))
    else:
        yield rated.for_tokens(staying)
        yield rated.for_tokens(going)._replace(hidden_behind=(cause,))
