"""The committed versions of one source, through its renames and what it imports."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from robots_hook.config.settings import Config
from robots_hook.readers.document import Document
from robots_hook.sites.discovery.finder import Finder
from robots_hook.sites.discovery.selection import Selection
from robots_hook.sites.discovery.successors import successor
from robots_hook.sources.git.history import Log, Revision, Version, former_path
from robots_hook.sources.git.repository import Repository
from robots_hook.sources.git.snapshots import Tree


class Versions:
    """Reads a repository's past. `is_named` says that the user calls the file a robots.txt."""

    def __init__(self, repository: Repository, config: Config, *, is_named: bool) -> None:
        self._repository, self._config, self._is_named = repository, config, is_named
        self._finders: dict[str, Finder] = {}

    def revisions(self, path: str, advance: Callable[[int], object]) -> list[Revision]:
        """The commits that changed a source, or a file that it read at that time. Newest first."""
        log = Log(self._repository, by_first_parents=False)
        found = own = log.revisions(path, self._predecessor)
        inputs: dict[str, set[str]] = {"": set()}  # by the id of the source's content
        while True:
            known = sum(map(len, inputs.values()))
            for revision in found:
                name, tree = revision.after
                document = self.document(revision.after)
                read = inputs.setdefault(tree.entry(name).id, set())
                read.update(document.inputs if document else ())
                advance(1)
            if sum(map(len, inputs.values())) == known:
                return found
            found = log.with_commits_of(inputs, own)

    def former_path(self, after: Version, before: Tree) -> str | None:
        """The source whose place a new one takes."""
        return former_path(self._repository, after, before, self._predecessor)

    def document(self, version: Version) -> Document | None:
        named = [version.path] if self._is_named else []
        return self.finder(version.tree, named).read(version.path)

    def finder(self, tree: Tree, named: Sequence[str] = ()) -> Finder:
        finder = Finder(tree, Selection(self._config, named))
        return self._finders.setdefault(" ".join([tree.revision, *named]), finder)

    def _predecessor(self, before: Tree, after: Version, deleted: Sequence[str]) -> str | None:
        """The file that a generator took over from, or the generator that a file did."""
        old, new = self.finder(before), self.finder(after.tree)
        for gone in old.sources(filter(old.selection.by_name, deleted)):
            if successor(gone, [new.side(after.path)], [after.path]):
                return gone.path
        return None
