"""What a check of a server declares, and what it is given."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from robots_hook.deployment.source import Source
from robots_hook.deployment.target import Target
from robots_hook.deployment.visit import Visit
from robots_hook.lint.advice import Diagnostic
from robots_hook.lint.rule import Example, Judges, LintRule, RuleContext
from robots_hook.lint.violation import Violation
from robots_hook.robots.protocol.robots import Robots


class Deployment(NamedTuple):
    """A deployed site, as a check sees it."""

    target: Target
    visit: Visit
    served: RuleContext  # its robots.txt, which is empty where none was served
    source: Source | None  # what that is held against, where both can be read


class Check(NamedTuple):
    id: str
    severity: str
    page: str | None  # its first line is the summary
    failing: Example
    passing: Example
    find: Callable[[Deployment], Iterable[Violation]]
    # Words a finding, for violations that carry no diagnostic of their own.
    describe: Callable[[RuleContext, Sequence[Violation]], Diagnostic] | None = None
    # The `Accept` with which a site that has this robots.txt is asked for its home page once more.
    also_accepts: Callable[[Robots], str | None] = lambda robots: None
    runs_on_staging: bool = False
    reference: str = "https://www.rfc-editor.org/rfc/rfc9309"

    @property
    def rule(self) -> LintRule:
        """The check as waivers, levels and reports know it. It judges no text."""
        return LintRule(
            self.id,
            self.severity,
            self.page,
            self.failing,
            self.passing,
            find=lambda context: (),
            describe=self.describe,
            judges=Judges(),
            reference=self.reference,
        )
