"""Reading both sides of the chosen files, through renames."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from robots_hook.commands.work.notes import CONFLICT_NOTE
from robots_hook.commands.work.scope import Scope
from robots_hook.config.names import base_name, is_script, may_be_generator
from robots_hook.config.samples import is_in_sample_folder
from robots_hook.config.settings import CONFIG_NAME, DEFAULTS
from robots_hook.errors import CheckError
from robots_hook.lint.comparison import Comparison, Mode
from robots_hook.lint.no_effect import has_no_effect
from robots_hook.readers.document import Document
from robots_hook.robots.crawlers.table import SEARCH_CRAWLERS
from robots_hook.robots.protocol.patterns import url_path
from robots_hook.robots.protocol.robots import parse
from robots_hook.sites.degrees import Serving
from robots_hook.sites.discovery.fates import fates
from robots_hook.sites.discovery.finder import Finder
from robots_hook.sites.discovery.projects import generators_for
from robots_hook.sites.discovery.selection import Selection
from robots_hook.sites.discovery.sourceless import sites_without_source
from robots_hook.sites.fate import Fate, Kind
from robots_hook.sites.frameworks import CONFIG_NAMES
from robots_hook.sites.side import Side, Stage
from robots_hook.sites.site import Site
from robots_hook.sources.snapshot import Parent

_SAMPLE_NOTE = (
    "it is now taken for a sample, so it gets only warnings, and no promise covers it; "
    f"if a site serves it, list it under `[stages]` `production` in `{CONFIG_NAME}`"
)


def _root(site: Site) -> str:
    """The folder that holds all of a site."""
    published = site.layout.published if site.layout and not site.framework else ""
    return (site.project.root if site.project else "") + (published or "")


class Past(NamedTuple):
    """One parent of a change, with the fates of its sources."""

    parent: Parent
    finder: Finder
    fates: dict[str, Fate]  # by the old path
    by_new_path: dict[str, Fate]  # of the source that a file is now to be compared with


def _by_new_path(found: Iterable[Fate], before: Finder) -> dict[str, Fate]:
    """The fate that leads to each file. That of another source wins over the file's own."""
    own: dict[str, Fate] = {}
    others: dict[str, Fate] = {}
    for fate in found:
        for path in _leads_to(fate, before):
            (own if path == fate.was.path else others).setdefault(path, fate)
    return own | others


def _leads_to(fate: Fate, before: Finder) -> Iterator[str]:
    if fate.heir and not fate.has_unchanged_heir:
        yield fate.heir.path
    rules_at = fate.rules_at
    if rules_at and (rules_at.path == fate.was.path or not before.side(rules_at.path).document):
        yield rules_at.path


class Comparer:
    """Pairs each file with its earlier versions. Each parent has one of `old_finders`."""

    def __init__(self, scope: Scope, after: Finder, old_finders: Sequence[Finder]) -> None:
        self._change = scope.change
        self._scope = scope
        self._after = after
        self._old_finders = old_finders

    def pasts(self, paths: Sequence[str]) -> list[Past]:
        """Each parent, with the fates of its changed sources and of these files."""
        for path in paths:
            if self._change.changed.get(path) == "U":
                raise CheckError(
                    f"{path} has an unresolved conflict; resolve it, then `git add` it"
                )
        found = []
        for parent, before in zip(self._change.parents, self._old_finders, strict=True):
            reached = [*filter(self._scope.may_be_source, parent.changed), *paths]
            decided = fates(parent, before, self._after, reached, self._is_visible)
            found.append(Past(parent, before, decided, _by_new_path(decided.values(), before)))
        return found

    def of_sources(
        self, paths: Sequence[str], at_risk: Sequence[str], pasts: Sequence[Past]
    ) -> list[Comparison]:
        """Compare each of these sources with its earlier versions, under whatever name.

        One that is `at_risk` has no change of its own, and is compared only if its site starts or
        stops serving it.
        """
        first, hidden = pasts[0].fates, self._scope.hidden
        moved = [
            path
            for path in at_risk
            if path in first
            and (
                first[path].kind is not Kind.KEPT
                or _is_newly_served(first[path].was, self._after.side(path))
            )
        ]
        present: list[str] = []
        departures = []
        for path in dict.fromkeys([*paths, *moved]):
            if not (fate := first.get(path)):
                present.append(path)
                continue
            now = [side.path for side in (fate.heir, fate.rules_at) if side]
            if now and hidden.issuperset(now):
                continue  # under the hook, the run that was passed a file's new name judges it
            if fate.has_unchanged_heir:
                departures.append(self._of_unchanged_heir(fate))
                continue
            if fate.kind is Kind.RETIRED:
                departures.append(Comparison(self._gone(fate), notes=(fate.why,)))
            elif fate.is_loss and not fate.heir:
                departures.append(self._of_loss(fate, pasts))
            present += [new for new in now if self._is_worth_judging(new, fate, paths)]
        judged = [
            self._compare(path, pasts) for path in dict.fromkeys(present) if path not in hidden
        ]
        return [*filter(None, judged), *departures]

    def _is_visible(self, path: str) -> bool:
        return self._scope.may_be_batched or path not in self._scope.hidden

    def _is_worth_judging(self, path: str, fate: Fate, paths: Sequence[str]) -> bool:
        """Whether a source gets a comparison. One that only loses its site needs none."""
        is_heir = fate.heir and fate.heir.path == path
        return bool(is_heir) or path in self._change.changed or (path in paths and not fate.is_loss)

    def _gone(self, fate: Fate) -> Side:
        return self._after.side_of(fate.was.path, None)._replace(stage=fate.was.stage)

    def _of_unchanged_heir(self, fate: Fate) -> Comparison:
        """Hold the source that stays, in place of a deleted one, to that one's locks."""
        assert fate.heir
        gone = [finder.side(fate.was.path) for finder in self._old_finders]
        if not fate.was.config.promises or not all(side.is_served for side in gone):
            return Comparison(self._gone(fate), notes=(f"deleted; {fate.why}",))
        own = (finder.side(fate.heir.path) for finder in self._old_finders)
        return Comparison(fate.heir, (*gone, *own), notes=(fate.why,), fate=fate)

    def _of_loss(self, fate: Fate, pasts: Sequence[Past]) -> Comparison:
        """Compare a site that loses its rules. That is new only if every parent had them."""
        path, old_sides = fate.was.path, []
        for past in pasts:
            before, own = self._earlier(past.finder, path), past.fates.get(path)
            # A parent that has the file, and keeps it as it is, had lost the rules already.
            is_lost_too = own.is_loss if own else not fate.rules_at
            if before.document or not past.parent.is_default_branch:
                old_sides.append(before if is_lost_too else before._replace(document=None))
        return Comparison(self._gone(fate), tuple(old_sides), fate=fate)

    def of_new_sites(
        self, settings: Sequence[str], judged: Sequence[Comparison], past: Past
    ) -> list[Comparison]:
        """The sites that the change adds with no robots.txt."""
        added = [path for path in settings if self._change.changed[path] == "A"]
        moved = {fate.moved_to for fate in past.fates.values()}
        found = []
        for side in sites_without_source(self._after, added):
            old_sides = tuple(finder.side_of(side.path, None) for finder in self._old_finders)
            was_there = any(old.site.framework and old.root() == side.root() for old in old_sides)
            was_there = was_there or side.root() in moved
            if not was_there and not any(other.after.path == side.path for other in judged):
                found.append(Comparison(side, old_sides))
        return found

    def prints_the_same(self, path: str) -> bool:
        """Whether a program is fully read, and gives just what it gave in every parent.

        Nothing about its site need then be worked out, which takes longer than to run it.
        """
        is_in_conflict = self._change.changed.get(path) == "U"
        if not is_script(path) or path in self._scope.paths.typed or is_in_conflict:
            return False
        after = self._after.read(path)
        if not after or not after.generator or not after.is_fully_read:
            return False
        old_documents = (finder.read(path) for finder in self._old_finders)
        return all(old and old.outputs == after.outputs for old in old_documents)

    def restaged(self, unchanged: Sequence[str], touched: Sequence[str]) -> list[str]:
        """The unchanged sources whose stage changes, since another source comes or goes."""
        before, after = self._old_finders[0], self._after
        unsure = [
            path for path in unchanged if is_in_sample_folder(path) or after.says_staging(path)
        ]
        if not unsure or not after.config.promises:
            return []  # to a source that does not change, only a promise makes the stage matter
        if all(bool(before.read(path)) == bool(after.read(path)) for path in touched):
            return []
        sides = after.sources(unsure)
        return [side.path for side in sides if side.stage is not before.side(side.path).stage]

    def at_risk(self, unchanged: Sequence[str], causes: Sequence[str]) -> list[str]:
        """The unchanged sources whose site these files may move, or make serve other files."""
        if not causes:
            return []
        changed = self._change.changed
        moved = {base_name(cause) for cause in causes if changed[cause] == "D"}
        may_move = any(changed[path] == "A" and base_name(path) in moved for path in changed)
        found = []
        for path in unchanged:
            if is_script(path) and not generators_for(path):
                continue
            built = self._after.built(path)
            is_reached = any(cause.startswith(built.project.root) for cause in causes)
            if may_move or (built.framework and is_reached and self._may_be_unserved(path, causes)):
                found.append(path)
        return found

    def _may_be_unserved(self, path: str, causes: Sequence[str]) -> bool:
        """Whether a site does not serve a file now, or did not before its settings changed."""
        if self._after.site(path).unserved:
            return True
        has_new_settings = any(cause.endswith(tuple(CONFIG_NAMES)) for cause in causes)
        return has_new_settings and bool(self._old_finders[0].site(path).unserved)

    def of_sites(
        self,
        unchanged: Sequence[str],
        pages: Sequence[str],
        noindex: Sequence[str],
        judged: Sequence[Comparison],
    ) -> list[Comparison]:
        """Hold each site whose pages change against its robots.txt, which does not."""
        touched = [*pages, *noindex]
        if not touched:
            return []
        done = set()  # the root of each site that is judged already
        for comparison in judged:
            side = comparison.after
            if side.stage is Stage.PRODUCTION and side.site.layout:
                done.add(_root(side.site))

        def is_touched(source: str) -> bool:
            site = self._after.site(source)
            is_misplaced = site.unserved and site.unserved.is_mistake
            if not site.layout or is_misplaced or _root(site) in done:
                return False
            return any(path.startswith(_root(site)) for path in touched)

        found = []
        for side in self._after.sources(filter(is_touched, unchanged)):
            if side.stage is not Stage.PRODUCTION:
                continue
            done.add(_root(side.site))
            if noindex or self._may_concern(side, pages):
                found.append(self._of_pages(side.path, side))
        if not self._scope.is_narrowed:
            found += self._of_sites_without_source(noindex, done)
        return found

    def _of_sites_without_source(self, noindex: Sequence[str], done: set[str]) -> list[Comparison]:
        """Hold each new `noindex` against an empty robots.txt, where its site has none."""
        after, found = self._after, []
        for path in noindex:
            built = after.built(path)
            if not built.layout or built.layout.published is None:
                continue
            served = f"{built.project.root}{built.layout.published}robots.txt"
            site = after.site(served)
            if _root(site) not in done:
                done.add(_root(site))
                side = Side(path, Document(path, b""), after.config, site)
                side = side._replace(is_excluded=after.config.excludes(path))
                found.append(self._of_pages(served, side))
        return found

    def _may_concern(self, side: Side, pages: Sequence[str]) -> bool:
        assert side.document
        for finder, status in ((self._after, "A"), (self._old_finders[0], "D")):
            paths = [path for path in pages if self._change.changed[path] == status]
            if paths and may_concern(side.document, finder.site(side.path), paths):
                return True
        return False

    def _of_pages(self, path: str, after: Side) -> Comparison:
        old_sides = tuple(after._replace(site=finder.site(path)) for finder in self._old_finders)
        return Comparison(after, old_sides, Mode.PAGES)

    def _compare(self, path: str, pasts: Sequence[Past]) -> Comparison | None:
        change = self._change
        if path in change.changed:
            change.after.read(path)  # refuses a link that this change makes dangle
        after = self._after.side(path)
        old_sides = []
        for past in pasts:
            fate = past.by_new_path.get(path)
            former = fate.was.path if fate else path
            before = self._earlier(past.finder, former)
            if _is_newly_served(before, after):
                # Its own past only shows which of its mistakes are older.
                old_sides += [_served_in_its_place(past.finder, after), before]
                continue
            if before.document or not past.parent.is_default_branch:
                old_sides.append(before)
            if former != path and (own := self._earlier(past.finder, path)).document:
                old_sides.append(own)  # it stood beside the one that is gone
        if not any(side.document for side in (after, *old_sides)):
            if (
                path in self._scope.paths.typed
                and not may_be_generator(path)
                and change.after.kind(path)
            ):
                from robots_hook.commands.work.named import not_a_generator

                raise not_a_generator(path)
            return None
        notes = []
        if change.conflicted and {path, change.after.trail(path)[-1]} & set(change.conflicted):
            notes.append(CONFLICT_NOTE)
        was_production = (
            old_sides and old_sides[0].document and old_sides[0].stage is Stage.PRODUCTION
        )
        fate = pasts[0].by_new_path.get(path)
        if was_production and after.stage is Stage.SAMPLE and not (fate and fate.is_loss):
            notes.append(_SAMPLE_NOTE)
        return Comparison(after, tuple(old_sides), notes=tuple(notes), fate=fate)

    def _earlier(self, finder: Finder, path: str) -> Side:
        """A file before the change. If the configuration did not cover it, no promise did."""
        was_covered = Selection(finder.config).covers(path)
        is_covered = Selection(self._after.config).covers(path)
        side = finder.side(path)
        return side._replace(config=DEFAULTS) if is_covered and not was_covered else side


def _is_newly_served(before: Side, after: Side) -> bool:
    was_unserved = before.document and before.serving is Serving.NO
    return bool(was_unserved) and after.serving is Serving.YES and after.stage is Stage.PRODUCTION


def _served_in_its_place(before: Finder, after: Side) -> Side:
    """What a source's site served before a change. It has no document if that was nothing."""
    for side in before.sources(before.by_name):
        if side.is_live and side.is_served and side.root() == after.root():
            return side
    return before.side_of(after.path, None)


def without_idle_pages(comparison: Comparison) -> Comparison:
    """Spare a change with no effect the reading of pages. They are the same on both sides."""
    site = comparison.after.site
    if not site.layout or not has_no_effect(comparison):
        return comparison
    after, *old_sides = (
        side._replace(site=side.site.without_pages())
        for side in (comparison.after, *comparison.old_sides)
    )
    return comparison._replace(after=after, old_sides=tuple(old_sides))


def may_concern(document: Document, site: Site, paths: Sequence[str]) -> bool:
    """Whether any of these files is a sitemap, or a page that has a word of a Disallow."""
    if not site.project or not site.layout:
        return False
    root = site.project.root
    files = [path.removeprefix(root) for path in paths if path.startswith(root)]
    if any("sitemap" in file.lower() for file in files):
        return True
    words: set[str] = set()
    for output in document.outputs:
        if output.is_production:
            for policy in parse(output.data).by_policy(SEARCH_CRAWLERS):
                words.update(_telling_word(rule.glob) for rule in policy.rules.disallows)
    if not files or not words:
        return False
    urls = [url_path(f"{site.layout.base or ''}/{file}") for file in files]
    urls += [page.url for page in site.routes_among(files)]
    return any(word in url for word in words for url in urls)


def _telling_word(glob: str) -> str:
    """A word that each URL which matches a glob must hold."""
    longest_literal = max(glob.split("*"), key=len)
    return longest_literal.strip("/").rpartition("/")[2]
