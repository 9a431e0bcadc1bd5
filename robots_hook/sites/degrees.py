"""How sure it is that crawlers get a source at `/robots.txt`."""

from enum import IntEnum
from typing import NamedTuple


class Serving(IntEnum):
    NO = 0
    DOUBTED = 1  # there is evidence against it, though a deploy or some builds may serve it
    ASSUMED = 2  # nothing shows what is served
    YES = 3  # its framework serves it


class Unserved(NamedTuple):
    """Why crawlers do not get a file at `/robots.txt`, and what would serve it."""

    why: str
    remedy: str
    is_mistake: bool = True  # False for a file that a deploy may copy, or that is only kept
    serving: Serving = Serving.NO  # or `DOUBTED`

    @property
    def verb(self) -> str:
        """What the site does with the file, for a message."""
        return "does not serve" if self.serving is Serving.NO else "may not serve"
