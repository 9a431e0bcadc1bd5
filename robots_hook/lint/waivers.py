"""Waivers: the comments and configuration entries that say a finding is deliberate."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from robots_hook.config.settings import applies_to
from robots_hook.limits import Meter
from robots_hook.lint.comparison import Comparison
from robots_hook.lint.violation import Violation
from robots_hook.lint.waiver import Waiver
from robots_hook.quoting import code, nearest
from robots_hook.readers.document import Place
from robots_hook.readers.marks import WAIVER
from robots_hook.robots.protocol.groups import Group
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.robots import Robots
from robots_hook.robots.protocol.tokens import token_key
from robots_hook.sites.side import Side, Stage

_MARK = rf"#\s{{0,40}}{WAIVER}(.*)"
_INVISIBLE = r"[\u200b-\u200d\u2060\ufeff]"
_DASHES = r"(?:^|\s)--|[\u2013\u2014]"  # editors turn `--` into a dash


class Malformed(NamedTuple):
    line: Line
    fault: str


class Waivers:
    """The waivers of one version of a file. `stated` takes the place of its own comments."""

    def __init__(
        self,
        robots: Robots,
        comparison: Comparison,
        rules: Collection[str],
        meter: Meter,
        stated: Sequence[Waiver] | None = None,
        earlier: Sequence["Waivers"] = (),
        by_stage: Collection[str] = (),  # the rules whose waivers are void if copied from staging
    ) -> None:
        side = comparison.after
        self._robots = robots
        self._meter = meter
        self._side = side
        self._known = rules
        self._earlier = earlier
        comments = _metered_comments(robots, rules, meter) if stated is None else []
        self.malformed = [comment for comment in comments if isinstance(comment, Malformed)]
        written = [comment for comment in comments if isinstance(comment, Waiver)]
        configured = _configured(side)
        self.copied = _copied_from_staging(
            [waiver for waiver in written if waiver.rule in by_stage], comparison, rules
        )
        self.unreasoned = _new_without_reason([*written, *configured], earlier)
        void = {*self.copied, *self.unreasoned}
        self.written = [waiver for waiver in written if waiver not in void]
        configured = [waiver for waiver in configured if waiver not in void]
        self.all: list[Waiver] = [*self.written, *(stated or ()), *configured]
        self._by_reach: dict[tuple[str, str | Group | None], list[Waiver]] = {}
        for waiver in self.all:
            reaches = [None] if waiver.tokens is None else [*waiver.tokens, waiver.group or ""]
            for reach in reaches:
                self._by_reach.setdefault((waiver.rule, reach), []).append(waiver)
        self.rules = {waiver.rule for waiver in self.all}

    def of_token(self, rule: str, token: str) -> list[Waiver]:
        return self._reaching(rule, None, token) if rule in self.rules else []

    def waives(self, rule: str, token: str) -> bool:
        """Whether a rule is waived for a crawler, on every path."""
        return any(not waiver.paths for waiver in self.of_token(rule, token))

    def covering(self, rule: str, violation: Violation, token: str) -> list[Waiver]:
        """The waivers that lift a violation. Without a token, those of its group count."""
        if violation.place and (own := self._beside(rule, violation.place)):
            return own
        if rule not in self.rules:
            return []
        group = self._robots.group_at(violation.line.number) if violation.line else None
        of_group = list(group.tokens) if group else []
        tokens = [token] if token else of_group
        reaching = self._reaching(rule, None, *filter(None, [group, *tokens]))
        return [waiver for waiver in reaching if not waiver.paths or violation.glob in waiver.globs]

    def _beside(self, rule: str, place: Place) -> list[Waiver]:
        """The waivers in a page, a layout or a host's settings, for a finding in that file."""
        project, document = self._side.site.project, self._side.document
        is_own = document and document.sources.get(place.file)
        file = project.files.first([place.file]) if project and not is_own else None
        if not file or "robots-hook" not in file.text:
            return []
        from robots_hook.readers.lines import waivers_in

        text = "\n".join(line.text for line in waivers_in(file))
        was_there = not self._earlier or any(old._beside(rule, place) for old in self._earlier)
        found = []
        for comment in _comments(Robots(text.encode("utf-8", "replace")), self._known):
            if not isinstance(comment, Waiver) or comment.rule != rule:
                continue
            if was_there or not comment.has_placeholder:
                found.append(Waiver(rule, comment.reason, (), None, file=file.path))
        return found

    def _reaching(self, rule: str, *reaches: str | Group | None) -> list[Waiver]:
        found = [waiver for reach in reaches for waiver in self._by_reach.get((rule, reach), ())]
        self._meter.spend(len(reaches) // 8 + len(found))
        return found


def _metered_comments(
    robots: Robots, rules: Collection[str], meter: Meter
) -> list[Waiver | Malformed]:
    """The waiver comments of a file, from the first line down."""
    found = []
    for comment in _comments(robots, rules):
        tokens = comment.tokens if isinstance(comment, Waiver) else None
        meter.spend(200 + 10 * len(tokens or ()))
        found.append(comment)
    return found[::-1]


def _configured(side: Side) -> list[Waiver]:
    """The `[[waive]]` entries that apply to a source."""
    return [
        Waiver(
            entry.rule, entry.reason, entry.paths, frozenset(map(token_key, entry.tokens)) or None
        )
        for entry in side.config.waivers
        if applies_to(entry, side.path)
    ]


def _new_without_reason(waivers: Sequence[Waiver], earlier: Sequence[Waivers]) -> list[Waiver]:
    """The waivers that a change adds with the word `REASON`. They waive nothing."""
    if not earlier:
        return []
    older = [waiver for version in earlier for waiver in version.all]
    return [
        waiver
        for waiver in waivers
        if waiver.has_placeholder and not any(map(waiver.continues, older))
    ]


def _copied_from_staging(
    waivers: Sequence[Waiver], comparison: Comparison, rules: Collection[str]
) -> dict[Waiver, str]:
    """Those of production's waivers that a staging source has too, each with that path."""
    if not waivers or comparison.after.stage is not Stage.PRODUCTION:
        return {}
    # A file that was moved over production's is only on the earlier side.
    sources = (
        other for side in (comparison.after, *comparison.old_sides) for other in side.others()
    )
    paths = {
        (waiver.rule, waiver.reason): source.path
        for source in sources
        if source.stage is Stage.STAGING and source.document
        for output in source.document.outputs
        for waiver in _comments(Robots(output.data), rules)
        if isinstance(waiver, Waiver)
    }
    return {
        waiver: paths[waiver.rule, waiver.reason]
        for waiver in waivers
        if (waiver.rule, waiver.reason) in paths
    }


def _comments(robots: Robots, rules: Collection[str]) -> Iterator[Waiver | Malformed]:
    """Read the waiver comments of a file, from the last line up."""
    if b"hook" not in robots.data.lower():
        return
    owner = None  # the line that the comments above it belong with
    for line in reversed(robots.lines):
        if not line.is_comment:
            owner = line if line.key == "user-agent" else None
        mark = re.search(_MARK, re.sub(_INVISIBLE, "", line.text)) if "#" in line.text else None
        if mark:
            group = robots.group_at((owner or line).number)
            yield from reversed(_read(mark[1], line, group, rules))


def _read(text: str, line: Line, group: Group, rules: Collection[str]) -> list[Waiver | Malformed]:
    head, *rest = re.split(_DASHES, text, maxsplit=1)
    reason = "".join(rest).strip()
    verb, *words = head.split() or [""]
    paths = tuple(word.rstrip(",") for word in words if word.startswith(("/", "*")))
    names = " ".join(word for word in words if not word.startswith(("/", "*")))
    named = list(dict.fromkeys(names.lower().replace(",", " ").split()))
    unknown = [rule for rule in named if rule not in rules]
    if verb.lower() not in ("allow", "allow-file"):
        fault = "does not start with `allow` or `allow-file`"
    elif not named:
        fault = "names no rule"
    elif named[0] in rules and not reason:
        fault = "gives no reason after `--`"
    elif unknown:
        fault = f"names no known rule: {code(unknown[0])}; the nearest is "
        fault += f"`{nearest(unknown[0], rules)}`"
    else:
        if verb.lower() == "allow-file":
            return [Waiver(rule, reason, paths, None, line) for rule in named]
        return [Waiver(rule, reason, paths, frozenset(group.tokens), line, group) for rule in named]
    return [Malformed(line, fault)]
