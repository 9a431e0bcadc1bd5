"""The commits that changed one file, through its renames."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from robots_hook.config.names import base_name
from robots_hook.sources.git.ranges import between
from robots_hook.sources.git.raw_diffs import RAW_DIFF, read_commit_diffs
from robots_hook.sources.git.repository import Repository
from robots_hook.sources.git.snapshots import ABSENT, Tree
from robots_hook.sources.renames import renames

_FOR_ROBOTS = ":(icase)*robots*"


class Version(NamedTuple):
    path: str
    tree: Tree


class Revision(NamedTuple):
    commit: str
    date: str
    subject: str
    after: Version
    parent_versions: list[Version]  # one for each parent


class Commit(NamedTuple):
    id: str
    date: str
    parents: list[str]
    subject: str


Predecessor = Callable[[Tree, Version, Sequence[str]], "str | None"]  # among the deleted paths


class Log:
    """A repository's commits, each with its author's date.

    `by_first_parents` gives those of this branch itself, each with the date on which it got there.
    """

    def __init__(self, repository: Repository, *, by_first_parents: bool) -> None:
        self._repository, self._by_first_parents = repository, by_first_parents

    def with_commits_of(
        self, inputs: Mapping[str, Set[str]], found: list[Revision]
    ) -> list[Revision]:
        """A file's revisions, and between them the commits that changed a file that it read.

        `inputs` has those files for each content that the file has had, by the id of that content.
        """
        own = {revision.commit: revision for revision in found}
        paths = sorted({path for read in inputs.values() for path in read})
        names = {revision.after.path for revision in found}
        merged, name = [], found[0].after.path
        for commit, date, parents, subject in self._commits("HEAD", [*paths, *names]):
            if commit in own:
                revision = own[commit]
                if revision.parent_versions:
                    name = revision.parent_versions[0].path
            else:
                after = Version(name, Tree(self._repository, commit))
                before = [Version(name, Tree(self._repository, parent)) for parent in parents]
                revision = Revision(commit, date, subject, after, before)
            merged.append(revision)
        listed = {revision.commit for revision in merged}
        others = [revision for revision in merged if revision.commit not in own]
        idle = {
            revision.commit
            for revision, content, changed in zip(
                others, self._contents(others), self._changed(others, paths), strict=True
            )
            if changed.isdisjoint(inputs.get(content, paths))
        }
        unlisted = [revision for revision in found if revision.commit not in listed]
        return [revision for revision in merged if revision.commit not in idle] + unlisted

    def _contents(self, revisions: Sequence[Revision]) -> list[str]:
        """The id of each revision's file. Empty where there is none."""
        asked = b"".join(os.fsencode(f"{each.commit}:{each.after.path}\n") for each in revisions)
        found = self._repository.git.run("cat-file", "--batch-check=%(objectname)", given=asked)
        return ["" if row.endswith(b" missing") else row.decode() for row in found.splitlines()]

    def _changed(self, revisions: Sequence[Revision], paths: Sequence[str]) -> list[set[str]]:
        """Which of some paths each commit changed, from any of its parents."""
        given = "".join(f"{revision.commit}\n" for revision in revisions).encode()
        options = ("--stdin", "--root", "-m", "-r", *RAW_DIFF)
        pathspecs = (f":(literal){path}" for path in paths)
        output = self._repository.git.run("diff-tree", *options, "--", *pathspecs, given=given)
        changed: dict[str, set[str]] = {revision.commit: set() for revision in revisions}
        for commit, diff in read_commit_diffs(output):
            changed[commit].update(diff)
        return [changed[revision.commit] for revision in revisions]

    def back_from(
        self, tree: Tree, paths: Collection[str], named_for_robots: bool
    ) -> Iterator[tuple[Commit, Tree | None]]:
        """The branch's commits that changed some files, each with the tree before it.

        Git looks for the next one while that is in use.
        """
        command = self._listing(tree.revision, sorted(paths))
        if named_for_robots:
            command.append(_FOR_ROBOTS)
        for commit in map(self._commit, self._repository.git.lines(*command)):
            yield commit, Tree(self._repository, commit.parents[0]) if commit.parents else None

    def _commits(self, tip: str, paths: Sequence[str]) -> Iterator[Commit]:
        listed = self._repository.git.run(*self._listing(tip, paths))
        return map(self._commit, listed.split(b"\n")[:-1])

    def _listing(self, tip: str, paths: Sequence[str]) -> list[str]:
        """The command that lists the commits which changed some paths."""
        date = "%cI" if self._by_first_parents else "%aI"
        options = ["--no-commit-header", "--encoding=UTF-8", f"--format=%H {date} %P%x00%s"]
        options.append("--first-parent" if self._by_first_parents else "--date-order")
        return ["rev-list", *options, tip, "--", *(f":(literal){path}" for path in paths)]

    def _commit(self, row: bytes) -> Commit:
        facts, _, subject = row.decode("utf-8", "replace").partition("\0")
        commit, date, *parents = facts.split()
        return Commit(commit, date, parents[:1] if self._by_first_parents else parents, subject)

    def revisions(self, path: str, predecessor: Predecessor) -> list[Revision]:
        """The commits that changed a file, newest first. A merge must differ from every parent."""
        found: dict[str, Revision] = {}
        head = self._repository.commit("HEAD")
        pending = [(head, Tree(self._repository, head).trail(path)[-1])]
        has_moved = False
        while pending:
            tip, name = pending.pop(0)
            earlier_life: set[str] = set()  # in which this name was another file's
            for revision in self._under_one_name(tip, name):
                if revision.commit in found or revision.commit in earlier_life:
                    continue
                if found and _moved_away(self._repository, revision):
                    earlier_life.update(old.id for old in self._commits(revision.commit, [name]))
                    continue
                found[revision.commit] = revision
                before = [version.tree for version in revision.parent_versions]
                if not before or any(tree.entry(name).mode != ABSENT.mode for tree in before):
                    continue
                if former := former_path(self._repository, revision.after, before[0], predecessor):
                    revision.parent_versions[0] = Version(former, before[0])
                    pending.append((before[0].revision, former))
                    earlier_life.update(old.id for old in self._commits(before[0].revision, [name]))
                    has_moved = True
        if not has_moved:
            return list(found.values())
        in_order = self._repository.git.run("rev-list", "--date-order", head).decode().split()
        return [found[commit] for commit in in_order if commit in found]

    def _under_one_name(self, tip: str, path: str) -> Iterator[Revision]:
        pathspec = f":(literal){path}"
        commits = list(self._commits(tip, [path]))
        # One diff-tree tells the file's object on both sides of every commit and parent.
        pairs = [
            (commit, parent) for commit, _, parents, _ in commits for parent in parents or [""]
        ]
        given = "".join(f"{commit} {parent}".strip() + "\n" for commit, parent in pairs).encode()
        options = ("--stdin", "--always", "--root", "-r", *RAW_DIFF)
        output = self._repository.git.run("diff-tree", *options, "--", pathspec, given=given)
        entries = (diff.get(path) for _, diff in read_commit_diffs(output))
        for commit, date, parents, subject in commits:
            after = Tree(self._repository, commit)
            parent_versions = []
            for parent in parents or [""]:
                before = Tree(self._repository, parent)
                if sides := next(entries):
                    before.entries[path], after.entries[path] = sides
                if parent:
                    parent_versions.append(Version(path, before))
            yield Revision(commit, date, subject, Version(path, after), parent_versions)


def former_path(
    repository: Repository, after: Version, before: Tree, predecessor: Predecessor
) -> str | None:
    """The deleted file whose place a new one takes, in the commit that adds it."""
    change = between(repository, before.revision, after.tree.revision)
    deleted = list(change.with_status("D"))
    likely = [name for name in deleted if "robots" in name.lower() or len(deleted) < 200]
    renamed = renames(change.parents[0].snapshot, change.after, likely, [after.path])
    # A small file may be rewritten as it moves.
    namesakes = [name for name in likely if base_name(name) == base_name(after.path)]
    lone = namesakes[0] if len(namesakes) == 1 else None
    return renamed.get(after.path) or predecessor(before, after, deleted) or lone


def _moved_away(repository: Repository, revision: Revision) -> bool:
    """Whether a commit takes a file from its path by a rename."""
    path, tree = revision.after
    if tree.entry(path).mode != ABSENT.mode or not revision.parent_versions:
        return False
    change = between(repository, revision.parent_versions[0].tree.revision, tree.revision)
    added = [name for name in change.with_status("A") if "robots" in name.lower()]
    is_namesake = base_name(path) in map(base_name, added)
    return is_namesake or bool(renames(change.parents[0].snapshot, change.after, [path], added))
