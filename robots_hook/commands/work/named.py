"""A SOURCE as the user names it: a path, a folder, `REV:PATH`, `-`, or an http(s) URL."""

from __future__ import annotations

import os
import posixpath
import sys
from collections.abc import Collection, Sequence

from robots_hook.commands.work.request import Pair, Request
from robots_hook.config.samples import Use, use_of
from robots_hook.config.settings import Config
from robots_hook.errors import CheckError, NoSourceError
from robots_hook.lint.comparison import Comparison, Mode
from robots_hook.quoting import code, listing
from robots_hook.readers.document import Document
from robots_hook.sites.discovery.finder import Finder
from robots_hook.sites.discovery.reader import read_document
from robots_hook.sites.discovery.selection import Selection
from robots_hook.sites.side import Side
from robots_hook.sources.disk import Disk, find_root, inside, read_file, read_stream
from robots_hook.sources.snapshot import Snapshot


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def read_source(source: str, config: Config, request: Request) -> Side:
    if is_url(source):
        from robots_hook.readers.external import Served
        from robots_hook.sources.served import fetch

        response = fetch(source)
        return Side("robots.txt", Served(response.steps, response.status, response.body), config)
    if source == "-":
        document = read_document("robots.txt", read_stream(sys.stdin.buffer))
        return Side("robots.txt", _labelled(document, "robots.txt", "(stdin)"), config)
    if source == os.devnull:
        return Side(source, None, config)
    if "://" in source:
        raise CheckError(f"cannot read {source}: only http and https URLs are fetched")
    if ":" in os.path.splitdrive(source)[1] and not os.path.lexists(source):
        return _from_git(source, config, request)
    disk, data = files_here(), read_file(source)
    if path := inside(disk.root, source):
        return named_side(disk, path, data, config, request)
    path = source.replace(os.sep, "/")
    return Side(path, _labelled(read_document(path, data), path), config)


def _from_git(source: str, config: Config, request: Request) -> Side:
    from robots_hook.sources.git.repository import Repository
    from robots_hook.sources.git.snapshots import Index, Tree

    revision, _, path = source.partition(":")
    repository = Repository()
    path = posixpath.normpath(repository.prefix + path if path.startswith(("./", "../")) else path)
    tree = Tree(repository, repository.commit(revision)) if revision else Index(repository)
    data = tree.read(path)
    if data is None:
        raise CheckError(f"cannot read {source}: there is no {path} in {revision or 'the index'}")
    return named_side(tree, path, data, config, request, source)


def named_side(
    snapshot: Snapshot, path: str, data: bytes, config: Config, request: Request, label: str = ""
) -> Side:
    """The source at a path that the user named."""
    finder = Finder(snapshot, Selection(config, [path]), runs_programs=request.runs_programs)
    return finder.side_of(path, _labelled(finder.document_in(path, data), path, label))


def _labelled(document: Document | None, path: str, label: str = "") -> Document:
    """The document of a file that the user named, which must have one."""
    if not document:
        raise not_a_generator(path)
    document.label = label or path
    return document


def not_a_generator(path: str) -> CheckError:
    return CheckError(
        f"found no robots.txt in {path}; if its code builds one, check what it prints with "
        f"`--render CMD {path}`"
    )


def alone(side: Side, mode: Mode = Mode.CHANGE) -> Comparison:
    """A side as a file with no past."""
    return Comparison(side, mode=mode, notes=_notes(side))


def _notes(side: Side) -> tuple[str, ...]:
    return tuple(side.document.notes) if side.document else ()


def read_pair(pair: Pair, request: Request) -> Comparison:
    if pair.old == pair.new == "-":
        raise CheckError("only one of --old and --new can be standard input")
    config = request.config.on_disk()
    before = read_source(pair.old, config, request)
    after = read_source(pair.new, config, request)
    # They are two versions of one file, so the same `files` of the configuration apply to both.
    path = before.path if _is_a_path(before) and not _is_a_path(after) else after.path
    return Comparison(
        after._replace(path=path),
        (before._replace(path=path),),
        notes=_notes(before) + _notes(after),
    )


def _is_a_path(side: Side) -> bool:
    return side.document is not None and side.label == side.path


def files_here() -> Disk:
    """The working tree, or outside a repository the current folder."""
    if not find_root():
        return Disk(os.getcwd())
    from robots_hook.sources.git.repository import Repository
    from robots_hook.sources.git.snapshots import Worktree

    return Worktree(Repository())


def read_on_disk(
    paths: Sequence[str], typed: Collection[str], selection: Selection, request: Request
) -> list[Side]:
    """The sources among some files, as they are on disk. A typed file must be one."""
    disk, selection = files_here(), selection._replace(config=request.config.on_disk())
    finder = Finder(disk, selection, runs_programs=request.runs_programs)
    for path in paths:
        if disk.read(path) is None and path in typed:
            raise CheckError(f"cannot read {path}: there is no such file")
        if path in typed and not finder.side(path).document:
            raise not_a_generator(path)
    return list(finder.sources(paths))


def read_sources(source: str, config: Config, request: Request) -> list[Side]:
    """The source that was named, or every source in a folder that was."""
    if not os.path.isdir(source):
        return [read_source(source, config, request)]
    disk = files_here()
    folder = inside(disk.root, source)
    if folder is None:
        outside = Disk(os.path.realpath(source))
        finder = finder_on(outside, config, request)
        files = [os.path.relpath(outside.locate(side.path)) for side in finder.sources()]
        sides = [read_source(file, config, request) for file in files]
    else:
        finder = finder_on(disk, config, request, [folder])
        prefix = "" if folder == "." else folder + "/"
        sides = [side for side in finder.sources() if side.path.startswith(prefix)]
    if not sides:
        raise no_source(source, finder)
    return sides


def finder_on(disk: Disk, config: Config, request: Request, folders: Sequence[str] = ()) -> Finder:
    finder = Finder(disk, Selection(config, (), folders), runs_programs=request.runs_programs)
    for path in filter(finder.selection.covers, finder.by_name):
        disk.read(path)  # refuses a link that leads outside, which a stranger may have committed
    return finder


def no_source(folder: str, finder: Finder) -> NoSourceError:
    """The error for a folder with no source, with the files that may serve one all the same."""
    mentioning = finder.snapshot.containing(r"/robots\.txt")
    mentions = sorted(path for path in mentioning if use_of(path) is Use.SITE)
    found = f" These files mention `/robots.txt`: {listing(mentions, code)}." if mentions else ""
    return NoSourceError(
        f"found no robots.txt in {folder}: no file, generator or text in code.{found} Name the "
        "file if there is one. Rules from a database or a library need `robots-hook verify URL`, "
        "or `--render`"
    )


def has_source(request: Request) -> bool:
    """Whether the working tree holds any robots.txt."""
    try:
        return any(finder_on(files_here(), request.config.on_disk(), request).sources())
    except CheckError:
        return True  # one that cannot be read
