"""Finding a URL that meets several demands, or proving that there is none.

The search asks about a region's most general URL. If a demand fails there, every URL of the
region fails it too, unless some further rule matches. So it narrows the region to each such rule
in turn, once for each demand. docs/verdicts.md has the argument in full.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from robots_hook.limits import Meter, WorkLimitError
from robots_hook.robots.diff.overlap import FILLER, overlap, probe
from robots_hook.robots.protocol.patterns import (
    ALWAYS_ALLOWED,
    PATH_CHARACTERS,
    Rule,
    forbids,
    permits,
    url_path,
)
from robots_hook.robots.protocol.ruleset import RuleSet

Result = TypeVar("Result")
_MOST_REAL_URLS = 50  # tried for one example


class Demand(NamedTuple):
    met: Callable[[str], bool]
    # For a region whose probe fails: rules, one of which decides any URL there that passes.
    helpers: Callable[[str], Iterable[Rule]] = lambda region: ()

    @property
    def throughout(self) -> "Demand":
        """The same demand on the region at large: an exception within it does not count."""
        return Demand(self.met)


class Search:
    """The work on one file: metered, and shared between tokens with equal rules."""

    def __init__(self, real_urls: Callable[[str], Iterable[str]] | None = None) -> None:
        """Start a search. `real_urls` gives the site's own URLs in a glob, the best examples."""
        self.meter = Meter()
        self.focus: str | None = None  # the glob in hand, to name a line when work runs out
        self.real_urls = real_urls
        self._results: dict[Hashable, Any] = {}
        self._own_urls: dict[RuleSet, dict[Rule, str | None]] = {}

    def once(self, work: Callable[..., Result], *arguments: Hashable) -> Result:
        """Call `work(self, *arguments)`, or give its result from an earlier call."""
        key = (work, arguments)
        if key not in self._results:
            self._results[key] = work(self, *arguments)
        result: Result = self._results[key]
        return result

    def shared(self, value: Result, key: Hashable = None) -> Result:
        """The first value that was equal, or had an equal `key`, to compare by identity."""
        first: Result = self._results.setdefault((Search.shared, key or value), value)
        return first

    def decide(self, rules: RuleSet, url: str) -> Rule | None:
        return rules.decide(url, self.meter)

    def near(self, rules: RuleSet, region: str, *, allow: bool) -> list[Rule]:
        found = (rules.allow_index if allow else rules.disallow_index).near(region)
        self.meter.spend(1 + len(found) // 8)
        return found

    def competing_rules(self, rules: RuleSet, region: str, *, allow: bool) -> list[Rule]:
        """The Allows or the Disallows that may decide a part of the region."""
        floor = self.decide(rules, probe(region))
        near = self.near(rules, region, allow=allow)
        return [rule for rule in near if floor is None or rule > floor]

    def decided_by(self, rules: RuleSet, rule: Rule) -> Demand:
        """Demand that a rule decides the URL. It is for searches inside that rule's own glob."""
        return Demand(lambda url: rules.decide(url, self.meter) == rule)

    def allowed(self, rules: RuleSet) -> Demand:
        return Demand(
            lambda url: permits(rules.decide(url, self.meter)),
            lambda region: self.competing_rules(rules, region, allow=True),
        )

    def disallowed(self, rules: RuleSet) -> Demand:
        return Demand(
            lambda url: forbids(rules.decide(url, self.meter)),
            lambda region: self.competing_rules(rules, region, allow=False),
        )

    def decider(self, rules: RuleSet, accepts: Callable[[Rule | None], bool]) -> Demand:
        def helpers(region: str) -> list[Rule]:
            allows = self.competing_rules(rules, region, allow=True)
            disallows = self.competing_rules(rules, region, allow=False)
            return [rule for rule in allows + disallows if accepts(rule)]

        return Demand(lambda url: accepts(self.decide(rules, url)), helpers)

    def regions(self, glob: str) -> Iterable[str]:
        """The glob as globs that start with `/`, as every URL does."""
        return (glob,) if glob[0] == "/" else overlap(glob, "/*", self.meter)

    def example(self, glob: str, *demands: Demand) -> str | None:
        """A readable URL of the glob that meets every demand, if any URL does."""
        self.focus = glob
        return self._example(glob, demands)

    def shared_example(self, glob: str, other: str, *demands: Demand) -> str | None:
        """A readable URL of both globs that meets every demand, if any URL does."""
        self.focus = glob
        for region in overlap(glob, other, self.meter):
            if found := self._example(region, demands):
                return found
        return None

    def overlaps(self, glob: str, other: str, *demands: Demand) -> bool:
        """Whether a URL of both globs meets every demand. It is not spelt out."""
        self.focus = glob
        regions = (
            part for shared in overlap(glob, other, self.meter) for part in self.regions(shared)
        )
        return any(self._narrow(region, demands, ()) for region in regions)

    def own_url(self, rules: RuleSet, rule: Rule) -> str | None:
        """A plain prefix rule's path, if the rule decides it. Most examples are just that."""
        known = self._own_urls.get(rules) or self._own_urls.setdefault(rules, {})
        if rule not in known:
            url = rule.glob[: rule.length]
            is_plain = (
                url[0] == "/" and "*" not in url and url != rule.glob and _can_be_requested(url)
            )
            is_plain = is_plain and not (self.real_urls and self._real_example(rule.glob, ()))
            known[rule] = url if is_plain and rules.decide(url, self.meter) == rule else None
        return known[rule]

    def _example(self, glob: str, demands: Sequence[Demand]) -> str | None:
        for region in self.regions(glob):
            if found := self._narrow(region, demands, ()):
                return self._real_example(region, demands) or self._spell_out(found, demands)
        return None

    def _real_example(self, glob: str, demands: Sequence[Demand]) -> str | None:
        if self.real_urls:
            for url in islice(self.real_urls(glob), _MOST_REAL_URLS):
                if all(demand.met(url) for demand in demands):
                    return url
        return None

    def open_url(self, rules: RuleSet) -> str | None:
        """Any URL that the rules allow, other than robots.txt itself."""
        return self.once(Search._open_url, rules)

    def _open_url(self, rules: RuleSet) -> str | None:
        return self.example("/*", self.allowed(rules))

    def _narrow(self, region: str, demands: Sequence[Demand], tried: tuple[int, ...]) -> str | None:
        url = probe(region)
        for place, demand in enumerate(demands):
            if demand.met(url):
                continue
            if place in tried:
                return None
            for rule in demand.helpers(region):
                for part in overlap(region, rule.glob, self.meter):
                    if found := self._narrow(part, demands, (*tried, place)):
                        return found
            return None
        return url if _can_be_requested(url.replace(FILLER, "x")) else None

    def _spell_out(self, general: str, demands: Sequence[Demand]) -> str:
        self.meter.spend(4)
        for url in _spellings(general):
            for demand in demands:
                if not demand.met(url):
                    break
            else:
                if _can_be_requested(url):
                    return url
        raise WorkLimitError("the rules name every character that an example URL could use")


def _can_be_requested(url: str) -> bool:
    return url != ALWAYS_ALLOWED and ("%" not in url or url_path(url) == url)


def _spellings(general: str) -> Iterator[str]:
    """URLs to try in place of a probe, the most readable first."""
    short = general.removesuffix(FILLER)
    if FILLER in short:
        yield re.sub(f"(?<=[/=]){FILLER}(?![A-Za-z0-9])", "page", short).replace(FILLER, "")
    else:
        yield short
    for filler in ("page", "x", *PATH_CHARACTERS, *(f"%{byte:02X}" for byte in range(128, 256))):
        yield short.replace(FILLER, filler)
        yield general.replace(FILLER, filler)
