"""`fix` and `check --fix`: repairing files on disk."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_hook.commands.work.choose import Chosen
from robots_hook.commands.work.committed import with_committed
from robots_hook.commands.work.current_site import folder_here, sources_here
from robots_hook.commands.work.idle_promises import of_idle_promises
from robots_hook.commands.work.named import alone, files_here, finder_on, read_sources
from robots_hook.commands.work.report import report_on
from robots_hook.commands.work.request import Request
from robots_hook.errors import CheckError, NoSourceError
from robots_hook.lint.comparison import Comparison, Mode
from robots_hook.lint.fixes.fixer import Fixed, fix
from robots_hook.lint.results.judge import diff_only
from robots_hook.lint.results.records import Report
from robots_hook.lint.rules import all_rules
from robots_hook.quoting import code, listing
from robots_hook.robots.protocol.robots import parse
from robots_hook.sites.discovery.finder import Finder
from robots_hook.sites.discovery.selection import Selection
from robots_hook.sites.side import Side, Stage
from robots_hook.sources.disk import Disk, inside, read_file
from robots_hook.sources.writing import real_target, rewrite

_MANY_GROUPS = 3


class Rewrite(NamedTuple):
    path: str
    file: str  # as the operating system knows it
    old: bytes
    new: bytes


class _Repair(NamedTuple):
    comparison: Comparison  # ending in the repaired document
    rules: Sequence[str]  # those whose fixes went in
    on_tidying: str

    def notes(self, rewrites: Sequence[Rewrite]) -> list[str]:
        notes = [self.on_tidying] if self.on_tidying else []
        if self.rules and rewrites:
            paths = listing([edit.path for edit in rewrites], code)
            notes.insert(0, f"fixed {listing(self.rules, most=None)} in {paths}")
        return notes


def _repair(comparison: Comparison, *, tidies: bool) -> _Repair:
    fixed = fix(comparison, all_rules())
    if tidies:
        from robots_hook.lint.fixes.tidying import tidied

        result, note = tidied(fixed.comparison, all_rules(), comparison.after.document)
        return _Repair(result, fixed.rules, note)
    return _Repair(fixed.comparison, fixed.rules, _pointer_to_tidy(fixed))


def _pointer_to_tidy(fixed: Fixed) -> str:
    document = fixed.comparison.after.document
    rules = [all_rules()[rule] for rule in fixed.rules]
    has_copied = any(rule.fix and rule.fix.only_copies for rule in rules)
    if not document or not document.is_static or not has_copied:
        return ""
    robots = parse(document.outputs[0].data)
    groups = {robots.policy(key).groups[-1] for key in fixed.crawlers if robots.names(key)}
    if len(groups) < _MANY_GROUPS:
        return ""
    return f"{len(groups):,} groups got a copy; `fix --tidy` joins the groups that say the same"


def plan_fixes(request: Request, *, tidies: bool = False) -> tuple[list[Rewrite], Report]:
    """Plan the repair of whole files, and report what would be left."""
    disk = files_here()
    rewrites: list[Rewrite] = []
    results, notes, edits = _idle_promises(request, disk), [], []
    try:
        files = list(_files_to_fix(request, disk))
    except NoSourceError:
        if not results:
            raise
        files = []
    for file, side in files:
        comparison = _after(rewrites, alone(with_committed(side, request), Mode.FIX))
        repair = _repair(comparison, tidies=tidies)
        planned = _rewrites(comparison, repair.comparison, disk, file)
        rewrites = _joined(rewrites, planned)
        notes += repair.notes(planned)
        if planned:
            edits.append(Comparison(repair.comparison.after, (comparison.after,)))
        results.append(repair.comparison)
    left = Chosen(results, notes if rewrites else [*notes, "nothing was changed"])
    report = report_on(left, rewritten=[edit.path for edit in rewrites])
    return rewrites, _with_diffs(report, edits)


def _idle_promises(request: Request, disk: Disk) -> list[Comparison]:
    """The missing file of the promises that reach no source. `fix` creates none."""
    config = request.config.on_disk()
    if request.paths or not config.promises:
        return []
    return of_idle_promises(finder_on(disk, config, request), config.promises, Mode.FIX)


def _with_diffs(report: Report, edits: Sequence[Comparison]) -> Report:
    """Add to each file's report what its edit changes for crawlers."""
    diffs = {edit.after.label: diff_only(edit, all_rules()) for edit in edits}
    files = []
    for file in report.files:
        if diff := diffs.get(file.path):
            file = file._replace(
                changes=diff.changes, rows=diff.rows, records=diff.records, purposes=diff.purposes
            )
        files.append(file)
    return report._replace(files=files)


def _files_to_fix(request: Request, disk: Disk) -> Iterator[tuple[str, Side]]:
    """Each source that is meant, with its file as the operating system knows it."""
    config = request.config.on_disk()
    if not request.paths:
        finder, here = finder_on(disk, config, request), folder_here(disk.root)
        sides = _served_first(sources_here(finder, here, looks_further=False))
        yield from ((disk.locate(side.path), side) for side in sides)
    for source in request.paths:
        if not os.path.exists(source):
            raise CheckError(f"{source} is not a file on disk, and `fix` repairs only those")
        for side in read_sources(source, config, request):
            yield disk.locate(side.path) if inside(disk.root, source) else side.path, side


def _served_first(sides: Sequence[Side]) -> Sequence[Side]:
    """These sources, unless their site serves none of them, and serves another."""
    if any(side.is_served or side.stage is not Stage.PRODUCTION for side in sides):
        return sides
    roots = {side.root() for side in sides}
    others = (other for other in sides[0].others() if other.root() in roots)
    return [other for other in others if other.is_live and other.is_served] or sides


def fix_change(chosen: Chosen, worktree: Disk, *, tidies: bool = False) -> Report:
    """Repair what a change brings in, and report on the result."""
    rewrites: list[Rewrite] = []
    comparisons, notes = [], list(chosen.notes)
    for comparison in chosen.comparisons:
        is_edited = comparison.mode is not Mode.PAGES
        repair = _repair_if_on_disk(comparison, worktree, tidies=tidies and is_edited)
        if repair and repair.comparison is comparison:
            notes += repair.notes([])
        elif repair and comparison.after.document:
            path, document = comparison.after.path, comparison.after.document
            # Plan against the bytes on disk, so that no unstaged edit is lost.
            finder = Finder(worktree, Selection(named=[path]))
            on_disk = finder.document_in(path, read_file(worktree.locate(path))) or document
            current = _after(rewrites, comparison.with_document(on_disk))
            if rewrites or on_disk.sources != document.sources:
                repair = _repair(current, tidies=tidies and is_edited)
            if planned := _rewrites(current, repair.comparison, worktree, worktree.locate(path)):
                rewrites = _joined(rewrites, planned)
                done, *rest = repair.notes(planned)
                notes += [f"{done}; review the edit, then `git add` it", *rest]
                comparison = repair.comparison
            else:
                notes.append(f"{code(path)} needs no fix as it is on disk; `git add` it")
        comparisons.append(comparison)
    write(rewrites)
    result = chosen._replace(comparisons=comparisons, notes=notes)
    return report_on(result, rewritten=[edit.path for edit in rewrites])


def _repair_if_on_disk(comparison: Comparison, worktree: Disk, *, tidies: bool) -> _Repair | None:
    """The repair of a file. None where `check --fix` may not edit it."""
    side = comparison.after
    if not side.document or not side.document.has_source or side.is_excluded:
        return None
    if not os.path.isfile(worktree.locate(side.path)):
        return None
    return _repair(comparison, tidies=tidies)


def _after(rewrites: Sequence[Rewrite], comparison: Comparison) -> Comparison:
    """The comparison, with the edits that are planned for a file which another site reads too."""
    document = comparison.after.document
    if not document:
        return comparison
    shared = {edit.path: edit.new for edit in rewrites if edit.path in document.sources}
    edited = document.with_files(shared) if shared else None
    return comparison.with_document(edited) if edited else comparison


def _joined(earlier: Sequence[Rewrite], later: Sequence[Rewrite]) -> list[Rewrite]:
    found = {edit.path: edit for edit in earlier}
    for edit in later:
        found[edit.path] = found.get(edit.path, edit)._replace(new=edit.new)
    return list(found.values())


def _rewrites(original: Comparison, result: Comparison, disk: Disk, file: str) -> list[Rewrite]:
    old, new = original.after.document, result.after.document
    if not (old and new):
        return []
    found = [
        Rewrite(path, file if path == old.path else disk.locate(path), data, new.sources[path])
        for path, data in old.sources.items()
        if new.sources.get(path, data) != data
    ]
    for edit in found:
        real_target(edit.file)
    return found


def write(rewrites: Sequence[Rewrite]) -> None:
    """Write each file once: a link and its target may both be named."""
    by_real_path = {os.path.realpath(edit.file): edit for edit in rewrites}
    for edit in by_real_path.values():
        rewrite(edit.file, edit.old, edit.new)
