"""Crawlers that are told the same, as rows that are named by their companies."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from robots_hook.commands.policy.cells import Cell, Column
from robots_hook.commands.policy.uses import OTHER, PURPOSES, CrawlerUse
from robots_hook.quoting import count, listing, shorten, visible
from robots_hook.robots.crawlers.table import crawlers_for, known

_FEW = 3
_MOST_DATES = 3  # rows that differ only in their dates

Cells = tuple[Cell, ...]  # one for each column


class Detail(IntEnum):
    """How much the rows tell apart. With less, rows that differ in their paths become one."""

    ALL = 0  # every path of every crawler
    USUAL = 1
    FEW_PATHS = 2  # only the best-known crawlers of each answer keep a row for their paths
    NO_PATHS = 3


class Row(NamedTuple):
    purpose: str
    keys: Sequence[str]  # the best known first
    cells: Cells


def purposes_on(columns: Sequence[Column]) -> Sequence[str]:
    return (*PURPOSES, OTHER) if any(column.let_in for column in columns) else PURPOSES


def tokens_for(columns: Sequence[Column], purpose: str) -> dict[str, str]:
    """The crawlers that stand under a purpose, each key with its name."""
    if purpose == OTHER:
        return {key: token for column in columns for key, token in column.let_in.items()}
    return {key: crawler.token for key, crawler in crawlers_for(purpose).items()}


def rows_of(columns: Sequence[Column], purpose: str, detail: Detail) -> list[Row]:
    """The rows of a purpose. The exceptions come first, and the largest row is the last."""
    keys = list(tokens_for(columns, purpose))
    exact = {
        key: tuple(column.cell(CrawlerUse(purpose, key)) for column in columns) for key in keys
    }
    if detail is Detail.ALL:
        groups = _alike({key: exact[key] for key in keys})
    else:
        groups = []
        for same_answer in _alike({key: tuple(map(_answer, exact[key])) for key in keys}):
            groups += _by_paths_and_dates({key: exact[key] for key in same_answer}, detail)
    rows = []
    for group in groups:
        cells = tuple(map(_shared, zip(*(exact[key] for key in group), strict=True)))
        rows.append(Row(purpose, group, cells))
    return sorted(rows, key=lambda row: len(row.keys))


def _alike(likeness: Mapping[str, Hashable]) -> list[list[str]]:
    found: dict[Hashable, list[str]] = {}
    for key, value in likeness.items():
        found.setdefault(value, []).append(key)
    return list(found.values())


def _by_paths_and_dates(exact: Mapping[str, Cells], detail: Detail) -> list[list[str]]:
    """Part the crawlers of one answer, as far as there is room."""
    by_paths = _alike({key: tuple(map(_paths, cells)) for key, cells in exact.items()})
    most = {Detail.USUAL: 6, Detail.FEW_PATHS: 2, Detail.NO_PATHS: 1}[detail]
    groups = []
    for keys in _at_most(most, by_paths, exact):
        by_dates = _alike({key: tuple(cell.since for cell in exact[key]) for key in keys})
        groups += _at_most(_MOST_DATES if detail is Detail.USUAL else 1, by_dates, exact)
    return groups


def _at_most(most: int, groups: list[list[str]], order: Collection[str]) -> list[list[str]]:
    """Join the last groups. A list that grew for years would give a row to each crawler."""
    if len(groups) <= most:
        return groups
    joined = {key for group in groups[most - 1 :] for key in group}
    return [*groups[: most - 1], [key for key in order if key in joined]]


def _answer(cell: Cell) -> Hashable:
    """What always parts two rows, since no words would be true of both."""
    found, apart = cell.terms, cell.apart
    kind = found.answer, found.basis, found.is_licence, bool(found.paths)
    return kind, bool(apart), cell.promised, cell.following, bool(cell.since)


def _paths(cell: Cell) -> Hashable:
    if cell.terms.answer == "open":
        return cell.apart and (frozenset(cell.terms.paths), frozenset(cell.apart.gained))
    return frozenset(cell.terms.paths), frozenset(cell.terms.exceptions)


def _shared(cells: Cells) -> Cell:
    """What holds for all of a row's crawlers, in one column."""
    dates = {cell.since for cell in cells}
    has_other_paths = len(set(map(_paths, cells))) > 1
    return cells[0]._replace(
        since=max(dates), is_latest_date=len(dates) > 1, has_other_paths=has_other_paths
    )


def who(
    columns: Sequence[Column], purpose: str, keys: Sequence[str], most: int | None = _FEW
) -> str:
    """Some crawlers of a purpose, by company. With no `most`, every crawler is named."""
    everyone = tokens_for(columns, purpose)
    if purpose == OTHER:
        return listing([visible(shorten(everyone[key], 40)) for key in keys], most=most)
    if most and len(keys) == len(everyone):
        return f"all {count(len(everyone), 'crawler')}"
    names = []
    for company, own in by_company(keys).items():
        has_others = sum(known()[key].operator == company for key in everyone) > len(own)
        tokens = [token_for(key, purpose) for key in own]
        is_marked = tokens != [everyone[key] for key in own]
        needs_tokens = has_others or is_marked or not most or len(keys) <= _FEW
        if needs_tokens and tokens != [company]:
            names.append(f"{company} ({listing(tokens, most=most and 2)})")
        else:
            names.append(company)
    return listing(names, most=most)


def by_company(keys: Sequence[str]) -> dict[str, list[str]]:
    """Crawlers of the table by their company. One whose company is not known stands for itself."""
    found: dict[str, list[str]] = {}
    for key in keys:
        found.setdefault(known()[key].operator or known()[key].token, []).append(key)
    return found


def token_for(key: str, purpose: str) -> str:
    """A crawler's name. Google-Extended must not make Google's search look closed."""
    crawler = known()[key]
    if purpose == "AI search" and "control" in crawler.roles:
        return f"{crawler.token}, only a name for opting out"
    return crawler.token
