"""The files that a generator reads, and splices that edit them."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from robots_hook import limits
from robots_hook.quoting import code
from robots_hook.readers.document import Place
from robots_hook.sources.snapshot import BrokenLinkError, Snapshot


class Unreadable(Exception):
    """Why a generator, or one of its branches, gives no text."""

    def __init__(self, why: str, place: Place | None = None) -> None:
        super().__init__(why)
        self.why, self.place = why, place


def out_of_steps(place: Place | None) -> Unreadable:
    return Unreadable(f"it passes the limit of {limits.GENERATOR_STEPS:,} steps", place)


class SourceFile:
    def __init__(self, path: str, data: bytes) -> None:
        limits.check_size(len(data))
        self.path, self.data = path, data
        self.text = data.decode("utf-8", "surrogateescape")
        self.newline = "\r\n" if "\r\n" in self.text else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]

    def _line(self, offset: int) -> tuple[int, int, str]:
        number = bisect_right(self._line_starts, offset)
        start, *following = self._line_starts[number - 1 : number + 1]
        return number, start, self.text[start : next(iter(following), None)].rstrip("\r\n")

    def place(self, start: int, stop: int) -> Place:
        number, line_start, text = self._line(start)
        columns = start - line_start, min(stop - line_start, len(text))
        return Place(self.path, number, text, columns)

    def refuse_if_large(self) -> None:
        if len(self.data) > limits.GENERATOR_BYTES:
            raise Unreadable(f"{code(self.path)} is past the size limit")

    def indent_at(self, offset: int) -> str:
        text = self._line(offset)[2]
        return text[: len(text) - len(text.lstrip(" \t"))]

    def starts_line(self, offset: int) -> bool:
        return not self.text[self._line(offset)[1] : offset].strip()


class Splice(NamedTuple):
    file: SourceFile
    start: int
    stop: int
    text: str


def spliced(splices: Iterable[Splice]) -> dict[str, bytes]:
    """Each file's new bytes. A loop gives one splice for each pass, and it is applied once."""
    texts: dict[str, str] = {}
    reached: dict[str, int] = {}  # two neighbours that go may both claim the comma between them
    in_order = sorted(dict.fromkeys(splices), key=lambda splice: splice.start)
    for file, start, stop, text in reversed(in_order):
        old = texts.get(file.path, file.text)
        texts[file.path] = old[:start] + text + old[min(stop, reached.get(file.path, stop)) :]
        reached[file.path] = start
    return {path: text.encode("utf-8", "surrogateescape") for path, text in texts.items()}


class Files:
    """One side's files, as far as a generator may read them. It notes each path that is asked."""

    def __init__(self, snapshot: Snapshot | None, overlay: Mapping[str, bytes]) -> None:
        self._snapshot, self._overlay = snapshot, overlay
        self.asked: set[str] = set()
        self.read: dict[str, SourceFile] = {}

    def with_overlay(self, overlay: Mapping[str, bytes]) -> "Files":
        return Files(self._snapshot, {**self._overlay, **overlay})

    def first(self, candidates: Iterable[str]) -> SourceFile | None:
        """The first of these paths that holds a file."""
        paths = [path for path in map(posixpath.normpath, candidates) if self._may_read(path)]
        if self._snapshot and not (paths and paths[0] in self._overlay):
            self._snapshot.look_up(paths)
        for path in paths:
            self.asked.add(path)
            if path not in self.read and (data := self._data(path)) is not None:
                self.read[path] = SourceFile(path, data)
            if path in self.read:
                return self.read[path]
        return None

    def exists(self, candidates: Iterable[str]) -> bool:
        """Whether any of these paths holds a file. That file is not read, and is no input."""
        return bool(self._snapshot and self._snapshot.holding([""], list(candidates)))

    def containing(self, pattern: str, name: str) -> list[SourceFile]:
        """The files of one name, in any folder, that hold a pattern. No other is an input."""
        snapshot = self._snapshot
        if not snapshot:
            return []
        paths = filter(snapshot.holds, snapshot.paths_named(name))
        holding = (path for path in paths if re.search(pattern.encode(), snapshot.content(path)))
        return list(filter(None, (self.first([path]) for path in holding)))

    def _may_read(self, path: str) -> bool:
        return path in self._overlay or _is_own_file(path)

    def _data(self, path: str) -> bytes | None:
        if path in self._overlay or not self._snapshot:
            return self._overlay.get(path)
        try:
            trail = self._snapshot.trail(path)
        except BrokenLinkError:
            return None
        self.asked.update(trail)
        is_held = self._may_read(trail[-1]) and self._snapshot.holds(trail[-1])
        return self._snapshot.content(trail[-1]) if is_held else None


@lru_cache(maxsize=2**14)  # an import has twenty candidates, on each side and in each commit
def _is_own_file(path: str) -> bool:
    """Whether a path is one of the side's own files, so that no secret can reach a report."""
    names = path.lower().split("/")
    is_outside = names[0] in ("..", "") or any(char in path for char in "\\:\0")
    is_secret = names[-1].startswith(".env") or ".git" in names or "node_modules" in names
    return not (is_outside or is_secret)
