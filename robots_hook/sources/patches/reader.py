"""A patch's text to its files and hunks.

unidiff reads the hunks. The headers are read here, since it leaves git's quoting in place and
takes text that is no diff, or a combined diff, for an empty one.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from robots_hook import limits
from robots_hook.errors import CheckError, LimitError
from robots_hook.protocol.lookalikes import first_unseen
from robots_hook.wording import character_name, code

_NO_FILE = "/dev/null"
_MAIL = r"(?m)^(?=From [0-9a-f]{40,64} )"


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
    hunks: list[Hunk]
    is_git: bool = False  # its paths are then exact, and from the root
    old_id: str | None = None
    new_id: str | None = None
    is_copy: bool = False
    is_binary: bool = False
    old_is_link: bool = False
    new_is_link: bool = False


def read_patch(data: bytes) -> list[FilePatch]:
    if len(data) > limits.PATCH_BYTES:
        raise LimitError(f"the patch is larger than the limit of {limits.PATCH_BYTES >> 20} MiB")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise CheckError("the patch is UTF-16; write it with `git diff --output=FILE`")
    text = "\n".join(trimmed_lines(data))
    if not text.strip():
        return []
    if "\r" in text and "\n" not in text.strip():
        raise CheckError("the patch's lines end in a bare CR; save it with LF or CRLF")
    if re.search(r"(?m)^(diff --(cc|combined) |@@@ )", text):
        raise CheckError("the patch is a combined diff of a merge; use --base and --head instead")
    if only := re.search(r"(?mi)^Only in .*: (robots[^/\n]*\.txt)$", text):
        raise CheckError(
            f"the patch leaves out {code(only[1])}, which one side lacks; use `diff -N`"
        )
    found = [each for mail in re.split(_MAIL, text) for each in _files(mail)]
    if any("\0" in f"{each.old_path}{each.new_path}" for each in found):
        raise CheckError("the patch is damaged: a path in it holds a NUL byte")
    if not found:
        raise CheckError(f"the patch is not a unified diff{_likely_cause(text)}")
    return found


def trimmed_lines(data: bytes) -> list[str]:
    """Without what ends them, which decides no verdict, and which editors and mailers change."""
    return [
        line.rstrip(" \t\r") for line in data.decode("utf-8-sig", "surrogateescape").split("\n")
    ]


def _likely_cause(text: str) -> str:
    if "\x1b[" in text:
        return ": it holds colour codes; use `git diff --no-color`"
    if odd := first_unseen(text[:10_000]):
        return f": it holds {character_name(odd)}"
    return "; make it with `git diff` or `diff -u`"


def _files(mail: str) -> Iterator[FilePatch]:
    preamble, *sections = re.split(r"(?m)^diff --git ", mail)
    # Above a mail's first `diff --git` stands its message, which may quote a diff.
    if not (sections and re.match("(From|commit) ", preamble)):
        yield from map(_plain_file, _parse(preamble))
    for section in sections:
        yield from _git_files(section)


def _parse(text: str) -> list[PatchedFile]:
    try:
        files = list(PatchSet(text if text.endswith("\n") else text + "\n"))
    except (UnidiffParseError, ValueError) as error:
        odd = first_unseen(str(error))
        cause = f"; it holds {character_name(odd)}" if odd else ""
        raise CheckError(f"the patch is damaged: {code(str(error).strip())}{cause}") from None
    if any(not file and not file.is_binary_file for file in files):
        raise CheckError("the patch is damaged: a file in it has no hunk")
    lines = text.split("\n")
    for hunk in (hunk for file in files for hunk in file):
        # unidiff takes what runs past a hunk's stated length for a comment.
        last = max((line.diff_line_no or 0 for line in hunk), default=0)
        if re.match(r"[+ ]|-(?!-(- |$))", "".join(lines[last : last + 1])):
            raise CheckError("the patch is damaged: a hunk is longer than its header says")
    return files


def _plain_file(file: PatchedFile) -> FilePatch:
    def path(name: str, timestamp: str | None) -> str | None:
        # `diff -N` dates a file that does not exist to the epoch.
        absent = name == _NO_FILE or (timestamp or "").startswith(("1970-01-01", "1969-12-31"))
        return None if absent else _unquote(name)

    old_path = path(file.source_file, file.source_timestamp if file.is_added_file else None)
    new_path = path(file.target_file, file.target_timestamp if file.is_removed_file else None)
    return FilePatch(old_path, new_path, _hunks(file), is_binary=file.is_binary_file)


def _git_files(section: str) -> Iterator[FilePatch]:
    header, *rest = re.split(r"(?m)^(?=--- |GIT binary patch$)", section, maxsplit=1)
    is_binary = bool(re.search(r"(?m)^Binary files ", header)) or "".join(rest).startswith("GIT")
    files = [] if is_binary else _parse("".join(rest))
    facts = dict(re.findall(r"(?m)^((?:rename|copy) (?:from|to)|\w+(?: file)? mode) (.+)$", header))
    index = re.search(r"(?m)^index ([0-9a-f]+)\.\.([0-9a-f]+)(?: (\d+))?", header)
    old_id, new_id, mode = index.groups() if index else (None, None, None)
    names = header.partition("\n")[0]
    is_new, is_deleted = "new file mode" in facts, "deleted file mode" in facts
    is_whole = files or is_binary or is_new or is_deleted or (facts and old_id == new_id)
    if not is_whole or re.search(r"(?m)^(@@|\+\+\+) ", header):
        raise CheckError(f"the patch is damaged: no hunk follows {code(names)}")
    paths = _git_paths(names, facts)
    if not paths:  # `git diff --no-index` of two names
        yield from map(_plain_file, files or _parse(header.partition("\n")[2]))
        return
    yield FilePatch(
        None if is_new else paths[0],
        None if is_deleted else paths[1],
        _hunks(files[0]) if files else [],
        is_git=True,
        old_id=old_id,
        new_id=new_id,
        is_copy="copy from" in facts,
        is_binary=is_binary,
        old_is_link="120000" in (mode, facts.get("deleted file mode")),
        new_is_link="120000" in (mode, facts.get("new file mode")),
    )
    yield from map(_plain_file, files[1:])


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
                hunk.source_start - bool(hunk.source_length),
                hunk.target_start - bool(hunk.target_length),
                [line.value.removesuffix("\n") for line in lines if not line.is_added],
                [line.value.removesuffix("\n") for line in lines if not line.is_removed],
                leading=len(marks) - len(marks.lstrip(" ")),
                trailing=len(marks) - len(marks.rstrip(" ")),
            )
        )
    return hunks
