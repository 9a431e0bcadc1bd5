"""Which source a served robots.txt is held against, and how the two differ."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from robots_hook.lint.comparison import Comparison, Mode
from robots_hook.lint.load import load, why_unjudged
from robots_hook.lint.results.judge import judge
from robots_hook.lint.results.records import Finding
from robots_hook.lint.rule import RuleContext, Rules
from robots_hook.lint.waiver import Waiver
from robots_hook.quoting import code
from robots_hook.readers.document import Origin
from robots_hook.robots.crawlers.table import SEARCH_CRAWLERS
from robots_hook.robots.diff.changes import as_pattern, changes, record_changes
from robots_hook.robots.edits.edit import apply, replace
from robots_hook.robots.edits.managed import managed_block
from robots_hook.robots.protocol.patterns import matches
from robots_hook.robots.protocol.robots import Robots
from robots_hook.sites.side import Side
from robots_hook.sites.site import NO_SITE

_ABOUT_A_DISALLOW = ("site-blocked", "blocked-asset", "blocked-page")


class Difference(NamedTuple):
    """The first way in which a served file differs from its source."""

    told: str
    urls: Sequence[str] = ()


class Source:
    """A source, with each text that it may give in production."""

    def __init__(self, side: Side, rules: Rules) -> None:
        self.side, self._rules = side, rules
        with load(Comparison(side), rules) as contexts:
            self.texts = [context for context in contexts if not context.is_behind_gate]
        self.is_fully_read = self.texts[0].document.is_fully_read and not self.texts[0].obstacle
        self.waivers: Sequence[Waiver] = self.texts[0].waivers.written
        self._differences: dict[bytes, Difference | None] = {}  # a whole diff is slow to repeat

    @property
    def why_unreadable(self) -> str | None:
        """Why a static file is no robots.txt, as when it was saved as UTF-16."""
        text = self.texts[0]
        is_unreadable = text.obstacle and text.obstacle[0].id == "unreadable-file"
        return why_unjudged(text) if is_unreadable and text.document.origin is Origin.FILE else None

    @cached_property
    def findings(self) -> Sequence[Finding]:
        """What the ordinary rules find in it by itself."""
        alone = Comparison(self.side._replace(site=NO_SITE), mode=Mode.WHOLE)
        return judge(alone, self._rules).findings

    def is_free_of(self, of_served: Finding) -> bool:
        """Whether the source is known not to have a mistake that the served file has."""
        if of_served.rule == "broken-expectation":
            own = (finding for finding in self.findings if finding.rule == of_served.rule)
            return all(set(finding.subjects).isdisjoint(of_served.subjects) for finding in own)
        is_about_a_disallow = of_served.rule in _ABOUT_A_DISALLOW and of_served.excerpts
        return bool(is_about_a_disallow and of_served.examples) and all(
            text.robots.allows(key, url)
            for text in self.texts
            for key in SEARCH_CRAWLERS
            for url in of_served.examples
        )

    def difference(self, served: Robots) -> Difference | None:
        """How a served file differs, unless it has the effect of one of the texts."""
        if served.data not in self._differences:
            found = [_difference(text, served) for text in self.texts]
            self._differences[served.data] = found[0] if all(found) else None
        return self._differences[served.data]

    def says_the_same(self, other: "Source") -> bool:
        both = ((self, other), (other, self))
        return not any(one.difference(text.robots) for one, two in both for text in two.texts)


def choose_source(sides: Sequence[Side], served: Robots, rules: Rules) -> Source | None:
    """The only source, any of several that say the same, or the one that has the served effect."""
    sources = [Source(side, rules) for side in sides]
    if not sources:
        return None
    first, *others = sources
    if all(first.says_the_same(other) for other in others):
        first.waivers = [
            waiver
            for waiver in first.waivers
            if all(any(map(waiver.continues, other.waivers)) for other in others)
        ]
        return first
    block = managed_block(served)
    for source in sources:
        if not source.difference(served) or (block and not source.difference(block.origin)):
            # The server has chosen it, and another site's file may be served by mistake.
            source.waivers = []
            return source
    return None


def _difference(source: RuleContext, served: Robots) -> Difference | None:
    found = changes(source.search, _filled_in(source, served), served)
    for change in sorted(found, key=lambda change: not change.access):
        who = source.naming.who([change.tokens[0].lower()])
        if change.access:
            url, is_open = change.access[0].example, change.access[0].change == "opened"
            there, here = ("allowed", "disallowed") if is_open else ("disallowed", "allowed")
            told = f"{code(url)} is {there} to {who} on the site, and {here} in the source"
            return Difference(told, [url])
        if change.signals or change.delay:
            return Difference(
                f"{who} gets other signals or another delay on the site than in the source"
            )
    for record in record_changes(source.robots, served, source.output.unknowns, are_filled_in=True):
        only = "on the site" if record.change == "added" else "in the source"
        return Difference(f"{code(record.line.record)} is only {only}")
    return None


def _filled_in(source: RuleContext, served: Robots) -> Robots:
    """The source, with the served lines of the same shape in place of each that has an unknown."""
    edits = []
    for group in source.robots.groups:
        given = served.policy(next(iter(group.tokens), "*")).rule_lines
        for line in filter(source.output.holds_unknown, group.rule_lines):
            pattern = as_pattern(line.record, source.output.unknowns)
            alike = [other.record for other in given if matches(pattern, other.record)]
            edits.append(replace(line, *alike or ["Disallow:"]))
    return Robots(apply(source.robots, edits)) if edits else source.robots
