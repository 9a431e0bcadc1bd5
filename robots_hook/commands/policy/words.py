"""The page's words, for a reader who has never seen a robots.txt."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from robots_hook import __version__
from robots_hook.commands.policy.cells import Cell, Column
from robots_hook.commands.policy.uses import OTHER
from robots_hook.lint.results.terms_words import in_words
from robots_hook.quoting import code, listing, shorten, visible
from robots_hook.robots.crawlers.table import TABLE_DATE

_LONGEST_PATH = 60
_STATES = {
    "holds": "as the owner promised",
    "broken": "the owner's {} is BROKEN",
    "unknown": "the owner's {} could not be checked",
}
# What a reader must know beside a crawler's answer. Each is its company's own word.
_ASIDES = {
    ("AI training", "google-extended"): "Google-Extended does not cover Google Search, nor its AI "
    "Overviews and AI Mode.",
    ("AI training", "bingbot"): "Microsoft trains on what bingbot fetches for search. It says that "
    "it reads the shared opt-out, __usage_ai-training, from 2027-02-01.",
    ("AI search", "google-extended"): "Google-Extended covers Gemini's answers, and not the AI "
    "Overviews and AI Mode of Google Search.",
    ("AI search", "googlebot"): "Google's AI Overviews use Googlebot. To stay in search and limit "
    "them, there is nosnippet, and a setting in Search Console.",
    ("AI search", "bingbot"): "Copilot uses bingbot. To stay in search and out of its answers, a "
    "page can say ai-grounding:disallow, from 2027-02-01.",
}

MEANINGS = {
    "closed": "robots.txt tells this crawler to keep off the pages. That is its strongest no.",
    "only": "This use is left open for the pages whose addresses start so, and for no others.",
    "asked not to": "The crawler may fetch the pages, and is asked not to use them for this. "
    "Not every crawler reads such a request.",
    "not restricted": "Nothing is said against this use. That is no permission.",
    "allowed": "The site says yes to this use.",
    "contradictory": "The site says both yes and no, and a crawler may read only the yes.",
    "not known": "The site's rules could not be read.",
    "promise": "The owner has written these terms down, to check each change against them. "
    "A locked one can be ended only in a separate change.",
}
LIMITS = (
    "robots.txt enforces nothing, and some crawlers are said to ignore it. This is no legal advice."
)


class Basis(NamedTuple):
    """What a page rests on."""

    commit: str  # in words; empty where no source is a file of the repository
    asked_on: str  # the day on which sites were asked, if any was


def plain(text: str, most: int = _LONGEST_PATH) -> str:
    """Other people's text, where there is no markup."""
    return visible(shorten(text, most))


def answer_of(cell: Cell, quote: Callable[[str], str], *, verbose: bool) -> str:
    """Such as "closed", or "only /news/". The limits of an open answer are apart from it."""
    found = cell.terms
    if cell.has_other_paths and found.answer == "only":
        return "only some pages" if found.is_licence else f"{kind_of(cell)}, except some files"
    return in_words(found, None if verbose else 3, _showing(quote))


def limits_of(cell: Cell, quote: Callable[[str], str], *, verbose: bool) -> Iterator[str]:
    """What an open answer leaves out. Paths are named where they differ from those of `*`."""
    found, apart, show = cell.terms, cell.apart, _showing(quote)
    if found.answer != "open":
        return
    if verbose and found.paths:
        yield f"except {listing(found.paths, show, None)}"
    elif cell.has_other_paths or not apart or not apart.lost:
        if found.paths:
            yield "except some pages"
    else:
        paths = [*apart.lost, *(path for path in found.paths if path not in apart.lost)]
        yield f"except {listing(paths, show, 2)}"
    if apart and apart.gained and not cell.has_other_paths and (verbose or not apart.lost):
        gained = listing(apart.gained, show, None if verbose else 2)
        yield f"with more access than others to {gained}"


def _showing(quote: Callable[[str], str]) -> Callable[[str], str]:
    return lambda path: "the home page" if path == "/$" else quote(path)


def other_answer(cell: Cell, quote: Callable[[str], str]) -> str:
    """The answer by the group that a crawler's company says it follows. Nothing if it agrees."""
    if not cell.following:
        return ""
    answer = in_words(cell.following.terms, 2, _showing(quote))
    return f"its company says that it follows {cell.following.token}'s rules, and then: {answer}"


def remarks_on(cell: Cell, column: Column) -> Iterator[str]:
    if column.is_partly_read:
        yield "as far as read"
    if cell.since:
        yield f"since {cell.since}{' or earlier' if cell.is_latest_date else ''}"
    if cell.promised:
        promise = "locked promise" if cell.promised.is_locked else "promise"
        yield _STATES[cell.promised.state].format(promise)


def in_a_line(cell: Cell, column: Column, quote: Callable[[str], str], *, verbose: bool) -> str:
    answer, limits = (
        answer_of(cell, quote, verbose=verbose),
        limits_of(cell, quote, verbose=verbose),
    )
    line = ", ".join([answer, *limits, *remarks_on(cell, column)])
    return "; ".join(filter(None, [line, other_answer(cell, quote)]))


def asides_for(purpose: str, keys: Sequence[str]) -> list[str]:
    return [_ASIDES[purpose, key] for key in keys if (purpose, key) in _ASIDES]


def heading_of(column: Column, quote: Callable[[str, int], str]) -> str:
    return f"{quote(column.name, 300)} {column.when}".rstrip()


def notes_on(columns: Sequence[Column]) -> list[str]:
    """What there is to say of each source, as inline Markdown."""
    notes = []
    for column in columns:
        if column.why_unknown:
            notes.append(f"{code(column.name)} is not known: {column.why_unknown}")
        notes += (f"{code(column.name)}: {note}" for note in column.notes)
    return list(dict.fromkeys(notes))


def rests_on(columns: Sequence[Column], basis: Basis) -> str:
    """The sentences on where the page's facts are from, as inline Markdown."""
    facts = [basis.commit, basis.asked_on and f"what was served on {basis.asked_on}"]
    read = f" from {listing(list(filter(None, facts)))}" if any(facts) else ""
    text = f"Made by robots-hook {__version__}{read}, with a list of crawlers of {TABLE_DATE}."
    if any(cell.since for column in columns for cell in _shown_cells(column)):
        text += " Each date is that of a commit, not of a deploy."
    return text


def kind_of(cell: Cell) -> str:
    """The word in `MEANINGS` that a cell starts with."""
    words = in_words(cell.terms)
    return next(word for word in MEANINGS if words.startswith(word))


def _shown_cells(column: Column) -> Iterator[Cell]:
    for use, cell in column.cells.items():
        if use.purpose != OTHER or use.key in column.let_in:
            yield cell
            if cell.following:
                yield Cell(cell.following.terms)


def meanings_for(columns: Sequence[Column]) -> dict[str, str]:
    """The meanings of the words that a page uses."""
    cells = {cell for column in columns for cell in _shown_cells(column)}
    used = {*map(kind_of, cells), *("promise" for cell in cells if cell.promised)}
    return {word: meaning for word, meaning in MEANINGS.items() if word in used}
