"""Repair every finding that has one safe edit and no waiver. It does not run `git add`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from robots_hook.commands.cli import options
from robots_hook.commands.cli.console import show_bytes
from robots_hook.commands.cli.reporting import conclude
from robots_hook.commands.work.fix import plan_fixes, write
from robots_hook.sources.writing import unified_diff

USAGE = "[options] [PATH ...]"
EXAMPLES = ("--diff", "public/robots.txt", "--tidy --diff")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="default: every robots.txt")
    parser.add_argument("--diff", action="store_true", help="only show the edit")
    parser.add_argument("--tidy", action="store_true", help="also join groups that say the same")
    options.add_config(parser)
    options.add_output(parser)


def run(arguments: Namespace) -> int:
    request = options.files_request(arguments, arguments.paths)
    rewrites, left = plan_fixes(request, tidies=arguments.tidy)
    if arguments.diff:
        show_bytes(b"".join(unified_diff(edit.path, edit.old, edit.new) for edit in rewrites))
        return int(left.has_errors and not arguments.exit_zero)
    write(rewrites)
    return conclude(arguments, left)
