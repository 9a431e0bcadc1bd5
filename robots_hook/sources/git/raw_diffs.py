"""What git's diffs print with `--raw`."""

from collections.abc import Iterator

from robots_hook.sources.git.objects import Entry
from robots_hook.sources.git.process import split_paths

RAW_DIFF = (
    "--raw",
    "-z",
    "--no-renames",
    "--no-abbrev",
    "--no-ext-diff",
    "--ignore-submodules=dirty",
)


def read_changes(output: bytes) -> Iterator[tuple[str, Entry, Entry, str]]:
    """Each path of one diff, with its entries before and after, and its status."""
    fields = split_paths(output)
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        yield path, *_read_facts(facts)


def read_commit_diffs(output: bytes) -> list[tuple[str, dict[str, tuple[Entry, Entry]]]]:
    """Each commit that `diff-tree --stdin` prints, with each path's entries before and after."""
    diffs: list[tuple[str, dict[str, tuple[Entry, Entry]]]] = []
    diff: dict[str, tuple[Entry, Entry]] = {}
    fields = iter(split_paths(output))
    for field in fields:
        if field.startswith(":"):
            diff[next(fields)] = _read_facts(field)[:2]
        else:
            diff = {}
            diffs.append((field, diff))
    return diffs


def _read_facts(facts: str) -> tuple[Entry, Entry, str]:
    """The entries before and after, and the status."""
    old_mode, new_mode, old_id, new_id, status = facts[1:].split()
    return Entry(old_mode, old_id), Entry(new_mode, new_id), status
