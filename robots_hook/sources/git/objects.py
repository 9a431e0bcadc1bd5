"""Revisions and file contents, through GitPython's command wrapper.

Its object model is not used: it misreads `GIT_INDEX_FILE`, index version 4, split indexes and
SHA-256 repositories.
"""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from subprocess import PIPE
from typing import Any

from git import Git

from robots_hook import limits
from robots_hook.errors import CheckError
from robots_hook.sources.disk import read_stream
from robots_hook.sources.git.errors import failure
from robots_hook.wording import code


class Objects:
    def __init__(self, root: str, environment: Mapping[str, str]) -> None:
        self._git = Git(root)
        self._git.update_environment(**environment)
        self._batch: Any = None

    def attempt(
        self, *arguments: str, env: Mapping[str, str] | None = None, given: bytes = b""
    ) -> tuple[int, bytes, str]:
        """Exit status, output and error output."""
        with tempfile.TemporaryFile() as standard_input:
            standard_input.write(given)
            standard_input.seek(0)
            result: tuple[int, bytes, str] = self._git.execute(
                ["git", *arguments],
                istream=standard_input,
                env=env,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
            )
        return result

    def run(
        self, *arguments: str, env: Mapping[str, str] | None = None, given: bytes = b""
    ) -> bytes:
        status, output, errors = self.attempt(*arguments, env=env, given=given)
        if status:
            raise failure(arguments[0], errors)
        return output

    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def find(self, revision: str, kind: str = "commit") -> str | None:
        if revision.startswith("-"):
            return None
        verify = ("rev-parse", "-q", "--verify", "--end-of-options")
        status, output, _ = self.attempt(*verify, f"{revision}^{{{kind}}}")
        return None if status else output.decode().strip()

    def commit(self, revision: str) -> str:
        if found := self.find(revision):
            return found
        remedy = "check its spelling, or `git fetch` it"
        if self.is_shallow():
            remedy = (
                "this clone is shallow, so fetch it, with `git fetch --unshallow origin BRANCH`"
            )
        raise CheckError(f"unknown revision {code(revision)}: {remedy}")

    def blob(self, object_id: str, path: str) -> bytes:
        """Cut one byte past the size limit. One process serves all reads; GitPython's own reader
        of it refuses SHA-256 ids."""
        if self._batch is None:
            self._batch = self._git.cat_file("--batch", istream=PIPE, as_process=True)
        batch, self._batch = self._batch, None
        batch.stdin.write(f"{object_id}\n".encode())
        batch.stdin.flush()
        header = batch.stdout.readline().split()
        size = int(header[2]) if len(header) == 3 else -1
        if size > limits.FILE_BYTES:
            return read_stream(batch.stdout)
        data: bytes = batch.stdout.read(size + 1)
        if size < 0 or len(data) <= size:
            raise CheckError(f"cannot read {path}: git object {object_id} is missing or damaged")
        self._batch = batch
        return data[:-1]
