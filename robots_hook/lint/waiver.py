"""One waiver, as a value. `waivers.py` reads them, and says which of them count."""

from functools import lru_cache
from typing import NamedTuple

from robots_hook.robots.protocol.groups import Group
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.patterns import read_rule


class Waiver(NamedTuple):
    rule: str
    reason: str
    paths: tuple[str, ...]
    tokens: frozenset[str] | None  # None: the whole file
    line: Line | None = None  # None: in the configuration
    group: Group | None = None
    file: str = ""  # the page or the layout that holds it

    @property
    def has_placeholder(self) -> bool:
        return self.reason.strip("<>[]{}.\"'` ").upper() == "REASON"

    def continues(self, older: "Waiver") -> bool:
        """Whether it is the same waiver, though its group may have other names now."""
        if (self.rule, self.reason, self.globs) != (older.rule, older.reason, older.globs):
            return False
        if self.tokens and older.tokens:
            return not self.tokens.isdisjoint(older.tokens)
        return self.tokens == older.tokens

    @property
    def globs(self) -> frozenset[str]:
        return _globs(self.paths)


@lru_cache(maxsize=256)
def _globs(paths: tuple[str, ...]) -> frozenset[str]:
    return frozenset(rule.glob for rule in map(read_rule, paths) if rule)
