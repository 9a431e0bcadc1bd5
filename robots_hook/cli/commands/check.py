"""Show the findings and the effective-rule diff of a change. Only what it brings in blocks."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from robots_hook.cli import options
from robots_hook.cli.sides import gather
from robots_hook.errors import CheckError

EXAMPLES = (
    "",
    "--base origin/main --format markdown",
    "--old public/robots.txt --new https://example.com",
    "--render 'node print-robots.mjs' app/robots.ts",
)


def configure(parser: ArgumentParser) -> None:
    options.add_sides(parser)
    parser.add_argument("--fix", action="store_true", help="repair the new findings on disk")
    options.add_config(parser)
    options.add_output(parser)


def run(arguments: Namespace) -> int:
    if arguments.fix and any(
        each is not None for each in (arguments.base, arguments.patch, arguments.old)
    ):
        raise CheckError("--fix is for the staged change or --worktree; else use `robots-hook fix`")
    gathered = gather(arguments, audit_unchanged=True)
    for comparison in gathered.comparisons:
        for side in comparison.befores:
            if side.is_down:
                raise CheckError(
                    f"{side.label} answers {side.failed_status}, so the old rules are not known"
                )
    if arguments.format == "text" and not (
        gathered.comparisons or gathered.notes or gathered.configs
    ):
        return 0  # nearly every commit ends here, before the rules are loaded
    from robots_hook.cli.reporting import conclude, report_on

    rewritten: list[str] = []
    if arguments.fix and gathered.worktree:
        from robots_hook.cli.repairs import repair_change

        gathered, rewritten = repair_change(gathered, gathered.worktree)
    return conclude(arguments, report_on(gathered, rewritten=rewritten), failed=bool(rewritten))
