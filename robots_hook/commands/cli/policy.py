"""Show on one page who may use your sites, for what, and since when."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from datetime import date

from robots_hook.commands.cli import options
from robots_hook.commands.cli.console import show, terminal_style, warn
from robots_hook.commands.policy import text
from robots_hook.commands.policy.columns import columns_for, columns_for_sites
from robots_hook.commands.policy.words import Basis
from robots_hook.commands.work.audit import commit_in_words
from robots_hook.commands.work.named import is_url
from robots_hook.errors import CheckError
from robots_hook.quoting import code, listing

USAGE = "[options] [SOURCE ...]"
EXAMPLES = ("", "--format html > policy.html", "https://example.com", "--sites sites.toml")
_WIDEST = 240  # a wide terminal has room for more sources side by side


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        metavar="SOURCE",
        nargs="*",
        help=f"{options.SOURCE_HELP}; default: each production source",
    )
    parser.add_argument("--sites", metavar="FILE", help="in place of SOURCE: a TOML list of sites")
    options.add_render(parser)
    options.add_config(parser, judges=False)
    options.add_output(parser, ("text", "markdown", "json", "html"))


def run(arguments: Namespace) -> int:
    request = options.files_request(arguments, arguments.sources)
    if arguments.sites is None:
        columns = columns_for(request)
    elif request.paths or request.render:
        raise CheckError(
            "`--sites` names the sites, so there is no place for a SOURCE or `--render`"
        )
    else:
        columns = columns_for_sites(arguments.sites, request)
    files = [column.path for column in columns if not is_url(column.path)]
    asked_on = date.today().isoformat() if len(files) < len(columns) else ""
    basis = Basis(commit_in_words(files) if files else "", asked_on)

    formats = {"text": text.as_text, "markdown": text.as_markdown, "json": text.as_json}
    if arguments.format == "html":
        from robots_hook.commands.policy.html import as_html

        formats["html"] = as_html
    style = terminal_style(verbose=arguments.verbose, widest=_WIDEST)
    show(formats[arguments.format](columns, basis, style))
    if unknown := [column.name for column in columns if column.why_unknown]:
        warn(f"error: the terms of {listing(unknown, code)} are not known; the page says why")
        return 2
    return 0
