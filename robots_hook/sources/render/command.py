"""Running the user's command within a time limit, and leaving nothing of it running."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import IO

from robots_hook import limits
from robots_hook.errors import CheckError
from robots_hook.sources.disk import read_stream

_ERROR_BYTES = 4000
# Git sets these for a hook. Inherited, they would aim the command at the user's repository.
_REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_WORK_TREE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
)


class RenderError(CheckError):
    def __init__(self, what: str, error_output: str) -> None:
        super().__init__(f"the --render command {what}", detail=error_output)
        self.what = what


def run_command(command: str, folder: str, seconds: float) -> bytes:
    """What it prints. It runs in the platform's shell, as typed."""
    env = {key: value for key, value in os.environ.items() if key not in _REPOSITORY_VARIABLES}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            env=env | {"PWD": folder},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            start_new_session=True,
        )
        try:
            fault = _wait(process, seconds, output, errors)
        finally:
            _stop(process)
        output.seek(0)
        data = read_stream(output)
        if fault or not data.strip():
            errors.seek(max(_size(errors) - _ERROR_BYTES, 0))
            raise RenderError(fault or "printed nothing", errors.read().decode("utf-8", "replace"))
    return data


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _wait(process: subprocess.Popen[bytes], seconds: float, *outputs: IO[bytes]) -> str | None:
    deadline = time.monotonic() + seconds
    while process.poll() is None:
        if time.monotonic() > deadline:
            return f"passed its time limit of {seconds:g} seconds (--render-timeout)"
        if max(map(_size, outputs)) > limits.FILE_BYTES:
            return f"printed more than the size limit of {limits.FILE_BYTES >> 20} MiB"
        time.sleep(0.01)
    return f"failed with exit status {process.returncode}" if process.returncode else None


def _stop(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(("taskkill", "/F", "/T", "/PID", str(process.pid)), capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
