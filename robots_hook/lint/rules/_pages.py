"""What a change does to a site's pages."""

from __future__ import annotations

from collections.abc import Iterator

from robots_hook.lint.rule import RuleContext
from robots_hook.robots.diff.search import Search
from robots_hook.robots.protocol.patterns import permits
from robots_hook.sites.pages import Page
from robots_hook.sites.site import Site


def earlier_sites(context: RuleContext) -> list[Site]:
    """The site in each parent of the change. Nothing where one of them had no such site."""
    sites = [version.side.site for version in context.earlier]
    return sites if all(site.layout for site in sites) else []


def is_new(context: RuleContext, page: Page) -> bool:
    """Whether the change adds a page to a site that had pages."""
    sites = earlier_sites(context)
    return bool(sites) and all(
        site.own_pages.at and not site.own_pages.find(page.url) for site in sites
    )


def moved_pages(context: RuleContext) -> list[tuple[Page, Page]]:
    """Each page whose URL is gone, with the new page that has most of its lines."""
    return context.search.once(_moved, context)


def _moved(search: Search, context: RuleContext) -> list[tuple[Page, Page]]:
    sites, after = earlier_sites(context), context.site
    if not sites:
        return []
    before = sites[0]
    if not before.project or not after.project:
        return []
    if set(before.route_files) <= set(after.route_files) and set(before.files) <= set(after.files):
        return []  # no file is gone, so the earlier routes need not be worked out
    old, new = before.own_pages.at, after.own_pages.at
    gone = {page.file: page for url, page in old.items() if url not in new}
    if not gone:
        return []
    from robots_hook.sources.renames import renames

    come = {page.file: page for page in new.values() if is_new(context, page)}
    files = {page.file for page in new.values()}
    deleted = [file for file in gone if file not in files]
    added = [file for file in come if file not in gone]
    # Small pages share their boilerplate, so each must be the other's best match.
    forwards = renames(before.project.snapshot, after.project.snapshot, deleted, added)
    backwards = renames(after.project.snapshot, before.project.snapshot, added, deleted)
    return [(gone[was], come[now]) for now, was in forwards.items() if backwards.get(was) == now]


def was_open(context: RuleContext, token: str, url: str) -> Iterator[bool]:
    """For each earlier version of the rules, whether it allows a URL."""
    return (permits(version.robots.policy(token).rules.decide(url)) for version in context.earlier)
