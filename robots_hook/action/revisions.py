"""The two commits of a workflow's event, fetched where a shallow checkout lacks them."""

from __future__ import annotations

import base64
import os
from typing import Any, NamedTuple

from robots_hook.errors import CheckError
from robots_hook.sources.git.repository import Repository


class Range(NamedTuple):
    base: str | None  # None: there is nothing to compare with
    head: str
    merges: bool  # False for a push, which replaces the base


def event_range(event: Any, repository: Repository) -> Range:
    if request := event.get("pull_request"):
        head = request["head"]["sha"]
        # The event's base may be stale; the checked-out test merge has the present one.
        header = repository.objects.run("cat-file", "commit", "HEAD").partition(b"\n\n")[0]
        parents = [line[7:].decode() for line in header.split(b"\n") if line.startswith(b"parent ")]
        return Range(parents[0] if parents[1:] == [head] else request["base"]["sha"], head, True)
    if group := event.get("merge_group"):
        return Range(group["base_sha"], group["head_sha"], False)
    if event.get("before", "").strip("0") and event.get("after", "").strip("0"):
        return Range(event["before"], event["after"], False)
    default = event.get("repository", {}).get("default_branch")
    if "before" in event and default and event.get("ref") != f"refs/heads/{default}":
        return Range(f"refs/heads/{default}", repository.objects.commit("HEAD"), True)
    return Range(None, "HEAD", False)


def fetched(wanted: Range, repository: Repository, token: str) -> Range:
    """Deepens step by step, since the whole history of a large repository is slow to get."""
    objects, env = repository.objects, _credentials(token)
    fetch = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
    base = wanted.base or ""
    if base.startswith("refs/"):
        listed = objects.run("ls-remote", "origin", base, env=env).split()
        if not listed:
            raise CheckError(f"origin has no {base}")
        base = listed[0].decode()
    depths = [["--depth=50"], ["--depth=1000"], ["--unshallow"]] if objects.is_shallow() else [[]]
    for depth in depths:
        present = objects.find(base) and objects.find(wanted.head)
        if present and not (wanted.merges and objects.attempt("merge-base", base, wanted.head)[0]):
            break
        if not depth or objects.is_shallow():
            objects.run(*fetch, *depth, "--end-of-options", "origin", base, wanted.head, env=env)
    return wanted._replace(base=base)


def _credentials(token: str) -> dict[str, str]:
    """For a checkout that kept none. The empty value clears a header that it did keep."""
    if not token:
        return {}
    key = f"http.{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/.extraheader"
    basic = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    first = int(os.environ.get("GIT_CONFIG_COUNT", "0"))
    env = {"GIT_CONFIG_COUNT": str(first + 2)}
    for place, value in enumerate(("", f"AUTHORIZATION: basic {basic}"), first):
        env |= {f"GIT_CONFIG_KEY_{place}": key, f"GIT_CONFIG_VALUE_{place}": value}
    return env
