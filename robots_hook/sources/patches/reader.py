"""A patch's text to its files and hunks.

unidiff reads the hunks, but only those of a file that is asked for: it takes forty times their size
in memory. The headers are read here, since it leaves git's quoting in place.
"""

import codecs
import re
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from robots_hook import limits
from robots_hook.errors import CheckError, LimitError
from robots_hook.quoting import character_name, code
from robots_hook.robots.protocol.lookalikes import first_unseen
from robots_hook.sources.patches.sections import damaged, sections

_NO_FILE = "/dev/null"


class Hunk(NamedTuple):
    old_start: int  # how many lines stand before it
    new_start: int
    old: list[str]
    new: list[str]
    leading: int  # lines of context
    trailing: int


class FilePatch(NamedTuple):
    old_path: str | None
    new_path: str | None
    body: memoryview  # its hunks, as text
    is_git: bool = False  # its paths are then exact, and from the root
    old_id: str | None = None
    new_id: str | None = None
    is_copy: bool = False
    is_binary: bool = False
    old_is_link: bool = False
    new_is_link: bool = False

    def hunks(self) -> list[Hunk]:
        limits.check_size(len(self.body))
        text = bytes(self.body)
        if text.count(b"\n") > 2 * limits.LINES:
            raise LimitError(f"the patch of {self.new_path} passes the limit on a file's lines")
        try:
            files = PatchSet("\n".join(["--- a", "+++ b", *trimmed_lines(text), ""]))
        except (UnidiffParseError, ValueError) as error:
            raise damaged(code(str(error).strip())) from None
        return [hunk for file in files for hunk in _hunks(file)]


def read_patch(data: bytes) -> list[FilePatch]:
    if len(data) > limits.PATCH_BYTES:
        raise LimitError(f"the patch is larger than the limit of {limits.PATCH_BYTES >> 20} MiB")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise CheckError("the patch is UTF-16; write it with `git diff --output=FILE`")
    if re.fullmatch(rb"(?:\xef\xbb\xbf)?\s*", data):
        return []
    if b"\r" in data and data.find(b"\n", 0, -1) < 0:
        raise CheckError("the patch's lines end in a bare CR; save it with LF or CRLF")
    found = []
    for section in sections(data):
        read = _git_file if section.is_git else _plain_file
        found.append(read(section.header, memoryview(data)[section.start : section.stop]))
    if any("\0" in f"{file.old_path}{file.new_path}" for file in found):
        raise damaged("a path in it holds a NUL byte")
    if not found:
        odd = first_unseen(data[:10_000].decode("utf-8-sig", "surrogateescape"))
        cause = (
            f": it holds {character_name(odd)}" if odd else "; make it with `git diff` or `diff -u`"
        )
        raise CheckError(f"the patch is not a unified diff{cause}")
    return found


def trimmed_lines(data: bytes) -> list[str]:
    """Lines without their ends, which decide no verdict, and which editors and mailers change."""
    return [
        line.rstrip(" \t\r") for line in data.decode("utf-8-sig", "surrogateescape").split("\n")
    ]


def _plain_file(header: list[str], body: memoryview) -> FilePatch:
    def path(named: str, is_empty: object) -> str | None:
        name, _, timestamp = named.partition("\t")
        # `diff -N` dates a file that does not exist to the epoch.
        absent = is_empty and timestamp.startswith(("1970-01-01", "1969-12-31"))
        return None if absent or name == _NO_FILE else _unquote(name)

    text = "\n".join(header)
    if binary := re.search(r"(?m)^Binary files (.+?) and (.+) differ", text):
        return FilePatch(path(binary[1], False), path(binary[2], False), body, is_binary=True)
    names = re.search(r"(?m)^--- (.+)\n\+\+\+ (.+)", text)
    if not names or not body:
        raise damaged("a file in it has no hunk")
    is_new, is_gone = re.match(rb"@@ -0,0 ", body), re.match(rb"@@ \S+ \+0,0 ", body)
    return FilePatch(path(names[1], is_new), path(names[2], is_gone), body)


def _git_file(header: list[str], body: memoryview) -> FilePatch:
    names, text = header[0].removeprefix("diff --git "), "\n".join(header)
    is_binary = bool(re.search(r"(?m)^(Binary files |GIT binary patch$)", text))
    facts = dict(re.findall(r"(?m)^((?:rename|copy) (?:from|to)|\w+(?: file)? mode) (.+)$", text))
    index = re.search(r"(?m)^index ([0-9a-f]+)\.\.([0-9a-f]+)(?: (\d+))?", text)
    old_id, new_id, mode = index.groups() if index else (None, None, None)
    is_new, is_deleted = "new file mode" in facts, "deleted file mode" in facts
    needs_no_hunk = is_binary or is_new or is_deleted or (facts and old_id == new_id)
    if not body and (not needs_no_hunk or re.search(r"(?m)^(---|\+\+\+|@@) ", text)):
        raise damaged(f"no hunk follows {code(names)}")
    paths = _git_paths(names, facts)
    if not paths:  # `git diff --no-index` of two names
        return _plain_file(header, body)
    return FilePatch(
        None if is_new else paths[0],
        None if is_deleted else paths[1],
        body,
        is_git=True,
        old_id=old_id,
        new_id=new_id,
        is_copy="copy from" in facts,
        is_binary=is_binary,
        old_is_link="120000" in (mode, facts.get("deleted file mode")),
        new_is_link="120000" in (mode, facts.get("new file mode")),
    )


def _git_paths(names: str, facts: dict[str, str]) -> tuple[str, str] | None:
    for verb in ("rename", "copy"):
        if f"{verb} from" in facts and f"{verb} to" in facts:
            return _unquote(facts[f"{verb} from"]), _unquote(facts[f"{verb} to"])
    # One path stands twice, behind prefixes such as `a/` and `b/` or none.
    for space in re.finditer(" ", names[:10_000]):
        old, new = _unquote(names[: space.start()]), _unquote(names[space.end() :])
        if old == new:
            return old, new
        if "/" in old and old.partition("/")[2] == new.partition("/")[2]:
            return old.partition("/")[2], old.partition("/")[2]
    return None


def _unquote(name: str) -> str:
    if len(name) < 2 or name[0] != '"' or name[-1] != '"':
        return name
    controls = dict(zip(b"abtnvfr", b"\a\b\t\n\v\f\r", strict=True))

    def unescape(match: re.Match[bytes]) -> bytes:
        escape = match[1]
        return bytes([int(escape, 8) if len(escape) == 3 else controls.get(escape[0], escape[0])])

    quoted = name[1:-1].encode("utf-8", "surrogateescape")
    return re.sub(rb"\\([0-3][0-7]{2}|.)", unescape, quoted).decode("utf-8", "surrogateescape")


def _hunks(file: PatchedFile) -> list[Hunk]:
    hunks = []
    for hunk in file:
        lines = [line for line in hunk if line.line_type in ("+", "-", " ")]
        marks = "".join(line.line_type for line in lines)
        hunks.append(
            Hunk(
                # A side with no lines names the line above the hunk.
                old_start=hunk.source_start - 1 if hunk.source_length else hunk.source_start,
                new_start=hunk.target_start - 1 if hunk.target_length else hunk.target_start,
                old=[line.value.removesuffix("\n") for line in lines if not line.is_added],
                new=[line.value.removesuffix("\n") for line in lines if not line.is_removed],
                leading=len(marks) - len(marks.lstrip(" ")),
                trailing=len(marks) - len(marks.rstrip(" ")),
            )
        )
    return hunks
