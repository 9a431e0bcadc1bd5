"""Writing a fixed file."""

from __future__ import annotations

import os
import shutil
import tempfile

from robots_hook.errors import CheckError
from robots_hook.sources.disk import find_root, inside, read_file


def real_target(path: str) -> str:
    """The file that a write to this path would reach."""
    root, target = find_root() or os.getcwd(), os.path.realpath(path)
    named_inside = os.path.abspath(path).startswith(os.path.join(root, ""))
    if (os.path.islink(path) or named_inside) and inside(root, target) is None:
        raise CheckError(f"{path} links outside the repository, so it is not rewritten")
    return target


def rewrite(path: str, old: bytes, new: bytes) -> None:
    """All or nothing, with the file's mode, and only if it is still as it was read."""
    target = real_target(path)
    try:
        with tempfile.TemporaryDirectory(
            prefix=".robots-hook-", dir=os.path.dirname(target)
        ) as folder:
            draft = os.path.join(folder, "draft")
            with open(draft, "wb") as file:
                file.write(new)
                file.flush()
                os.fsync(file.fileno())
            shutil.copymode(target, draft)
            if read_file(target) != old:
                raise CheckError(f"{path} changed while it was being fixed; run it again")
            os.replace(draft, target)
    except OSError as error:
        raise CheckError(f"cannot write {path}: {error.strerror}") from None
