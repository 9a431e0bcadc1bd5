"""A sites file, version 1, to its sites."""

from typing import NamedTuple

from robots_hook import limits
from robots_hook.config.tables import Table, allow_only, read_toml, string, tables, typed
from robots_hook.errors import CheckError


class ListedSite(NamedTuple):
    url: str
    file: str  # relative to the sites file; empty where there is none
    is_closed: bool


def read_sites(data: bytes) -> list[ListedSite]:
    top = read_toml(data)
    allow_only(top, ("site",), "")
    entries = tables(top, "site")
    if not entries:
        raise CheckError('it lists no site; add `[[site]]`, and below it `url = "https://..."`')
    if len(entries) > limits.LISTED_SITES:
        raise CheckError(
            f"it lists {len(entries):,} sites, and the limit is {limits.LISTED_SITES}; split it"
        )
    sites = []
    for number, entry in enumerate(entries, 1):
        try:
            sites.append(_site(entry))
        except CheckError as error:
            raise CheckError(f"site {number}: {error}") from None
    return sites


def _site(table: Table) -> ListedSite:
    allow_only(table, ("url", "file", "closed"), " in `[[site]]`")
    if "url" not in table:
        raise CheckError("it has no `url`")
    return ListedSite(
        url=string(table, "url"),
        file=string(table, "file").replace("\\", "/"),
        is_closed=typed(table, "closed", bool, "`true` or `false`, with no quotes", False),
    )
