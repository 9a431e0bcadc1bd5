"""Running a program, and answering what it asks for as it goes."""

import re
from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from robots_hook import limits
from robots_hook.config.names import is_script
from robots_hook.readers.branches import Run, explore, with_same_rules
from robots_hook.readers.conditions import TRUTH, Environment, Way, pinned_value
from robots_hook.readers.document import Place
from robots_hook.readers.lines import literal_lines
from robots_hook.readers.marks import (
    may_equal,
    name_of,
    place_mark,
    unknown,
    without_marks,
    without_places,
)
from robots_hook.readers.programs.engine import Engine, thrown
from robots_hook.readers.programs.locate import Locator
from robots_hook.readers.programs.lookups import Lookups, Question
from robots_hook.readers.programs.side_effects import mentions, side_effects_of
from robots_hook.readers.programs.syntax import FUNCTIONS, Module, descendants, text_of, tokens
from robots_hook.readers.programs.translate import NodeRef, Translator
from robots_hook.readers.source import Files, SourceFile, Unreadable, out_of_steps

_STEPS_PER_QUESTION = 5
_MOST_REMEMBERED = 64


class _Remembered(NamedTuple):
    """What a program gave. It gives the same while each of its questions has the same answer."""

    asked: Mapping[Question, object]
    modules: Mapping[str, Module]
    answers: list[list[Run]] | Unreadable


@lru_cache(maxsize=_MOST_REMEMBERED)
def _earlier_runs(*program: Hashable) -> deque[_Remembered]:
    """What one program gave so far. Both sides of a change, and most commits, have the same."""
    return deque(maxlen=_MOST_REMEMBERED)


class Program:
    """Runs a module. A `work` is a JavaScript function from its exports and the tools to a text."""

    def __init__(self, main: SourceFile, files: Files) -> None:
        self._main, self._lookups = main, Lookups(main, files, self._spend)
        self.modules = self._lookups.modules
        self._refs: list[NodeRef] = []
        self._texts: list[tuple[SourceFile, int, int]] = []  # lines of files imported as text
        self._steps = 0
        self._environment = Environment(())
        self._sites: dict[str, int] = {}  # the statement in which each setting is first tested
        self._last: dict[Way, Place] = {}  # the statement with which each way ends
        self._tests: dict[str, Place] = {}
        self._engine = Engine(
            {
                "holds": lambda name, site: self._ask(name, TRUTH, site),
                "equals": self._ask,
                "may equal": may_equal,
                "may be pinned": self._may_be_pinned,
                "pinned": self._pinned,
                "spend": self._spend,
                "repository": self._lookups.ask,
                "module": self._facts,
                "statement": self._statement,
            }
        )

    def runs(self, work: str) -> list[Run]:
        """Each way through the program. One that stands for a branch has its lines' places."""
        return self._answers([work], with_places=True)[0]

    def answers(self, works: Sequence[str]) -> list[list[Run]]:
        """Each way through the program for each of several questions, with no places."""
        return self._answers(works, with_places=False)

    def _answers(self, works: Sequence[str], *, with_places: bool) -> list[list[Run]]:
        earlier = _earlier_runs(self._main.path, self._main.data, tuple(works), with_places)
        known = next((run for run in earlier if self._lookups.would_answer(run.asked)), None)
        if not known:
            known = self._explore_each(works, with_places=with_places)
            earlier.appendleft(known)
        self.modules.update({**known.modules, **self.modules})
        if isinstance(known.answers, Unreadable):
            raise known.answers
        return known.answers

    def _explore_each(self, works: Sequence[str], *, with_places: bool) -> _Remembered:
        answers: list[list[Run]] | Unreadable
        try:
            answers = self._engine.guarded(
                lambda: [self._explore(work, with_places=with_places) for work in works]
            )
        except Unreadable as failure:  # such as a limit, which is the slowest to reach
            answers = failure
        return _Remembered(dict(self._lookups.asked), dict(self.modules), answers)

    def _explore(self, work: str, *, with_places: bool) -> list[Run]:
        module = self._lookups.module(self._main)
        module.refuse_syntax_error(module.root)
        self._engine.evaluate(f"__forget(); globalThis.__work = {work}")
        runs = explore(self._run)
        if not with_places:
            return runs
        shown: set[Way] = set()
        with suppress(Unreadable):  # no run answers, so none needs its places
            shown = {same[0].way for same in with_same_rules(runs)}
        return [self._with_places(run) if run.way in shown else run for run in runs]

    def _run(self, environment: Environment) -> Run:
        result: Any = {"isRepeated": True}
        while result.get("isRepeated"):
            self._spend(_STEPS_PER_QUESTION)
            self._environment = environment.afresh()
            result = self._engine.run({"path": self._main.path})
        way, place = tuple(self._environment.way), self._place(result.get("site"))
        if "error" in result:
            return Run(way, failure=thrown(result["error"], place))
        if "text" not in result:
            return Run(way, is_switched_off=True)
        last = self._last[way] = place or self._main.place(0, len(self._main.text))
        asked_at = {
            condition.setting: self._test_of(condition.setting) or last for condition in way
        }
        return Run(way, _with_names(result), asked_at, int(result["status"]))

    def _with_places(self, run: Run) -> Run:
        """Take a way once more, with marks that show where each line is written."""
        self._environment = Environment(run.way)
        marked = _with_names(self._engine.run({"path": self._main.path, "isMarked": True}))
        # Marks could sway the program, so they count only where they left its text as it was.
        text = marked if without_places(marked) == run.text else run.text
        tests = list(run.asked_at.values())
        locator = Locator(self.modules, self._refs, self._texts, self._last[run.way], tests)
        return run._replace(lines=cache(partial(locator.lines, text)))

    def _spend(self, steps: int, site: int | None = None) -> None:
        self._steps += abs(steps)
        if self._steps > limits.GENERATOR_STEPS:
            raise out_of_steps(self._place(site))

    def _ask(self, name: str, value: object, site: int | None) -> bool:
        self._spend(_STEPS_PER_QUESTION + len(self._environment.way) // 4, site)
        answer = self._environment.ask(name_of(name), value)
        self._note_site(site)
        return answer

    def _may_be_pinned(self, name: str) -> bool:
        self._spend(1)
        return pinned_value(name) is not None

    def _pinned(self, name: str, site: int | None) -> object:
        self._spend(1, site)
        value = self._environment.pinned(name)
        self._note_site(site)
        return value

    def _note_site(self, site: int | None) -> None:
        if site is not None and self._environment.way:
            self._sites.setdefault(self._environment.way[-1].setting, site)

    def _place(self, site: int | None) -> Place | None:
        return None if site is None else self._refs[site].module.place(self._refs[site].node)

    def _test_of(self, setting: str) -> Place | None:
        """The expression that tests a setting, within the statement that was running."""
        if setting not in self._sites:
            return None
        if setting not in self._tests:
            self._tests[setting] = self._find_test(setting)
        return self._tests[setting]

    def _find_test(self, setting: str) -> Place:
        module, statement, _ = self._refs[self._sites[setting]]
        name, nodes = without_marks(setting), descendants(statement)
        if found := next((node for node in nodes if text_of(node) == name), None):
            is_compared = found.parent and found.parent.type.endswith("ary_expression")
            return module.place(found.parent if found.parent and is_compared else found)
        tests = filter(None, (node.child_by_field_name("condition") for node in nodes))
        return module.place(next(tests, statement))

    def _facts(self, path: str) -> dict[str, object]:
        file = self._lookups.read(path)
        tables = ("bindings", "exports", "effects", "filled", "vars")
        facts: dict[str, object] = {table_name: {} for table_name in tables}
        facts |= dict.fromkeys(("stars", "imports", "always", "callers", "hoisted"), ())
        if path.endswith("?raw"):
            return facts | {"text": file.text, "marked": "".join(self._marked_lines(file))}
        if path.endswith(".json"):
            return facts | {"json": file.text.lstrip("\ufeff")}
        if not is_script(path):
            return facts | {"isOpaque": True}
        module = self._lookups.module(file)
        hoisted = [at for at, node in enumerate(module.statements) if node.type in FUNCTIONS]
        return side_effects_of(module).facts | {
            "bindings": module.bindings,
            "exports": module.exports,
            "stars": module.stars,
            "imports": module.imports,
            "vars": dict.fromkeys(module.vars, True),
            "hoisted": hoisted,
        }

    def _marked_lines(self, file: SourceFile) -> Iterator[str]:
        for start, stop, text in literal_lines(file, 0, len(file.text)):
            self._texts.append((file, start, stop))
            yield text.replace(":", place_mark(f"t{len(self._texts) - 1}") + ":", 1)

    def _statement(self, path: str, number: int) -> str:
        module = self.modules[path]
        text = Translator(module, side_effects_of(module), self._refs).statement(number)
        return f"(function (__scope) {{ with (__scope) {{ {text}\n}} }})"

    def code(self) -> tuple[str, ...]:
        """The main file's code, and the declarations that it imports, without their layout."""
        found: list[str] = []
        pending, seen = [(self._main, "*")], set()
        self._steps = 0
        with suppress(Unreadable):
            for file, name in pending:
                if (file.path, name) not in seen:
                    seen.add((file.path, name))
                    pending += self._follow(file, name, found)
        return tuple(found) or (self._main.text,)

    def _follow(
        self, file: SourceFile, name: str, found: list[str]
    ) -> list[tuple[SourceFile, str]]:
        """Add the code behind one export to `found`, and return what that code imports."""
        self._spend(_STEPS_PER_QUESTION)
        if not is_script(file.path):
            found.append("".join(file.text.split()))
            return []
        module = self._lookups.module(file)
        effects = side_effects_of(module)
        is_whole = name == "*" or not (module.exports or module.stars)
        start = module.bindings if is_whole else filter(None, [module.exports.get(name)])
        names = effects.reached(start)
        declaring = {module.bindings.get(reached) for reached in names}
        declarations = set(module.bindings.values())
        for at, node in enumerate(module.statements):
            if is_whole or at in declaring or (at not in declarations and mentions(node) & names):
                found += tokens(node)
        imports = sorted(binding for binding in declaring if isinstance(binding, tuple))
        imports += [(source, name) for source in module.stars if name not in module.exports]
        found += [part for imported in imports for part in imported]
        files = (
            (self._lookups.resolver.resolve(file.path, source), key) for source, key in imports
        )
        return [(imported, key) for imported, key in files if imported]


def _with_names(result: Any) -> str:
    """A run's text, with each unknown's number replaced by its expression."""
    names = result["names"]

    def named(found: re.Match[str]) -> str:
        return unknown(names[int(found[1])] if found[1] and int(found[1]) < len(names) else "value")

    return re.sub("\ufdd0([0-9]{0,9})\ufdd1?|\ufdd1", named, result.get("text", ""))
