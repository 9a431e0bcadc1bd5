"""The cells of a diff's row, which the terminal, Markdown and annotations share."""

from __future__ import annotations

from collections.abc import Sequence

from robots_hook.lint.results.account import DiffRow, Moved
from robots_hook.lint.results.records import FileReport
from robots_hook.quoting import code, listing, name
from robots_hook.robots.crawlers.table import introduce
from robots_hook.robots.diff.changes import Access, Change
from robots_hook.robots.diff.signals import SignalChange
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.tokens import EVERYONE

UNKNOWN_CRAWLERS = "crawlers whose names could not be worked out"
_CLOUDFLARE = " [Cloudflare's block]"


def names_in(row: DiffRow) -> Sequence[str]:
    """The names that `who` lists."""
    return row.unlike if EVERYONE in row.tokens else row.tokens


def who(row: DiffRow, most: int | None = 3) -> str:
    if not row.tokens:
        return UNKNOWN_CRAWLERS
    names = listing(names_in(row), name, most)
    if EVERYONE in row.tokens:
        return f"all crawlers except {names}" if names else "all crawlers"
    return introduce(row.tokens[0]) if len(row.tokens) == 1 else names


def shared_condition(rows: Sequence[DiffRow]) -> str:
    """The condition that all of several rows have, so that it can be named once."""
    conditions = {row.when for row in rows}
    return conditions.pop() if len(conditions) == 1 and len(rows) > 1 else ""


def paths(row: DiffRow, verb: str, most: int | None = 3) -> str:
    """What is `opened`, or what is `closed`."""
    if row.site != verb:
        moved = [moved for moved in row.moved if moved.verb == verb]
        names_pages = most is None or sum(bool(each.pages) for each in moved) == 1
        return listing(moved, lambda each: _path(each, most, names_pages), most)
    mark = _CLOUDFLARE if row.is_from_cloudflare else ""
    if not row.still_open:
        return f"the site{mark}"
    if row.still_open.paths:
        return f"the site, except {listing(row.still_open.paths, code, most)}{mark}"
    return f"the whole site{mark}"


def _path(moved: Moved, most: int | None, names_pages: bool) -> str:
    words = path_words(moved.path)
    if moved.pages and names_pages:
        words += f" ({len(moved.pages):,} of your pages: {listing(moved.pages, code, most and 2)})"
    elif len(moved.pages) > 1:
        words += f" ({len(moved.pages):,} of your pages)"
    return words + (_CLOUDFLARE if moved.is_from_cloudflare else "")


def signals(row: DiffRow, most: int | None = 3) -> str:
    """The signals that change, and the delay."""
    words = listing(row.signals, _signal, most)
    if words and row.is_from_cloudflare:
        words += _CLOUDFLARE
    if row.delay:
        before, after = (code(value) if value else "unset" for value in row.delay)
        words += f"{'; ' if words else ''}Crawl-delay: {before} -> {after}"
    return words


def _signal(change: SignalChange) -> str:
    where = f" on {code(change.path)}" if change.path else ""
    return f"{name(change.key)}{where}: {change.before or 'unset'} -> {change.after or 'unset'}"


def in_one_line(row: DiffRow, most: int | None = 3) -> str:
    """All that changes for a row's crawlers."""
    parts = [row.group_move]
    parts += [
        f"{verb} {words}" for verb in ("opened", "closed") if (words := paths(row, verb, most))
    ]
    parts.append(f"signal {signals(row, most)}" if row.signals else signals(row))
    if not row.has_effect and not row.remarks:
        parts.append("nothing opens or closes")
    return "; ".join(filter(None, parts))


def remarks(row: DiffRow, most: int | None = 3) -> list[str]:
    """Who is left behind, or else what vendors say."""
    closed: dict[tuple[str, ...], list[str]] = {}
    for path, tokens in row.left_behind:
        closed.setdefault(tokens, []).append(path)
    left_behind = [
        f"{listing(found, code, most)} {'stays' if len(found) == 1 else 'stay'} closed to "
        f"{listing(tokens, name, most)}, by a copy of the Disallow in "
        f"{'its own group' if len(tokens) == 1 else 'their own groups'}"
        for tokens, found in closed.items()
    ]
    return left_behind[:most] or list(row.remarks)


def deciding_rules(file: FileReport, change: Change) -> list[str]:
    """For `--verbose`: each URL with the rule before and after, and all that vendors say."""
    return [
        *(_with_rules(file, change, access) for access in change.access),
        *change.vendor_remarks,
    ]


def _with_rules(file: FileReport, change: Change, access: Access) -> str:
    mark = _CLOUDFLARE if file.is_from_cloudflare(change, access) else ""
    was, now = deciding_line(access.before), deciding_line(access.after)
    return f"{access.change} {code(access.pattern)}: was {was}, now {now}{mark}"


def deciding_line(line: Line | None) -> str:
    """A rule with its place, which has the file where that is another."""
    if not line:
        return "no rule"
    where = f" of {code(line.file)}" if line.file else ""
    return f"{code(line.record)} (line {line.number}{where})"


def path_words(path: str) -> str:
    """A pattern as it is written. An empty one is a value that is not known."""
    if not path:
        return "a path that could not be worked out"
    return f"the home page ({code(path)})" if path == "/$" else code(path)
