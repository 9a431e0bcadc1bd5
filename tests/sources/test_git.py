"""The staged change, through real git."""

import os
import re
import sys

import pytest
from support import BASE, LEAK, SOUND, Repo, need

from robots_hook.sources.git.repository import Repository
from robots_hook.sources.git.snapshots import Tree

DROP = [("robots.txt", "dropped-disallow")]


@pytest.fixture
def hooked(site):
    hook = site.path / ".git" / "hooks" / "pre-commit"
    hook.write_text("#!/bin/sh\nexec robots-hook check\n")
    hook.chmod(0o755)
    return site


def test_the_first_commit(repo):
    repo.hook("check").silent()
    repo.stage({"robots.txt": LEAK})
    assert repo.check().errors == DROP


def test_a_commit_that_changes_no_effective_rule_prints_nothing(repo):
    repo.commit({"robots.txt": LEAK})
    repo.stage({"robots.txt": "# hello\n" + LEAK, "other.txt": "Notes\n" + LEAK})
    repo.hook("check").silent()


def test_the_staged_bytes_are_judged(site):
    site.stage({"robots.txt": LEAK})
    site.write({"robots.txt": SOUND})
    assert (site.check().errors, site.check("--worktree").errors) == (DROP, [])
    site.stage()
    site.write({"robots.txt": LEAK})
    assert (site.check().errors, site.check("--worktree").errors) == ([], DROP)


def test_an_untracked_or_intended_file_is_only_in_the_worktree(repo):
    repo.commit()
    repo.write({"robots.txt": LEAK})
    assert repo.check("--worktree").errors == DROP
    repo.git("add", "-N", "robots.txt")
    assert repo.check().json["files"] == []


@pytest.mark.parametrize("how", [["-a"], ["robots.txt"]])
def test_commit_a_and_commit_path(hooked, how):
    hooked.write({"robots.txt": LEAK})
    assert "error[dropped-disallow]" in hooked.try_commit(None, *how).err
    hooked.write({"robots.txt": SOUND})
    assert hooked.try_commit(None, *how).status == 0


def test_commit_path_leaves_out_what_else_is_staged(hooked):
    hooked.stage({"robots.txt": LEAK, "a": "a"})
    assert hooked.try_commit(None, "a").status == 0


def test_several_sites_and_odd_paths_from_a_subfolder(repo):
    paths = ["a b/robots.txt", "caf\u00e9/robots.prod.txt", "[x]/robots-dev.txt", ":c/robots.txt"]
    repo.commit(dict.fromkeys([*paths, "ok/robots.txt"], BASE))
    repo.stage(dict.fromkeys(paths, LEAK) | {"ok/robots.txt": SOUND})
    assert [path for path, _ in repo.check(cwd="ok").errors] == sorted(paths)
    for named in ("../a b/robots.txt", "../a b", repo.path / "a b/robots.txt"):
        assert repo.check(named, cwd="ok").errors == [(paths[0], "dropped-disallow")]


def test_a_rename_is_followed(repo):
    repo.commit({"static/robots.txt": LEAK})
    repo.stage({"static/robots.txt": None, "public/robots.txt": LEAK})
    repo.hook("check").silent()
    repo.stage({"public/robots.txt": LEAK + "User-agent: A\nAllow: /\n" + "# more\n" * 50})
    for paths in ([], ["public/robots.txt"], ["static/robots.txt"]):
        [file] = repo.check(*paths).json["files"]
        assert file["old_path"] == "static/robots.txt"
        assert [each["tokens"] for each in file["findings"]] == [["A"]]


@pytest.mark.parametrize(
    ("files", "status", "words"),
    [
        ({}, 1, 'files = ["robots.txt"]'),
        ({"robots.bak": BASE}, 1, "renamed to `robots.bak`"),
        ({"Robots.txt": BASE}, 1, "error[unreadable-file]"),
        ({"other/robots.txt": "User-agent: *\nDisallow: /x\n"}, 1, "error[file-removed]"),
        ({"app/robots.ts": "export default 1"}, 1, "error[unreadable-file]"),
        ({".robots-hook.toml": 'exclude = ["robots.txt"]'}, 0, "is now excluded"),
    ],
)
def test_a_deletion(site, files, status, words):
    site.stage({"robots.txt": None} | files)
    result = site.hook("check")
    assert result.status == status and words in result.out


def test_in_a_merge_only_what_no_parent_had_is_new(repo):
    repo.diverge()
    repo.git("checkout", "-q", "feature")
    repo.commit({"old/robots.txt": LEAK})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-commit", "feature")
    assert repo.check().errors == DROP


def test_an_unresolved_conflict(site):
    site.git("checkout", "-q", "-b", "other")
    site.commit({"robots.txt": SOUND})
    site.git("checkout", "-q", "main")
    site.commit({"robots.txt": BASE + "Disallow: /b\n"})
    site.run("git", "merge", "other")
    site.hook("check").refused("unresolved conflict")
    site.stage()
    assert site.check().errors == [("robots.txt", "unreadable-file")]


def test_a_linked_worktree(hooked, tmp_path):
    hooked.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    assert "error[dropped-disallow]" in linked.try_commit({"robots.txt": LEAK}).err
    assert linked.try_commit({"robots.txt": SOUND}).status == 0


def test_a_link_is_judged_by_its_target(repo):
    repo.link("public/robots.txt", "../alias/rules.txt")
    repo.link("alias", "config")
    repo.commit({"config/rules.txt": BASE})
    repo.stage({"other": "x"})
    repo.hook("check").silent()
    repo.stage({"config/rules.txt": LEAK})
    assert repo.check().errors == [("public/robots.txt", "dropped-disallow")]
    repo.stage({"config/rules.txt": None})
    assert repo.check().errors == [("public/robots.txt", "file-removed")]
    repo.link("config/rules.txt", "../../outside")
    repo.stage()
    repo.hook("check").refused("links outside")


def test_a_link_to_another_checked_file_is_one_report(site):
    site.link("b/robots.txt", "../robots.txt")
    site.commit()
    site.stage({"robots.txt": LEAK})
    assert site.check().errors == DROP


@pytest.mark.parametrize("target", ["missing.txt", "../outside.txt", "/absolute.txt", "robots.txt"])
def test_a_link_to_nothing_never_passes_but_blocks_no_later_commit(repo, target):
    repo.link("robots.txt", target)
    repo.stage()
    repo.hook("check").refused("robots.txt links")
    repo.commit()
    repo.stage({"a": "a"})
    repo.hook("check").silent()


@pytest.mark.parametrize(
    ("init", "setting"),
    [
        ([], "index.version=4"),
        ([], "core.splitIndex=true"),
        (["--object-format=sha256"], "core.quotePath=true"),
        ([], "diff.noprefix=true"),
        ([], "color.ui=always"),
        ([], "core.autocrlf=true"),
    ],
)
def test_repository_settings(folder, init, setting):
    folder.init(*init).git("config", *setting.split("="))
    folder.stage({"robots.txt": LEAK})
    assert folder.check().errors == DROP
    folder.commit({"robots.txt": BASE.replace("\n", "\r\n")})
    folder.hook("check", "--worktree").silent()
    folder.stage({"robots.txt": LEAK.replace("\n", "\r\n")})
    assert folder.check(env={"GIT_LITERAL_PATHSPECS": "1"}).errors == DROP


def test_outside_a_repository(folder):
    folder.hook("check").refused("not in a git repository")


@pytest.mark.parametrize("side", ["HEAD:robots.txt", ":robots.txt"])
@pytest.mark.parametrize("damage", [None, b"junk"])
def test_an_unreadable_object(site, side, damage):
    site.stage({"robots.txt": SOUND})
    object_id = site.git("rev-parse", side)
    path = f".git/objects/{object_id[:2]}/{object_id[2:]}"
    os.chmod(site.path / path, 0o644)
    site.write({path: damage})
    site.hook("check").refused("robots.txt", "missing or damaged")


def test_a_path_with_no_staged_change_is_audited(repo):
    repo.commit({"deploy/crawlers.txt": LEAK})
    result = repo.hook("check", "deploy/crawlers.txt")
    assert result.status == 1 and "To pass, you can" in result.out
    repo.hook("diff", "deploy/crawlers.txt").silent()
    repo.hook("check", "nothing.txt").refused("cannot read nothing.txt")
    repo.hook("check", "--worktree", "nothing.txt").refused("neither side")


def test_a_committed_link_never_gets_an_outside_file_quoted(repo, folder):
    folder.write({"secret": "hunter2"})
    repo.link("robots.txt", "../folder/secret")
    repo.commit()
    for command in (["audit"], ["check", "robots.txt"], ["fix"]):
        repo.hook(*command).refused("links outside")


def test_a_changed_generator_gets_one_line(site):
    site.stage({"site/robots.txt.py": "x", "lib/robots.ts": "x"})
    result = site.hook("check")
    assert (result.status, result.out.count("\n")) == (0, 1)
    assert "not checked" in result.out and "--render" in result.out
    site.hook("check", "site/robots.txt.py").refused("--render")


def test_two_plain_files_are_compared_without_the_code_for_frameworks(folder):
    folder.write({"old": BASE, "new": SOUND})
    command = "-X", "importtime", "-m", "robots_hook", "check", "--old", "old", "--new", "new"
    trace = folder.run(sys.executable, *command).err
    assert "robots_hook.lint.results.judge" in trace
    assert "robots_hook.sites.project" not in trace and "subprocess" not in trace


LOADED = """
import sys
from robots_hook.commands.cli.main import main
main(["check"])
print(*sys.modules, file=sys.stderr)
"""
UNNEEDED = (
    r"tree_sitter|_quickjs|yaml|pygments|difflib|robots_hook\.(deployment|config\.(reader|loosening)"
    r"|readers\.(programs|templates|strings|generated|external)|lint\.promises\.(?!coverage)"
    r"|robots\.edits\.(placement|managed)|lint\.rules\._unread|reports\.(site_table|lead)"
    r"|lint\.fixes\.(fixer|proof|tidying)|lint\.results\.(audit|own_language|cloudflare|purposes)|sites\.frameworks\.(?!_))"
)


@pytest.mark.parametrize(
    ("files", "needed"),
    [
        ({}, []),
        ({"public/index.html": "<p>Hello"}, []),
        (
            {"package.json": '{"dependencies": {"next": "16"}}', "app/page.tsx": ""},
            ["robots_hook.sites.frameworks.next"],
        ),
    ],
    ids=["no site", "a plain site", "Next.js"],
)
def test_a_static_edit_loads_only_the_parts_that_its_repository_has(repo, files, needed):
    repo.commit({"public/robots.txt": BASE, **files})
    repo.stage({"public/robots.txt": BASE + "\nUser-agent: GPTBot\nAllow: /\n"})
    loaded = repo.run(sys.executable, "-c", LOADED).err.split()
    assert "robots_hook.lint.results.judge" in loaded
    assert [name for name in loaded if re.match(UNNEEDED, name)] == needed


@pytest.mark.slow
def test_heavy_modules_are_imported_only_where_they_pay(site):
    def imported():
        trace = site.run(sys.executable, "-X", "importtime", "-m", "robots_hook", "check").err
        return {line.rpartition("|")[2].strip() for line in trace.splitlines()}

    site.commit({".robots-hook.toml": 'exclude = ["tests"]'})
    site.stage({"a": "a"})
    assert not {"unidiff", "robots_hook.lint.results.judge"} & imported()
    site.stage({"robots.txt": SOUND})
    assert "robots_hook.lint.results.judge" in imported() and "unidiff" not in imported()


def test_git_s_own_reason_for_refusing_a_bare_repository_is_shown(folder):
    folder.git("init", "--bare", "bare.git")
    explicit = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "safe.bareRepository"}
    explicit["GIT_CONFIG_VALUE_0"] = "explicit"
    need("git 2.38", folder.run("git", "rev-parse", cwd="bare.git", env=explicit).status)
    folder.hook("check", "--base", "main", cwd="bare.git", env=explicit).refused("bareRepository")


def test_a_hook_that_changes_its_folder_fixes_a_linked_worktree(repo):
    repo.commit({"web/robots.txt": BASE, ".gitignore": "linked/"})
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\ncd web && robots-hook check --fix\n"})
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    repo.git("worktree", "add", "-q", "linked")
    repo.write({"linked/web/robots.txt": BASE + "\nUser-agent: Bingbot\nAllow: /\n"})
    result = repo.run("git", "commit", "-am", "welcome", cwd="linked")
    assert result.status == 1 and "fixed dropped-disallow" in result.all
    assert repo.read("linked/web/robots.txt").count("Disallow: /admin/") == 2


@pytest.mark.parametrize("words", [("--base", "HEAD^"), ()], ids=["a range", "staged"])
def test_a_partial_clone_fetches_its_files_at_once_for_a_deletion(repo, words):
    repo.commit(
        {"robots.txt": BASE, ".gitignore": "clone/"} | {f"src/{n}.js": f"{n}" for n in range(40)}
    )
    repo.commit({"robots.txt": None} if words else {"a": "a"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", "--sparse", repo.path.as_uri(), "clone")
    if not words:
        repo.git("rm", "-q", "robots.txt", cwd="clone")
    assert repo.check(*words, cwd="clone").errors == [("robots.txt", "file-removed")]
    assert len(list((repo.path / "clone/.git/objects/pack").glob("*.pack"))) < 10


def test_a_static_edit_starts_git_four_times(repo, folder):
    repo.commit({"robots.txt": BASE})
    repo.stage({"robots.txt": SOUND})
    assert repo.hook("check", env={"GIT_TRACE": str(folder.path / "trace")}).status == 0
    commands = re.findall(r"built-in: git (\S+)", folder.read("trace"))
    assert sorted(commands) == ["cat-file", "diff-index", "ls-files", "rev-parse"]


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_a_commit_s_trees_give_just_what_git_lists(folder, object_format, monkeypatch):
    folder.git("init", "-q", f"--object-format={object_format}")
    names = ["package.json", "a/package.json", "a/b c/\u00e9/package.json", "package.json.d/x"]
    names += [f"same/{n}/deep/package.json" for n in range(120)] + ["b/package.json/inner"]
    folder.write(dict.fromkeys(names, "{}"))
    folder.git("add", "-A")
    folder.git("commit", "-qm", "files")
    monkeypatch.chdir(folder.path)
    repository = Repository()
    listed, walked = (Tree(repository, repository.head) for _ in range(2))
    assert sorted(listed.paths()) == sorted(names)
    for path in [*names, "a", "a/b c", "a/none", "package.json/x", "none/package.json"]:
        assert walked.entry(path) == listed.entry(path)
    searched = Tree(repository, repository.head).paths_named("package.json")
    assert sorted(searched) == sorted(listed.paths_named("package.json")) and len(searched) == 123


def test_a_commit_without_robots_txt_loads_nothing_that_reads_or_judges(site):
    site.stage({"a": "a"})
    loaded = site.run(sys.executable, "-c", LOADED).err.split()
    assert "robots_hook.commands.work.reach" in loaded
    assert [
        name for name in loaded if re.match(r"robots_hook\.(lint|readers|robots)\b", name)
    ] == []


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sets a POSIX limit")
def test_the_past_of_many_sources_needs_few_open_files(repo):
    sites = {f"s{n}/package.json": '{"dependencies": {"next": "16"}}' for n in range(30)}
    for path in ("/a", "/"):
        text = f"User-agent: GPTBot\nDisallow: {path}\n"
        repo.commit(sites | {f"s{n}/public/robots.txt": text for n in range(30)})
    result = repo.run("sh", "-c", "ulimit -n 48 && robots-hook policy --format json")
    assert result.status == 0
    assert all(
        any("since" in each for each in source["terms"]) for source in result.json["sources"]
    )
