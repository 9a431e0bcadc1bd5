"""Crawlers will not read what the author sees.

The file is UTF-16, an HTML page, RTF or a Git LFS pointer, or it holds conflict markers. Nothing
else in such a file can be checked, so this is raised at every change to it.

It is also raised for a name in the wrong case (`Robots.txt`), which most servers will not give to a
crawler that asks for `/robots.txt`, and for rules past byte 512,000, which RFC 9309 lets a crawler
skip. Those files are still checked in full. A served file behind more than five redirects is a
warning, because crawlers may stop after five. So is a slip in the name, such as `robot.txt`.

In a program, it is raised where rules come from a package, a database or a request, where every
branch throws, and past a limit. As with `template`, an older such part is only a warning. Where
nothing of a generator can be read, each change to its code is an error until you waive it or use
`--render`. If only a file outside the site's folder changes, it is a warning.

For text in code that is only partly read, it is a warning when the code that makes the text
changes, and no change of the rules can be seen.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from robots_hook.config.names import base_name, folders_above
from robots_hook.lint.advice import Diagnostic, Label, proof, remedy
from robots_hook.lint.rule import Example, LintRule, Phase, RuleContext
from robots_hook.lint.rules._losses import giving_way_to_the_loss
from robots_hook.lint.violation import Obstacle, TooLong, Violation
from robots_hook.quoting import code, command_line, count
from robots_hook.readers.document import Origin
from robots_hook.robots.protocol.groups import rule_on
from robots_hook.robots.protocol.lines import RULE_KEYS, SIGNAL_KEYS, Line
from robots_hook.robots.protocol.markup import RECORD, page_tag
from robots_hook.robots.protocol.robots import PARSED_BYTES, Robots
from robots_hook.robots.protocol.tokens import EVERYONE

ID = "unreadable-file"
FOLLOWED_REDIRECTS = 5
_SAYING = attrgetter("key", "value")  # of a line, wherever it stands
_SLIPPED_NAMES = {
    *("robot.txt", "robtos.txt", "robost.txt", "robotos.txt", "robbots.txt", "robots_txt"),
    *(
        stem + ending
        for stem in ("robots.", "robots_", "robot.", "robot_")
        for ending in ("text", "tx", "txt.txt")
    ),
}


def find(context: RuleContext) -> Iterator[Violation]:
    if context.document.origin is Origin.PROGRAM:
        from robots_hook.lint.rules._unread import unread_parts

        yield from unread_parts(context, ID)
    elif context.document.is_text_in_code:
        from robots_hook.lint.rules._unread import unchecked_code

        yield from unchecked_code(context, ID)
    if found := _wrong_format(context):
        what, line, advice = found
        labels = [Label(line, "not a robots.txt line")] if line else []
        diagnostic = Diagnostic(f"the file {what}", labels, [remedy(advice)])
        yield Obstacle(line, diagnostic, old=context.is_unchanged())
        return
    yield from _wrong_name(context)
    yield from _oversized(context)
    if context.document.redirects > FOLLOWED_REDIRECTS:
        diagnostic = Diagnostic(
            f"the file is behind {context.document.redirects} redirects; a crawler may give "
            "up after "
            f"{FOLLOWED_REDIRECTS}, and then fetch everything",
            advice=[remedy("redirect `/robots.txt` straight to the file")],
        )
        yield Violation(None, diagnostic, cause="redirects", severity="warning", old=False)


def _wrong_format(context: RuleContext) -> tuple[str, Line | None, str] | None:
    robots, data = context.robots, context.robots.data
    unread = "so crawlers find no rule in it"
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or data[:200].count(b"\0") > 3:
        advice = "save it as UTF-8 (in PowerShell: `Set-Content -Encoding utf8`)"
        return f"is UTF-16 or binary, not UTF-8, {unread}", None, advice
    if data.startswith(b"{\\rtf"):
        return f"is rich text (RTF), {unread}", robots.lines[0], "save it as plain text"
    if data.startswith(b"version https://git-lfs."):
        advice = "take it out of LFS: `git lfs untrack`, then `git add --renormalize`"
        return "is a Git LFS pointer, not the rules themselves", robots.lines[0], advice
    served = context.document if context.document.is_served else None
    if served and not page_tag(robots):
        said = [line for line in robots.lines if line.content.strip()]
        if said and not any(re.match(RECORD, line.text) or line.key in RULE_KEYS for line in said):
            return "has no robots.txt line in it", said[0], "serve your rules here, or answer 404"
    if b"<" not in data and b">" not in data:
        return None
    for line in robots.lines:
        if line.text.startswith(("<<<<<<<", ">>>>>>>")) and line.text[7:8] in ("", " "):
            advice = "finish the merge: keep the lines that you want, and delete the markers"
            return "holds conflict markers, so crawlers read both sides", line, advice
    if served and served.redirects and (tag := page_tag(robots)):
        advice = "let `/robots.txt` past the login or the redirect, so that it answers as text"
        return f"redirects to an HTML page, {code(served.final_url)}, {unread}", tag, advice
    if tag := page_tag(robots):
        advice = "serve the plain text of the rules here, not an error page or the site's shell"
        return "is an HTML page, not a robots.txt", tag, advice
    return None


def _wrong_name(context: RuleContext) -> Iterator[Violation]:
    path, project = context.side.path, context.side.site.project
    file_name, right = base_name(path), folders_above(path)[0] + "robots.txt"
    is_wrong_case = file_name != "robots.txt" == file_name.lower()
    is_slip = (
        file_name.lower() in _SLIPPED_NAMES
        and not context.config.adds(path)
        and not (project and project.snapshot.holds(right))
    )
    if context.document.has_source and (is_wrong_case or is_slip):
        diagnostic = Diagnostic(
            f"the file is named {code(file_name)}, but crawlers ask for `/robots.txt`",
            advice=[remedy(f"rename it: {code(command_line(['git', 'mv', path, right]), 500)}")],
        )
        severity = "warning" if is_slip else None
        violation = Violation(None, diagnostic, key="name", cause="name", severity=severity)
        yield giving_way_to_the_loss(context, violation)


def _late_lines(robots: Robots) -> list[Line]:
    """The lines of groups that end past the byte at which a crawler may stop."""
    if len(robots.data) <= PARSED_BYTES:
        return []
    first = bisect_right(robots.lines, PARSED_BYTES, key=lambda line: line.offset + len(line.text))
    keys = RULE_KEYS | SIGNAL_KEYS | {"user-agent"}
    return [line for line in robots.lines[first:] if line.key in keys]


def _oversized(context: RuleContext) -> Iterator[Violation]:
    """Find the late lines. Those that this change adds or pushes there are new."""
    late = _late_lines(context.robots)
    if not late:
        return
    earlier: Counter[tuple[str, str]] = Counter()
    for parent in context.unwaived_earlier(ID, EVERYONE):
        counted: Counter[tuple[str, str]] = Counter(map(_SAYING, _late_lines(parent.robots)))
        earlier = earlier | counted if earlier else counted
    fresh = []
    for line in late:
        saying = _SAYING(line)
        if unmet := earlier.get(saying):
            earlier[saying] = unmet - 1
        else:
            fresh.append(line)
    lines = fresh or late
    first = next((line for line in lines if line.key != "user-agent"), lines[0])
    rule = rule_on(first) if first.key in RULE_KEYS else None
    url = context.search.example(rule.glob) if rule else None
    advice = [proof(f"a crawler that stops there misses this rule for {code(url)}")] if url else []
    advice.append(remedy("shorten the file: a folder or a `*` pattern can stand for many rules"))
    diagnostic = Diagnostic(
        f"crawlers may stop reading at byte {PARSED_BYTES:,}, and miss {count(len(lines), 'line')}",
        [Label(first, "this is past that byte")],
        advice,
        [url] if url else [],
    )
    yield TooLong(first, diagnostic, key="size", cause="size", old=not fresh)


RULE = LintRule(
    ID,
    "error",
    __doc__,
    failing=Example("<!doctype html>\n<title>Not found</title>\n"),
    passing=Example("User-agent: *\nDisallow: /admin/\n"),
    find=find,
    phase=Phase.FORMAT,
    reference="https://www.rfc-editor.org/rfc/rfc9309#section-2.3",
)
