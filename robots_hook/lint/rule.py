"""The rule API: what a rule declares, and what it is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from enum import Enum, IntEnum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from robots_hook.errors import LimitError
from robots_hook.lint.comparison import Comparison
from robots_hook.lint.gates import Gate
from robots_hook.lint.naming import Naming
from robots_hook.lint.pairing import counterparts
from robots_hook.lint.violation import Obstacle
from robots_hook.lint.waivers import Waivers
from robots_hook.plugins import rule_ids
from robots_hook.readers.document import Document, Output
from robots_hook.robots.diff.search import Search
from robots_hook.robots.protocol.groups import Policy
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.robots import Robots, parse
from robots_hook.sites.degrees import Serving
from robots_hook.sites.site import Site

if TYPE_CHECKING:
    from robots_hook.lint.advice import Caveat, Diagnostic
    from robots_hook.lint.violation import Violation
    from robots_hook.lint.waiver import Waiver
    from robots_hook.robots.diff.search import Demand
    from robots_hook.robots.diff.signals import SignalChange
    from robots_hook.robots.edits.edit import Edit


class Phase(IntEnum):
    """A mistake of an earlier phase hides the findings that mending it would clear."""

    FORMAT = 0
    SPELLING = 1
    STRUCTURE = 2
    MEANING = 3


class Subject(Enum):
    """What there may be for a rule to judge."""

    TEXT = auto()  # a readable robots.txt, by itself
    CHANGE = auto()  # the same, for what it does differently from its earlier version
    AUDIT = auto()  # the same, only in an audit
    PAGES = auto()  # a change to the site's pages, with robots.txt as it was
    GATE = auto()  # an output that production most likely does not get
    REMOVAL = auto()  # a file that is gone, or a server's error in its place
    UNREADABLE = auto()  # a file in which an obstacle hides the rules


class Judges:
    """When a rule runs. `production_only` is for a rule about being open to search."""

    def __init__(self, *subjects: Subject, production_only: bool = False) -> None:
        self.subjects = frozenset(subjects)
        self.production_only = production_only


class Example(NamedTuple):
    after: str
    before: str | None = None
    config: str = ""
    files: Mapping[str, str] = {}  # the rest of the repository
    path: str = "robots.txt"
    earlier_files: Mapping[str, str] | None = None  # the rest of it before the change
    # For `verify`: what a site answers besides robots.txt. `before` is then the file's source.
    answers: Mapping[str, str] = {}
    headers: Mapping[str, str] = {}  # of each of those answers
    refused_name: str = ""  # for `verify --crawlers`: a User-Agent that holds it is answered 403


class Fix(NamedTuple):
    """A rule's edits, and what they may change. The proof rejects all else.

    No fix may open a URL, or change anything for a crawler that its violations are not about. By
    default one closes no URL, and only states signals that were unset. The callbacks get the file
    before the fix.
    """

    edits: Callable[["RuleContext", Sequence["Violation"]], list["Edit"]]
    # The crawlers that a violation is about, where those are not just its tokens.
    crawlers: Callable[["RuleContext", "Violation"], Iterable[str]] | None = None
    # The crawlers that it is not about, though it is about `*` and they have no group.
    spares: Callable[["Violation"], Iterable[str]] = lambda violation: ()
    # The URLs that must stay open to a crawler. Where it gives None, all must.
    keeps_open: Callable[["RuleContext", str], "Demand | None"] = lambda context, key: None
    may_restate: Callable[["RuleContext", str, "SignalChange"], bool] = lambda *_: False
    only_copies: bool = False  # it only copies lines of `*` into groups
    may_regroup: bool = False  # name other crawlers than before, or join them in other groups
    by_hand_only: Callable[["Violation"], bool] = lambda violation: False  # not by the hook


class LintRule(NamedTuple):
    id: str
    severity: str
    page: str | None  # its first line is the summary
    failing: Example
    passing: Example
    find: Callable[["RuleContext"], Iterable["Violation"]]
    # Words a finding, for violations that carry no diagnostic of their own.
    describe: Callable[["RuleContext", Sequence["Violation"]], "Diagnostic"] | None = None
    # Finds the violations that no waiver or setting lifts.
    find_locked: Callable[["RuleContext"], Iterable["Violation"]] | None = None
    # Is handed the waivers that lift nothing.
    find_idle: Callable[["RuleContext", Sequence["Waiver"]], Iterable["Violation"]] | None = None
    fix: Fix | None = None
    notes: Callable[["RuleContext"], Iterable[str]] | None = None  # facts that are no findings
    caveats: Callable[["RuleContext"], Iterable["Caveat"]] | None = None
    has_waivers_by_stage: bool = False  # one that is copied from staging does not count
    phase: Phase = Phase.MEANING
    judges: Judges = Judges(Subject.TEXT)
    reference: str = "https://www.rfc-editor.org/rfc/rfc9309#section-2.2.1"

    @property
    def summary(self) -> str:
        return (self.page or "").partition("\n")[0]


Rules = Mapping[str, LintRule]


class RuleContext:
    """One version of a file. Its earlier versions are contexts too, with none of their own."""

    def __init__(
        self,
        comparison: Comparison,
        output: Output,
        rules: Rules,
        search: Search,
        earlier: Sequence["RuleContext"] = (),
        site: Site | None = None,
        gate: Gate | None = None,
        *,
        is_behind_gate: bool = False,
    ) -> None:
        self.comparison = comparison
        self.side = comparison.after
        self.config = self.side.config
        self.exists = self.side.document is not None
        self.document = self.side.document or Document(self.side.path, b"")
        self.output = output
        self.robots = parse(output.data)
        self.rules = rules
        self.search = search
        self.earlier = earlier  # what the comparison's old sides give in place of this output
        self.gate = gate  # the one that this change shuts or lifts to give this output
        self.is_behind_gate = is_behind_gate  # production most likely gets another output
        # Both sides are held against the site as it is after the change.
        self.site = site or self.side.site
        self.obstacle: tuple[LintRule, Obstacle] | None = None  # why nothing else can be judged
        versions = [version.robots for version in (self, *self.readable_earlier())]
        self.naming = Naming(self.document, output, versions, self.config)

    def with_rules(self, rules: Rules) -> "RuleContext":
        """The same version, to be judged by other rules."""
        other = copy(self)
        other.rules = rules
        return other

    def served_earlier(self) -> list["RuleContext"]:
        """The earlier versions, without this file's own from before its site served it."""
        if self.side.serving is not Serving.YES:
            return list(self.earlier)
        served = [
            version
            for version in self.earlier
            if not version.exists or version.side.serving is not Serving.NO
        ]
        return served or list(self.earlier)

    def readable_earlier(self) -> list["RuleContext"]:
        """The earlier versions that exist and can be judged."""
        return [version for version in self.earlier if version.exists and not version.obstacle]

    @cached_property
    def previous(self) -> Robots:
        """The text before the change, or else in the last commit. It may be this very text."""
        if self.earlier:
            return self.earlier[0].robots
        if not self.side.committed:
            return self.robots
        try:
            return parse(counterparts(self.output, self.document, self.side.committed())[0].data)
        except LimitError:
            return self.robots

    @cached_property
    def waivers(self) -> Waivers:
        """The waivers that count for this version. A served text has those of its source."""
        sources = [
            version for version in self.earlier if version.exists and version.document.has_source
        ]
        stated = self.comparison.lent_waivers
        if sources and self.document.is_served:
            stated = sources[0].waivers.written
        earlier, meter = [version.waivers for version in self.earlier], self.search.meter
        by_stage = {rule.id for rule in self.rules.values() if rule.has_waivers_by_stage}
        return Waivers(self.robots, self.comparison, rule_ids(), meter, stated, earlier, by_stage)

    @property
    def failed_status(self) -> int | None:
        """The status of a 4xx or 5xx answer, whose meaning `robots` then spells."""
        return self.output.status if self.output.status >= 400 else None

    def failed_before(self) -> bool:
        """Whether a generator gave the same error status before the change."""
        statuses = [version.output.status for version in self.earlier]
        return self.document.has_source and self.output.status in statuses

    def unwaived_earlier(self, rule: str, token: str) -> list["RuleContext"]:
        """The earlier versions whose findings count as older. Removing a waiver makes one new."""
        if self.waivers.waives(rule, token):
            return self.readable_earlier()
        return [
            version
            for version in self.readable_earlier()
            if not version.waivers.waives(rule, token)
        ]

    def is_unchanged(self) -> bool:
        """Whether some earlier version has just these lines."""
        lines = self.robots.data.splitlines()
        return any(
            version.exists and version.robots.data.splitlines() == lines for version in self.earlier
        )

    def cite(self, line: Line) -> Line:
        """The line, with the number and the file that it has in the source."""
        place = self.document.place(self.output, line)
        other_file = None if place.file == self.document.label else place.file
        return line._replace(number=place.line, file=other_file)

    def can_fetch(self, policy: Policy) -> bool:
        return self.search.open_url(policy.rules) is not None
