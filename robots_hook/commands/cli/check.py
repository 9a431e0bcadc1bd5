"""Check a change, and show what it opens and closes. Only new errors block."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from robots_hook.commands.cli import options
from robots_hook.commands.cli.reporting import conclude
from robots_hook.commands.work.check import check
from robots_hook.errors import CheckError

USAGE = "[options] [PATH ...]"
EXAMPLES = (
    "",
    "--base origin/main --format markdown",
    "--old public/robots.txt --new https://example.com",
    "--render 'python manage.py print_robots' website/views.py",
)


def configure(parser: ArgumentParser) -> None:
    options.add_sides(parser)
    parser.add_argument("--fix", action="store_true", help="repair the new findings on disk")
    parser.add_argument("--tidy", action="store_true", help="with --fix: also join equal groups")
    options.add_config(parser)
    options.add_output(parser)


def run(arguments: Namespace) -> int:
    is_committed = (arguments.base, arguments.patch, arguments.old) != (None, None, None)
    if arguments.fix and is_committed:
        raise CheckError("--fix is for the staged change or --worktree; else use `robots-hook fix`")
    if arguments.tidy and not arguments.fix:
        raise CheckError("--tidy needs --fix; in pre-commit, give it to the hook `robots-hook-fix`")
    report = check(options.change_request(arguments), fixes=arguments.fix, tidies=arguments.tidy)
    return conclude(arguments, report, failed=bool(report and report.rewritten))
