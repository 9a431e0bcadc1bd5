"""Which of a generator's outputs are judged, and against which earlier ones."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import product

from robots_hook.readers.conditions import Production, conflicts
from robots_hook.readers.document import Document, Output
from robots_hook.robots.diff.access import closes_site_to_search
from robots_hook.robots.protocol.robots import parse

NO_FILE = Output(b"")


def outputs_of(document: Document | None) -> Sequence[Output]:
    return document.outputs if document else [NO_FILE]


def production_of(*documents: Document | None) -> Production:
    outputs = [output for document in documents for output in outputs_of(document)]
    return Production(way for output in outputs for way in output.ways)


def judged_outputs(document: Document | None, *earlier: Document | None) -> Sequence[Output]:
    """The most open of the outputs that production may get. The others are behind gates.

    An earlier version may tell what a setting is in production.
    """
    outputs = [output for output in outputs_of(document) if output.is_production]
    if len(outputs) == 1:
        return outputs
    production = production_of(document, *earlier)
    outputs = [
        output for output in outputs if any(map(production.may_take, output.ways))
    ] or outputs
    least = min(map(closedness, outputs))
    return [output for output in outputs if closedness(output) == least]


def counterparts(output: Output, after: Document | None, before: Document | None) -> list[Output]:
    """The earlier outputs whose conditions are most like this one's."""

    def likeness(other: Output) -> tuple[bool, int]:
        return may_meet(other, output), len(set(other.conditions) & set(output.conditions))

    candidates = judged_outputs(before)
    if after and after.is_text_in_code:
        pairs = paired_texts(after, before)
        # Where the last open text is gone, what stays takes its place.
        keeps_open = any(old in candidates for old in pairs.values())
        own = pairs.get(output.number) if keeps_open else None
        return [own or max(candidates, key=partial(_shared_lines, output))]
    best = max(map(likeness, candidates))
    alike = [old for old in candidates if likeness(old) == best]
    if len(alike) == 1:
        return alike
    return sorted(alike, key=lambda old: (old.data != output.data, -_shared_lines(output, old)))


def paired_texts(after: Document, before: Document | None) -> dict[int, Output]:
    """Pair each text in code with its earlier self: by its name, else by most shared lines."""

    def likeness(pair: tuple[Output, Output]) -> tuple[bool, bool, int]:
        new, old = pair
        return (
            bool(new.name) and new.name == old.name,
            new.data == old.data,
            _shared_lines(new, old) - abs(closedness(new) - closedness(old)),
        )

    pairs: dict[int, Output] = {}
    for new, old in sorted(product(after.outputs, outputs_of(before)), key=likeness, reverse=True):
        if new.number not in pairs and old not in pairs.values():
            pairs[new.number] = old
    return pairs


def _shared_lines(one: Output, other: Output) -> int:
    return len(set(one.data.splitlines()) & set(other.data.splitlines()))


def may_meet(one: Output, other: Output) -> bool:
    """Whether some environment gives both of two versions' outputs."""
    return any(not conflicts(way, other_way) for way in one.ways for other_way in other.ways)


def is_closed(output: Output) -> bool:
    """Whether the site at large is closed to `*` and to search crawlers."""
    return closes_site_to_search(parse(output.data))


def closedness(output: Output) -> int:
    """How closed a site is: 0 for open, 1 for closed but for some paths, and 2 for fully closed."""
    if not is_closed(output):
        return 0
    return 1 if parse(output.data).wildcard.rules.allows else 2
