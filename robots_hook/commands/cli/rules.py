"""List the rules, or show one rule's page."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from robots_hook.commands.cli.console import show, terminal_style
from robots_hook.deployment.checks import every_rule
from robots_hook.errors import CheckError
from robots_hook.lint.violation import SEVERITIES
from robots_hook.quoting import code, nearest
from robots_hook.reports.rule_pages import render_rules

USAGE = "[options] [ID]"
EXAMPLES = ("", "dropped-disallow")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", nargs="?")
    parser.add_argument("--format", choices=("text", "json", "markdown"), default="text")


def run(arguments: Namespace) -> int:
    known = every_rule()
    if arguments.id and arguments.id not in known:
        meant = nearest(arguments.id, known)
        raise CheckError(f"unknown rule {code(arguments.id)}; the nearest is `{meant}`")
    listed = sorted(known.values(), key=lambda rule: (SEVERITIES.index(rule.severity), rule.id))
    rules = [known[arguments.id]] if arguments.id else listed
    show(render_rules(rules, arguments.format, terminal_style(), whole=bool(arguments.id)))
    return 0
