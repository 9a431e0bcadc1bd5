"""The change between two revisions."""

from __future__ import annotations

from robots_hook.errors import CheckError
from robots_hook.quoting import code
from robots_hook.sources.git.process import split_paths
from robots_hook.sources.git.raw_diffs import RAW_DIFF
from robots_hook.sources.git.repository import Repository
from robots_hook.sources.git.snapshots import Tree, read_raw_diff
from robots_hook.sources.snapshot import ChangeSet, Parent

_USAGE_ERROR = 129


def between(repository: Repository, old: str, new: str) -> ChangeSet:
    """The change from one resolved revision to another."""
    before, after = Tree(repository, old), Tree(repository, new)
    output = repository.git.run("diff-tree", "-r", *RAW_DIFF, old, new, "--")
    return ChangeSet(after, [read_raw_diff(output, before, after)])


def pushed(
    repository: Repository, old_name: str | None, new_name: str, default_branch: str | None
) -> ChangeSet:
    """What a push changes. It merges nothing: a forced one may take rules back."""
    new = repository.commit(new_name)
    if old_name is None:
        return between(repository, repository.git.empty_tree, new)
    old = repository.commit(old_name)
    change = between(repository, old, new)
    fork = repository.merge_base(old, new) or old
    listed = change if fork == old else between(repository, fork, new)
    parents = list(change.parents)
    default = repository.find(default_branch) if default_branch else None
    if default and default != old:
        parents.append(Parent(Tree(repository, default), {}, is_default_branch=True))
    return change._replace(parents=parents, unlisted=change.changed.keys() - listed.changed.keys())


def default_branch_of(repository: Repository, remote: str, unless: str) -> str | None:
    """The remote-tracking ref of a remote's default branch, unless it is that of this ref."""
    prefix = f"refs/remotes/{remote}/"
    head = repository.git.attempt("symbolic-ref", "-q", prefix + "HEAD").output.decode().strip()
    found = head or next(filter(repository.find, (prefix + "main", prefix + "master")), None)
    return None if found == prefix + unless.removeprefix("refs/heads/") else found


def proposed(repository: Repository, base_name: str, head_name: str) -> ChangeSet:
    """What merging the head into the base would change, since that is what would be served."""
    base, head = repository.commit(base_name), repository.commit(head_name)
    fork = repository.merge_base(base, head)
    if not fork:
        remedy = "they share no history; compare their files with --old REV:PATH --new REV:PATH"
        if repository.is_shallow():
            remedy = "the clone is shallow; run `git fetch --unshallow` (in CI: `fetch-depth: 0`)"
        raise CheckError(f"no merge base of {code(base_name)} and {code(head_name)}: {remedy}")
    branch = between(repository, fork, head)
    return branch if fork == base or not branch.changed else _merged(repository, base, head, branch)


def _merged(repository: Repository, base: str, head: str, branch: ChangeSet) -> ChangeSet:
    options = ("--write-tree", "--name-only", "--no-messages", "-z")
    result = repository.git.attempt("merge-tree", *options, base, head)
    status, output = result.status, result.output
    if status == _USAGE_ERROR:
        raise CheckError("merging with a base that has moved on needs git 2.38 or later")
    if status > 1 or not output:
        raise repository.git.failure("merge-tree", result)
    tree, *conflicted = filter(None, split_paths(output))
    merged = between(repository, base, tree)
    if set(conflicted) - branch.changed.keys():
        # A conflict under a name that the base gave: the branch's file has left the merge.
        conflicted += [
            path
            for path in branch.changed
            if branch.after.kind(path) and not merged.after.kind(path)
        ]
    for path in conflicted:
        _keep_apart(path, merged, branch)
    renamed = merged.changed.keys() - branch.changed.keys()
    return merged._replace(conflicted=set(conflicted), unlisted=renamed)


def _keep_apart(path: str, merged: ChangeSet, branch: ChangeSet) -> None:
    """Gives a file that does not merge the two sides that it has on the branch."""
    pairs = (merged.after, branch.after), (merged.parents[0].snapshot, branch.parents[0].snapshot)
    for ours, theirs in pairs:
        assert isinstance(ours, Tree) and isinstance(theirs, Tree)
        ours.entries[path] = theirs.entry(path)
    merged.changed.pop(path, None)
    if path in branch.changed:
        merged.changed[path] = branch.changed[path]
