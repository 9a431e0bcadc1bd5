"""Gates: the conditions under which a generator closes the whole site."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from robots_hook.lint.pairing import (
    closedness,
    judged_outputs,
    outputs_of,
    paired_texts,
    production_of,
)
from robots_hook.readers.conditions import (
    TRUTH,
    Condition,
    Production,
    Way,
    by_setting,
    conflicts,
    fitting,
)
from robots_hook.readers.document import Document, Output


class GateKind(IntEnum):
    """What a change does with a gate, from the mildest to the worst."""

    LIFTED = 0
    SHUT_IF = 1  # closed only if a setting has some value
    UNCERTAIN = 2  # a closed text in code, of which we cannot tell who gets it
    SHUT_UNLESS = 3  # closed unless a setting has some value
    SHUT = 4  # closed in production, or where it was open


class Gate(NamedTuple):
    kind: GateKind
    output: Output  # after the change
    earlier: Output  # what the same environment got before it
    closing: Way  # under which the site is closed
    opening: Way = ()  # under which it is open instead
    is_production: bool = False  # production is known to get this output


def gate_changes(after: Document | None, old_documents: Sequence[Document | None]) -> list[Gate]:
    """The gates that a change shuts or lifts. In a merge, those that it does for every parent."""
    old_documents = old_documents or [None]
    if all(len(outputs_of(document)) == 1 for document in (after, *old_documents)):
        return []
    if after and after.is_text_in_code:
        first, *others = (list(_of_texts(after, before)) for before in old_documents)
        return first if all(others) else []
    production = production_of(after, *old_documents)
    found = []
    for output in outputs_of(after):
        gates = [
            max(_shut(output, after, before, production), key=lambda gate: gate.kind, default=None)
            for before in old_documents
        ]
        if gates[0] and all(gates):
            found.append(gates[0])
    if after and after.is_served:
        return found  # one server's answer says nothing of what another stage gets
    lifted = [next(_lifted(after, before), None) for before in old_documents]
    return [*found, lifted[0]] if lifted[0] and all(lifted) else found


def _of_texts(after: Document, before: Document | None) -> Iterator[Gate]:
    """The closed texts that come or go, beside an open one in code."""
    pairs, judged = paired_texts(after, before), judged_outputs(after)
    was_open = judged_outputs(before)[0]
    for output in after.outputs:
        if output in judged or not output.is_production:
            continue
        old = pairs.get(output.number)
        if before and old and closedness(old) < closedness(output):
            yield Gate(GateKind.SHUT, output, old, output.conditions)
        elif not old or not before:
            yield Gate(GateKind.UNCERTAIN, output, was_open, output.conditions)
    for old in outputs_of(before):
        if old not in pairs.values() and closedness(old) > closedness(judged[0]):
            yield Gate(GateKind.LIFTED, judged[0], old, old.conditions, old.conditions)


def _settings(document: Document | None) -> set[str]:
    return {condition.setting for condition in _conditions(document)}


def _conditions(document: Document | None) -> Iterator[Condition]:
    for output in outputs_of(document):
        for way in output.ways:
            yield from way


def _with_ways(outputs: Sequence[Output]) -> Iterator[tuple[Output, Way]]:
    """Each output, once for each way that leads to it."""
    for output in outputs:
        for way in output.ways:
            yield output, way


def _shut(
    output: Output, after: Document | None, before: Document | None, production: Production
) -> Iterator[Gate]:
    """Each way in which production may get a closed output where it got a more open one."""
    closed = closedness(output)
    more_open = [other for other in outputs_of(after) if closedness(other) < closed]
    if not more_open or not output.is_production:
        return
    earlier = [old for old in outputs_of(before) if old.is_production and closedness(old) < closed]
    for way in filter(production.may_take, output.ways):
        for old, old_way in _with_ways(earlier):
            if not conflicts(way, old_way) and production.may_take(old_way):
                unsettled = production.unsettled(way)
                kind = _kind(unsettled, old_way, before)
                opening = _opening(unsettled, more_open)
                yield Gate(kind, output, old, unsettled or way, opening, not unsettled)


def _kind(closing: Way, old_way: Way, before: Document | None) -> GateKind:
    named = by_setting(_conditions(before))
    asked = by_setting((*closing, *old_way))
    settings = by_setting(closing)
    if fresh := [setting for setting in settings if setting not in named]:
        is_default = all(fitting(asked[setting], [None]) for setting in fresh)
        return GateKind.SHUT_UNLESS if is_default else GateKind.SHUT_IF
    # Production may have any value that the old source named, or none.
    for setting in settings:
        values = [
            True if condition.value is TRUTH else condition.value for condition in named[setting]
        ]
        if not fitting(asked[setting], [None, *values]):
            return GateKind.SHUT_IF
    return GateKind.SHUT


def _opening(closing: Way, more_open: Sequence[Output]) -> Way:
    """The conditions, on the settings that close the site, under which it is open instead."""
    settings = by_setting(closing)
    for output, way in _with_ways(more_open):
        opening = tuple(condition for condition in way if condition.setting in settings)
        if output.is_production and opening:
            return opening
    return ()


def _lifted(after: Document | None, before: Document | None) -> Iterator[Gate]:
    """Each way in which an environment that was closed, beside an open one, is now open."""
    judged = judged_outputs(before)
    now = _settings(after)
    has_new_setting = bool(now - _settings(before))
    for old in outputs_of(before):
        if not after or closedness(old) <= closedness(judged[0]):
            continue
        for old_way in old.ways:
            if has_new_setting and any(condition.setting not in now for condition in old_way):
                continue  # another gate takes its place, and is judged for itself
            for output, way in _with_ways(after.outputs):
                if closedness(output) < closedness(old) and not conflicts(way, old_way):
                    yield Gate(GateKind.LIFTED, output, old, old_way, (*old_way, *way))
