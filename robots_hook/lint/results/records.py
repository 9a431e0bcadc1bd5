"""Settled results. Severities, waivers and order are decided before any format sees them."""

from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from robots_hook.lint.advice import Advice, Caveat
from robots_hook.lint.harm import Consequence
from robots_hook.lint.results.account import DiffRow, Effect
from robots_hook.lint.violation import SEVERITIES
from robots_hook.quoting import listing, name
from robots_hook.readers.document import Origin, Place
from robots_hook.robots.crawlers.table import best_known_first
from robots_hook.robots.diff.changes import Access, Change, RecordChange
from robots_hook.robots.diff.signals import SignalChange
from robots_hook.robots.protocol.tokens import EVERYONE
from robots_hook.robots.terms import Terms
from robots_hook.sites.side import Side, Stage


class Excerpt(NamedTuple):
    """A label, at its place in the source."""

    place: Place
    text: str
    primary: bool
    earlier: bool  # in the file before the change


class Finding(NamedTuple):
    rule: str
    severity: str
    file: str
    line: int  # 1 for a finding about the whole file
    tokens: tuple[str, ...]
    message: str
    examples: Sequence[str]
    waived: bool
    excerpts: Sequence[Excerpt]
    advice: Sequence[Advice]
    subjects: tuple[str, ...]  # with the rule and the tokens, its identity
    annotated: Place  # where a code review pins it
    excuse: str = ""  # for an error that is new and waived: the waiver's reason
    consequence: Consequence | None = None  # for one that is new

    @property
    def is_fixable(self) -> bool:
        return any(step.automatic for step in self.advice)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """One file's findings, with the worst first, and else by their lines."""
    return sorted(
        findings,
        key=lambda finding: (SEVERITIES.index(finding.severity), finding.line, finding.rule),
    )


class WaiverNews(NamedTuple):
    """A new waiver, or tokens that newly come under an old one."""

    rule: str
    tokens: tuple[str, ...]  # empty: the whole file
    paths: tuple[str, ...]
    reason: str
    line: int | None
    is_new: bool
    file: str = ""  # where it is not in robots.txt or the configuration


class OverviewRow(NamedTuple):
    """Crawlers that are told alike."""

    tokens: tuple[str, ...]
    group: str
    line: int | None
    closed: tuple[str, ...]  # the Disallows that decide something, as written
    closes_all: bool  # one of them matches every URL
    exceptions: tuple[str, ...]
    signals: tuple[str, ...]


class PurposeSummary(NamedTuple):
    """What holds, or changes, for some of the crawlers of one purpose."""

    purpose: str
    terms: Terms  # after the change, of the first crawler
    effect: str  # the words that the crawlers' names follow
    tokens: tuple[str, ...]  # the best known first
    when: str = ""


class Kept(IntEnum):
    """Whether a source keeps a promise, from the best to the worst."""

    HOLDS = 0
    NOT_KNOWN = 1
    BROKEN = 2


class PromiseState(NamedTuple):
    promise: str
    kept: Kept
    words: str


class Audit(NamedTuple):
    """What only an audit says of a source."""

    found: str  # what kind of source it is, of what site, and how much was read
    promises: Sequence[PromiseState]
    overview: Sequence[OverviewRow] = ()
    unknown_purposes: Sequence[str] = ()  # AI crawlers that may or may not train


class FileReport(NamedTuple):
    path: str
    origin: Origin = Origin.FILE
    old_path: str | None = None  # where it was renamed
    stage: Stage = Stage.PRODUCTION
    changes: Sequence[Change] = ()
    rows: Sequence[DiffRow] = ()  # the changes, for people
    records: Sequence[RecordChange] = ()
    findings: Sequence[Finding] = ()
    older: int = 0  # errors and warnings that the file had before the change
    waivers: Sequence[WaiverNews] = ()
    notes: Sequence[str] = ()
    caveats: Sequence[Caveat] = ()
    purposes: Sequence[PurposeSummary] = ()
    unjudged: Sequence[str] = ()  # why the diff may not show all
    is_fully_compared: bool = True  # False where code that is not read has changed
    from_cloudflare: Collection[tuple[str, Access | SignalChange]] = ()  # with the first token
    effects: Sequence[Effect] = ()
    is_fully_read: bool = True  # each version
    is_of_a_change: bool = False  # and not of a file as it is, or of a deployed site
    is_judged_whole: bool = False  # `check` was asked about it, though it has no change
    audit: Audit | None = None

    @property
    def is_served(self) -> bool:
        return self.origin is Origin.SERVED

    @property
    def is_rendered(self) -> bool:
        """Whether its lines are those of a command's output, and not of a file."""
        return self.origin is Origin.RENDERED

    def is_from_cloudflare(self, change: Change, entry: Access | SignalChange) -> bool:
        return (change.tokens[0], entry) in self.from_cloudflare

    @property
    def raised(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.waived]

    @property
    def has_errors(self) -> bool:
        return any(finding.severity == "error" for finding in self.raised)

    @property
    def has_news(self) -> bool:
        changed = self.changes or self.records or self.waivers
        return bool(changed or self.raised or self.notes or self.audit)


def caveats_in_words(files: Iterable[FileReport]) -> list[str]:
    """Each caveat of some files once, with all the crawlers that it is about."""
    tokens: dict[str, dict[str, None]] = {}
    for file in files:
        for caveat in file.caveats:
            tokens.setdefault(caveat.words, {})[caveat.token] = None

    def call(token: str) -> str:
        return "every crawler under `*`" if token == EVERYONE else name(token)

    return [words.format(listing(best_known_first(found), call)) for words, found in tokens.items()]


class SiteReport(NamedTuple):
    """What `verify` found one deployed site to be."""

    url: str
    state: str
    words: str  # the state, in words that follow the URL
    proof: str  # the answer that shows it
    file: FileReport
    account: Sequence[str] = ()  # what was checked, and what was left out
    doubt: str = ""  # why it cannot pass, though it has no error
    source: Side | None = None  # what its robots.txt was held against
    is_as_in_source: bool | None = None  # None where the two were not compared
    # What its robots.txt tells crawlers. Empty with no such file, and None where not known.
    purposes: Sequence[PurposeSummary] | None = None
    has_cloudflares_block: bool = False

    @property
    def result(self) -> str:
        if self.file.has_errors:
            return "failed"
        return "not proved" if self.doubt else "passed"

    @property
    def has_news(self) -> bool:
        """Whether there is more to tell than its row in the table."""
        return bool(self.doubt or self.file.raised or self.file.changes)


class Report(NamedTuple):
    files: Sequence[FileReport] = ()
    notes: Sequence[str] = ()
    loosenings: Sequence[str] = ()  # of the configuration
    rewritten: Sequence[str] = ()  # paths that a fix wrote
    judges: bool = True  # False for `diff`
    has_source: bool = True  # False where the repository is known to hold no robots.txt
    unlocked: Sequence[str] = ()  # the crawlers and sources that a locked promise loses
    unreached: Sequence[str] = ()  # in an audit: what no promise reaches, and why
    commit: str = ""  # in an audit: which version of the repository was read
    passing: str = ""  # what a deployed site was found to be
    sites: Sequence[SiteReport] = ()
    lists_sites: bool = False  # its sites are those of a sites file
    date: str = ""  # on which they were asked

    @property
    def unproved(self) -> list[SiteReport]:
        return [site for site in self.sites if site.doubt]

    @property
    def has_errors(self) -> bool:
        return any(file.has_errors for file in self.files)

    @property
    def has_news(self) -> bool:
        return bool(self.notes or self.loosenings or any(file.has_news for file in self.files))

    @property
    def audits(self) -> list[tuple[FileReport, Audit]]:
        return [(file, file.audit) for file in self.files if file.audit]

    def without_notes_beside_errors(self) -> "Report":
        """The report of a change, with no finding that would draw the eye from what blocks it."""
        if not self.has_errors:
            return self
        files = []
        for file in self.files:
            if file.is_of_a_change:
                findings = [finding for finding in file.findings if finding.severity != "note"]
                file = file._replace(findings=findings)
            files.append(file)
        return self._replace(files=files)

    def worst_first(self) -> list[tuple[FileReport, Finding]]:
        found = [(file, finding) for file in self.files for finding in file.raised]
        return sorted(found, key=lambda pair: SEVERITIES.index(pair[1].severity))


class CommitReport(NamedTuple):
    commit: str
    date: str
    subject: str
    file: FileReport
