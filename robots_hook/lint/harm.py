"""What a change does to a site, and how bad that is."""

from enum import IntEnum
from typing import NamedTuple


class Harm(IntEnum):
    NONE = 0
    PAGES_CLOSED = 1  # to search
    OPENED = 2
    OPT_OUT_LOST = 3
    SITE_OPENED = 4  # to search
    SITE_CLOSED = 5  # to search


class Consequence(NamedTuple):
    """What a change does by one mistake, and to whom, for the report's first line."""

    harm: Harm
    text: str  # it follows "This change"
