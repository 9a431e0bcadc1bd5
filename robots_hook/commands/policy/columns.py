"""The sources that `policy` is asked about, read into columns."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from robots_hook import limits
from robots_hook.commands.cli.console import progress
from robots_hook.commands.policy.cells import Column, cells_of, unknown_cells
from robots_hook.commands.policy.dates import Earlier
from robots_hook.commands.policy.uses import may_fetch_more, without_a_purpose
from robots_hook.commands.work.audit import sources_asked_for
from robots_hook.commands.work.current_site import production_sources
from robots_hook.commands.work.named import is_url, read_source
from robots_hook.commands.work.request import Request
from robots_hook.commands.work.timeline import Matters, Replaced, earlier_versions
from robots_hook.config.settings import Config
from robots_hook.deadline import side_by_side
from robots_hook.errors import CheckError, LimitError
from robots_hook.lint.comparison import Comparison
from robots_hook.lint.load import load, why_unjudged
from robots_hook.lint.promises.keeping import doubt_about
from robots_hook.lint.rule import RuleContext
from robots_hook.lint.rules import all_rules
from robots_hook.quoting import code
from robots_hook.readers.conditions import describe
from robots_hook.robots.edits.managed import managed_block
from robots_hook.sites.discovery.successors import site_folder
from robots_hook.sites.side import Side
from robots_hook.sources.hosts import checked_url, host_of, origin_of


def columns_for(request: Request) -> list[Column]:
    """A column for each source that is named, and for each production source in a folder."""
    config = request.config.on_disk()
    if request.render:
        return columns_of(sources_asked_for(request, config))
    urls = [checked_url(source) for source in request.paths if is_url(source)]
    served = dict(zip(urls, _of_sites([(url, "", config) for url in urls]), strict=True))
    columns = []
    for source in dict.fromkeys(request.paths) or [None]:
        if source in served:
            columns.append(served[source])
            continue
        sides = sources_asked_for(request._replace(paths=[source] if source else []), config)
        is_folder = not source or os.path.isdir(source)
        columns += (
            columns_of(_in_production(sides)) if is_folder else columns_of(sides, is_named=True)
        )
    return _with_own_names(columns)


def columns_for_sites(path: str, request: Request) -> list[Column]:
    """A column for each site of a sites file that is not `closed`."""
    # It brings the HTTP client with it.
    from robots_hook.commands.work.sites_file import read_sites_file

    asked = [
        (origin_of(site.target.url), site.source.path if site.source else "", site.config)
        for site in read_sites_file(path, request, asks_as_crawlers=False)
        if not site.target.is_staging
    ]
    if not asked:
        raise CheckError(f"every site in {code(path)} is `closed`, so there is no policy to show")
    return _with_own_names(_of_sites(list(dict.fromkeys(asked))))


def _in_production(sides: Sequence[Side]) -> list[Side]:
    """Each site's production sources. One that is not served counts only if there is no other."""
    by_site: dict[str | None, list[Side]] = {}
    for side in sides:
        if side.is_live:
            by_site.setdefault(side.root(), []).append(side)
    if not by_site:
        raise CheckError(
            f"no source here is for production; to see one, name it: {code(sides[0].label)}"
        )
    found = []
    for own in by_site.values():
        found += production_sources([side for side in own if side.is_served] or own)
    return found


def _of_sites(asked: Sequence[tuple[str, str, Config]]) -> list[Column]:
    """Ask for each site's robots.txt. Each is a URL, its `file` if any, and its configuration."""

    def ask(site: tuple[str, str, Config]) -> Side | Column:
        url, path, config = site
        try:
            side = read_source(url, config, Request())
        except CheckError as error:
            return Column(host_of(url), url, unknown_cells(), why_unknown=str(error))
        return side._replace(path=path or side.path)

    answers = side_by_side(ask, asked, limits.SITES_AT_ONCE)
    return [columns_of([found])[0] if isinstance(found, Side) else found for found in answers]


def columns_of(sides: Sequence[Side], *, is_named: bool = False) -> list[Column]:
    """The columns of some sources. One that the user named has terms even if it is not served."""
    columns: list[Column] = []
    for side in sides:
        unknown = Column(_short_name(side), side.label, unknown_cells())
        try:
            with load(Comparison(side), all_rules()) as contexts:
                texts = [context for context in contexts if not context.is_behind_gate]
                columns += _of_texts(texts, unknown, is_named)
        except LimitError as error:
            columns.append(unknown._replace(why_unknown=code(str(error), 300)))
    return columns


def _of_texts(texts: Sequence[RuleContext], unknown: Column, is_named: bool) -> list[Column]:
    """A column for each output of a source. Those with equal terms share one."""
    columns = [_of_text(text, unknown, is_named, None) for text in texts[1:]]
    first = _of_text(texts[0], unknown, is_named, None) if columns else None
    if not first or all(column.cells == first.cells for column in columns):
        earlier = (
            partial(_with_progress, texts[0].side) if texts[0].document.is_fully_read else None
        )
        return [_of_text(texts[0], unknown, is_named, earlier)]
    found: list[Column] = []
    for text, column in zip(texts, [first, *columns], strict=True):
        when = describe(text.output.conditions)
        for place, other in enumerate(found):
            if other.cells == column.cells:
                found[place] = other._replace(when=f"{other.when}, or {when}")
                break
        else:
            found.append(column._replace(when=when))
    return found


def _with_progress(side: Side, matters: Matters) -> Iterator[Replaced]:
    with progress(None, " commits") as advance:
        for version in earlier_versions(side, matters):
            advance(1)
            yield version


def _of_text(
    context: RuleContext, unknown: Column, is_named: bool, earlier: Earlier | None
) -> Column:
    if why := _why_unknown(context, is_named):
        return unknown._replace(why_unknown=why)
    search, robots = context.search, context.robots
    others = [
        key
        for key in without_a_purpose(robots)
        if not context.output.holds_unknown(robots.agents[key])
    ]
    return unknown._replace(
        name=_host_of_sitemaps(context) or unknown.name,
        cells=cells_of(context, others, earlier),
        is_partly_read=not context.document.is_fully_read,
        notes=list(_notes(context)),
        let_in={
            key: context.naming.spell(key) for key in others if may_fetch_more(search, robots, key)
        },
    )


def _host_of_sitemaps(context: RuleContext) -> str:
    """The host that all of a source's `Sitemap` lines give, if they agree on one."""
    lines = context.robots.sitemaps
    if context.document.is_served or any(map(context.output.holds_unknown, lines)):
        return ""
    hosts = {host_of(line.value) for line in lines}
    return hosts.pop() if len(hosts) == 1 else ""


def _why_unknown(context: RuleContext, is_named: bool) -> str:
    if (context.failed_status or 0) >= 500:
        return f"it answers {context.failed_status}; try again when the site is up"
    if context.failed_status in (401, 403) and context.document.is_served:
        return f"it answers {context.failed_status}, so crawlers may get a file that we do not"
    if reason := why_unjudged(context):
        return f"{reason}; `robots-hook audit` says what to do"
    doubt = doubt_about(context)
    return f"{doubt.why}; {doubt.remedy}" if doubt and doubt.is_unserved and not is_named else ""


def _notes(context: RuleContext) -> Iterator[str]:
    if context.failed_status:
        yield f"it has no robots.txt: the answer is {context.failed_status}"
    if unserved := context.side.site.unserved:
        server = context.side.site.server
        yield f"{server} {unserved.verb} this file, so these terms hold only where it is served"
    if context.document.is_served and managed_block(context.robots):
        yield "a part of its robots.txt is added by Cloudflare"
    if rivals := context.side.site.rivals():
        yield f"{code(rivals[0].document.path)} gives a robots.txt too, and crawlers get only one"
    if not context.document.is_fully_read:
        yield "a part of its code could not be read; for what it serves, give the site's URL"


def _short_name(side: Side) -> str:
    """A site's host, or its folder."""
    if side.document and side.document.is_served:
        return host_of(side.label)
    if side.label != side.path or not side.document or side.document.is_text_in_code:
        return side.label
    return (side.root() or site_folder(side.document) or side.path).removesuffix("/")


def _with_own_names(columns: Sequence[Column]) -> list[Column]:
    """The columns, named by their paths where two sources have one short name."""
    names = Counter(name for name, _ in {(column.name, column.path) for column in columns})
    return [
        column._replace(name=column.path) if names[column.name] > 1 else column
        for column in columns
    ]
