"""A site's pages, and finding those that a rule decides."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from robots_hook.robots.protocol.patterns import Rule, matches

if TYPE_CHECKING:
    from robots_hook.robots.protocol.ruleset import RuleSet

LOCALE_SEGMENT = r"\[{1,2}(?:locale|lang|lng|language)(?:=\w+)?\]{1,2}"


class Page(NamedTuple):
    url: str  # canonical; a dynamic segment stands in brackets, as in `/posts/[id]`
    file: str  # what makes it a page
    is_in_sitemap: bool = False

    @property
    def is_dynamic(self) -> bool:
        return not self.is_in_sitemap and "[" in self.url


class Pages:
    def __init__(self, pages: Iterable[Page]) -> None:
        """A later page replaces an earlier one at the same URL."""
        self.at = {page.url: page for page in pages}
        self._urls = sorted(self.at)
        self._closed: dict[RuleSet, dict[Rule, list[Page]]] = {}

    @cached_property
    def of_file(self) -> dict[str, Page]:
        return {page.file: page for page in self.at.values()}

    def find(self, url: str) -> Page | None:
        """The page at a URL, with or without a final slash."""
        bare = url.rstrip("/")
        return self.at.get(bare) or self.at.get(f"{bare}/")

    def _starting(self, head: str) -> list[str]:
        return self._urls[bisect_left(self._urls, head) : bisect_left(self._urls, head + "\x7f")]

    def matching(self, glob: str) -> Iterator[Page]:
        longest = max(glob.split("*"), key=len)
        urls = self._starting(glob.partition("*")[0])
        return (self.at[url] for url in urls if longest in url and matches(glob, url))

    def in_language(self, language: str) -> "Pages":
        """The pages in a `[locale]` folder, at their URLs for one language."""
        found = []
        for url in self._starting("/["):
            if head := re.match(f"/{LOCALE_SEGMENT}", url):
                found.append(self.at[url]._replace(url=f"/{language}{url[head.end() :]}"))
        return Pages(found)

    def static_urls(self, glob: str) -> Iterator[str]:
        return (page.url for page in self.matching(glob) if not page.is_dynamic)

    def decided_like(self, closing: "RuleSet", opening: "RuleSet", example: str) -> tuple[str, ...]:
        """The pages that two sets of rules decide just as they do the example."""
        disallow, allow = closing.decide(example), opening.decide(example)
        held = self.closed_by(closing).get(disallow, ()) if disallow else ()
        alike = (page for page in held if opening.decide(page.url) == allow)
        return tuple(page.url for page in sorted(alike, key=lambda page: page.is_dynamic))

    def closed_by(self, rules: "RuleSet") -> dict[Rule, list[Page]]:
        """The pages that each Disallow decides."""
        if not self.at:
            return {}
        if rules not in self._closed:
            found = self._closed[rules] = {}
            last = "\0"
            for head in sorted({rule.glob.partition("*")[0] for rule in rules.disallows}):
                if not head.startswith(last):
                    last = head
                    for url in self._starting(head):
                        if (rule := rules.decide(url)) and not rule.allow:
                            found.setdefault(rule, []).append(self.at[url])
        return self._closed[rules]
