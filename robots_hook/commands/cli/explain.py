"""Show the group that a crawler gets and why, and the line that decides each URL."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from robots_hook.commands.cli import options
from robots_hook.commands.cli.console import show, terminal_style
from robots_hook.commands.explain.report import (
    every_group_json,
    every_group_text,
    explanation_json,
    explanation_text,
)
from robots_hook.commands.explain.verdicts import explain, explain_every_group
from robots_hook.commands.work.current_site import read_the_one_source
from robots_hook.robots.protocol.patterns import looks_like_url

USAGE = "[options] TOKEN [URL ...]"
EXAMPLES = (
    "GPTBot /admin/ /blog/",
    "/search",
    "'Mozilla/5.0 (compatible; bingbot/2.0)' --file https://example.com",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "token",
        metavar="TOKEN",
        help="a crawler's name or User-Agent string; leave it out to ask for every group",
    )
    parser.add_argument("urls", metavar="URL", nargs="*", help="a path, or a whole URL")
    options.add_file(parser)
    options.add_config(parser, judges=False)
    options.add_output(parser, ("text", "json"))


def run(arguments: Namespace) -> int:
    file = read_the_one_source(options.files_request(arguments, [arguments.file]))
    style, as_json = terminal_style(verbose=arguments.verbose), arguments.format == "json"
    if looks_like_url(arguments.token):
        groups = explain_every_group(file, [arguments.token, *arguments.urls])
        show(every_group_json(groups) if as_json else every_group_text(groups, style))
    else:
        found = explain(file, arguments.token, arguments.urls)
        show(explanation_json(found) if as_json else explanation_text(found, style))
    return 0
