"""The violations for the parts of a generator that may hide rules. Two rules share them."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_hook.lint.advice import Advice, Diagnostic, Label, Lead, remedy
from robots_hook.lint.pairing import counterparts, is_closed, judged_outputs
from robots_hook.lint.rule import RuleContext
from robots_hook.lint.violation import Obstacle, Violation
from robots_hook.readers.document import Document
from robots_hook.robots.diff.changes import changes, record_changes
from robots_hook.robots.protocol.robots import parse
from robots_hook.robots.protocol.tokens import EVERYONE


def unread_parts(context: RuleContext, rule: str) -> Iterator[Violation]:
    """Yield each unread part: an error if it is new, and else a warning or an older one."""
    document, robots = context.document, context.robots
    earlier = [version for version in context.earlier if version.exists]
    is_waived = bool(earlier) and context.waivers.waives(rule, EVERYONE)
    known = {
        part.expression
        for version in earlier
        if is_waived or not version.waivers.waives(rule, EVERYONE)
        for output in version.document.outputs
        for part in output.unread
    }
    source = document.sources[document.path].splitlines()
    is_unchanged = any(
        version.document.sources[version.document.path].splitlines() == source
        or _leaves_the_parts_alone(context, version)
        for version in earlier
    )
    # Where nothing is read, no diff shows what an edit of the code does.
    hides_edit = not robots.groups and all(
        version.document.unread_code != document.unread_code for version in earlier
    )
    # A package of the workspace, such as a database's schema, changes for many other reasons.
    is_distant = hides_edit and any(
        _differs_only_elsewhere(context, version) for version in earlier
    )
    for part in context.output.unread:
        line = robots.lines[part.line - 1]
        is_older = part.expression in known and (is_waived or not hides_edit)
        is_softened = is_distant and part.expression in known
        what = "some of its rules" if robots.groups else "its rules"
        diagnostic = Diagnostic(
            f"{what} cannot be read: {part.why}",
            [Label(line, "what crawlers get depends on this")],
            [
                remedy("check what it prints, with `--render CMD PATH` in the hook's `args`"),
                Advice(
                    Lead.ALTERNATIVE,
                    f"accept that: add {context.naming.waiver(rule, 'allow-file')}",
                ),
            ],
        )
        kind = Violation if robots.groups else Obstacle
        yield kind(
            line,
            diagnostic,
            part.expression,
            cause="unread",
            severity="warning" if is_older or is_softened or not part.may_block else None,
            old=is_unchanged and is_older,
        )


def _leaves_the_parts_alone(context: RuleContext, parent: RuleContext) -> bool:
    """Whether a change moves no unread part, and is seen to do something or edits no code."""
    old, new = parent.robots, context.robots
    if (
        not new.groups
        or parent.output.ways != context.output.ways
        or _moves_a_part(context, parent)
    ):
        return False
    if parent.document.unread_code == context.document.unread_code:
        return True
    return bool(changes(context.search, old, new) or record_changes(old, new))


def _moves_a_part(context: RuleContext, parent: RuleContext) -> bool:
    before, after = _placed_parts(parent), _placed_parts(context)
    if [part.expression for part in before] != [part.expression for part in after]:
        return True
    for was, now in zip(before, after, strict=True):
        is_in_another_group = was.keys != now.keys and was.keys.isdisjoint(now.keys)
        if is_in_another_group and not (was.is_apart and now.is_apart):
            return True
        if was.above & (now.below - was.below) or was.below & (now.above - was.above):
            return True
    return False


class _Placed(NamedTuple):
    """An unread part, with the crawlers and the records of its group."""

    expression: str
    keys: set[str]
    above: set[str]
    below: set[str]
    is_apart: bool


def _placed_parts(version: RuleContext) -> list[_Placed]:
    placed = []
    for part in version.output.unread:
        group = version.robots.group_at(part.line)
        above = {line.record for line in group.lines if line.number < part.line}
        below = {line.record for line in group.lines if line.number > part.line}
        # Below a blank line, a part most likely brings its own groups.
        is_apart = part.line > 1 and version.robots.lines[part.line - 2].is_blank
        is_apart = is_apart and version.robots.lines[part.line - 1].is_comment and not below
        placed.append(_Placed(part.expression, set(group.tokens), above, below, is_apart))
    return placed


def _differs_only_elsewhere(context: RuleContext, parent: RuleContext) -> bool:
    """Whether the generator's files that changed are all outside its site's folder."""
    root = context.site.project.root if context.site.project else ""
    old, new = parent.document.sources, context.document.sources
    return bool(root) and all(
        old[path] == new[path] for path in old.keys() & new.keys() if path.startswith(root)
    )


def unchecked_code(context: RuleContext, rule: str) -> Iterator[Violation]:
    """Warn once where the code around a text changes, and that is not seen to do anything."""
    document = context.document
    earlier = [version.document for version in context.earlier if version.exists]
    output = judged_outputs(document)[0]
    is_unread = not context.robots.groups
    is_old = any(old.unread_code == document.unread_code for old in earlier)
    # A text that moves to a file of its own leaves the code behind that was not read.
    is_all_read = document.is_fully_read and all(
        old.is_fully_read or (old.path != document.path and not _is_seen(context, old))
        for old in earlier
    )
    if context.output.number != output.number or is_all_read:
        return
    parts = [part for text in document.outputs for part in text.unread]
    known = {part.expression for old in earlier for text in old.outputs for part in text.unread}
    if is_unread or (earlier and any(part.expression not in known for part in parts)):
        message = f"{'its' if is_unread else 'some of its'} rules cannot be read: {parts[0].why}"
    elif earlier and not is_old and not any(_is_seen(context, old) for old in earlier):
        message = "the code that makes robots.txt changed, and its effect was not checked"
    else:
        return
    line = context.robots.lines[output.unread[0].line - 1 if output.unread else 0]
    advice = [
        remedy("check the site that it serves: `robots-hook verify URL`"),
        Advice(
            Lead.ALTERNATIVE, "check what it prints, with `--render CMD PATH` in the hook's `args`"
        ),
        Advice(Lead.ALTERNATIVE, f"accept that: add {context.naming.waiver(rule, 'allow-file')}"),
    ]
    diagnostic = Diagnostic(message, [Label(line, "the code around this text is not run")], advice)
    kind = Obstacle if is_unread else Violation
    yield kind(line, diagnostic, "code", cause="code", severity="warning", old=is_old)


def _is_seen(context: RuleContext, before: Document) -> bool:
    """Whether the texts that were read differ in effect from the earlier ones."""
    after = context.document
    if sum(map(is_closed, before.outputs)) != sum(map(is_closed, after.outputs)):
        return True
    for output in judged_outputs(after):
        old, new = parse(counterparts(output, after, before)[0].data), parse(output.data)
        unknowns = [*output.unknowns, *before.outputs[0].unknowns]
        if changes(context.search, old, new) or record_changes(old, new, unknowns):
            return True
    return False
