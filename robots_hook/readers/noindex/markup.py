"""`noindex` in markup: HTML, Astro, Svelte and Vue."""

import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

from robots_hook.readers.data import split_front_matter
from robots_hook.readers.noindex.directives import TAG_NAMES, Directive, says_noindex
from robots_hook.readers.noindex.scripts import Ask, content_in_production
from robots_hook.readers.source import SourceFile

_SVELTE_BLOCK = r"\{(#|:|/)(\w+)\s*([^}]*)\}"
_TEMPLATE_TEST = r"\{%|<[%?]|\{\{-?\s*(?:if|with|#)|@if"


class Element(NamedTuple):
    name: str  # as it is written
    start: int
    stop: int
    attributes: dict[str, str | None]
    tests: tuple[str, ...] | None  # that lead to it, in JavaScript. None: they are not known

    @property
    def is_robots_tag(self) -> bool:
        named = (self.attributes.get("name") or "").strip().lower()
        return self.name.lower() == "meta" and named in TAG_NAMES


class ElementParser(HTMLParser):
    """A file's elements, each with the tests of its framework's own syntax around it."""

    def __init__(self, text: str, ending: str = "html") -> None:
        super().__init__(convert_charrefs=True)
        self.elements: list[Element] = []
        self._ending = ending
        self.script, _, start = split_front_matter(text) if ending == "astro" else ("", "", 0)
        self._text = re.sub("[^\n]", " ", text[:start]) + text[start:]
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]
        self._open: list[str | None] = []  # Svelte's blocks, or Astro's expressions so far
        self._names: list[tuple[str, bool]] = []  # the open elements, and whether Vue tests them
        self.feed(self._text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        line, column = self.getpos()
        start, written = self._line_starts[line - 1] + column, self.get_starttag_text() or ""
        is_tested = any(name in ("v-if", "v-else-if", "v-else", "v-for") for name, _ in attrs)
        self._names.append((tag, is_tested or tag == "noscript"))
        name = written[1 : len(tag) + 1]
        self.elements.append(Element(name, start, start + len(written), dict(attrs), self._tests()))

    def handle_endtag(self, tag: str) -> None:
        while any(name == tag for name, _ in self._names) and self._names.pop()[0] != tag:
            pass

    def handle_data(self, data: str) -> None:
        if self._names and self._names[-1][0] in ("script", "style"):
            is_own = self._ending == "svelte" and self._names == [("script", False)]
            if is_own:
                self.script += re.sub(r"export let .*", "", data)
        elif self._ending == "svelte":
            for sign, word, rest in re.findall(_SVELTE_BLOCK, data):
                last = self._open.pop() if sign != "#" and self._open else None
                if sign == "#":
                    self._open.append(rest if word == "if" else None)
                elif sign == ":":
                    is_plain_else = last and (word, rest) == ("else", "")
                    self._open.append(f"!({last})" if is_plain_else else None)
        elif self._ending == "astro":
            for part in re.split("([{}])", data):
                if part == "{":
                    self._open.append("")
                elif self._open:
                    last = self._open.pop()
                    if part != "}":
                        self._open.append(f"{last}{part}")

    def _tests(self) -> tuple[str, ...] | None:
        tests = self._open
        if self._ending == "astro":
            found = (re.fullmatch(r"([^?]+)(?:&&|\?)[\s(]*", test or "") for test in tests)
            tests = [match and match[1] for match in found]
        if not all(tests) or any(is_tested for _, is_tested in self._names):
            return None
        return tuple(filter(None, tests))


def markup_directives(file: SourceFile, markup: ElementParser, ask: Ask) -> Iterator[Directive]:
    for element in markup.elements:
        if element.is_robots_tag:
            yield Directive(
                file.place(element.start, element.stop), _answer(file, markup, element, ask)
            )


def _answer(file: SourceFile, markup: ElementParser, tag: Element, ask: Ask) -> bool | None:
    content = tag.attributes.get("content")
    computed = re.search(r"""(?s)content=["']?\{(.*)\}""", file.text[tag.start : tag.stop])
    is_component = file.path.endswith((".astro", ".svelte"))
    is_template = not is_component and re.search(_TEMPLATE_TEST, file.text[: tag.start])
    if tag.tests is None or content is None or is_template:
        return None
    if not is_component or not (tag.tests or computed):
        return says_noindex(content)
    test = " && ".join(f"({part})" for part in ("true", *tag.tests))
    body = f"return {test} ? ({computed[1] if computed else json.dumps(content)}) : ''"
    return content_in_production(ask, f"{file.path}.ts", markup.script, body)


def used_components(markup: ElementParser) -> Iterator[str]:
    """What is imported for the components that a file always renders."""
    from robots_hook.readers.programs.syntax import Module

    names = [
        element.name
        for element in markup.elements
        if element.tests == () and element.name[:1].isupper()
    ]
    script = markup.script.encode("utf-8", "surrogateescape")
    bindings = Module(SourceFile("script.ts", script)).bindings if names else {}
    for name in dict.fromkeys(names):
        if isinstance(imported := bindings.get(name), tuple):
            yield imported[0]
