"""The blocks that tools mark as their own. Cloudflare adds one to a served file."""

import re
from typing import NamedTuple

from robots_hook.robots.edits.edit import apply, replace
from robots_hook.robots.protocol.lines import Line
from robots_hook.robots.protocol.robots import Robots

_NAMES = ("cloudflare managed content", "cloudflare bot preference sync")


class Managed(NamedTuple):
    first: int
    last: int
    origin: Robots  # the file without the block

    def holds(self, line: Line) -> bool:
        return self.first <= line.number <= self.last


def marked_lines(robots: Robots) -> set[int]:
    """The numbers of the lines from each `# BEGIN` or `# START` comment to its `# END`."""
    marked: set[int] = set()
    opened: list[int] = []
    for line in robots.lines:
        words = re.findall(r"[a-z]+", line.text.lower()) if line.is_comment else []
        outer = {*words[:1], *words[-1:]}
        if outer & {"begin", "start"}:
            opened.append(line.number)
        elif "end" in outer and opened:
            marked.update(range(opened.pop(), line.number + 1))
    return marked


def managed_block(robots: Robots) -> Managed | None:
    if b"cloudflare" not in robots.data.lower():
        return None
    marks = {" ".join(line.text.lower().split()): line.number for line in robots.lines}
    for title in _NAMES:
        first, last = marks.get(f"# begin {title}", 0), marks.get(f"# end {title}", 0)
        if 0 < first < last:
            origin = apply(robots, map(replace, robots.lines[first - 1 : last]))
            return Managed(first, last, Robots(origin))
    return None
