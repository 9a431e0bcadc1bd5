"""The one way to run git."""

import os
import re
import subprocess
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import IO, ClassVar, NamedTuple

from robots_hook.errors import CheckError
from robots_hook.sources.disk import find_root

OLDEST_GIT = (2, 33)
# Git sets these for a hook. Inherited, they would aim a command at the user's repository.
REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_WORK_TREE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
)
# Editors that call git set these, hooks inherit them, and they change what a pathspec means.
_PLAIN_PATHSPECS = {f"GIT_{kind}_PATHSPECS": "0" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")}
_IDS_PER_COMMAND = 450  # which fit a command line on Windows too
_MOST_CONVERSATIONS = 8
_BYTES = {"LC_ALL": "C"}  # a search by letters of the locale is several times slower


class GitResult(NamedTuple):
    status: int
    output: bytes
    errors: str


class GitProcess:
    """A git command that may run while others do."""

    def __init__(self, git: "Git", arguments: tuple[str, ...], env: Mapping[str, str]) -> None:
        self._git, self._command = git, arguments[0]
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                ("git", *arguments), cwd=git.folder, env=env, stdin=pipe, stdout=pipe, stderr=pipe
            )
        except FileNotFoundError:
            raise CheckError("git is not on the PATH; install it, or use --old and --new") from None

    def result(self, given: bytes = b"") -> GitResult:
        output, errors = self._process.communicate(given)
        return GitResult(self._process.returncode, output, errors.decode("utf-8", "replace"))

    def output(self, given: bytes = b"", accepted: tuple[int, ...] = (0,)) -> bytes:
        result = self.result(given)
        if result.status not in accepted:
            raise self._git.failure(self._command, result)
        return result.output


class GitConversation:
    """A git command that answers each line by itself. It starts when it is asked."""

    # Each costs open files, of which macOS allows 256. So only the last few are kept running.
    _running: ClassVar[deque[Callable[[], object]]] = deque()

    def __init__(self, start: Callable[[], subprocess.Popen[bytes]]) -> None:
        self._start = start
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, question: str) -> IO[bytes]:
        """Give the command a line, and return the stream on which it answers."""
        if not self._process or self._process.returncode is not None:
            self._process = self._start()
            self._running.append(weakref.finalize(self, _stop, self._process))
            if len(self._running) > _MOST_CONVERSATIONS:
                self._running.popleft()()
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):  # a command that has failed shows that by giving no answer
            self._process.stdin.write(f"{question}\n".encode())
            self._process.stdin.flush()
        return self._process.stdout

    def stop(self) -> None:
        """Drop the rest of an answer. The next question starts the command anew."""
        if self._process:
            _stop(self._process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with suppress(OSError), process:  # to leave it closes its pipes, and waits
        pass


class Git:
    """Git, in one folder. `is_foreign` marks another repository than the one that a hook is for."""

    def __init__(self, folder: str, *, is_foreign: bool = False) -> None:
        self.folder, self._is_foreign = folder, is_foreign
        hidden: Sequence[str] = REPOSITORY_VARIABLES if is_foreign else ()
        if not is_foreign and _finds_git_dir_itself(folder):
            hidden = ["GIT_DIR"]
        self._env = {key: os.environ[key] for key in os.environ if key not in hidden}
        self._env |= _PLAIN_PATHSPECS

    def start(self, *arguments: str, env: Mapping[str, str] | None = None) -> GitProcess:
        return GitProcess(self, arguments, {**self._env, **(env or {})})

    def converse(self, *arguments: str) -> GitConversation:
        return GitConversation(partial(self._open, arguments))

    def lines(self, *arguments: str) -> Iterator[bytes]:
        """Each line of a command, as soon as it is printed. It stops when no more are wanted."""
        process = self._open(arguments)
        assert process.stdout
        try:
            for line in process.stdout:
                yield line.removesuffix(b"\n")
            if process.wait():
                raise CheckError(f"git {arguments[0]} failed")
        finally:
            _stop(process)

    def _open(self, arguments: Sequence[str]) -> subprocess.Popen[bytes]:
        """Start a command whose output is read as it comes, and whose complaints are not."""
        pipe, env = subprocess.PIPE, self._env | {"GIT_FLUSH": "1"}
        return subprocess.Popen(
            ("git", *arguments),
            cwd=self.folder,
            env=env,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
        )

    def attempt(self, *arguments: str, env: Mapping[str, str] | None = None) -> GitResult:
        return self.start(*arguments, env=env).result()

    def run(
        self, *arguments: str, env: Mapping[str, str] | None = None, given: bytes = b""
    ) -> bytes:
        return self.start(*arguments, env=env).output(given)

    @cached_property
    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin").decode().strip()

    def grep(self, pattern: str, where: str) -> list[str]:
        """The text files that hold a pattern, in a revision or where an option says."""
        if where.startswith("-"):
            search = self._search(pattern, options=[where], objects=[])
        else:
            search = self._search(pattern, options=[], objects=[where])
        return split_paths(search.output(accepted=(0, 1)))

    def fetch_missing(self, *diff: str) -> None:
        """In a partial clone, get a diff's files at once. A search would ask for each by itself."""
        if self.attempt("config", "--get-regexp", r"^remote\..*\.promisor$").output:
            command, *rest = diff
            self.attempt(
                command, "--shortstat", "--no-renames", "--no-ext-diff", self.empty_tree, *rest
            )

    def blobs_containing(self, pattern: str, object_ids: Sequence[str]) -> set[str]:
        """The blobs, among these, that hold a pattern. Git need not read the index for that."""
        ids, found = list(dict.fromkeys(object_ids)), set()
        batches = [ids[at : at + _IDS_PER_COMMAND] for at in range(0, len(ids), _IDS_PER_COMMAND)]
        for at in range(0, len(batches), 2):  # two searches run side by side
            searches = [self._search(pattern, (), batch) for batch in batches[at : at + 2]]
            for search in searches:
                found.update(split_paths(search.output(accepted=(0, 1))))
        return found

    def _search(self, pattern: str, options: Sequence[str], objects: Sequence[str]) -> GitProcess:
        plain = (
            "-l",
            "-z",
            "-I",
            "-i",
            "-E",
            "--no-color",
            "--no-recurse-submodules",
            "--full-name",
        )
        return self.start("grep", *plain, *options, "-e", pattern, *objects, "--", env=_BYTES)

    def failure(self, command: str, result: GitResult) -> CheckError:
        """Git's complaint as one line."""
        self.refuse_old_version()
        lines = result.errors.strip().splitlines() or ["no reason given"]
        reason = next((line for line in lines if line.startswith(("fatal:", "error:"))), lines[0])
        return CheckError(f"git {command} failed: {reason.removeprefix('fatal: ')}")

    def refuse_old_version(self) -> None:
        """Name an old git as the cause of a failure. To ask first would slow every commit."""
        found = re.search(rb"(\d+)\.(\d+)", self.attempt("--version").output)
        if found and (int(found[1]), int(found[2])) < OLDEST_GIT:
            needed = ".".join(map(str, OLDEST_GIT))
            raise CheckError(f"git {found[0].decode()} is too old; install git {needed} or later")


def _finds_git_dir_itself(folder: str) -> bool:
    """Whether `GIT_DIR` only names the repository around a folder, as in a linked worktree's hook.

    With that variable, git would take any current folder for the top of the working tree.
    """
    if "GIT_DIR" not in os.environ or "GIT_WORK_TREE" in os.environ:
        return False
    root = find_root(folder)
    if not root or root == folder:
        return False
    found = Git(folder, is_foreign=True).attempt("rev-parse", "--absolute-git-dir").output
    return os.fsdecode(found).rstrip("\n") == os.path.realpath(os.environ["GIT_DIR"])


def split_paths(output: bytes) -> list[str]:
    return output.decode("utf-8", "surrogateescape").split("\0")[:-1]
