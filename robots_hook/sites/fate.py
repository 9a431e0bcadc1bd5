"""What becomes of a source in a change. The diff, `file-removed` and the locks only read it."""

from enum import Enum
from typing import NamedTuple

from robots_hook.sites.side import Side


class Kind(Enum):
    KEPT = "kept"  # the same file gives the rules, under whatever name
    REPLACED = "replaced"  # another source does
    RETIRED = "retired"  # with its site
    DOUBTED = "doubted"  # the site seems to lose the rules, though a deploy may still bring them
    LOST = "lost"


class Fate(NamedTuple):
    kind: Kind
    was: Side
    heir: Side | None = None  # the source that the site serves in its place
    rules_at: Side | None = None  # a source that has the rules, and that the site does not serve
    why: str = ""  # what happened, where that needs words
    remedy: str = ""
    moved_to: str | None = None  # the new folder of its site
    is_newly_listed: bool = False  # only a `[stages]` entry of this very change keeps it
    has_unchanged_heir: bool = False  # it is deleted, and a source that stays does its work
    is_move: bool = False  # its text is now in a place that the site does not serve
    is_misnamed: bool = False  # it is kept, under a name that only a deploy could put right

    @property
    def is_loss(self) -> bool:
        return self.kind in (Kind.DOUBTED, Kind.LOST)
