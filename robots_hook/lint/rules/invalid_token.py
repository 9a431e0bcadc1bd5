"""A `User-agent` value names no crawler.

A crawler looks for its own short token, such as `GPTBot`, alone on the line. An empty value, a
list, a whole browser string, quotes, or a look-alike character match nothing, so the group does not
reach the crawler that it was written for.

It is a warning where parsers differ: `GPTBot/1.0`, `GPTBot*`, `*bot`, or a known token followed by
more words. A name that the public list ai.robots.txt spells so, such as `iaskspider/2.0`, is only a
note. A name with a version is fine in a group that has the bare name too.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_hook.lint.advice import Diagnostic, Label, proof, remedy
from robots_hook.lint.rule import Example, LintRule, Phase, RuleContext
from robots_hook.lint.violation import Violation
from robots_hook.quoting import character_name, code
from robots_hook.robots.crawlers.table import LISTED_WITH_VERSION, known, spelling
from robots_hook.robots.diff.access import first_opening
from robots_hook.robots.edits.edit import replace
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.lookalikes import as_it_looks, first_lookalike
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.tokens import EVERYONE, token_key
from robots_hook.robots.protocol.typos import joined_records


class _BadToken(NamedTuple):
    why: str
    meant: Sequence[str]  # the tokens to write
    severity: str = "error"
    rest: Sequence[str] = ()  # lines to write below them


def find(context: RuleContext) -> Iterator[Violation]:
    for group in context.robots.groups:
        for line in group.agents:
            if context.output.holds_unknown(line):
                continue
            fault = _fault(line.value[:1000])
            if not fault or _stands_beside_its_bare_name(context, line):
                continue
            if line.value.lower() in LISTED_WITH_VERSION:
                fault = fault._replace(severity="note", meant=[*fault.meant, line.value])
            yield _violation(context, line, fault)


def _stands_beside_its_bare_name(context: RuleContext, line: Line) -> bool:
    """Whether a name with a version is in a group with the name alone."""
    key = token_key(line.value)
    if not line.value.lower().startswith(f"{key}/"):
        return False
    return any(agent.value.lower() == key for agent in context.robots.group_at(line.number).agents)


def _fault(value: str) -> _BadToken | None:
    if value == EVERYONE or value.lower() in known() or re.fullmatch(r"(?a)[\w.-]+", value):
        return None
    words = value.split()
    if not value:
        return _BadToken("it is empty", [EVERYONE])
    if odd := first_lookalike(value):
        return _BadToken(f"it holds {character_name(odd)}", [as_it_looks(value).strip()])
    if parts := joined_records(value.replace(" :", ":")):
        return _BadToken(
            "the next line is joined to it, and needs its own", parts[:1], rest=parts[1:]
        )
    if re.search(r"\(.*(;|http)|^[Mm]ozilla/.* ", value):
        from robots_hook.robots.crawlers.user_agents import Recogniser

        token = Recogniser(Robots(b"")).token(value)
        return _BadToken("it is a whole browser string", [spelling(token)] if token else [])
    is_list = "," in value and not re.search(r"[(\[]", value)
    if is_list or (len(words) > 1 and all(word.lower() in known() for word in words)):
        names = [name.strip() for name in value.split(",")] if "," in value else words
        return _BadToken("a line takes one name, not a list", [name for name in names if name])
    if value[0] in "\"'\u201c\u2018" or value[-1] in ";:":
        return _BadToken(
            "its punctuation is read as a part of it", [re.sub(r"[^\w .*-]", "", value)]
        )
    return _disputed(value, words)


def _disputed(value: str, words: list[str]) -> _BadToken | None:
    key = token_key(value)
    if key != value.lower():
        return _BadToken(
            "some drop what follows the name, and some match nothing",
            [value[: len(key)]],
            "warning",
        )
    if "*" in value:
        return _BadToken("`*` is no wildcard inside a name, to most of them", [], "warning")
    if len(words) > 1 and words[0].lower() in known():
        return _BadToken("some read its first word alone, and some match nothing", [], "warning")
    return None


def _violation(context: RuleContext, line: Line, fault: _BadToken) -> Violation:
    is_error = fault.severity == "error"
    value = code(line.value) if line.value else "this `User-agent` line"
    lines = [*(f"User-agent: {token}" for token in fault.meant), *fault.rest]
    advice = [remedy("write:", lines) if lines else remedy("write the crawler's name alone")]
    if fault.rest and (separator := context.document.joined_with) is not None:
        between = code(separator) if separator.strip() else "no line end"
        advice = [remedy(f'the code puts {between} between the lines; join them with `"\\n"`')]
    urls = []
    if is_error and fault.meant:
        meant = token_key(fault.meant[0])
        written = context.robots.policy(token_key(line.value)).rules
        given = context.robots.policy(meant).rules
        if opening := context.search.once(first_opening, written, given):
            urls = [opening.url]
            who = context.naming.who([meant])
            advice.insert(0, proof(f"{code(opening.url)} is still allowed to {who}"))
    lead = f"{value} names no crawler" if is_error else f"parsers differ on {value}"
    label = Label(line, "not a name that a crawler looks for")
    return Violation(
        line,
        Diagnostic(f"{lead}: {fault.why}", [label], advice, urls),
        key=line.value.lower(),
        tokens=[token_key(line.value)] if line.value else [],
        cause=fault.why,
        severity=fault.severity,
        suggested_edits=[replace(line, *(lines or ["User-agent: another-crawler"]))],
    )


RULE = LintRule(
    "invalid-token",
    "error",
    __doc__,
    failing=Example("User-agent: GPTBot, CCBot\nDisallow: /\n"),
    passing=Example("User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /\n"),
    find=find,
    phase=Phase.SPELLING,
)
