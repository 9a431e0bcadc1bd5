"""A sites file on disk to the sites to check, each with its source."""

import os
from typing import NamedTuple

from robots_hook.commands.work.named import files_here, named_side
from robots_hook.commands.work.request import Request
from robots_hook.config.names import has_usual_name
from robots_hook.config.settings import Config
from robots_hook.config.sites import ListedSite, read_sites
from robots_hook.deployment.remedies import saving_command
from robots_hook.deployment.target import Target
from robots_hook.errors import CheckError
from robots_hook.lint.comparison import Comparison
from robots_hook.lint.load import load
from robots_hook.lint.rules import all_rules
from robots_hook.quoting import code
from robots_hook.readers.document import Document
from robots_hook.sites.side import Side
from robots_hook.sites.site import NO_SITE
from robots_hook.sources.disk import Disk, find_root, inside, read_file
from robots_hook.sources.hosts import checked_url


class SiteToCheck(NamedTuple):
    target: Target
    source: Side | None
    config: Config


def read_sites_file(path: str, request: Request, *, asks_as_crawlers: bool) -> list[SiteToCheck]:
    """Read the file and each source that it names, so that a mistake comes before any request."""
    config, data = request.config.on_disk(), read_file(path)
    reader = _Reader(os.path.dirname(os.path.realpath(path)), config, request)
    try:
        listed = read_sites(data)
    except CheckError as error:
        raise CheckError(f"{path}: {error}") from None
    sites = []
    for number, site in enumerate(listed, 1):
        try:
            sites.append(reader.read(site, asks_as_crawlers))
        except CheckError as error:
            raise CheckError(f"{path}: site {number}: {error}") from None
    return sites


class _Reader:
    def __init__(self, folder: str, config: Config, request: Request) -> None:
        self._folder, self._config, self._request = folder, config, request
        self._top = find_root(folder) or folder  # no `file` may lead out of it
        self._here = files_here()

    def read(self, site: ListedSite, asks_as_crawlers: bool) -> SiteToCheck:
        target = Target(
            url=checked_url(site.url),
            is_staging=site.is_closed,
            asks_as_crawlers=asks_as_crawlers and not site.is_closed,
            is_listed=True,
        )
        if not site.file:
            return SiteToCheck(target, None, _without_a_file(self._config))
        path = self._locate(site)
        return SiteToCheck(target._replace(file=_from_here(path)), self._source(path), self._config)

    def _locate(self, site: ListedSite) -> str:
        """The real path of a site's `file`. A stranger may have written the name, or a link."""
        path = os.path.realpath(os.path.join(self._folder, site.file))
        below_top = inside(self._top, path)
        if below_top is None or ".git" in below_top.lower().split("/"):
            where = "its repository" if find_root(self._folder) else "the folder of the sites file"
            raise CheckError(f"its `file`, {code(site.file)}, leads outside {where}")
        if os.path.isdir(path):
            raise CheckError(f"its `file`, {code(site.file)}, is a folder; name the file in it")
        if not os.path.isfile(path):
            saving = code(saving_command(site.url, _from_here(path)), 500)
            raise CheckError(
                f"its `file`, {code(site.file)}, is not there; it is relative to the sites file. "
                f"To save a copy of what the site serves, run {saving}"
            )
        return path

    def _source(self, path: str) -> Side:
        disk = self._here if inside(self._here.root, path) else Disk(self._top)
        name, data = inside(disk.root, path) or path, read_file(path)
        side = named_side(disk, name, data, self._config, self._request)
        if name.lower().endswith(".txt") and not has_usual_name(name):
            # A saved copy is what a server sent. Tags in it were not filled in, and are text.
            side = side._replace(document=Document(name, data), site=NO_SITE)
        # A generator runs now, since its limit on processor time would count the requests too.
        with load(Comparison(side), all_rules()):
            return side


def _without_a_file(config: Config) -> Config:
    """The configuration for a site that has no `file`: no promise, and no waiver for a file."""
    waivers = tuple(waiver for waiver in config.waivers if not waiver.files)
    return config._replace(promises=(), waivers=waivers)


def _from_here(path: str) -> str:
    """A path as the user would type it in the current folder."""
    return inside(os.getcwd(), path) or path.replace(os.sep, "/")
