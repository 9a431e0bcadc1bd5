"""What a site told crawlers at earlier times on this branch, as far as git can tell."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timezone
from functools import lru_cache
from typing import NamedTuple

from robots_hook import limits
from robots_hook.commands.work.committed import is_committed
from robots_hook.commands.work.past import Versions
from robots_hook.config.names import is_script
from robots_hook.errors import CheckError, LimitError
from robots_hook.lint.comparison import Comparison
from robots_hook.lint.load import load
from robots_hook.lint.rules import all_rules
from robots_hook.readers.document import Document
from robots_hook.robots.diff.changes import changes
from robots_hook.robots.diff.search import Search
from robots_hook.robots.protocol.robots import Robots, parse
from robots_hook.sites.degrees import Serving
from robots_hook.sites.discovery.finder import Finder
from robots_hook.sites.frameworks import CONFIG_NAMES, configs_of
from robots_hook.sites.side import Side
from robots_hook.sources.git.history import Log, Version
from robots_hook.sources.git.repository import Repository
from robots_hook.sources.git.snapshots import Tree

NO_FILE = Robots(b"")


class Replaced(NamedTuple):
    """What a site served, with the time of the commit that replaced it."""

    robots: Robots | None  # None where that is not known for sure. With no file, it has no rules.
    until: datetime


# Whether it matters to the reader of a past if a site served some text, or no file at all.
Matters = Callable[[Robots], bool]


def earlier_versions(source: Side, matters: Matters = lambda text: True) -> Iterator[Replaced]:
    """What a source's site served before, by first parents, from the newest back.

    There is nothing for a URL, an uncommitted edit, a shallow clone, or a file that is not served.
    """
    if not source.document or not source.document.has_source or not source.is_served:
        return
    if not is_committed(source) or (repository := Repository()).is_shallow():
        return
    until = datetime.now(timezone.utc)
    try:
        for version in _Walk(repository, source, matters).back():
            until = version.until
            yield version
    except CheckError:
        # A version is past a limit, or is not in a partial clone, so nothing older is known.
        yield Replaced(None, until)


class _Watched(NamedTuple):
    """The files whose change may change what a site serves, as far as that matters."""

    paths: set[str]
    other_sources: bool  # any file with `robots` in its path does too, which is slow to follow


class _Walk:
    """Follows a site back through the commits that may change what it serves."""

    def __init__(self, repository: Repository, source: Side, matters: Matters) -> None:
        self._repository, self._matters = repository, matters
        self._log = Log(repository, by_first_parents=True)
        self._versions = Versions(repository, source.config, is_named=True)
        self._head = Tree(repository, repository.commit("HEAD"))
        self._path = source.path
        self._settings_bytes = 0
        self._alone: dict[tuple[str, ...], bool] = {}  # by a source, and all the likely files

    def back(self) -> Iterator[Replaced]:
        tree = self._head
        side = self._finder(tree, self._path).side(self._path)
        watched = self._watched(side, tree, _served_text(side))
        commits = self._log.back_from(tree, *watched)
        while step := next(commits, None):
            commit, before = step
            until = datetime.fromisoformat(commit.date.replace("Z", "+00:00"))
            if not before:
                yield Replaced(NO_FILE, until)
                return
            tree = before
            if text := self._text_without_its_site(side.path, tree):
                side = Side(side.path, self._finder(tree, side.path).read(side.path))
            else:
                if side.site.framework:
                    self._spend_on_settings(side, tree)
                side = self._before(side, Tree(self._repository, commit.id), tree)
                text = _served_text(side)
            yield Replaced(text, until)
            if (needed := self._watched(side, tree, text)) != watched:
                watched = needed
                commits = self._log.back_from(tree, *watched)

    def _spend_on_settings(self, side: Side, tree: Tree) -> None:
        """Count the settings that a step has to run. A huge one would take minutes in all."""
        scripts = filter(is_script, _settings_files(side, tree))
        self._settings_bytes += sum(len(tree.read_if_sound(path) or b"") for path in scripts)
        if self._settings_bytes > limits.PAST_SETTINGS_BYTES:
            raise LimitError("the site's settings change too often")

    def _text_without_its_site(self, path: str, tree: Tree) -> Robots | None:
        """A source's text, if it does not matter whether it is served. Settings are slow to run."""
        text = _text_of(self._finder(tree, path).read(path))
        return text if text and not self._matters(text) and self._is_alone(path, tree) else None

    def _watched(self, side: Side, tree: Tree, text: Robots | None) -> _Watched:
        paths = {side.path}
        if side.document:
            paths.update(tree.trail(side.path), side.document.inputs)
        if not text or not side.is_served:
            return _Watched(paths | _settings_files(side, tree), other_sources=True)
        if not self._matters(text) and self._is_alone(side.path, tree):
            return _Watched(paths, other_sources=True)
        # With no framework, no other file takes its place. One that comes shows in the settings.
        return _Watched(paths | _settings_files(side, tree), bool(side.site.framework))

    def _is_alone(self, path: str, tree: Tree) -> bool:
        key = (path, *tree.likely_paths())
        if key not in self._alone:
            self._alone[key] = not self._others(path, tree)
        return self._alone[key]

    def _others(self, path: str, tree: Tree) -> list[Side]:
        """The other sources of a file's site that their names show."""
        finder = self._finder(tree, path)
        root = finder.site_root(path)
        near = (other for other in finder.by_name if other != path and other.startswith(root or ""))
        return [
            other for other in finder.sources(filter(finder.read, near)) if other.root() == root
        ]

    def _finder(self, tree: Tree, path: str) -> Finder:
        return self._versions.finder(tree, [path])

    def _before(self, side: Side, commit: Tree, parent: Tree) -> Side:
        """The source that gave a site's robots.txt before a commit. It may be none, or unserved."""
        own = self._finder(parent, side.path).side(side.path)
        if own.is_served:
            return own
        if side.document and not own.document:
            former = self._versions.former_path(Version(side.path, commit), parent)
            own = self._finder(parent, former).side(former) if former else own
        if own.is_served or own.root() is None:
            return own
        others = self._others(own.path, parent)
        return next((other for other in others if other.is_live and other.is_served), own)


def _settings_files(side: Side, tree: Tree) -> set[str]:
    """The files whose change may change whether a source is served."""
    project = side.site.project
    if not project:
        return set()
    names = configs_of(side.site.framework) if side.site.framework else CONFIG_NAMES
    paths = {project.root + name for name in names}
    if not side.site.framework or not any(map(tree.holds, paths)):
        paths.add(f"{project.root}package.json")  # it alone may show the framework
    return paths


@lru_cache(maxsize=1)  # a step asks without the site, and then with it
def _text_of(document: Document | None) -> Robots | None:
    """The one text that a source gives. None where that is not sure."""
    if not document or not document.is_fully_read:
        return None
    with load(Comparison(Side(document.path, document)), all_rules()) as contexts:
        first, *others = (context for context in contexts if not context.is_behind_gate)
    is_sure = not first.obstacle and _all_agree(first.robots, (other.robots for other in others))
    return first.robots if is_sure else None


def _all_agree(text: Robots, others: Iterable[Robots]) -> bool:
    return not any(changes(Search(), text, other) for other in others)


def _served_text(side: Side) -> Robots | None:
    """What crawlers got from a source. None where that is not sure."""
    if side.serving is Serving.NO:
        return NO_FILE
    text = _text_of(side.document) if side.is_served else None
    if not text:
        return None
    rivals = (parse(rival.document.outputs[0].data) for rival in side.site.rivals())
    return text if _all_agree(text, rivals) else None
