"""Terms: what a file tells one crawler about one purpose. Every summary reads them.

A URL is *granted* if the crawler may fetch it, and no signal refuses the purpose there. Where one
record says yes and another no, it counts as granted, since a crawler may read only one of them.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from robots_hook.robots.crawlers.table import known, serving
from robots_hook.robots.diff.access import closes_site, first_opening
from robots_hook.robots.diff.overlap import ANY_PAGE, probe
from robots_hook.robots.diff.search import Demand, Search
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.patterns import Rule, matches, permits, read_rule
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.ruleset import RuleSet, ruleset
from robots_hook.robots.protocol.signals import TRAINING
from robots_hook.robots.protocol.tokens import TRAINING_TOKEN
from robots_hook.robots.voices import Voice, shared_voice, voices_of

# The home page, styles and scripts, `/.well-known/`, and single files that run no code.
_NO_CONTENT = (
    r"[^*]*\$|[^*]*/[^/*]*\.(?!(?:php|aspx?|jsp|cgi|cfm|do)$)[A-Za-z]\w{1,10}"
    r"|.*\.(?:css|m?js|woff2?)\*?\$?|/(?:sitemaps?|llms|favicon)(?:[.*][^/]*)?"
    r"|/(?:\.well-known|_next/static|_astro|css|js)(?:[/*].*)?"
)

Ways = list[tuple[Demand, ...]]  # a URL must meet all the demands of one of them


def has_content(path: str) -> bool:
    """Whether a pattern is for a section, and not for such files as `/llms.txt`."""
    return not re.fullmatch(_NO_CONTENT, path)


class Terms(NamedTuple):
    answer: str  # `closed`, `only`, `open` or `unknown`
    basis: str = ""  # `disallow`, `signal`, `conflict` or `silence`
    paths: tuple[str, ...] = ()  # as written: those that grant, or for `open` that take away
    exceptions: tuple[str, ...] = ()  # those that take something back from an `only`

    @property
    def is_licence(self) -> bool:
        """Whether some content is granted, and the site at large is not."""
        return self.answer == "only" and any(map(has_content, self.paths))

    @property
    def is_closed(self) -> bool:
        """Whether nothing is granted, or only such files as the home page and `/llms.txt`."""
        return self.answer in ("closed", "only") and not self.is_licence


class Apart(NamedTuple):
    """The paths, as written, by which a crawler's `open` differs from that of `*`."""

    lost: tuple[str, ...]  # it loses something there that `*` has
    gained: tuple[str, ...]  # `*` loses these, and it does not


class Told(NamedTuple):
    """All that a crawler is told about one purpose. Crawlers with equal ones share the work."""

    policy: Policy  # for its rules alone: it is the first that has them
    voices: tuple[Voice, ...]

    def may_fetch(self, url: str) -> bool:
        return permits(self.policy.rules.decide(url))

    def stance(self, url: str) -> str:
        """What the signals say of a URL: `yes`, `no`, `conflict` or `silence`."""
        yes = {voice.record for voice in self.voices if voice.says(url)}
        no = {voice.record for voice in self.voices if voice.says(url) is False}
        if yes:  # it overrides the former keys of its own record
            return "conflict" if no - yes else "yes"
        return "no" if no else "silence"

    def grants(self, url: str) -> bool:
        return self.may_fetch(url) and self.stance(url) != "no"


def told(search: Search, robots: Robots, key: str, purpose: str | None) -> Told:
    """What a crawler is told about a purpose. With none, that is just what it may fetch."""
    policy = robots.policy(key)
    voices = search.once(voices_of, policy.signals, purpose)
    if purpose and hears_shared_name(robots, key, purpose):
        voices += (search.once(shared_voice, robots, purpose),)
    return Told(search.shared(policy, key=policy.rules), voices)


def hears_shared_name(robots: Robots, key: str, purpose: str) -> bool:
    """Whether the file's `__usage_ai-training` group speaks for a crawler and a purpose."""
    if not robots.names(TRAINING_TOKEN):
        return False
    crawler = known().get(key)
    if robots.names(key):
        is_licence = closes_site(robots.policy(key))  # all that it may fetch has an Allow
        if is_licence or (crawler and crawler.puts_own_group_first):
            return False
    if purpose == TRAINING:
        return not crawler or key in serving(TRAINING) or "unknown" in crawler.roles
    # Google plans to read it as a Disallow for Google-Extended, which has both purposes.
    return bool(crawler and crawler.puts_own_group_first and key in serving(purpose))


def terms(search: Search, told: Told) -> Terms:
    """A crawler's terms. For the paths of an `open`, which few readers need, see `in_full`."""
    return search.once(_terms, told)


def in_full(search: Search, told: Told) -> Terms:
    """A crawler's terms, with the patterns that take something away from an `open`."""
    found = terms(search, told)
    if found.answer != "open":
        return found
    return found._replace(paths=search.once(_taking_away, told, ("/*",)))


def apart(search: Search, own: Told, wildcard: Told) -> Apart | None:
    """What sets a crawler's `open` apart from what `*` is told. None if it loses just the same."""
    if own == wildcard or terms(search, own).answer != "open":
        return None
    return search.once(_apart, own, wildcard)


def _apart(search: Search, own: Told, wildcard: Told) -> Apart | None:
    def differs(path: str, having: Told, lacking: Told) -> bool:
        rule = read_rule(path)
        return bool(rule and _granted_to_one(search, rule.glob, having, lacking))

    paths = in_full(search, own).paths
    if terms(search, wildcard).answer != "open":
        return Apart(paths, ()) if paths else None
    lost = tuple(path for path in paths if differs(path, wildcard, own))
    theirs = in_full(search, wildcard).paths
    gained = tuple(path for path in theirs if differs(path, own, wildcard))
    return Apart(lost, gained) if lost or gained else None


def newly_granted(search: Search, old: Told, new: Told, path: str = "/") -> str | None:
    """A URL of a pattern that is granted in the second and not in the first, if there is any."""
    if path == "/" and old.voices == new.voices == ():
        opening = search.once(first_opening, old.policy.rules, new.policy.rules)
        return opening.url if opening else None
    rule = read_rule(path)
    return _granted_to_one(search, rule.glob, new, old) if rule else None


def signalled_urls(told: Told) -> dict[str, str]:
    """Each path that a signal is limited to, as it is written, with a URL that it matches."""
    return {
        saying.path: _any_url_of(rule)
        for voice in told.voices
        for rule, saying in voice.sayings.items()
        if not rule.is_blanket
    }


def _granted_to_one(search: Search, glob: str, having: Told, lacking: Told) -> str | None:
    """A URL of a glob that is granted in the first and not in the second."""
    withheld = [(search.disallowed(lacking.policy.rules),), *_refused(search, lacking)]
    ways = [(*one, *other) for one, other in product(_granted(search, having), withheld)]
    return _example(search, glob, ways)


def conflict(search: Search, told: Told) -> tuple[str, Voice, Voice] | None:
    """A URL that may be fetched, with a voice that says yes there and one that says no."""
    for yes, no in product(told.voices, repeat=2):
        if yes.record == no.record or not yes.has_yes:
            continue
        overriding = [voice for voice in told.voices if voice.record == no.record]
        demands = [
            search.allowed(told.policy.rules),
            yes.saying(search, True),
            no.saying(search, False),
            *(voice.not_saying(search, True) for voice in overriding),
        ]
        if url := search.example("/*", *demands):
            return url, yes, no
    return None


def _terms(search: Search, told: Told) -> Terms:
    if told.grants(ANY_PAGE):
        stance = told.stance(ANY_PAGE)
        return Terms("open", "signal" if stance == "yes" else stance)
    basis = "signal" if _example(search, "/*", _refused(search, told)) else "disallow"
    granting = _granting(search, told)
    if not granting:
        return Terms("closed", basis)
    paths = tuple(dict.fromkeys(path for _, path in granting))
    globs = tuple(rule.glob for rule, _ in granting)
    return Terms("only", basis, paths, _taking_away(search, told, globs))


def _granted(search: Search, told: Told) -> Ways:
    allowed = search.allowed(told.policy.rules)
    unrefused = (voice.not_saying(search, False) for voice in told.voices)
    agreed = [(allowed, voice.saying(search, True)) for voice in told.voices if voice.has_yes]
    return [(allowed, *unrefused), *agreed]


def _refused(search: Search, told: Told) -> Ways:
    """The ways in which a URL may be fetched, and is not granted."""
    allowed = search.allowed(told.policy.rules)
    no_yes = [voice.not_saying(search, True) for voice in told.voices if voice.has_yes]
    return [(allowed, *no_yes, voice.saying(search, False)) for voice in told.voices]


def _example(search: Search, glob: str, ways: Ways, *demands: Demand) -> str | None:
    return next(filter(None, (search.example(glob, *demands, *way) for way in ways)), None)


def _granting(search: Search, told: Told) -> list[tuple[Rule, str]]:
    """The narrowest patterns that grant something, where the site at large is not granted."""
    lines, ways = told.policy.line_of, _granted(search, told)
    allows = [(told.policy.rules, rule, lines[rule].value) for rule in lines if rule.allow]

    def that_grant(patterns: Iterable[tuple[RuleSet, Rule, str]]) -> list[tuple[Rule, str]]:
        return [
            (rule, path)
            for rules, rule, path in patterns
            if not rule.is_blanket
            and _example(search, rule.glob, ways, search.decided_by(rules, rule))
        ]

    # The patterns that lift what keeps the site at large from being granted.
    lifting = [] if told.may_fetch(ANY_PAGE) else list(allows)
    if told.stance(ANY_PAGE) == "no":
        for voice in told.voices:
            lifting += _patterns(voice, (True, None) if voice.says(ANY_PAGE) is False else (True,))
    found = that_grant(lifting)
    whole = [(rule, path) for rule, path in found if told.grants(_any_url_of(rule))]
    partial = (
        [pattern for pattern in found if pattern not in whole] if len(whole) < len(found) else []
    )
    if not partial:
        return whole
    # Where a URL needs both an Allow and a signal, the narrower of the two stands for it.
    signalled = (found for voice in told.voices for found in _patterns(voice, (True, None)))
    for rule, path in that_grant([*allows, *signalled]):
        url = _any_url_of(rule)
        if told.grants(url) and not any(matches(other.glob, url) for other, _ in whole):
            whole.append((rule, path))
    elsewhere = search.allowed(ruleset(rule._replace(allow=False) for rule, _ in whole))
    return whole + [
        (rule, path) for rule, path in partial if _example(search, rule.glob, ways, elsewhere)
    ]


def _any_url_of(rule: Rule) -> str:
    return probe(rule.glob if rule.glob.startswith("/") else "/" + rule.glob)


def _taking_away(search: Search, told: Told, globs: tuple[str, ...]) -> tuple[str, ...]:
    """The patterns that keep some URL of these globs from being granted."""

    def decides(rules: RuleSet, rule: Rule, ways: Ways) -> bool:
        decided = search.decided_by(rules, rule)
        return not rule.is_blanket and any(
            search.overlaps(rule.glob, other.glob, decided, *way)
            for other in search.near(regions, rule.glob, allow=True)
            for way in ways
        )

    policy, regions = told.policy, ruleset(Rule(len(glob), True, glob) for glob in globs)
    near = {rule for glob in globs for rule in search.near(policy.rules, glob, allow=False)}
    found = [
        line.value
        for rule, line in policy.line_of.items()
        if rule in near and decides(policy.rules, rule, [()])
    ]
    refused = _refused(search, told)
    for voice in told.voices:
        for rules, rule, path in _patterns(voice, (False, None) if voice.has_yes else (False,)):
            if decides(rules, rule, refused):
                found.append(path)
    return tuple(dict.fromkeys(found))


def _patterns(voice: Voice, said: Iterable[bool | None]) -> Iterator[tuple[RuleSet, Rule, str]]:
    """The patterns for which a voice says one of these things."""
    for rule, saying in voice.sayings.items():
        if saying.value in said:
            yield voice.scopes, rule, saying.path
