"""A Disallow misses the page that it was meant for.

`Disallow: /admin/` closes what is below `/admin/`, but not `/admin`, where many frameworks serve
the page itself. And `Disallow: /admin` does not close `/en/admin`, where the page is in a
`[locale]` folder.

It is also raised when a commit moves a disallowed page to a URL that is allowed.

To leave the page open on purpose, give it an Allow, such as `Allow: /admin$`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_hook.lint.advice import Diagnostic, Label, addition, on_purpose, proof
from robots_hook.lint.assets import search_policies
from robots_hook.lint.rule import Example, Judges, LintRule, RuleContext, Subject
from robots_hook.lint.rules._pages import moved_pages, was_open
from robots_hook.lint.violation import Violation
from robots_hook.quoting import code, count
from robots_hook.readers.document import Place
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.lines import Line
from robots_hook.sites.pages import LOCALE_SEGMENT, Page


def find(context: RuleContext) -> Iterator[Violation]:
    moves = list(_moves(context))
    if moves:
        yield _moved(context, moves)
    told = {move.new.url for move in moves}
    yield from (violation for violation in _never_matched(context) if violation.key not in told)


class _Move(NamedTuple):
    old: Page
    new: Page
    url: str  # of the new page, in one language
    line: Line  # that closes the old URL
    tokens: list[str]


def _moves(context: RuleContext) -> Iterator[_Move]:
    layout = context.site.layout
    for old, new in moved_pages(context):
        url = re.sub(f"^/{LOCALE_SEGMENT}", "/en", new.url) or "/"
        is_home = not re.sub(r"/\[[^/]*\]", "", new.url).strip("/")
        if is_home:
            continue  # no Disallow could be meant for it
        if url != new.url and not (layout and layout.shows_locale()):
            continue
        for policy, tokens in search_policies(context).items():
            rule = policy.rules.decide(old.url)
            was_closed = not any(was_open(context, tokens[0], old.url))
            is_missed = was_closed and _is_allowed_by_default(context, policy, url)
            if rule and not rule.allow and is_missed and not context.site.noindex_of(new):
                yield _Move(old, new, url, policy.line_of[rule], tokens)


def _moved(context: RuleContext, moves: Sequence[_Move]) -> Violation:
    first, urls = moves[0], list(dict.fromkeys(move.url for move in moves))
    tokens = list(dict.fromkeys(token for move in moves for token in move.tokens))
    more = f" (and {count(len(urls) - 1, 'more page')})" if len(urls) > 1 else ""
    paths = sorted({re.sub(r"\[[^/]*\]", "*", move.new.url).rstrip("/") for move in moves})
    tops = [path for path in paths if not any(path.startswith(f"{other}/") for other in paths)]
    diagnostic = Diagnostic(
        f"the disallowed page {code(first.old.url)} moved to {code(first.new.url)}, "
        f"which crawlers may fetch{more}",
        [Label(first.line, "this matches only the old URL")],
        [
            proof(
                f"{code(first.url)} ({code(first.new.file)}) is allowed to "
                f"{context.naming.who(tokens)}"
            ),
            addition(*(f"Disallow: {path}{end}" for path in tops for end in "$/")),
            on_purpose(f"add {context.naming.record(f'Allow: {tops[0]}$')}"),
        ],
        urls,
    )
    place = Place(first.new.file, 1)
    return Violation(first.line, diagnostic, "moved", tokens, cause="moved", old=False, place=place)


def _never_matched(context: RuleContext) -> Iterator[Violation]:
    routes = context.site.routes
    if not routes:
        return
    bare = {page.url: page for page in routes}
    localised = {}  # by the URL that follows the language
    for page in routes:
        if found := re.fullmatch(rf"/{LOCALE_SEGMENT}(/.+)", page.url):
            localised[found[1]] = page
    layout = context.site.layout
    for policy, tokens in search_policies(context).items():
        for rule in policy.rules.disallows:
            path, line = rule.glob.removesuffix("*").rstrip("/"), policy.line_of[rule]
            if path in bare:
                is_allowed = _is_allowed_by_default(context, policy, path)
                if is_allowed and context.site.has_slash(bare[path]) is False:
                    why = "this matches only what is below that page"
                    yield _missed(context, line, tokens, bare[path], path, why, [f"{path}$"])
            elif path in localised and layout and layout.shows_locale():
                url, patterns = f"/en{path}", [f"/*{path}$", f"/*{path}/"]
                is_handled = _closes_behind_a_prefix(policy, path)
                if not is_handled and _is_allowed_by_default(context, policy, url):
                    why = "this matches only at the start of a URL, where the language stands"
                    yield _missed(context, line, tokens, localised[path], url, why, patterns)


def _closes_behind_a_prefix(policy: Policy, path: str) -> bool:
    """Whether some Disallow has this path at its end, and something else at its start."""
    return any(
        rule.glob.rstrip("*/").endswith(path) and not rule.glob.startswith(path)
        for rule in policy.rules.disallows
    )


def _is_allowed_by_default(context: RuleContext, policy: Policy, url: str) -> bool:
    """Whether a page is allowed, though neither an Allow nor a sitemap says that it should be."""
    rule, page = policy.rules.decide(url), context.site.pages.at.get(url)
    return (not rule or (rule.allow and rule.is_blanket)) and not (page and page.is_in_sitemap)


def _missed(
    context: RuleContext,
    line: Line,
    tokens: list[str],
    page: Page,
    url: str,
    why: str,
    patterns: list[str],
) -> Violation:
    diagnostic = Diagnostic(
        f"{code(line.record)} misses the page {code(page.url)}",
        [Label(line, why)],
        [
            proof(
                f"{code(url)} ({code(page.file)}) is still allowed to {context.naming.who(tokens)}"
            ),
            addition(*(f"Disallow: {pattern}" for pattern in patterns)),
            on_purpose(f"add {context.naming.record(f'Allow: {patterns[0]}')}"),
        ],
        [url],
    )
    return Violation(line, diagnostic, page.url, tokens, cause=page.url)


_SITE = {"package.json": '{"dependencies": {"next": "16"}}\n', "app/admin/page.tsx": ""}
_FILE = "User-agent: *\nDisallow: /admin/\n"
RULE = LintRule(
    "missed-page",
    "warning",
    __doc__,
    failing=Example(_FILE, files=_SITE, path="public/robots.txt"),
    passing=Example(_FILE + "Disallow: /admin$\n", files=_SITE, path="public/robots.txt"),
    find=find,
    judges=Judges(Subject.TEXT, Subject.PAGES, production_only=True),
    reference="https://www.rfc-editor.org/rfc/rfc9309#section-2.2.2",
)
