"""A site to check, as the user described it."""

from collections.abc import Sequence
from typing import NamedTuple

from robots_hook.sources.hosts import host_of, is_local


class Target(NamedTuple):
    url: str  # of its home page
    is_staging: bool = False
    public: str = ""  # the address that a local build will have
    headers: Sequence[tuple[str, str]] = ()  # each name and value
    asks_as_crawlers: bool = False
    is_listed: bool = False  # in a sites file, so it may be someone else's
    file: str = ""  # its `file` there, as a path from the current folder

    def is_only_for_now(self, url: str) -> bool:
        """Whether a URL names the local host of a build, which will have another address."""
        is_typed = host_of(url) == host_of(self.url) != host_of(self.public)
        return bool(self.public) and is_typed and is_local(url)
