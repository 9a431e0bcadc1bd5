"""The command line, and the one place where errors become messages and exit statuses."""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from robots_hook import __version__
from robots_hook.commands.cli.console import prepare_streams, warn
from robots_hook.errors import CheckError

COMMANDS = {
    "check": "check a change, and show what it opens and closes (the hook)",
    "verify": "check a deployed site: production is open, and staging is closed",
    "diff": "only show what a change opens and closes",
    "audit": "list every finding, old ones too",
    "policy": "show on one page who may use your sites, for what, and since when",
    "fix": "repair files on disk",
    "show": "print the robots.txt that production gets",
    "explain": "show which group and which line apply to a crawler",
    "history": "list the commits that changed what crawlers are told",
    "traffic": "compare your access logs with robots.txt",
    "rules": "list the rules, or explain one",
}
EXAMPLES = """\
examples:
  robots-hook check                      check what is staged
  robots-hook check --base origin/main   check a branch
  robots-hook audit public/robots.txt    list everything about one file
  robots-hook verify URL                 check a deployed site
  robots-hook policy                     see who may train AI on your sites
  robots-hook fix --diff                 preview the repairs
  robots-hook explain GPTBot /admin/     ask about one crawler

exit status: 0 passed, 1 an error was found, 2 the check could not be done"""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    return guarded(lambda: _dispatch(words))


def guarded(work: Callable[[], int]) -> int:
    prepare_streams()
    # As with Ctrl-C, temporary files and child processes are cleaned up on the way out.
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    try:
        return work()
    except CheckError as error:
        warn(f"error: {error}", error.detail)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        warn(f"error: {error}")
    except MemoryError:
        warn("error: out of memory")
    except Exception as error:
        if os.environ.get("ROBOTS_HOOK_DEBUG"):
            raise
        warn(f"internal error: {error!r}; ROBOTS_HOOK_DEBUG=1 shows where")
    return 2


def _dispatch(words: list[str]) -> int:
    name = words[0] if words and words[0] in COMMANDS else _ask_for_command(words)
    # Only the chosen command is imported: the hook's start-up is most of its time.
    command = import_module(f"robots_hook.commands.cli.{name}")
    examples = [f"  robots-hook {name} {example}".rstrip() for example in command.EXAMPLES]
    parser = _parser_for(words)(
        prog=f"robots-hook {name}",
        usage=f"%(prog)s {command.USAGE}",
        description=command.__doc__,
        epilog="\n".join(["examples:", *examples]),
        formatter_class=_help_formatter,
        allow_abbrev=False,
    )
    command.configure(parser)
    rest = _with_paths_marked(words[1:])
    parse = parser.parse_args if "--" in rest else parser.parse_intermixed_args
    status: int = command.run(parse(rest))
    return status


class _DiscreetParser(argparse.ArgumentParser):
    """Quotes no argument in an error, since one may be a header's secret."""

    def error(self, message: str) -> NoReturn:
        super().error(
            "the arguments are not understood, and are not shown, since one may be secret; "
            "put each header in quotes, as in `verify URL --header 'Name: value'`"
        )


def _parser_for(words: list[str]) -> type[argparse.ArgumentParser]:
    options = [word.partition("=")[0] for word in words]
    # `-H` is curl's name for it, and `--head` is another option of ours.
    has_header = any(
        name.startswith(("-H", "--hea", "-hea")) for name in options if name != "--head"
    )
    return _DiscreetParser if has_header else argparse.ArgumentParser


def _with_paths_marked(words: list[str]) -> list[str]:
    """Put `./` before each file that could be read as an option.

    pre-commit puts its list behind the hook's arguments, with no `--` between them. So under
    pre-commit, the last words that each name another file are that list.
    """
    last_option = words.index("--pre-commit") if "--pre-commit" in words else -1
    is_hook = last_option >= 0 or "PRE_COMMIT" in os.environ
    if not is_hook or not any(word.startswith("-") for word in words[last_option + 1 :]):
        return words
    listed: dict[str, str] = {}
    for word in reversed(words[last_option + 1 :]):
        if word in listed or not os.path.lexists(word):
            break
        listed[word] = os.path.join(os.curdir, word) if word.startswith("-") else word
    return [*words[: len(words) - len(listed)], *reversed(listed.values())]


def _help_formatter(prog: str) -> argparse.HelpFormatter:
    # Given no width, argparse imports shutil on every run to ask for one.
    return argparse.RawDescriptionHelpFormatter(prog, width=80)


def _ask_for_command(words: list[str]) -> str:
    """Show the help, the version or a usage error, and exit."""
    parser = _parser_for(words)(
        prog="robots-hook",
        description="Check what a change to robots.txt means for each crawler.",
        epilog=EXAMPLES,
        formatter_class=_help_formatter,
    )
    parser.add_argument("--version", action="version", version=f"robots-hook {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if not words:
        parser.exit(2, parser.format_help())
    parser.parse_args(words)
    parser.error("the command comes first")
