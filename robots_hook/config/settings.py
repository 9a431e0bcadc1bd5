"""The configuration as values."""

from typing import NamedTuple

from robots_hook.config.names import matches_any

CONFIG_NAME = ".robots-hook.toml"
RULE_SETTINGS = ("off", "note", "warning", "error")


class Promise(NamedTuple):
    """One promise. An `[[expect]]` table holds one for each path and each signal."""

    kind: str  # `disallow`, `allow`, `not-blocked` or `signals`
    subject: str  # a pattern, or a signal's key
    value: str  # the signal's value
    tokens: tuple[str, ...]
    roles: tuple[str, ...]
    files: tuple[str, ...]
    locked: bool = False  # nothing lifts it but a change of its own
    exceptions: tuple[str, ...] = ()  # the tokens of `except`
    carve_outs: tuple[str, ...] = ()  # for a `disallow`: the `allow` list of its own table

    @property
    def claim(self) -> str:
        """What is promised, apart from whom it is promised for."""
        return f"{self.kind} {self.subject} {self.value}"


class ConfiguredWaiver(NamedTuple):
    rule: str
    reason: str
    tokens: tuple[str, ...]
    paths: tuple[str, ...]
    files: tuple[str, ...]


class Config(NamedTuple):
    files: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    require_signal: bool = False
    severities: tuple[tuple[str, str], ...] = ()
    promises: tuple[Promise, ...] = ()
    waivers: tuple[ConfiguredWaiver, ...] = ()
    production: tuple[str, ...] = ()  # the globs of `[stages]`
    staging: tuple[str, ...] = ()

    def globs(self) -> list[tuple[str, str]]:
        """Each glob for files, with the key that holds it, in words."""
        lists = {
            "`files`": self.files,
            "`exclude`": self.exclude,
            "`[stages]`": (*self.production, *self.staging),
            "an `[[expect]]`": [glob for promise in self.promises for glob in promise.files],
            "a `[[waive]]`": [glob for waiver in self.waivers for glob in waiver.files],
        }
        return [(key, glob) for key, globs in lists.items() for glob in dict.fromkeys(globs)]

    def adds(self, path: str) -> bool:
        return matches_any(self.files, path)

    def excludes(self, path: str) -> bool:
        return matches_any(self.exclude, path)

    def severity(self, rule: str) -> str | None:
        return dict(self.severities).get(rule)


def applies_to(entry: Promise | ConfiguredWaiver, path: str) -> bool:
    return not entry.files or matches_any(entry.files, path)


DEFAULTS = Config()
