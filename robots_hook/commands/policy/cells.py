"""What one source tells each crawler: its terms, since when, and under which promise."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from robots_hook.commands.policy.dates import Earlier, dates_of
from robots_hook.commands.policy.promised import Promised, promised
from robots_hook.commands.policy.uses import OTHER, CrawlerUse, all_uses, told_for
from robots_hook.lint.promises.coverage import promises_of
from robots_hook.lint.promises.keeping import keeping
from robots_hook.lint.rule import RuleContext
from robots_hook.robots.crawlers.table import known, vendor_fallback
from robots_hook.robots.protocol.tokens import EVERYONE
from robots_hook.robots.terms import Apart, Terms, apart, in_full, terms, told


class Following(NamedTuple):
    """The other answer, by the group that a crawler's company says it follows."""

    token: str
    terms: Terms


class Cell(NamedTuple):
    terms: Terms
    since: str = ""  # a date
    promised: Promised | None = None
    apart: Apart | None = None  # for an `open` that loses other paths than `*` does
    following: Following | None = None
    is_latest_date: bool = False  # it stands for several crawlers, and some had these terms earlier
    has_other_paths: bool = False  # it stands for several crawlers, whose paths differ


class Column(NamedTuple):
    """A source, or one of its outputs where production may get several."""

    name: str  # short, for a reader
    path: str
    cells: Mapping[CrawlerUse, Cell]  # also for `*` and each name that has no known purpose
    when: str = ""  # the condition of this output
    is_partly_read: bool = False
    why_unknown: str = ""
    notes: Sequence[str] = ()
    let_in: Mapping[str, str] = {}  # those of these names that may fetch more than `*`, by key

    def cell(self, use: CrawlerUse) -> Cell:
        return self.cells.get(use) or self.cells[CrawlerUse(OTHER, EVERYONE)]


def unknown_cells() -> dict[CrawlerUse, Cell]:
    return dict.fromkeys([*all_uses(), CrawlerUse(OTHER, EVERYONE)], Cell(Terms("unknown")))


def cells_of(
    context: RuleContext, others: Iterable[str], earlier: Earlier | None
) -> dict[CrawlerUse, Cell]:
    """A cell for each use, for `*`, and for each of the `others`, which have no known purpose."""
    search, robots = context.search, context.robots
    uses = [*all_uses(), *(CrawlerUse(OTHER, key) for key in (EVERYONE, *others))]
    dates = dates_of(robots, uses, earlier) if earlier else {}
    kept = {promise: keeping(context, promise) for promise in promises_of(context)}
    cells = {}
    for use in uses:
        own = told_for(search, robots, use)
        found = in_full(search, own)
        cells[use] = Cell(
            terms=found,
            since=dates.get(use, ""),
            promised=promised(context, kept, use, found),
            apart=apart(search, own, told_for(search, robots, use._replace(key=EVERYONE))),
            following=_following(context, use, found),
        )
    return cells


def _following(context: RuleContext, use: CrawlerUse, by_rfc: Terms) -> Following | None:
    followed = vendor_fallback(use.key, context.robots)
    if not followed or known()[use.key].fallback_evidence == "unconfirmed":
        return None
    found = terms(context.search, told(context.search, context.robots, followed, use.purpose))
    is_the_same = found[:2] == by_rfc[:2] and (found.answer == "open" or found == by_rfc)
    return None if is_the_same else Following(known()[followed].token, found)
