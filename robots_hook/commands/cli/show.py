"""Print the robots.txt that production gets. Other outputs are named on standard error."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from robots_hook.commands.cli import options
from robots_hook.commands.cli.console import show_bytes, warn
from robots_hook.commands.work.current_site import read_the_one_source
from robots_hook.commands.work.request import Request
from robots_hook.errors import CheckError
from robots_hook.lint.load import load_readable, remarks_on
from robots_hook.lint.pairing import is_closed
from robots_hook.lint.rule import RuleContext
from robots_hook.lint.rules import all_rules
from robots_hook.quoting import code
from robots_hook.readers.conditions import describe
from robots_hook.readers.external import Served
from robots_hook.sources.disk import find_root
from robots_hook.sources.writing import save

USAGE = "[options] [SOURCE]"
EXAMPLES = (
    "",
    "app/robots.ts",
    "HEAD~1:app/robots.ts",
    "https://example.com --output saved/shop.txt",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", nargs="?", help=options.SOURCE_HELP)
    parser.add_argument(
        "--output", metavar="FILE", help="save it there; with no robots.txt, FILE is left alone"
    )
    options.add_file(parser)
    options.add_config(parser, judges=False)


def run(arguments: Namespace) -> int:
    request = options.files_request(arguments, [arguments.source or arguments.file])
    text, remarks = production_text(request, arguments.output)
    if arguments.output is None:
        show_bytes(text)
    else:
        save(arguments.output, text)
    for note in remarks:
        warn(note)
    return 0


def production_text(request: Request, saved_as: str | None = None) -> tuple[bytes, list[str]]:
    """The text, and what there is to say of it."""
    with load_readable(read_the_one_source(request), all_rules()) as context:
        document, output = context.document, context.output
        if saved_as is not None:
            _refuse_to_save(context, saved_as)
        remarks = list(remarks_on(context))
        for other in document.outputs:
            if other is not output:
                what = "it closes the whole site" if is_closed(other) else "there is another output"
                remarks.append(f"{what} {describe(other.conditions)}")
        return document.printed(output), list(dict.fromkeys(remarks))


def _refuse_to_save(context: RuleContext, path: str) -> None:
    """Raise an error where saving would lose a file, or keep a text that is no robots.txt."""
    document, label, left = (
        context.document,
        code(context.side.label),
        f"{code(path)} is left alone",
    )
    status = document.status if isinstance(document, Served) else context.output.status
    if status != 200:
        raise CheckError(f"{label} answers {status}, and gives no file; {left}")
    if (
        not document.printed(context.output).strip()
        and os.path.isfile(path)
        and os.path.getsize(path)
    ):
        raise CheckError(f"{label} is empty, so {left}; if that is right, empty it yourself")
    if document.has_source and not document.is_static:
        root = find_root() or os.getcwd()
        sources = {os.path.realpath(os.path.join(root, source)) for source in document.sources}
        if os.path.realpath(path) in sources:
            raise CheckError(f"the text is made from that file, so {left}; choose another name")
