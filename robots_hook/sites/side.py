"""One source on one side of a change: its document, its site and its stage."""

from collections.abc import Callable, Collection, Iterable
from enum import Enum
from typing import NamedTuple

from robots_hook.config.settings import DEFAULTS, Config
from robots_hook.readers.document import Document
from robots_hook.sites.degrees import Serving
from robots_hook.sites.site import NO_SITE, Site


class Stage(Enum):
    PRODUCTION = "production"
    STAGING = "staging"  # previews and development too
    SAMPLE = "sample"  # it may be a site's, but its place or its code suggests that it is not


class Side(NamedTuple):
    path: str
    document: Document | None  # None where the file does not exist
    config: Config = DEFAULTS
    site: Site = NO_SITE
    stage: Stage = Stage.PRODUCTION
    root: Callable[[], str | None] = lambda: None  # its site's folder, where a site is known
    others: Callable[[], Iterable["Side"]] = tuple  # every other source of that side; slow to find
    # The other generators that read any of some files.
    sharing: Callable[[Collection[str]], Iterable["Side"]] = lambda paths: ()

    is_excluded: bool = False  # it is read only because the other side of the change has it
    finder_side: Callable[[Config], "Side"] | None = None  # for `under`
    # The source as the last commit has it. None where this version may be committed itself.
    committed: Callable[[], Document | None] | None = None

    def under(self, config: Config) -> "Side":
        """The same source, with the stage and the exclusion that another configuration gives it."""
        return self.finder_side(config) if self.finder_side else self._replace(config=config)

    @property
    def is_live(self) -> bool:
        """Whether it is for production, and is not excluded."""
        return self.stage is Stage.PRODUCTION and not self.is_excluded

    @property
    def serving(self) -> Serving:
        if not self.document:
            return Serving.NO
        if self.site.unserved:
            return self.site.unserved.serving
        return Serving.YES if self.site.framework and self.site.layout else Serving.ASSUMED

    @property
    def is_served(self) -> bool:
        """Whether nothing speaks against it. Only then can a promise hold."""
        return self.serving >= Serving.ASSUMED

    @property
    def label(self) -> str:
        return self.document.label if self.document else self.path
