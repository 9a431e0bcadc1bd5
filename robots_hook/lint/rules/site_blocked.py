"""The change closes the whole site to everyone, to Googlebot or to Bingbot.

It adds a Disallow of everything (`/`, `/*` or `*`) to an existing file. It counts even if some
Allows remain. This is how a staging file reaches production. A served file that answers 5xx counts
too: RFC 9309 tells crawlers to read that as everything disallowed.

If Googlebot and Bingbot each have a group that leaves the site open, the file is an allow-list.
That is a warning, which names the search engines and link previews that are shut out.

A new source that closes the site, beside an open one, is an error if its path says production. It
is a warning if nothing says which of the two is served, or if it is the first source of a site that
was there before.

A gate is a condition under which a generator closes the whole site. It is an error where the change
closes production, or closes the site for a value of a setting for which it was open. It is a
warning where a new gate is closed unless a setting has some value, since nobody may have set it.

With `--render`, an output that is closed on both sides is raised too: the command most likely
printed the staging file, and then nothing was checked.

For `verify`, it is raised where the home page is disallowed to Googlebot or Bingbot, needs a login,
or is down. It is also raised where robots.txt allows nothing but the home page, and where all the
sampled pages, five or more, are closed or down.

If it is on purpose, put a waiver in the group. A waiver that a staging source has too does not
count, since it came with the copy. To close a staging source needs no waiver.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from robots_hook.config.settings import CONFIG_NAME
from robots_hook.lint.advice import (
    Advice,
    Diagnostic,
    Label,
    Lead,
    on_purpose,
    proof,
    remark,
    remedy,
)
from robots_hook.lint.gates import Gate, GateKind
from robots_hook.lint.harm import Consequence, Harm
from robots_hook.lint.pairing import is_closed, judged_outputs
from robots_hook.lint.promises.coverage import may_close_on_purpose
from robots_hook.lint.rule import Example, Judges, LintRule, RuleContext, Subject
from robots_hook.lint.rules._parents import against_every_parent
from robots_hook.lint.violation import Violation, cause_of, tokens_of
from robots_hook.quoting import code
from robots_hook.readers.conditions import describe as describe_way
from robots_hook.readers.document import Origin
from robots_hook.robots.crawlers.table import SEARCH_CRAWLERS, best_known_first, serving
from robots_hook.robots.diff.access import closes_site
from robots_hook.robots.diff.overlap import ANY_PAGE
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import permits
from robots_hook.robots.protocol.tokens import EVERYONE
from robots_hook.sites.side import Side, Stage
from robots_hook.sites.stages import says_production

ID = "site-blocked"


def find(context: RuleContext) -> Iterator[Violation]:
    if context.gate:
        yield from _gate(context, context.gate)
    elif (context.failed_status or 0) >= 500:
        message = (
            f"the server answers {context.failed_status}, which closes the whole site to every "
            "crawler"
        )
        advice = [remedy("make `/robots.txt` answer 200")]
        yield Violation(
            None,
            Diagnostic(message, [], advice, ["/"]),
            tokens=[EVERYONE],
            old=context.failed_before(),
        )
    elif newly := list(against_every_parent(context, _newly_blocked)):
        yield from newly
    elif context.document.origin is Origin.RENDERED and is_closed(context.output):
        yield _staging_output(context)
    elif is_closed(context.output) and (rival := _open_source_beside(context)):
        yield _new_closed_source(context, rival)
    elif is_closed(context.output) and _is_first_source(context):
        yield _first_source(context)


def _is_new_source(context: RuleContext) -> bool:
    """Whether a change adds this source for production."""
    is_new = bool(context.earlier) and not any(
        version.exists for version in context.served_earlier()
    )
    return is_new and context.side.stage is Stage.PRODUCTION


def _is_first_source(context: RuleContext) -> bool:
    """Whether a change gives a robots.txt to a site that had pages and no such file."""
    side = context.side
    if not _is_new_source(context) or not side.is_served or not side.site.layout:
        return False
    for before in (version.side for version in context.served_earlier()):
        if before.root() != side.root() or not before.site.has_pages:
            return False
        for other in before.others():
            if other.stage is Stage.PRODUCTION and other.is_served and other.root() == side.root():
                return False
    return True


def _closing_line_and_url(context: RuleContext) -> tuple[Line | None, str]:
    """The Disallow of `*` that closes the site at large, and a URL that it closes."""
    wildcard = context.robots.wildcard
    line = wildcard.cite(wildcard.rules.decide(ANY_PAGE))
    url = context.search.example("/*", context.search.disallowed(wildcard.rules))
    return line, url or "/"


def _first_source(context: RuleContext) -> Violation:
    line, url = _closing_line_and_url(context)
    diagnostic = Diagnostic(
        "this site's first robots.txt closes it to all crawlers",
        [Label(line, "this matches every URL")] if line else [],
        [
            proof(f"{code(url)} was allowed to Googlebot, and is now disallowed"),
            remedy(_way_back(context, [EVERYONE])),
            *_on_purpose(context),
        ],
        [url],
    )
    return Violation(line, diagnostic, "first", [EVERYONE], severity="warning", old=False)


def _open_source_beside(context: RuleContext) -> Side | None:
    """An open source that may be for the same site as this one, if this one is new."""
    side = context.side
    if not _is_new_source(context):
        return None
    for other in side.others():
        is_other_site = None not in (side.root(), other.root()) and side.root() != other.root()
        is_open = not is_closed(judged_outputs(other.document)[0])
        if other.stage is Stage.PRODUCTION and is_open and not is_other_site:
            return other
    return None


def _new_closed_source(context: RuleContext, rival: Side) -> Violation:
    line, url = _closing_line_and_url(context)
    is_production = says_production(context.side.path, context.config)
    who = "its path says production" if is_production else "nothing says which is served"
    diagnostic = Diagnostic(
        f"this new source closes the site, while {code(rival.path)} leaves it open; {who}",
        [Label(line, "this matches every URL")] if line else [],
        [
            proof(f"{code(url)} is disallowed to Googlebot here"),
            remedy("if production would serve this text, take it out"),
            Advice(
                Lead.ALTERNATIVE,
                f"if it is for staging, list it under `[stages]` `staging` in `{CONFIG_NAME}`",
            ),
            *_on_purpose(context),
        ],
        [url],
        consequence=_closing(context, [EVERYONE], "the whole site") if is_production else None,
    )
    severity = "error" if is_production else "warning"
    return Violation(line, diagnostic, "new", [EVERYONE], severity=severity, old=False)


def _gate(context: RuleContext, gate: Gate) -> Iterator[Violation]:
    if gate.kind < GateKind.UNCERTAIN:
        return
    when = describe_way(gate.closing)
    line, url = _closing_line_and_url(context)
    place = context.document.asked_at.get(gate.closing[-1].setting) if gate.closing else None
    advice = [remedy("change the condition, so that only staging and previews are closed")]
    if context.document.is_text_in_code:
        place, advice = None, [remedy("make sure that production does not serve this text")]
        message = "this text now closes the site to all crawlers"
        if gate.kind is GateKind.UNCERTAIN:
            message = "a new text closes the site, and it is not known whether production gets it"
    elif gate.is_production:
        message = f"production is now closed to all crawlers: the site is closed {when}"
    elif gate.kind is GateKind.SHUT:
        message = f"the site is now closed to all crawlers {when}, where it was open"
    else:
        message = f"the site is closed to all crawlers {describe_way(gate.opening, 'unless')}"
        advice = [
            remedy("make sure that production has this setting before you deploy"),
            Advice(Lead.ALTERNATIVE, "turn the condition round, so that staging closes itself"),
        ]
    consequence = _closing(context, [EVERYONE], f"the whole site {when}".rstrip())
    labels = []
    if place:
        labels.append(Label(place, "this condition chooses the rule"))
    if line:
        labels.append(Label(line, "this matches every URL", primary=not place))
    where = "above the condition" if place else "to the group"
    diagnostic = Diagnostic(
        message,
        labels,
        [
            proof(f"{code(url)} is disallowed to Googlebot {when}"),
            *advice,
            on_purpose(f"add {context.naming.waiver(ID)} {where}"),
        ],
        [url],
        consequence=consequence if gate.kind is GateKind.SHUT else None,
    )
    severity = "error" if gate.kind is GateKind.SHUT else "warning"
    yield Violation(line, diagnostic, "gate", [EVERYONE], severity=severity, old=False, place=place)


def _staging_output(context: RuleContext) -> Violation:
    line, _ = _closing_line_and_url(context)
    diagnostic = Diagnostic(
        "the command prints a file that closes the whole site, so production's was not checked",
        [Label(line, "this matches every URL")] if line else [],
        [
            proof("`/` is disallowed to every crawler under `*`"),
            remedy(
                "set the variable that means production in CMD, as in `NODE_ENV=production CMD`"
            ),
            context.naming.waiver_advice(ID),
        ],
        ["/"],
    )
    return Violation(line, diagnostic, tokens=[EVERYONE], old=False)


def _newly_blocked(parent: RuleContext, context: RuleContext) -> Iterator[Violation]:
    search = context.search
    for key in (EVERYONE, *SEARCH_CRAWLERS):
        if key != EVERYONE and not (context.robots.names(key) or parent.robots.names(key)):
            continue
        before, after = parent.robots.policy(key).rules, context.robots.policy(key)
        was_open = search.allowed(before).throughout
        for rule in after.rules.blanket_disallows:
            demands = search.decided_by(after.rules, rule), was_open
            # The home page, or else the site at large where an Allow keeps the home page open.
            if url := search.example("/", *demands) or search.example("/*", *demands):
                severity = "warning" if _is_allow_list(context) else None
                yield Violation(after.line_of[rule], tokens=[key], cause=url, severity=severity)


def _is_allow_list(context: RuleContext) -> bool:
    """Whether Googlebot and Bingbot each have a group that leaves the site open."""
    robots = context.robots
    return all(robots.names(key) and not closes_site(robots.policy(key)) for key in SEARCH_CRAWLERS)


def _describe_allow_list(context: RuleContext, labels: Sequence[Label], url: str) -> Diagnostic:
    robots, who = context.robots, context.naming.who
    admitted = [key for key in robots.agents if not closes_site(robots.policy(key))]
    shut_out = []
    for purpose in ("search", "link previews"):
        keys = [
            key
            for key, crawler in serving(purpose).items()
            if crawler.follows_wildcard and not robots.names(key)
        ]
        if keys:
            shut_out.append(f"{who(keys)} ({purpose})")
    return Diagnostic(
        f"the site is now closed to every crawler but {who(best_known_first(admitted))}"
        + (f"; that shuts out {', and '.join(shut_out)}" if shut_out else ""),
        labels,
        [
            proof(f"{code(url)} was allowed to crawlers without a group, and is now disallowed"),
            remedy("add a `User-agent` line to an open group, for each crawler that you want"),
            *_on_purpose(context),
        ],
        [url],
    )


def describe(context: RuleContext, violations: Sequence[Violation]) -> Diagnostic:
    tokens, url = tokens_of(violations), cause_of(violations[0], str)
    labels = [Label(found.line, "this matches every URL") for found in violations if found.line]
    if _is_allow_list(context):
        return _describe_allow_list(context, labels, url)
    extent = _extent(context, tokens, url)
    return Diagnostic(
        _what_is_closed(context, tokens, extent),
        labels,
        [
            proof(f"{code(url)} was allowed, and is now disallowed"),
            remedy(_way_back(context, tokens)),
            remark("a Disallow does not take pages out of search results; `noindex` does"),
            *_on_purpose(context),
        ],
        [url],
        consequence=_closing(context, tokens, extent),
    )


def _way_back(context: RuleContext, tokens: Sequence[str]) -> str:
    if EVERYONE in tokens:
        return "if this is for staging, leave it out of this commit; if not, list the paths"
    groups = context.robots.policy(tokens[0]).groups
    if context.robots.names(tokens[0]) and any(
        group.tokens.keys() - set(tokens) for group in groups
    ):
        return f"{context.naming.leaving(tokens)}; the other names of its group stay closed"
    if context.robots.names(tokens[0]):
        return "take this Disallow out of its group, or list the paths"
    return "give it its group back; without one, it follows `*`"


def _on_purpose(context: RuleContext) -> Iterator[Advice]:
    if not may_close_on_purpose(context):
        return
    for path in dict.fromkeys(context.waivers.copied.values()):
        yield remark(f"its waiver does not count, since it is a copy of the one in {code(path)}")
    yield context.naming.waiver_advice(ID)


def _extent(context: RuleContext, tokens: Sequence[str], url: str) -> str:
    """How much of the site closes."""
    policies = [context.robots.policy(key) for key in tokens]
    earlier = [version.robots.policy(key) for version in context.earlier for key in tokens]
    if all(map(closes_site, earlier)):
        return "the home page" if url == "/" else "more of the site"
    if all(permits(policy.rules.decide("/")) for policy in policies):
        return "most of the site, though not the home page,"
    return "most of the site" if any(map(context.can_fetch, policies)) else "the whole site"


def _closing(context: RuleContext, tokens: Sequence[str], extent: str) -> Consequence:
    who = context.naming.for_heading(tokens)
    return Consequence(Harm.SITE_CLOSED, f"asks {who} to skip {extent.rstrip(',')}")


def _what_is_closed(context: RuleContext, tokens: Sequence[str], extent: str) -> str:
    open_to = [key for key in SEARCH_CRAWLERS if not closes_site(context.robots.policy(key))]
    but = ""
    if EVERYONE in tokens and open_to:
        extent = extent.replace("the whole site", "the site")
        but = f"; it stays open to {context.naming.who(open_to)}"
    return f"{extent} is now closed to {context.naming.who(tokens)}{but}"


_BEFORE = "User-agent: *\nDisallow: /tmp/\n"
RULE = LintRule(
    ID,
    "error",
    __doc__,
    failing=Example("User-agent: *\nDisallow: /\n", _BEFORE),
    passing=Example(_BEFORE + "\nUser-agent: Bytespider\nDisallow: /\n", _BEFORE),
    find=find,
    judges=Judges(Subject.CHANGE, Subject.GATE, Subject.REMOVAL, production_only=True),
    describe=describe,
    has_waivers_by_stage=True,
    reference="https://www.rfc-editor.org/rfc/rfc9309#section-2.2.2",
)
