"""Runs the command in the test's own process, with the folder, environment and streams of a new one.

To start Python, import the package and compile its patterns takes longer than most checks do.
"""

import io
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from robots_hook import limits
from robots_hook.commands.cli.main import main

SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)
]


def run(arguments, cwd, env, stdin):
    """Run `robots-hook ARGUMENTS`, and return what `subprocess.run` would."""
    out, err = _stream(), _stream()
    with pytest.MonkeyPatch.context() as patch, _restoring_the_process():
        patch.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        patch.setattr(sys, "argv", ["robots-hook", *arguments])
        patch.setattr(sys, "stdin", _stream(stdin))
        patch.setattr(sys, "stdout", out)
        patch.setattr(sys, "stderr", err)
        patch.setattr(limits, "RETRY_PAUSES", (0.01, 0.01))  # a cold run has the real ones
        try:
            status = main()
        except SystemExit as stop:
            status = stop.code or 0
    return subprocess.CompletedProcess(arguments, status, _written(out), _written(err))


def _stream(data=b""):
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")


def _written(stream):
    stream.flush()
    return stream.buffer.getvalue()


@contextmanager
def _restoring_the_process():
    """Undo what the command sets up for a process that is about to end."""
    environment = dict(os.environ)
    handlers = {number: signal.getsignal(number) for number in SIGNALS}
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(environment)
        for number, handler in handlers.items():
            signal.signal(number, handler)
