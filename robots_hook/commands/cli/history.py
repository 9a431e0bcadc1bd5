"""List the commits that changed what crawlers are told, newest first."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from robots_hook.commands.cli import options
from robots_hook.commands.cli.console import progress, show, terminal_style
from robots_hook.commands.work.current_site import folder_here, sources_here, the_one
from robots_hook.commands.work.past import Versions
from robots_hook.commands.work.request import Request
from robots_hook.errors import CheckError, LimitError
from robots_hook.lint.comparison import Comparison
from robots_hook.lint.results.judge import judge
from robots_hook.lint.results.records import CommitReport, Finding
from robots_hook.lint.results.rule_diff import EVERYTHING, DiffScope
from robots_hook.lint.rules import all_rules
from robots_hook.reports.history import history_json, history_text
from robots_hook.robots.crawlers.table import serving
from robots_hook.robots.protocol.patterns import typed_path
from robots_hook.robots.protocol.signals import TRAINING
from robots_hook.robots.protocol.tokens import EVERYONE, TRAINING_TOKEN, token_key
from robots_hook.sites.side import Side
from robots_hook.sources.disk import inside
from robots_hook.sources.git.history import Revision, Version
from robots_hook.sources.git.repository import Repository
from robots_hook.sources.git.snapshots import Tree

USAGE = "[options] [PATH]"
EXAMPLES = ("", "public/robots.txt --token GPTBot --url /admin/")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", nargs="?", help="default: this site's robots.txt")
    parser.add_argument(
        "--token", metavar="T", action="append", help="only changes for this crawler"
    )
    parser.add_argument("--url", metavar="U", help="only changes for this URL, signals included")
    options.add_config(parser, judges=False)
    options.add_output(parser, ("text", "json"))


def run(arguments: Namespace) -> int:
    history = History(options.files_request(arguments, [arguments.path]))
    keys = tuple(token_key(token) for token in arguments.token or ())
    if not serving(TRAINING).keys().isdisjoint(keys):
        keys += (TRAINING_TOKEN,)  # its rules speak to every crawler that trains
    scope = DiffScope(keys, typed_path(arguments.url) if arguments.url else None)
    commits: list[CommitReport] = []
    with progress(len(history.revisions), " commits") as advance:
        for revision in history.revisions:
            if commit := history.judge(revision, scope):
                commits.append(commit)
            advance(1)
    if arguments.format == "json":
        show(history_json(commits, history.notes()))
    else:
        show(history_text(commits, history.notes(), terminal_style(verbose=arguments.verbose)))
    return 0


class History:
    def __init__(self, request: Request) -> None:
        self._repository, self._config = Repository(), request.config.on_disk()
        self._versions = Versions(self._repository, self._config, is_named=bool(request.paths))
        self._head = Tree(self._repository, self._repository.commit("HEAD"))
        path = self._path(request.paths)
        self._stage = self._versions.finder(self._head, [path]).side(path).stage
        with progress(None, " versions") as advance:
            self.revisions = self._versions.revisions(path, advance)
        if not self.revisions:
            raise CheckError(f"no commit holds {path}")

    def _path(self, typed: Sequence[str]) -> str:
        repository = self._repository
        if typed:
            if path := inside(repository.root, typed[0]):
                return path
            raise CheckError(f"{typed[0]} is outside the repository")
        head = self._versions.finder(self._head)
        here = folder_here(repository.root)
        return the_one(sources_here(head, here, looks_further=True), here, "as the PATH").path

    def notes(self) -> list[str]:
        if not self._repository.is_shallow():
            return []
        return [
            "this clone is shallow, so its first commit stands for all earlier ones; "
            "`git fetch --unshallow` brings them"
        ]

    def comparison(self, revision: Revision) -> Comparison:
        def side_of(version: Version) -> Side:
            document = self._versions.document(version)
            return Side(version.path, document, self._config, stage=self._stage)

        return Comparison(side_of(revision.after), tuple(map(side_of, revision.parent_versions)))

    def judge(self, revision: Revision, scope: DiffScope) -> CommitReport | None:
        """Report on one commit, unless it changed nothing within the scope."""
        try:
            report = judge(self.comparison(revision), all_rules(), scope)
        except LimitError as error:
            raise LimitError(f"in {revision.commit[:10]}, {error}") from None
        findings = [finding for finding in report.findings if _concerns(finding, scope.keys)]
        notes = [*report.notes, *report.unjudged]
        is_news = notes if scope == EVERYTHING else report.unjudged
        if not (report.changes or report.records or is_news):
            return None
        report = report._replace(findings=findings, waivers=(), notes=notes)
        return CommitReport(revision.commit, revision.date, revision.subject, report)


def _concerns(finding: Finding, keys: Sequence[str]) -> bool:
    """Whether a finding is about one of these crawlers. No keys stand for all crawlers."""
    if not keys or not finding.tokens:
        return True
    return any(token_key(token) in (EVERYONE, *keys) for token in finding.tokens)
