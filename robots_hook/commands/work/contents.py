"""Which of a change's files may matter, as a quick search of their content shows."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from robots_hook.config.names import NOINDEX, RULE_KEY, USER_AGENT, has_usual_name, is_data
from robots_hook.sources.snapshot import ChangeSet


class Contents(NamedTuple):
    with_mention: Sequence[str]  # changed files that may hold robots.txt or `noindex`
    with_agent: Collection[str]  # changed or passed files with a `User-agent` line
    with_rules: Collection[str]  # those of them that may have a rule too


def search_contents(change: ChangeSet, passed: Iterable[str]) -> Contents:
    """Let git search the changed files, and the others that pre-commit passed."""
    unusual = [path for path in change.changed if not (has_usual_name(path) or is_data(path))]
    with_mention = sorted(change.containing(f"{USER_AGENT}|{NOINDEX}", unusual))
    with_agent = change.containing(USER_AGENT, with_mention)
    with_rules = change.containing(RULE_KEY, sorted(with_agent))
    unchanged = [path for path in passed if path not in change.changed]
    unchanged_with_agent = change.after.containing(USER_AGENT, unchanged)
    return Contents(
        with_mention=with_mention,
        with_agent=with_agent.union(unchanged_with_agent),
        with_rules=with_rules.union(unchanged_with_agent),
    )
