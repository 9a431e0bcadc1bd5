"""A part of a template may hide rules.

Each branch of a template is checked. A value inside a path, a `Sitemap` or a comment is harmless.
One that stands for a key, a crawler's name, a signal or a whole line hides rules, and so does a tag
that is never closed. The rest of the template is still checked.

It is an error if the change adds that part. An older one is a warning, and only where the change
moves that part, or edits the template's code with no effect that can be seen.

Tags in a file of the published folder are an error too, since nothing fills them in.

Check what the template prints with `--render`, or accept it with
`# robots-hook: allow-file template -- REASON`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from robots_hook.config.names import has_tags
from robots_hook.lint.advice import Diagnostic, Label, proof, remedy
from robots_hook.lint.rule import Example, LintRule, Phase, RuleContext
from robots_hook.lint.violation import Violation
from robots_hook.readers.document import Origin
from robots_hook.robots.edits.edit import replace

ID = "template"
_TAG = r"\{[{%]|<[%?]"


def find(context: RuleContext) -> Iterator[Violation]:
    if context.document.origin is Origin.TEMPLATE:
        from robots_hook.lint.rules._unread import unread_parts

        yield from unread_parts(context, ID)
    elif context.document.is_static and has_tags(context.robots.data):
        yield from _dead_tags(context)


def _dead_tags(context: RuleContext) -> Iterator[Violation]:
    """Find the tags of a file that is served as it is. One in a Sitemap is `invalid-sitemap`."""
    site = context.side.site
    if not site.layout or not site.framework:
        return
    for line in context.robots.lines:
        if line.key == "sitemap" or not re.search(_TAG, line.content):
            continue
        diagnostic = Diagnostic(
            f"{site.framework} serves this file as it is, so nothing fills in its tags",
            [Label(line, "crawlers get this text")],
            [
                proof("`/robots.txt` has the rules of every branch at once"),
                remedy(site.layout.for_tags),
            ],
        )
        yield Violation(
            line, diagnostic, line.content, cause="dead", suggested_edits=[replace(line)]
        )


RULE = LintRule(
    ID,
    "error",
    __doc__,
    failing=Example("User-agent: *\nDisallow: /tmp/\n{{ settings.EXTRA_RULES }}\n"),
    passing=Example("User-agent: *\n{% if shop %}\nDisallow: {{ base }}/cart/\n{% endif %}\n"),
    find=find,
    phase=Phase.FORMAT,
    reference="https://www.rfc-editor.org/rfc/rfc9309#section-2.2",
)
