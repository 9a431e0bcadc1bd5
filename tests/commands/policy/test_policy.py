"""`policy`: its rows, its dates, its promises and its sources."""

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from support import BASE, MANAGED, OPT_OUT, ROBOTS_TS

FILE = "public/robots.txt"
OPEN = "User-agent: *\nDisallow: /admin/\n"
CLOSED = OPEN + "\nUser-agent: GPTBot\nDisallow: /\n"
LICENCE = CLOSED + "Allow: /news/\n"
PROMISE = '[[expect]]\ntokens = ["GPTBot"]\ndisallow = ["/"]\nallow = ["/news/"]\nlocked = true\n'


def commit_on(repo, day, files):
    repo.env["GIT_COMMITTER_DATE"] = f"{day}T12:00:00Z"
    repo.commit(files)


def terms_of(repo, *words, token="GPTBot", purpose="AI training", source=0):
    found = repo.hook("policy", "--format", "json", *words).json["sources"][source]["terms"]
    [own] = [each for each in found if (each["token"], each["purpose"]) == (token, purpose)]
    return own


def said(result):
    return " ".join(result.out.split())


def test_a_licence_in_json(repo):
    commit_on(repo, "2026-11-02", {FILE: LICENCE + "Disallow: /news/paid/\n"})
    assert terms_of(repo) == {
        "token": "GPTBot",
        "operator": "OpenAI",
        "purpose": "AI training",
        "answer": "only",
        "paths": ["/news/"],
        "except": ["/news/paid/"],
        "basis": "disallow",
        "since": "2026-11-02",
    }


def test_the_exceptions_come_first_and_the_page_fits_on_one_screen(repo):
    commit_on(repo, "2026-11-02", {FILE: LICENCE + "\nUser-agent: Google-Extended\nDisallow: /\n"})
    result = repo.hook("policy")
    text = said(result)
    assert result.status == 0 and len(result.out.splitlines()) <= 24 and "line" not in text
    assert "AI training OpenAI (GPTBot) only /news/, since 2026-11-02" in text
    assert "(Google-Extended, only a name for opting out) closed" in text
    assert "search all 34 crawlers not restricted, except some pages" in text
    assert "enforces nothing" in text and "no legal advice" in text and "not of a deploy" in text


def test_a_crawler_that_loses_other_paths_has_a_row_that_names_them(repo):
    own = "".join(f"Disallow: /{name}/\n" for name in ("admin", "a", "b", "c", "d"))
    repo.commit({FILE: f"{OPEN}\nUser-agent: GPTBot\n{own}"})
    page = said(repo.hook("policy"))
    assert "OpenAI (GPTBot) not restricted, except /a/, /b/ and 3 more" in page
    verbose = said(repo.hook("policy", "--verbose"))
    assert "except /admin/, /a/, /b/, /c/ and /d/" in verbose and "Bytespider" in verbose


def test_an_only_shows_three_paths_and_a_count(repo):
    repo.commit({FILE: CLOSED + "".join(f"Allow: /{name}/\n" for name in "abcdef")})
    assert "only /a/, /b/, /c/ and 3 more" in said(repo.hook("policy"))
    assert "/e/ and /f/" in said(repo.hook("policy", "--verbose"))


def test_since_is_the_last_change_of_the_terms_and_of_nothing_else(repo):
    commit_on(repo, "2025-01-01", {FILE: OPEN})
    commit_on(repo, "2025-02-01", {FILE: LICENCE})
    commit_on(repo, "2025-03-01", {FILE: CLOSED})
    commit_on(repo, "2025-04-01", {FILE: LICENCE})
    commit_on(repo, "2025-05-01", {FILE: "# a comment\n" + LICENCE.replace("/admin/", "/cart/")})
    commit_on(repo, "2025-06-01", {FILE: None, "static/robots.txt": LICENCE})
    assert terms_of(repo)["since"] == "2025-04-01"
    assert "since" not in terms_of(repo, token="ClaudeBot")


def test_an_opt_out_that_ended_has_a_date(repo):
    commit_on(repo, "2025-01-01", {FILE: CLOSED})
    commit_on(repo, "2025-02-01", {FILE: OPEN})
    assert terms_of(repo)["since"] == "2025-02-01"


def test_since_is_the_day_of_the_merge(repo):
    commit_on(repo, "2025-01-01", {FILE: OPEN})
    repo.git("checkout", "-qb", "feature")
    commit_on(repo, "2025-02-01", {FILE: CLOSED})
    repo.git("checkout", "-q", "main")
    repo.env["GIT_COMMITTER_DATE"] = "2025-03-01T12:00:00Z"
    repo.git("merge", "-q", "--no-ff", "--no-edit", "feature")
    assert terms_of(repo)["since"] == "2025-03-01"


def test_since_follows_what_a_generator_imports(repo):
    program = "import { CLOSED } from '../paths'\n" + ROBOTS_TS.replace("['/admin/']", "CLOSED")
    paths = "export const CLOSED = ['%s']\n"
    commit_on(repo, "2025-01-01", {"app/robots.ts": program, "paths.ts": paths % "/admin/"})
    commit_on(repo, "2025-02-01", {"paths.ts": paths % "/"})
    assert terms_of(repo)["since"] == "2025-02-01"
    repo.write({"paths.ts": "// edited\n" + paths % "/"})
    assert "since" not in terms_of(repo)


def test_there_is_no_date_from_a_time_in_which_a_framework_had_two_sources(repo):
    site = {"public/robots.txt": BASE, "Gemfile": "gem 'rake'\n", "package.json": "{}"}
    commit_on(repo, "2025-01-01", site)
    commit_on(repo, "2025-02-01", {"public/robots.txt": CLOSED})
    assert terms_of(repo)["since"] == "2025-02-01"
    next_js = {"package.json": '{"dependencies": {"next": "16"}}', "app/robots.ts": ROBOTS_TS}
    commit_on(repo, "2025-03-01", next_js)
    commit_on(repo, "2025-04-01", {"package.json": "{}", "app/robots.ts": None})
    assert "since" not in terms_of(repo)


def test_there_is_no_date_where_git_cannot_tell(repo, tmp_path):
    commit_on(repo, "2025-01-01", {FILE: "<!doctype html><html></html>"})
    commit_on(repo, "2025-02-01", {FILE: CLOSED})
    assert "since" not in terms_of(repo)
    commit_on(repo, "2025-03-01", {FILE: LICENCE})
    assert "since" in terms_of(repo) and "since" not in terms_of(repo, f"HEAD:{FILE}")
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    assert "since" not in repo.hook("policy", cwd=tmp_path / "shallow").out
    repo.write({FILE: CLOSED})
    assert "since" not in terms_of(repo) and "uncommitted changes" in said(repo.hook("policy"))


def test_a_list_that_grew_for_years_takes_three_rows(repo):
    text = OPEN
    for year, token in enumerate(["GPTBot", "ClaudeBot", "CCBot", "Bytespider", "Amazonbot"], 2020):
        text += f"\nUser-agent: {token}\nDisallow: /\n"
        commit_on(repo, f"{year}-01-01", {FILE: text})
    page = said(repo.hook("policy"))
    assert "OpenAI (GPTBot) closed, since 2020-01-01 " in page
    assert "since 2024-01-01 or earlier" in page and "2022" not in page
    assert "2022-01-01" in said(repo.hook("policy", "--verbose"))


@pytest.mark.parametrize(
    ("text", "state"), [(LICENCE, "holds"), (CLOSED, "broken"), (OPEN, "broken")]
)
def test_a_cell_says_whether_its_promise_holds(repo, text, state):
    other = '[[expect]]\ndisallow = ["/admin/"]\n'
    repo.commit({FILE: text, ".robots-hook.toml": PROMISE + other})
    assert ("locked promise is BROKEN" in said(repo.hook("policy"))) == (state == "broken")
    assert terms_of(repo)["promise"] == {"locked": True, "state": state}
    assert "promise" not in terms_of(repo, token="ClaudeBot")


def test_each_production_source_has_a_column(repo):
    files = {f"apps/{name}/{FILE}": text for name, text in (("news", LICENCE), ("shop", BASE))}
    repo.commit(files | {"apps/shop/public/robots.staging.txt": "User-agent: *\nDisallow: /\n"})
    assert repo.hook("policy").out.splitlines()[0].split() == ["apps/news", "apps/shop"]
    assert repo.hook("policy", "apps/shop").out.splitlines()[0].split() == ["apps/shop"]


def test_too_many_columns_come_one_after_another(repo):
    repo.commit({f"{name}/{FILE}": LICENCE if name == "c" else OPEN for name in "abcd"})
    lines = repo.hook("policy").out.splitlines()
    assert [line for line in lines if line.startswith("==")] == ["== a, b and d", "== c"]
    assert max(map(len, lines)) <= 100


@pytest.mark.parametrize(
    "files",
    [
        {FILE: "<!doctype html><html></html>"},
        {FILE: LICENCE.encode("utf-16")},
        {
            "robots.txt": LICENCE,
            "package.json": '{"dependencies": {"next": "16"}}',
            "app/page.js": "",
        },
    ],
    ids=["html", "utf-16", "unserved"],
)
def test_what_is_not_read_or_not_served_is_not_known(repo, files):
    repo.commit(files)
    result = repo.hook("policy")
    assert result.status == 2 and "all 36 crawlers not known" in said(result)
    assert "not restricted" not in result.out and terms_of(repo)["answer"] == "unknown"


def test_a_source_that_is_partly_read_says_so_in_each_cell(repo):
    view = 'def robots(request):\n    return HttpResponse("User-agent: *\\nDisallow: /a/\\n" + more())\n'
    repo.commit({"views.py": view})
    assert said(repo.hook("policy")).count("as far as read") == 4


def test_a_command_and_standard_input_are_sources(repo):
    repo.commit({"rules": LICENCE})
    assert terms_of(repo, "--render", "cat rules", "rules")["answer"] == "only"
    assert "only /news/" in repo.run("sh", "-c", "robots-hook policy - < rules").out


def test_sites_are_asked_for_robots_txt_alone(repo, serve):
    asked = []

    def site(status, text=""):
        def respond(request):
            asked.append(request.path)
            return status, {}, text.encode()

        return serve(respond)

    urls = [site(200, MANAGED + BASE), site(404), site(503), site(429), site(403)]
    entries = "".join(f'[[site]]\nurl = "{url}/home/"\n' for url in urls)
    repo.commit({"sites.toml": f'{entries}[[site]]\nurl = "{site(200)}"\nclosed = true\n'})
    for words in (["--sites", "sites.toml"], urls):
        asked.clear()
        result = repo.hook("policy", "--format", "json", *words)
        answers = [source["terms"][0]["answer"] for source in result.json["sources"]]
        assert answers == ["closed", "open", "unknown", "unknown", "unknown"]
        assert result.status == 2 and asked == ["/robots.txt"] * 5
        assert "Cloudflare" in result.out and '"since"' not in result.out


def test_a_promise_covers_a_listed_site_only_through_its_file(repo, serve):
    urls = [serve(lambda request: (200, {}, OPEN.encode())) for _ in range(2)]
    sites = f'[[site]]\nurl = "{urls[0]}"\nfile = "{FILE}"\n[[site]]\nurl = "{urls[1]}"\n'
    repo.commit({FILE: LICENCE, ".robots-hook.toml": PROMISE, "sites.toml": sites})
    assert terms_of(repo, "--sites", "sites.toml")["promise"]["state"] == "broken"
    assert "promise" not in terms_of(repo, "--sites", "sites.toml", source=1)


def test_bad_input_is_refused(repo):
    repo.hook("policy").refused("found no robots.txt")
    repo.hook("policy", "missing.txt").refused("missing.txt")
    repo.hook("policy", "a", "--sites", "sites.toml").refused("no place")


def test_a_path_stays_text(repo):
    repo.commit({FILE: CLOSED + "Allow: /<img/src=x>|`\x1b[2J/\n"})
    assert "\x1b" not in repo.hook("policy").out
    page = repo.hook("policy", "--format", "markdown").out
    html = cmarkgfm.github_flavored_markdown_to_html(page, Options.CMARK_OPT_UNSAFE)
    assert "&lt;img/src=x&gt;|" in html and "<img" not in html and html.count("<table>") == 4


def test_a_promise_marks_only_the_cells_that_it_is_about(repo):
    repo.commit({FILE: OPEN, ".robots-hook.toml": OPT_OUT})
    repo.hook("fix")

    def is_marked(token, purpose):
        return "promise" in terms_of(repo, token=token, purpose=purpose)

    assert is_marked("Google-Extended", "AI training") and is_marked("bingbot", "AI training")
    assert is_marked("Googlebot", "search") and not is_marked("Twitterbot", "link previews")
    assert not is_marked("Google-Extended", "AI search")


def test_a_named_file_has_terms_though_its_site_does_not_serve_it(repo):
    site = {"package.json": '{"dependencies": {"next": "16"}}', "app/page.js": "", FILE: OPEN}
    repo.commit(site | {"saved/shop.txt": LICENCE})
    result = repo.hook("policy", "saved/shop.txt")
    assert result.status == 0 and "only /news/" in said(result)
    assert "does not serve this file" in said(result) and "public/" not in result.out
    assert "since" not in terms_of(repo, "saved/shop.txt")


def test_a_source_is_named_by_the_host_of_its_sitemaps(repo):
    repo.commit({FILE: OPEN + "Sitemap: https://shop.example/sitemap.xml\n"})
    assert repo.hook("policy").out.split()[0] == "shop.example"
    repo.write({FILE: repo.read(FILE) + "Sitemap: https://cdn.example/sitemap.xml\n"})
    assert repo.hook("policy").out.split()[0] == FILE


def test_outputs_with_equal_terms_are_one_column(repo):
    repo.commit({"templates/robots.txt": OPEN + "{% if slow %}Crawl-delay: 5{% endif %}\n"})
    assert len(repo.hook("policy", "--format", "json").json["sources"]) == 1
