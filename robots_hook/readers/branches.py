"""Running a generator once for each way through its conditions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from robots_hook import limits
from robots_hook.readers.conditions import TEXT, Condition, Environment, Production, Way, conflicts
from robots_hook.readers.document import Place
from robots_hook.readers.lines import SourceLine
from robots_hook.readers.marks import without_places
from robots_hook.readers.source import Unreadable
from robots_hook.robots.protocol.lines import FILE_KEYS


class Run(NamedTuple):
    """One way through a generator."""

    way: Way
    text: str = ""  # with marks
    asked_at: Mapping[str, Place] = {}
    status: int = 200
    lines: Callable[[], list[SourceLine]] = list  # its lines with their places, which cost more
    failure: Unreadable | None = None
    is_switched_off: bool = False  # a plug-in that writes no robots.txt
    is_left_out: bool = False  # a way of another stage, past the limit on runs
    name: str = ""  # of the constant that holds it, for text in code


def text_run(number: int, name: str, lines: Sequence[SourceLine]) -> Run:
    """One of the texts among which code chooses, as if a setting chose it."""
    way = (Condition(TEXT, (number, name), True),)
    text = "".join(line.text + "\n" for line in lines)
    return Run(way, text, {TEXT: lines[0].place}, lines=lambda: list(lines), name=name)


class Branch(NamedTuple):
    """The runs that give the same rules."""

    run: Run  # the first of them that production may take
    ways: tuple[Way, ...]
    conditions: Way
    varying: set[str]  # the lines on which production's runs differ
    is_production: bool


def explore(run: Callable[[Environment], Run]) -> list[Run]:
    """Run each way, production's first. Other stages' ways past the limit count as failures."""
    plans: list[Way] = [()]
    other_stages: list[Way] = []
    runs: list[Run] = []
    while (plans or other_stages) and len(runs) < limits.GENERATOR_RUNS:
        plan = (plans or other_stages).pop()
        runs.append(run(Environment(plan)))
        new = [condition for condition in runs[-1].way if condition not in plan]
        for at, condition in enumerate(new):
            other = (*plan, *new[:at], condition.negated)
            if Production([other]).may_take(other):
                plans.append(other)
            else:
                other_stages.append(other)
    too_many = Unreadable(f"it has more than {limits.GENERATOR_RUNS} ways through its conditions")
    if plans:
        raise too_many
    return runs + [Run(plan, failure=too_many, is_left_out=True) for plan in other_stages]


def production_runs(runs: Sequence[Run]) -> list[Run]:
    """The runs that production may take, less those that fail where another gives a file."""
    production = Production(run.way for run in runs)
    taken = [run for run in runs if production.may_take(run.way)]
    answering = [run for run in taken if not run.failure and not run.is_switched_off]
    failures = [run.failure for run in taken if run.failure]
    if failures and not answering:
        raise failures[0]
    return [run for run in answering if run.status < 400] or answering[:1]


def branches(runs: Sequence[Run]) -> list[Branch]:
    """Join the runs whose rules are the same. Production's come first."""
    alike, production = with_same_rules(runs), Production(run.way for run in runs)
    if sum(production.may_take(same[0].way) for same in alike) > limits.GENERATOR_OUTPUTS:
        raise Unreadable(f"it has more than {limits.GENERATOR_OUTPUTS} different outputs")
    deciding = _deciding_settings(alike)
    return [_joined(same, deciding, production) for same in alike]


def with_same_rules(runs: Sequence[Run]) -> list[list[Run]]:
    """The runs of each branch. The first one stands for the others."""
    live = production_runs(runs)
    if not live:
        return []
    production = Production(run.way for run in runs)
    staged = [
        run
        for run in runs
        if not (production.may_take(run.way) or run.failure or run.is_switched_off)
    ]
    alike: dict[tuple[str, ...], list[Run]] = {}
    for run in (*live, *staged):
        rules = [line for line in _lines(run) if not _is_for_no_group(line)]
        alike.setdefault((str(max(run.status, 399)), *rules), []).append(run)
    return list(alike.values())


def _is_for_no_group(line: str) -> bool:
    """Whether a line is a comment, or a record such as `Sitemap`."""
    return line.startswith("#") or line.partition(":")[0].strip().lower() in FILE_KEYS


def _deciding_settings(alike: Iterable[Sequence[Run]]) -> set[str]:
    """The settings whose value alone can change the rules."""
    return {
        differing[0]
        for some, others in combinations(alike, 2)
        for one in some
        for other in others
        if len(differing := conflicts(one.way, other.way)) == 1
    }


def _joined(runs: Sequence[Run], deciding: set[str], production: Production) -> Branch:
    def narrowed(some: Iterable[Run]) -> list[Way]:
        """The ways of some runs, with only the conditions that decide something."""
        ways = (tuple(asked for asked in run.way if asked.setting in deciding) for run in some)
        return list(dict.fromkeys(ways))

    live = [run for run in runs if production.may_take(run.way)]
    told = [production.unsettled(way) for way in narrowed(live)] or narrowed(runs)
    shared = tuple(condition for condition in told[0] if all(condition in way for way in told))
    varying = {line for run in live[1:] for line in set(_lines(runs[0])) - set(_lines(run))}
    return Branch(
        run=runs[0],
        ways=tuple(narrowed(runs)),
        conditions=shared or min(told, key=len),
        varying=varying,
        is_production=bool(live),
    )


def _lines(run: Run) -> list[str]:
    lines = (line.strip() for line in without_places(run.text).splitlines())
    return [line for line in lines if line]
