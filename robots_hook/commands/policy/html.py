"""The page as one HTML file, to be forwarded. It has no script, and makes no request."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from robots_hook.commands.policy import words
from robots_hook.commands.policy.cells import Column
from robots_hook.commands.policy.rows import (
    Detail,
    Row,
    purposes_on,
    rows_of,
    token_for,
    tokens_for,
    who,
)
from robots_hook.commands.policy.summary import summary_of
from robots_hook.commands.policy.uses import OTHER, PURPOSES
from robots_hook.commands.policy.words import Basis
from robots_hook.reports.style import Style
from robots_hook.robots.crawlers.table import crawlers_for

_QUESTIONS = {
    "AI training": "May AI be trained on it?",
    "AI search": "May it be used for AI answers?",
    "search": "May it be listed in search?",
    "link previews": "May apps show a preview of a link?",
    OTHER: "Which other crawlers may fetch more than the rest?",
}
_IGNORING = {
    "vendor": "Their companies say that these may ignore robots.txt",
    "always": "Their companies say that these never read it",
    "reported": "Others say that these ignore it",
}


class _Told(NamedTuple):
    kind: str
    answer: str
    remarks: Sequence[str]
    is_broken: bool
    who: str
    asides: Sequence[str]


class _Answer(NamedTuple):
    summary: str
    rows: tuple[_Told, ...]


class _Section(NamedTuple):
    question: str
    sites: Mapping[_Answer, Sequence[str]]  # each answer, with the sites that give it
    do_differ: bool  # in more than their remarks


def as_html(columns: Sequence[Column], basis: Basis, style: Style) -> str:
    environment = Environment(
        loader=FileSystemLoader(os.path.dirname(__file__)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("page.html").render(
        names=[_name(column) for column in columns],
        sections=[_section(columns, purpose, style.verbose) for purpose in purposes_on(columns)],
        notes=map(_without_code_marks, words.notes_on(columns)),
        meanings=words.meanings_for(columns),
        rests_on=_without_code_marks(words.rests_on(columns, basis)),
        limits=words.LIMITS,
        crawlers={purpose: _companies(purpose) for purpose in PURPOSES},
        ignoring=_ignoring(),
    )
    # A shell may save it in any code page.
    return page.encode("ascii", "xmlcharrefreplace").decode() + "\n"


def _section(columns: Sequence[Column], purpose: str, verbose: bool) -> _Section:
    sites: dict[_Answer, list[str]] = {}
    for column in columns:
        rows = rows_of([column], purpose, Detail.ALL if verbose else Detail.USUAL)
        told = tuple(_told(row, column, verbose, is_the_rest=row is rows[-1]) for row in rows)
        if purpose != OTHER:
            summary = summary_of(column, purpose)
        else:
            summary = f"{who([column], OTHER, list(column.let_in)) or 'None'}."
        sites.setdefault(_Answer(summary, told), []).append(_name(column))
    answers = {frozenset((row.answer, row.who) for row in answer.rows) for answer in sites}
    return _Section(_QUESTIONS[purpose], sites, len(answers) > 1)


def _told(row: Row, column: Column, verbose: bool, *, is_the_rest: bool) -> _Told:
    [cell] = row.cells
    crawlers = who([column], row.purpose, row.keys, None)
    if is_the_rest and len(row.keys) > 3 and row.purpose != OTHER:
        crawlers = who([column], row.purpose, row.keys)
        if len(row.keys) < len(tokens_for([column], row.purpose)):
            crawlers = f"all the others: {crawlers}"
    asides = words.asides_for(row.purpose, row.keys)
    if other := words.other_answer(cell, words.plain):
        asides.insert(0, f"By the standard, that is its answer. But {other}.")
    return _Told(
        kind=words.kind_of(cell).replace(" ", "-"),
        answer=words.answer_of(cell, words.plain, verbose=verbose),
        remarks=(
            *words.limits_of(cell, words.plain, verbose=verbose),
            *words.remarks_on(cell, column),
        ),
        is_broken=bool(cell.promised and cell.promised.state == "broken"),
        who=crawlers,
        asides=tuple(asides),
    )


def _name(column: Column) -> str:
    return f"{words.plain(column.name, 300)} {_without_code_marks(column.when)}".rstrip()


def _companies(purpose: str) -> dict[str, list[str]]:
    companies: dict[str, list[str]] = {}
    for key, crawler in crawlers_for(purpose).items():
        companies.setdefault(crawler.operator or "Company not known", []).append(
            token_for(key, purpose)
        )
    return companies


def _ignoring() -> dict[str, list[str]]:
    """The crawlers that are said to ignore robots.txt, by who says so."""
    crawlers = {crawler: None for purpose in PURPOSES for crawler in crawlers_for(purpose).values()}
    return {
        said: [crawler.token for crawler in crawlers if crawler.ignores_file == evidence]
        for evidence, said in _IGNORING.items()
    }


def _without_code_marks(message: str) -> str:
    return re.sub(r"(`+) ?(.*?) ?\1", r"\2", message)
