"""What a command is asked to do. The command line and the Action each build one."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from robots_hook import limits
from robots_hook.config.settings import CONFIG_NAME, DEFAULTS, Config
from robots_hook.errors import CheckError
from robots_hook.plugins import rule_ids
from robots_hook.sources.disk import find_root, inside, read_file
from robots_hook.sources.snapshot import ChangeSet, Snapshot


class ConfigChoice(NamedTuple):
    """What the command line says about the configuration."""

    file: str | None = None
    require_signal: bool = False

    def on_disk(self) -> Config:
        path = os.path.join(find_root() or os.curdir, CONFIG_NAME)
        return self._settle(read_file(path) if not self.file and os.path.exists(path) else None)

    def of(self, snapshot: Snapshot) -> Config:
        return self._settle(None if self.file else snapshot.read(CONFIG_NAME))

    def of_parents(self, change: ChangeSet, after: Config) -> list[Config]:
        path = inside(find_root() or os.curdir, self.file) if self.file else CONFIG_NAME
        return [
            self._former(parent.snapshot, path) if path and path in parent.changed else after
            for parent in change.parents
        ]

    def _former(self, snapshot: Snapshot, path: str) -> Config:
        """An earlier configuration. A broken one counts as none, so that its repair can pass."""
        try:
            return self._read(snapshot.read(path))
        except CheckError:
            return self._read(None)

    def _settle(self, data: bytes | None) -> Config:
        return self._read(read_file(self.file) if self.file else data)

    def _read(self, data: bytes | None) -> Config:
        config = DEFAULTS
        if data:
            from robots_hook.config.reader import read_config

            config = read_config(data, self.file or CONFIG_NAME, rule_ids())
        return config._replace(require_signal=config.require_signal or self.require_signal)


class Staged(NamedTuple):
    """HEAD against the index, or with `on_disk` against the working tree."""

    on_disk: bool = False


class Range(NamedTuple):
    """What merging the head into the base would change."""

    base: str
    head: str = "HEAD"


class Push(NamedTuple):
    """A branch that replaces another."""

    old: str | None  # None: the remote has none of its commits
    new: str
    default_branch: str | None = None  # what it has is older; else it is found from the next two
    remote: str = ""
    destination: str = ""


class Patch(NamedTuple):
    file: str  # `-` for standard input


class Pair(NamedTuple):
    old: str
    new: str


class Render(NamedTuple):
    command: str
    seconds: float = limits.RENDER_SECONDS


class HookRun(NamedTuple):
    """A run by pre-commit, which puts a list of files behind the hook's arguments."""

    by_git: bool  # git is committing or pushing; else someone typed `pre-commit run`
    is_flagged: bool = True  # with `--pre-commit`, as our own manifest has it
    arguments: Sequence[str] = ()  # of the command, by which its entry is found


class Request(NamedTuple):
    change: Staged | Range | Push | Patch | Pair = Staged()
    paths: Sequence[str] = ()  # as typed, from the current folder
    config: ConfigChoice = ConfigChoice()
    render: Render | None = None
    hook: HookRun | None = None
    runs_programs: bool = True
