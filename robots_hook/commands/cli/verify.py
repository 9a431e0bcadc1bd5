"""Check a deployed site: production is open to search and as committed, and staging is not."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from robots_hook.commands.cli import options
from robots_hook.commands.cli.console import progress
from robots_hook.commands.cli.reporting import conclude
from robots_hook.commands.work.sites_file import read_sites_file
from robots_hook.commands.work.verify import masking_headers, read_headers, verify
from robots_hook.commands.work.verify_sites import verify_sites
from robots_hook.deployment.target import Target
from robots_hook.errors import CheckError
from robots_hook.lint.results.records import Report

USAGE = "[options] [URL]"
EXAMPLES = (
    "https://example.com",
    "https://example.com --crawlers",
    "--staging https://pr-12.example.com",
    "http://localhost:3000 --as https://example.com",
    "--sites sites.toml --format markdown",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", nargs="?", help="the home page")
    parser.add_argument("--sites", metavar="FILE", help="in place of URL: a TOML list of sites")
    parser.add_argument("--staging", action="store_true", help="it must stay out of search")
    parser.add_argument(
        "--as", dest="public", metavar="URL", default="", help="the address that it will have"
    )
    parser.add_argument(
        "--header",
        metavar="'NAME: VALUE'",
        action="append",
        default=[],
        help="to get past a firewall; it is never printed",
    )
    parser.add_argument(
        "--crawlers",
        action="store_true",
        help="also ask with crawlers' names; a firewall may ban this machine for it",
    )
    options.add_file(parser)
    options.add_config(parser)
    options.add_output(parser)


def run(arguments: Namespace) -> int:
    if arguments.sites is not None:
        return conclude(arguments, _verify_sites(arguments))
    if arguments.url is None:
        raise CheckError("give the URL of a home page, or a list of sites with `--sites FILE`")
    headers = read_headers(arguments.header)
    target = Target(
        url=arguments.url,
        is_staging=arguments.staging,
        public=arguments.public,
        headers=headers,
        asks_as_crawlers=arguments.crawlers,
    )
    request = options.files_request(arguments, [arguments.file])
    with masking_headers(headers, target.url, target.public):
        return conclude(arguments, verify(target, request))


def _verify_sites(arguments: Namespace) -> Report:
    for is_given, option, why in (
        (arguments.header, "`--header`", "one secret must not go to every site"),
        (arguments.url is not None, "a URL", "add it to the file as a `[[site]]`"),
        (arguments.public, "`--as`", "check a build by itself"),
        (arguments.file is not None, "`--file`", "give each site its own `file`"),
        (arguments.staging, "`--staging`", "give such a site `closed = true`"),
    ):
        if is_given:
            raise CheckError(f"{option} does not go with `--sites`; {why}")
    request = options.files_request(arguments, [])
    sites = read_sites_file(arguments.sites, request, asks_as_crawlers=arguments.crawlers)
    with progress(len(sites), "site") as advance:
        return verify_sites(sites, advance)
