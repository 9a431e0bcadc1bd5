"""robots.txt allows a crawler, and the deployed site turns away a request with its name.

`verify --crawlers` raises it. A firewall or a CDN can refuse a crawler whatever robots.txt says.
Our own request got an open page, and the same request with the crawler's name did not. That is the
home page, or one listed page that the crawler may fetch.

It is a warning, because the request did not come from the crawler. A firewall that checks addresses
may refuse us, and still admit the real one. `robots-hook traffic` shows what that one is answered.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_hook.config.settings import CONFIG_NAME
from robots_hook.deployment.check import Check, Deployment
from robots_hook.deployment.state import standing_of, standings
from robots_hook.lint.advice import Diagnostic, on_purpose, proof, remark, remedy
from robots_hook.lint.rule import Example, RuleContext
from robots_hook.lint.violation import Violation, cause_of, tokens_of
from robots_hook.quoting import code
from robots_hook.readers.document import Place
from robots_hook.robots.protocol.patterns import url_path


class Refusal(NamedTuple):
    """What the requests for one page were answered, in words."""

    path: str
    is_home: bool
    own_answer: str
    their_answer: str
    later_answer: str  # to our own name, where that was then turned away too


def find(site: Deployment) -> Iterator[Violation]:
    visit = site.visit
    for key, pages in visit.by_crawler.items():
        refused = (page for page in pages if not standing_of(visit, page.theirs, key).is_open)
        if not (page := next(refused, None)):
            continue
        own, theirs = standing_of(visit, page.own, key), standing_of(visit, page.theirs, key)
        later = standings(visit, visit.home_again or visit.home)
        was_open = any(standing.is_open for standing in standings(visit, visit.home))
        is_banned = was_open and not any(standing.is_open for standing in later)
        refusal = Refusal(
            path=url_path(own.url),
            is_home=page.own is visit.home,
            own_answer=own.proof,
            their_answer=theirs.proof,
            later_answer=later[0].proof if is_banned else "",
        )
        place = Place(page.own.steps[0], 1)
        yield Violation(None, None, "home", [key], cause=refusal, place=place)


def describe(context: RuleContext, violations: Sequence[Violation]) -> Diagnostic:
    refusal, keys = cause_of(violations[0], Refusal), tokens_of(violations)
    who = context.naming.who(keys)
    names = "that name" if len(keys) == 1 else "those names"
    advice = [
        proof(f"with our own name, {refusal.own_answer}"),
        proof(f"with {names}, {refusal.their_answer}"),
    ]
    if refusal.later_answer:
        advice.append(
            remark(
                "the cause may be a rate limit or a ban of this machine, since afterwards, with "
                f"our own name, {refusal.later_answer}"
            )
        )
    advice += [
        remedy(
            f"give {names} the same page; see the bot settings of your CDN or firewall, and the "
            "server's rules on `User-Agent`"
        ),
        remark(
            "a firewall that checks addresses may still admit the real crawler; "
            "`robots-hook traffic LOG` settles it, with the log of that firewall or CDN"
        ),
        on_purpose(
            'add a `[[waive]]` with `rule = "crawler-refused"`, its `tokens` and a `reason` in '
            f"`{CONFIG_NAME}`"
        ),
    ]
    page = "the home page" if refusal.is_home else code(refusal.path)
    return Diagnostic(
        f"robots.txt allows {page} to {who}, but a request with {names} gets no open page",
        advice=advice,
        examples=[refusal.path],
    )


_FILE = "User-agent: *\nAllow: /\n"
_OPT_OUT = _FILE + "\nUser-agent: GPTBot\nDisallow: /\n"
_HOME = {"/": "<title>Shop</title>"}

CHECK = Check(
    "crawler-refused",
    "warning",
    __doc__,
    failing=Example(_FILE, answers=_HOME, refused_name="GPTBot"),
    passing=Example(_OPT_OUT, answers=_HOME, refused_name="GPTBot"),
    find=find,
    describe=describe,
    reference="https://www.rfc-editor.org/rfc/rfc9309#section-3",
)
