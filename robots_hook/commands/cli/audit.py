"""Show what was found, what crawlers are told, and every finding, old ones too."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from robots_hook.commands.cli import options
from robots_hook.commands.cli.reporting import conclude
from robots_hook.commands.work.audit import audit

USAGE = "[options] [SOURCE ...]"
EXAMPLES = ("", "public/robots.txt", "https://example.com")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        metavar="SOURCE",
        nargs="*",
        help=f"{options.SOURCE_HELP}; default: every robots.txt",
    )
    options.add_render(parser)
    options.add_config(parser)
    options.add_output(parser)


def run(arguments: Namespace) -> int:
    return conclude(arguments, audit(options.files_request(arguments, arguments.sources)))
