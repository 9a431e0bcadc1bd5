"""Show what a change opens and closes for each crawler. It judges nothing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from robots_hook.commands.cli import options
from robots_hook.commands.cli.reporting import conclude
from robots_hook.commands.work.choose import choose
from robots_hook.commands.work.report import report_on
from robots_hook.errors import CheckError
from robots_hook.quoting import code, listing

USAGE = "[options] [PATH ...]"
EXAMPLES = ("--worktree", "--old HEAD~1:public/robots.txt --new public/robots.txt")


def configure(parser: ArgumentParser) -> None:
    options.add_sides(parser)
    parser.add_argument(
        "--exit-code",
        action="store_true",
        help="exit 1 if crawlers are told something else, and 2 if that is not known",
    )
    options.add_config(parser)
    options.add_output(parser)


def run(arguments: Namespace) -> int:
    chosen = choose(options.change_request(arguments), judges_unchanged=False)
    report = report_on(chosen, judges=False)
    differs = any(file.changes or file.records for file in report.files)
    status = conclude(arguments, report, failed=arguments.exit_code and differs)
    unread = [file.path for file in report.files if not file.is_fully_compared]
    if arguments.exit_code and unread and not differs:
        raise CheckError(
            f"{listing(unread, code)} changed and is not fully read, so it is not known whether "
            "crawlers are told the same; compare what it prints, with `--render CMD PATH`"
        )
    return status
