"""A file, or a change to it, by what crawlers are for."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from robots_hook.limits import WorkLimitError
from robots_hook.lint.results.account import search_for_words
from robots_hook.lint.results.records import PurposeSummary
from robots_hook.lint.results.terms_words import leading_to_names
from robots_hook.lint.rule import RuleContext
from robots_hook.robots.crawlers.table import PURPOSES, serving
from robots_hook.robots.diff.changes import Change
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.tokens import EVERYONE
from robots_hook.robots.terms import Terms, terms, told


def present_purposes(context: RuleContext) -> list[PurposeSummary]:
    """The terms of each purpose's crawlers."""

    def present(key: str, purpose: str) -> tuple[Terms, str]:
        found = terms(context.search, told(context.search, context.robots, key, purpose))
        return found, leading_to_names(found)

    return _by_purpose(context, present, context.robots)


def changed_purposes(
    context: RuleContext, old: Robots, changed: Mapping[str, Change]
) -> list[PurposeSummary]:
    """Sum up a change by purpose, for the JSON. `changed` has each crawler's own change."""
    new, search = context.robots, context.search.once(search_for_words)

    def difference(key: str, purpose: str) -> tuple[Terms, str]:
        before, after = (terms(search, told(search, robots, key, purpose)) for robots in (old, new))
        change = changed.get(key if new.names(key) or old.names(key) else EVERYONE)
        return after, _difference(before, after, change)

    try:
        return _by_purpose(context, difference, old, new)
    except WorkLimitError:
        return []


def _difference(before: Terms, after: Terms, change: Change | None) -> str:
    """The words that the crawlers' names follow. None for a crawler that has no change."""
    if before != after:
        if after == Terms("closed", "disallow"):
            return "the site closed to"
        if before == Terms("closed", "disallow") and after == Terms("open", "silence"):
            return "the site opened to"
        if after == Terms("open", "signal") and before.answer == "open":
            return "a signal now says yes for"
        return f"now {leading_to_names(after)}"
    if not change:
        return ""
    verbs = sorted({access.change for access in change.access})
    return (
        f"{' and '.join(f'some URLs {verb}' for verb in verbs)} to"
        if verbs
        else "a changed signal for"
    )


def _by_purpose(
    context: RuleContext, summary: Callable[[str, str], tuple[Terms, str]], *files: Robots
) -> list[PurposeSummary]:
    found = []
    when = "" if context.document.is_fully_read else "as far as read"
    for purpose in PURPOSES:
        alike: dict[str, tuple[Terms, list[str]]] = {}
        for key, crawler in serving(purpose).items():
            if not crawler.successor or any(robots.names(key) for robots in files):
                now, effect = summary(key, purpose)
                if effect:
                    alike.setdefault(effect, (now, []))[1].append(crawler.token)
        summaries = [
            PurposeSummary(purpose, now, effect, tuple(tokens), when)
            for effect, (now, tokens) in alike.items()
        ]
        found += sorted(summaries, key=lambda each: each.terms.answer == "open")
    return found
