"""The package as a stranger gets it, and its shape."""

import ast
import graphlib
import re
import shutil
import sys
import zipfile
from collections import Counter

import pytest
from support import BASE, LEAK, PROJECT, need

from robots_hook import __version__
from robots_hook.commands.cli.main import COMMANDS
from robots_hook.plugins import rule_ids


@pytest.mark.slow
def test_a_wheel_installs_outside_the_checkout(project, folder):
    built = folder.run(sys.executable, "-m", "build", "--outdir", "dist", str(project.path))
    assert built.status == 0, built.all
    [wheel] = folder.path.glob("dist/*.whl")
    assert {"robots_hook/py.typed", "robots_hook/robots/crawlers/crawlers.tsv"} <= set(
        zipfile.ZipFile(wheel).namelist()
    )
    folder.run(sys.executable, "-m", "virtualenv", "venv")
    assert folder.run("venv/bin/pip", "install", wheel).status == 0
    folder.write({"old": BASE, "new": LEAK})
    result = folder.run("venv/bin/robots-hook", "check", "--old", "old", "--new", "new")
    assert result.status == 1 and "Bingbot (Microsoft, search)" in result.out
    assert (
        folder.run("venv/bin/python", "-m", "robots_hook", "--version").out
        == f"robots-hook {__version__}\n"
    )


@pytest.mark.slow
def test_the_projects_workflow_passes_its_linters(repo):
    tools = [shutil.which(tool, path=repo.env["PATH"]) for tool in ("actionlint", "zizmor")]
    need("actionlint or zizmor", all(tools))
    path = ".github/workflows/ci.yml"
    repo.stage({path: (PROJECT / path).read_text()})
    for command in (["actionlint"], ["zizmor", "--offline", "--pedantic", path]):
        result = repo.run(*command)
        assert result.status == 0, result.all


@pytest.mark.slow
def test_the_workflows_script_fails_unless_the_example_is_blocked(folder):
    script = "bash", PROJECT / "scripts/block_example.sh"
    assert folder.run(*script).status == 0
    folder.write({"bin/robots-hook": "#!/bin/sh\n"})
    (folder.path / "bin/robots-hook").chmod(0o755)
    result = folder.run(*script, env={"PATH": f"{folder.path}/bin:{folder.env['PATH']}"})
    assert result.status == 1 and "not blocked" in result.err


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(folder, command):
    assert f"examples:\n  robots-hook {command}" in folder.hook(command, "--help").out


@pytest.mark.parametrize("command", COMMANDS)
def test_the_usage_is_one_line_that_names_each_argument(folder, command):
    text = folder.hook(command, "--help").out
    usage, empty = text.splitlines()[:2]
    arguments = re.findall(
        r"(?m)^  ([A-Z]+)\b", text.partition("positional arguments:")[2].partition("\n\n")[0]
    )
    assert list(dict.fromkeys(re.findall("[A-Z]+", usage))) == arguments and not empty


@pytest.mark.parametrize("words", [[], ["chek"], ["check", "--nope"]])
def test_a_usage_error_is_exit_2(folder, words):
    result = folder.hook(*words)
    assert result.status == 2 and "usage:" in result.err


def test_imports_run_one_way():
    order = re.findall(r"(?m)^\| `(\w+)/` \|", (PROJECT / "docs/architecture.md").read_text())
    package = PROJECT / "robots_hook"
    assert sorted(order) == sorted(path.parent.name for path in package.glob("*/__init__.py"))
    for place, folder in enumerate(order):
        for path in (package / folder).rglob("*.py"):
            nodes = [
                n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ImportFrom)
            ]
            used = {
                node.module.split(".")[1]
                for node in nodes
                if node.module.startswith("robots_hook.")
            }
            assert used.isdisjoint(order[:place]), path


def test_no_test_file_imports_another():
    for path in PROJECT.glob("tests/**/test_*.py"):
        assert not re.search(r"(?m)^\s*(from|import) test", path.read_text()), path


def test_no_file_imports_another_in_a_circle():
    """Imports inside functions, and those for types alone, count too."""
    imported = {}
    for path in (PROJECT / "robots_hook").rglob("*.py"):
        name = ".".join(path.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__")
        nodes = [n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ImportFrom)]
        imported[name] = [
            {f"{n.module}.{each.name}" for each in n.names} | {n.module} for n in nodes
        ]
    # The package's own file is the entry point for Python, and also holds the version.
    graph = {name: set().union(*each) - {"robots_hook"} for name, each in imported.items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > len(imported)


def test_a_public_class_name_is_defined_once():
    names = Counter(
        node.name
        for path in (PROJECT / "robots_hook").rglob("*.py")
        for node in ast.parse(path.read_text()).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, times in names.items() if times > 1] == []


def test_a_file_with_a_record_does_not_postpone_its_annotations():
    """`NamedTuple` compiles each annotation that is a string, on every commit."""
    texts = {path: path.read_text() for path in (PROJECT / "robots_hook").rglob("*.py")}
    with_records = [path for path, text in texts.items() if "(NamedTuple):" in text]
    assert with_records
    assert [path for path in with_records if "import annotations" in texts[path]] == []


def imports_of(module):
    """The package's modules that one imports, directly or through others."""
    found, pending = set(), [module]
    while pending:
        path = PROJECT / (pending.pop().replace(".", "/") + ".py")
        nodes = ast.walk(ast.parse(path.read_text())) if path.exists() else ()
        names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        pending += [name for name in names - found if name.startswith("robots_hook.")]
        found |= names
    return found


def test_no_rule_imports_the_deciding_code():
    for path in PROJECT.glob("robots_hook/lint/rules/*.py"):
        imported = imports_of(f"robots_hook.lint.rules.{path.stem}")
        assert not [name for name in imported if ".lint.deciding" in name], path


def test_shared_code_knows_no_rules_id():
    """Only a rule may name another. A server's checks and the promises are parts of rules."""
    shared = [
        *PROJECT.glob("robots_hook/lint/*.py"),
        *(
            path
            for name in ("deciding", "results", "fixes")
            for path in PROJECT.glob(f"robots_hook/lint/{name}/*.py")
        ),
        *PROJECT.glob("robots_hook/reports/**/*.py"),
    ]
    assert len(shared) > 40
    for path in shared:
        nodes = ast.walk(ast.parse(path.read_text()))
        texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
        assert texts.isdisjoint(rule_ids()), path


def test_the_quick_end_of_the_process_still_cleans_up(folder):
    program = (
        "import atexit, sys\nfrom robots_hook.commands.cli.process import as_whole_process\n"
        "def work():\n    atexit.register(open, 'cleaned', 'w')\n    return 1\n"
        "sys.exit(as_whole_process(work))"
    )
    assert folder.run(sys.executable, "-c", program).status == 1
    assert (folder.path / "cleaned").exists()
