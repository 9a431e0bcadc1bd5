"""A page gets `noindex` and a Disallow in one commit, so crawlers never see the `noindex`.

A crawler must fetch a page to read its `noindex`. Google says that a disallowed page can stay in
its results; Search Console calls that "Indexed, though blocked by robots.txt". Leave the page open
until it has left the results, and add the Disallow later if you still want it.

It is not raised for a new page, or for a page that already had one of the two.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from robots_hook.lint.advice import Diagnostic, Label, proof, remedy
from robots_hook.lint.assets import search_policies
from robots_hook.lint.rule import Example, Judges, LintRule, RuleContext, Subject
from robots_hook.lint.rules._pages import earlier_sites, was_open
from robots_hook.lint.violation import Violation
from robots_hook.quoting import code, listing
from robots_hook.readers.document import Place
from robots_hook.robots.diff.search import Search
from robots_hook.robots.protocol.lines import Line
from robots_hook.sites.pages import Page

ID = "hidden-noindex"
_MOST_PAGES = 100  # of one Disallow, whose files are read


class _Hidden(NamedTuple):
    page: Page
    place: Place
    line: Line
    tokens: list[str]
    had_noindex: bool


def _newly_hidden(search: Search, context: RuleContext) -> list[_Hidden]:
    """The pages that stood open, and are now closed with a `noindex` on them."""
    sites, found = earlier_sites(context), []
    if not sites or context.is_unchanged():
        return []
    for policy, tokens in search_policies(context).items():
        for rule, pages in context.site.own_pages.closed_by(policy.rules).items():
            if rule.is_blanket:
                continue
            closed = (page for page in pages if all(was_open(context, tokens[0], page.url)))
            for page in islice(closed, _MOST_PAGES):
                before = [(site, site.own_pages.at.get(page.url)) for site in sites]
                if all(old for _, old in before) and (place := context.site.noindex_of(page)):
                    had = any(site.noindex_of(old) for site, old in before if old)
                    found.append(_Hidden(page, place, policy.line_of[rule], tokens, had))
    return found


def find(context: RuleContext) -> Iterator[Violation]:
    for page, place, line, tokens, had_noindex in context.search.once(_newly_hidden, context):
        if had_noindex:
            continue
        diagnostic = Diagnostic(
            f"search engines cannot see the new `noindex` of {code(page.url)}",
            [
                Label(place, "a crawler must fetch the page to read this"),
                Label(line, "but this tells it not to", primary=False),
            ],
            [
                proof(f"{code(page.url)} is now disallowed to {context.naming.who(tokens)}"),
                remedy("take out this Disallow until the page has left the search results"),
                context.naming.waiver_advice(ID, place),
            ],
            [page.url],
        )
        yield Violation(line, diagnostic, page.url, tokens, old=False, place=place)


def notes(context: RuleContext) -> Iterator[str]:
    found = context.search.once(_newly_hidden, context)
    if urls := list(dict.fromkeys(hidden.page.url for hidden in found if hidden.had_noindex)):
        yield f"crawlers can no longer see the `noindex` of {listing(urls, code)}"


_OPEN = "User-agent: *\nDisallow: /tmp/\n"
_BEFORE = {"public/index.html": "", "public/old.html": ""}
_AFTER = _BEFORE | {"public/old.html": '<meta name="robots" content="noindex">\n'}
_EXAMPLE = Example(_OPEN, _OPEN, files=_AFTER, path="public/robots.txt", earlier_files=_BEFORE)
RULE = LintRule(
    ID,
    "warning",
    __doc__,
    failing=_EXAMPLE._replace(after=_OPEN + "Disallow: /old.html\n"),
    passing=_EXAMPLE,
    find=find,
    judges=Judges(Subject.CHANGE, production_only=True),
    notes=notes,
    reference="https://developers.google.com/search/docs/crawling-indexing/block-indexing",
)
