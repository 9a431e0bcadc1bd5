"""Give each mistake of tests/cases.toml to the peers, and print what each says of it.

Needs `pip install ".[benchmark]"`. A cell holds the errors and warnings that a tool has for the new
file and not for the old, and says whether its diff reports a changed verdict.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

SERIOUS = ("error", "warning")


def ask(folder, tool, *arguments):
    command = [os.path.join(os.path.dirname(sys.executable), tool), *arguments]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)


def robots_hook(folder):
    report = ask(folder, "robots-hook", "check", "--old", "old", "--new", "new", "--format", "json")
    [file] = report["files"]
    found = {each["rule"] for each in file["findings"] if each["severity"] in SERIOUS}
    return found, any(change["access"] for change in file["changes"])


def susbot(folder):
    report = ask(folder, "susbot", "diff", "--format", "json", "old", "new")
    found = {each["id"] for each in report["new_issues"] if each["level"] in SERIOUS}
    return found, bool(report["bot_changes"])


def ai_crawler_robots(folder):
    old, new = (
        {
            e["code"]
            for e in ask(folder, "ai-crawler-robots", "lint", "--json", side)["findings"]
            if e["level"] in SERIOUS
        }
        for side in ("old", "new")
    )
    return new - old, not ask(folder, "ai-crawler-robots", "diff", "--json", "old", "new")[
        "same_effect"
    ]


def cell(found, shows_change):
    return ", ".join([*(f"`{name}`" for name in sorted(found)), *["diff"] * shows_change]) or "-"


if __name__ == "__main__":
    cases = tomllib.loads((Path(__file__).parent.parent / "tests" / "cases.toml").read_text())
    print("| Mistake | robots-hook | susbot | ai-crawler-robots |\n|---|---|---|---|")
    for case in (each for each in cases["case"] if each["errors"]):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "old").write_text(case.get("before", ""))
            Path(folder, "new").write_text(case["after"])
            cells = [cell(*tool(folder)) for tool in (robots_hook, susbot, ai_crawler_robots)]
        print("| " + " | ".join([case["name"].replace("*", "`*`"), *cells]) + " |")
