"""`--tidy`: which sources are tidied, and the proof that no finding and no waiver changes."""

from collections.abc import Hashable
from typing import NamedTuple

from robots_hook.lint.comparison import Comparison, Mode
from robots_hook.lint.deciding.decide import decide
from robots_hook.lint.load import load
from robots_hook.lint.rule import RuleContext, Rules
from robots_hook.quoting import code, count
from robots_hook.readers.document import Document
from robots_hook.robots.edits.tidy import tidy
from robots_hook.robots.protocol.robots import parse
from robots_hook.sites.side import Side, Stage


class Tidied(NamedTuple):
    comparison: Comparison  # ending in the tidy document
    note: str = ""  # what was done, or why nothing was


def tidied(comparison: Comparison, rules: Rules, unrepaired: Document | None = None) -> Tidied:
    """Tidy the source of a comparison, if it is a static file that has no error.

    The note counts from the `unrepaired` document, where a fix came first.
    """
    side, document = comparison.after, comparison.after.document
    if not document or side.stage is Stage.SAMPLE:
        return Tidied(comparison)
    if not document.is_static:
        return Tidied(
            comparison, f"{code(side.label)} was not tidied: `--tidy` is for static files"
        )
    data = document.outputs[0].data
    if _has_an_error(comparison, rules):
        return Tidied(comparison, f"{code(side.label)} was not tidied, since it has an error")
    result = tidy(data, lambda text: _is_harmless(side, text, rules))
    edited = document.with_files({document.path: result}) if result != data else None
    if not edited:
        return Tidied(comparison)
    was = (unrepaired or document).outputs[0].data
    note = f"tidied {code(side.label)}: from {_size(was)} to {_size(result)}"
    return Tidied(comparison.with_document(edited), note)


def _size(data: bytes) -> str:
    robots = parse(data)
    return f"{count(len(robots.groups), 'group')} in {count(len(robots.lines), 'line')}"


def _has_an_error(comparison: Comparison, rules: Rules) -> bool:
    """Whether the change, or the file by itself, has one. To tidy it would hide the cause."""
    judged = [comparison]
    if comparison.mode is not Mode.FIX:
        judged.append(Comparison(comparison.after, mode=Mode.FIX))
    for each in judged:
        with load(each, rules) as contexts:
            if any(rated.blocks for context in contexts for rated in decide(context)):
                return True
    return False


def _is_harmless(side: Side, text: bytes, rules: Rules) -> bool:
    """Whether no error or warning is new in a text, and each waiver covers whom it did."""
    document = side.document.with_files({side.document.path: text}) if side.document else None
    with load(Comparison(side._replace(document=document), (side,)), rules) as (context,):
        if _waived(context) != _waived(context.earlier[0]):
            return False
        return not any(rated.is_raised and rated.severity != "note" for rated in decide(context))


def _waived(context: RuleContext) -> set[Hashable]:
    return {
        (waiver.rule, waiver.reason, waiver.globs, key)
        for waiver in context.waivers.written
        for key in (["the file"] if waiver.tokens is None else waiver.tokens)
    }
