"""The recipes in the docs, against the real Next.js, Astro and Hugo."""

import re
import shutil

import pytest
from support import NODE_MODULES, PROJECT, block_after, need

PAGE = "docs/generated-and-served.md"
WELCOMES = {
    "next": ("app/robots.ts", "    ],", "      { userAgent: 'GPTBot', allow: '/' },\n    ],"),
    "astro": ("src/pages/robots.txt.ts", "\n]", "\n  'User-agent: GPTBot\\nAllow: /',\n]"),
    "hugo": ("hugo.toml", "welcome = []", 'welcome = ["GPTBot"]'),
}


def set_up(repo, name):
    if name == "hugo":
        need("Hugo (the `recipes` extra)", shutil.which("hugo", path=repo.env["PATH"]))
    else:
        need(f"{name} (`npm install` in tests/node)", (NODE_MODULES / name).exists())
        repo.link("node_modules", NODE_MODULES)
    shutil.copytree(PROJECT / "examples" / name, repo.path, dirs_exist_ok=True)
    repo.commit({".gitignore": "node_modules\n", "package.json": "{}"})
    path, old, new = WELCOMES[name]
    return {path: repo.read(path).replace(old, new)}


@pytest.mark.parametrize("name", WELCOMES)
def test_a_recipe_catches_a_friendly_group(repo, name):
    command, paths = re.search(
        rf"`(.+)` \| `(.+)` \| \[{name}\]", (PROJECT / PAGE).read_text()
    ).groups()
    repo.stage(set_up(repo, name))
    result = repo.check("--render", command, *paths.split())
    assert result.status == 1, result.all
    assert result.errors == [(paths.split()[0], "dropped-disallow")]
    [file] = result.json["files"]
    assert (file["notes"], [change["tokens"] for change in file["changes"]]) == ([], [["GPTBot"]])


def test_a_nextjs_commit_is_blocked_through_pre_commit(repo, install):
    welcome = set_up(repo, "next")
    result = install(repo, block_after(PAGE, "<!-- next hook")).try_commit(welcome)
    assert result.status == 1 and "GPTBot may fetch `/admin/`" in result.all
