"""What is judged: one file's document on each side of a change."""

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from robots_hook.readers.document import Document
from robots_hook.sites.fate import Fate
from robots_hook.sites.side import Side

if TYPE_CHECKING:
    from robots_hook.config.settings import Promise
    from robots_hook.lint.waiver import Waiver


class Mode(Enum):
    CHANGE = "change"  # only what is new, beside the diff
    PAGES = "pages"  # robots.txt is as it was: only what is new about the site's pages
    WHOLE = "whole"  # a file that `check` was given with no change: every error and warning
    AUDIT = "audit"  # everything, beside an overview
    FIX = "fix"  # `fix`, run by hand, and what is left after it


class Comparison(NamedTuple):
    after: Side
    old_sides: tuple[Side, ...] = ()  # in a merge, one for each parent
    mode: Mode = Mode.CHANGE
    notes: tuple[str, ...] = ()
    fate: Fate | None = None  # of the first old side, where a whole change is known
    may_set_noindex: bool = True  # False where no changed file speaks of it
    lent_waivers: Sequence["Waiver"] | None = None  # a source's, in place of a served text's own
    idle_promises: Sequence["Promise"] = ()  # new ones that reach no source; this one would do
    beside: Sequence["Comparison"] = ()  # all that the same run judges

    @property
    def is_set_aside(self) -> bool:
        """Whether this file holds the rules that a site lost. Another comparison has the loss."""
        return bool(self.fate and self.fate.is_loss and self.fate.rules_at and self.after.document)

    @property
    def has_unchanged_heir(self) -> bool:
        """Whether this is of a source that stays as it was, in place of a deleted one."""
        return bool(self.fate and self.fate.has_unchanged_heir)

    def as_uncommitted(self) -> "Comparison":
        """The same change, known to start from the last commit."""
        before = self.old_sides[0].document if self.old_sides else None
        return self._replace(after=self.after._replace(committed=lambda: before))

    def with_document(self, document: Document) -> "Comparison":
        """The same change, ending in another document."""
        return self._replace(after=self.after._replace(document=document))
