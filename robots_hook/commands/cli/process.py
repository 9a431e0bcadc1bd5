"""The start and the end of the process, which are a tenth of a usual run."""

import atexit
import gc
import os
from collections.abc import Callable


def run() -> int:
    """The entry point of `robots-hook`."""
    return as_whole_process(_command_line)


def as_whole_process(work: Callable[[], int]) -> int:
    """Do the process's only work. At its exit, Python is spared the taking apart of each module."""
    status: int | None = None

    def end() -> None:
        if status is not None:
            os._exit(status)  # `show` and `warn` leave nothing in a buffer

    atexit.register(end)  # the first to register runs last, after every clean-up
    gc.set_threshold(1_000_000)  # imports and large files make many objects, and next to no cycles
    status = work()
    return status


def _command_line() -> int:
    from robots_hook.commands.cli.main import main

    return main()
