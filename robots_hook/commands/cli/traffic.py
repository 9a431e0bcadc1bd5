"""Compare the requests in your access logs with what robots.txt tells crawlers."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from robots_hook.commands.cli import options
from robots_hook.commands.cli.console import progress, show, terminal_style
from robots_hook.commands.traffic.logs import log_batches
from robots_hook.commands.traffic.report import traffic_json, traffic_text
from robots_hook.commands.traffic.tally import Tally
from robots_hook.commands.work.current_site import read_the_one_source
from robots_hook.commands.work.timeline import earlier_versions
from robots_hook.errors import CheckError
from robots_hook.lint.load import load_readable
from robots_hook.lint.rules import all_rules

USAGE = "[options] LOG [LOG ...]"
EXAMPLES = ("access.log access.log.1.gz", "- --file https://example.com")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "logs", metavar="LOG", nargs="+", help="an access log, which may be gzipped, or -"
    )
    parser.add_argument("--host", default="", help="default: the commonest in the log")
    options.add_file(parser)
    options.add_config(parser, judges=False)
    options.add_output(parser, ("text", "json"))


def run(arguments: Namespace) -> int:
    if arguments.file == "-" and "-" in arguments.logs:
        raise CheckError("only one of the log and --file can be standard input")
    file = read_the_one_source(options.files_request(arguments, [arguments.file]))
    sizes = [os.path.getsize(log) if os.path.isfile(log) else 0 for log in arguments.logs]
    with (
        load_readable(file, all_rules()) as context,
        progress(sum(sizes) if all(sizes) else None, "B") as advance,
    ):
        tally = Tally(context, arguments.host, earlier_versions(context.side))
        for log in arguments.logs:
            tally.add_log(log, log_batches(log, advance))
        traffic = tally.result()
    style = terminal_style(verbose=arguments.verbose)
    show(traffic_json(traffic) if arguments.format == "json" else traffic_text(traffic, style))
    return 0
