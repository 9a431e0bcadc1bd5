"""A kind of program that gives robots.txt. A framework's file declares its own."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

GROUP_PROPERTIES = {"user-agent": "userAgent", "allow": "allow", "disallow": "disallow"}
OPEN_TO_ALL = ("User-agent: *", "Allow: /")


class Release(NamedTuple):
    package: str
    version: tuple[int, int]


class Generator(NamedTuple):
    name: str
    path: str  # a pattern for what follows the site's folder
    mentions: str  # a pattern that the source holds if it is worth running
    code: str  # a JavaScript function from the module's exports and tools.js to the text
    properties: Mapping[str, str] = {}  # for each key of robots.txt, where `fix` writes it
    groups_option: str = ""  # the list in which groups are written
    default_group: Sequence[str] = ()  # what that list replaces, once it is set
    typed_by: Sequence[str] = ()  # the packages whose types take all of those properties
    is_plugin: bool = False  # its file configures much else, and it may read a static file
    merges_file: bool = False  # a static file that it reads is not served by itself
    signals_since: Release | None = None  # the first that has a property for signals

    def site_folder(self, path: str) -> str | None:
        """The folder of the site, as a prefix, if the path is that of such a generator."""
        found = re.fullmatch(rf"(?s)((?:[^/]*/)*?){self.path}", path)
        return found[1] if found else None
