"""The crawlers and the sources that a change takes out of a promise."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_hook.config.loosening import describe_promise
from robots_hook.config.names import matches_any, matches_glob
from robots_hook.config.settings import Config, Promise
from robots_hook.lint.comparison import Comparison
from robots_hook.lint.promises.coverage import covers, covers_source, excepted, scope
from robots_hook.quoting import code, listing, name
from robots_hook.robots.crawlers.table import known, spelling
from robots_hook.robots.diff.search import Search
from robots_hook.robots.protocol.tokens import EVERYONE, token_key
from robots_hook.sites.side import Side


class Narrowing(NamedTuple):
    sentence: str
    unlocked: Sequence[str]  # the crawlers and sources that a lock loses


class _Move(NamedTuple):
    before: Side
    after: Side


def narrowings(old: Config, new: Config, comparisons: Sequence[Comparison]) -> Iterator[Narrowing]:
    """Each promise that covers less after a change, with what it loses."""
    moves = [
        _Move(comparison.old_sides[0], comparison.after)
        for comparison in comparisons
        if comparison.old_sides and comparison.old_sides[0].document and comparison.after.document
    ]
    for promise in old.promises:
        lost = list(dict.fromkeys(_lost(promise, old, new, moves)))
        if not lost:
            continue
        what = f"promise {describe_promise(promise)}"
        if promise.locked:
            what = f"locked {what} is unlocked, removed or narrowed: the lock"
        else:
            what = f"{what} is removed or narrowed: it"
        yield Narrowing(
            f"the {what} no longer covers {listing(lost)}", lost if promise.locked else []
        )


def _lost(promise: Promise, old: Config, new: Config, moves: Sequence[_Move]) -> Iterator[str]:
    heirs = [
        other
        for other in new.promises
        if other.claim == promise.claim and other.locked >= promise.locked
    ]
    if not heirs:
        yield from map(name, promise.tokens + promise.roles or ["*"])
        return
    followed = []  # the old paths of the sources that moved, and are still covered
    for before, after in moves:
        if not covers_source(promise, before):
            continue
        reaching = [heir for heir in heirs if covers_source(heir, after)]
        if reaching and before.path != after.path:
            followed.append(before.path)
        yield from _lost_crawlers(promise, reaching) if reaching else [code(after.path)]
    # A source that is added later counts too.
    for glob in promise.files or [""]:
        reaching = [
            heir for heir in heirs if not heir.files or (glob and matches_any(heir.files, glob))
        ]
        if reaching:
            yield from _lost_crawlers(promise, reaching)
        elif not glob:
            yield "sources outside its new `files`"
        elif not any(matches_glob(glob, path) for path in followed):
            yield code(glob)
    if old != new and (promise.locked or promise.kind == "disallow"):
        yield from _lost_urls(promise, heirs, old, new)


def _lost_urls(
    promise: Promise, heirs: Sequence[Promise], old: Config, new: Config
) -> Iterator[str]:
    """What a new `disallow` or `allow` takes out of a promise."""
    search = Search()
    crawlers: dict[str, list[str]] = {}
    for key in _keys(promise, new.promises):
        was_asked = search.allowed(excepted(old.promises, promise, key))
        left_out = [excepted(new.promises, heir, key) for heir in heirs if covers(heir, key)]
        demands = was_asked, *map(search.disallowed, left_out)
        if left_out and (url := search.example(scope(promise).glob, *demands)):
            crawlers.setdefault(url, []).append(_called(key))
    for url, names in crawlers.items():
        yield f"{code(url)} for {listing(names)}"


def _lost_crawlers(promise: Promise, heirs: Sequence[Promise]) -> list[str]:
    if promise in heirs:
        return []
    keys = _keys(promise, heirs)
    return [_called(key) for key in keys if not any(covers(heir, key) for heir in heirs)]


def _keys(promise: Promise, others: Sequence[Promise]) -> list[str]:
    """The crawlers that a promise covers, as far as any promise or the table names them."""
    named = (token for one in (promise, *others) for token in (*one.tokens, *one.exceptions))
    keys = dict.fromkeys([*map(token_key, named), EVERYONE, *known()])
    return [key for key in keys if covers(promise, key)]


def _called(key: str) -> str:
    return name(spelling(key))
