import pytest
from support import check, outputs, raised

OPEN, CLOSED = "User-Agent: * | Disallow: /a", "User-Agent: * | Disallow: /"


def robots(body, top="", **others):
    return others | {
        "app/robots.ts": f"{top}\nexport default async function robots() {{\n{body}\n}}\n"
    }


def closed_if(test, top=""):
    return robots(f"return {{ rules: {{ disallow: {test} ? '/' : '/a' }} }}", top)


@pytest.mark.parametrize(
    "test",
    [
        "process.env.NODE_ENV !== 'production'",
        "!import.meta.env.PROD",
        "process.env.STAGE === 'test' || process.env.STAGE != 'prod'",
        "!['production', 'live'].includes(process.env.STAGE!)",
        "(process.env.STAGE ?? 'dev').toLowerCase() !== 'production'",
        "({ production: false, test: true } as any)[process.env.NODE_ENV]",
    ],
)
def test_what_means_production_is_pinned(test):
    assert outputs(closed_if(test)) == [OPEN]


@pytest.mark.parametrize(
    "test",
    [
        "process.env.PREVIEW",
        "process.env.A === '1' || process.env.B",
        "(await headers()).get('host')?.startsWith('staging.')",
        "`https://${process.env.HOST}`.includes('vercel.app')",
        "/staging/.test(process.env.HOST)",
        "Number(process.env.TIER) > 1",
        "[process.env.A].filter(Boolean).length",
        "TABLE[process.env.STAGE]",
    ],
)
def test_any_other_condition_is_tried_both_ways_and_is_told(test):
    files = closed_if(test, "import { headers } from 'next/headers'; const TABLE = { a: true }")
    assert sorted(outputs(files)) == [CLOSED, OPEN]
    report = check(closed_if("false"), files)
    assert not report.raised and report.changes[0].when.startswith("when `")


def test_open_and_closed_change_places():
    [finding] = check(closed_if("process.env.PREVIEW"), closed_if("!process.env.PREVIEW")).raised
    assert (
        finding.rule == "site-blocked"
        and "when `process.env.PREVIEW` is not set" in finding.message
    )


def test_a_finding_of_one_branch_names_its_condition():
    body = "const rules = [{ disallow: '/a' }]; if (process.env.WELCOME) rules.push({ userAgent: 'A', allow: '/' }); return { rules }"
    [finding] = check(None, robots(body)).raised
    assert finding.message.endswith("(when `process.env.WELCOME` is set)")


@pytest.mark.parametrize(
    ("top", "others"),
    [
        ("const list = ['/a']; const paths = [...list]; list.push('/b')", {}),
        ("let paths: string[] = []; function add() { paths.push('/a') }; add()", {}),
        ("enum Paths { A = '/a' }; const { paths } = { paths: [Paths.A] } satisfies object", {}),
        (
            "class Site { private static readonly all?: string[] = ['/a'] }; const paths = Site.all!",
            {},
        ),
        ("import paths from '../paths.json'", {"paths.json": '\ufeff["/a"]'}),
        ("const { paths } = require('../lib')", {"lib/index.js": "exports.paths = ['/a']"}),
        (
            "import { paths } from '../lib/all.js'",
            {
                "lib/all.ts": "export * from './b'",
                "lib/b.tsx": "export const Page = () => <p />\nconst a = ['/a']\nexport { a as paths }",
            },
        ),
        (
            "import * as lib from 'own/b'; const paths = lib.default",
            {
                "tsconfig.json": '{"extends": "./base.json",}',
                "base.json": '{"compilerOptions": {"paths": {"own/*": ["./x/*"]}}}',
                "x/b.ts": "export default <string[]>['/a']",
            },
        ),
    ],
)
def test_bindings_and_imports(top, others):
    assert outputs(others | robots("return { rules: { disallow: paths } }", top)) == [OPEN]


@pytest.mark.parametrize(
    ("rules", "is_hidden"),
    [
        ("{ disallow: [`${base}/a`, ...posts.map((each) => each.url)], crawlDelay: delay }", False),
        ("{ disallow: paths }", True),
        ("[{ disallow: '/a' }, ...more]", True),
        ("{ disallow: '/a', ...more }", True),
        ("bots.map((userAgent) => ({ userAgent, disallow: '/' }))", True),
    ],
)
def test_an_unknown_in_a_path_is_harmless_and_others_hide_rules(rules, is_hidden):
    files = robots(
        f"return {{\nrules: {rules} }}",
        "import { base, posts, delay, paths, more, bots } from 'cms'",
    )
    found = [(each.rule, each.line) for each in check(None, files).raised]
    assert found == ([("unreadable-file", 4)] if is_hidden else [])


def test_an_older_unread_part_is_a_warning_when_its_own_file_changes_and_can_be_waived():
    old = robots("return { rules: await cms() }")
    assert [
        each.severity for each in check(old, robots("return { rules: await cms() }", "// a")).raised
    ] == ["warning"]
    assert not check(old, old).has_news
    for body in ("return { rules: await cms() }", "while (true) {}"):
        assert not check(
            None, robots(body, "// robots-hook: allow-file unreadable-file -- from the CMS")
        ).raised


def test_a_finding_quotes_the_file_in_which_the_value_is_written():
    files = {"paths.ts": "\n\nexport const paths = ['a/']"} | robots(
        "return { rules: { disallow: paths } }", "import { paths } from '../paths'"
    )
    [finding] = check(None, files).raised
    assert (finding.rule, finding.file, finding.line) == ("invalid-path", "paths.ts", 3)


def test_one_comment_waives_the_groups_of_its_own_code_alone():
    rules = "{ disallow: '/a' },\n/* robots-hook: allow dropped-disallow -- previews */\n...['A', 'B'].map((userAgent) => ({ userAgent, allow: '/' })),\n{ userAgent: 'C', allow: '/' },\n{ userAgent: 'D', allow: '/' }, // robots-hook: allow dropped-disallow -- ours\n"
    assert [
        each.tokens for each in check(None, robots(f"return {{ rules: [{rules}] }}")).raised
    ] == [("C",)]


@pytest.mark.parametrize(("status", "rule"), [(404, "file-removed"), (503, "site-blocked")])
def test_a_handler_that_answers_with_an_error_status(status, rule):
    def handler(guard):
        return {
            "src/pages/robots.txt.ts": f"export const GET = () => {guard} ? new Response('', {{ status: {status} }}) : new Response('User-agent: *\\nDisallow: /a')"
        }

    assert raised(check(handler("false"), handler("true"))) == [rule]
    assert not check(handler("false"), handler("!process.env.URL")).has_news


def test_a_syntax_error_points_at_its_line():
    [finding] = check(None, robots("const a = 1\nreturn { rules: [ }")).raised
    assert (finding.rule, finding.line) == (
        "unreadable-file",
        4,
    ) and "syntax error" in finding.message


@pytest.mark.parametrize(
    "saved",
    [
        lambda t: "\ufeff" + t,
        lambda t: t.replace("\n", "\r\n"),
        lambda t: t.replace("\n", "\r"),
        lambda t: "// \u00e9\udce9\U0001f600" + t,
    ],
)
def test_a_source_as_people_save_it(saved):
    source = robots("return { rules: [{ disallow: '/a' },\n{ userAgent: 'A', allow: '/' }] }")[
        "app/robots.ts"
    ]
    [finding] = check(None, {"app/robots.ts": saved(source)}).raised
    place = finding.annotated
    assert (finding.rule, place.line, place.text[slice(*place.columns)]) == (
        "dropped-disallow",
        4,
        "'A'",
    )


def test_a_configuration_without_the_plugin_is_no_generator(repo):
    repo.stage(
        {
            "astro.config.mjs": "export default {}",
            "next-sitemap.config.js": "module.exports = { generateRobotsTxt: false }",
            "nuxt.config.ts": "export default { modules: ['@nuxtjs/robots'], robots: { enabled: false } }",
        }
    )
    repo.hook("check").silent()


SWITCHES = {
    "constants": "".join(f"const F{n} = process.env.F{n} ? 1 : 0\n" for n in range(40))
    + f"export const env = {{ path: '/a', {', '.join(f'F{n}' for n in range(40))} }}",
    "a function": "const on = (text?: string) => text === 'true'\nconst flags = () => ({ "
    + ", ".join(f"F{n}: on(process.env.F{n})" for n in range(40))
    + " })\nexport const env = Object.freeze({ ...flags(), path: '/a' })",
    "local constants": "function load() {\n"
    + "".join(f"const F{n} = process.env.F{n} === 'on' ? 1 : 0\n" for n in range(40))
    + f"return {{ path: '/a', sum: F0 + F1, {', '.join(f'F{n}' for n in range(40))} }}\n}}\n"
    + "export const env = load()",
    "statements": "export const env: any = { path: '/a' }\n"
    + "".join(f"if (process.env.F{n}) env.F{n} = true\n" for n in range(40)),
    "CommonJS": "".join(f"exports.F{n} = process.env.F{n} || 'off'\n" for n in range(40))
    + "exports.env = { path: '/a' }",
}


@pytest.mark.parametrize("module", SWITCHES.values(), ids=SWITCHES)
def test_switches_that_do_not_reach_the_output_give_one_output(module):
    files = {"env.ts": module} | robots(
        "return { rules: { disallow: env.path } }", "import { env } from '../env'"
    )
    assert outputs(files) == [OPEN]


def test_a_barrel_of_many_modules_is_read_by_counted_work():
    barrel = {f"lib/m{n}.ts": f"export const v{n} = '/a'" for n in range(800)}
    barrel["lib/index.ts"] = "".join(f"export * from './m{n}'\n" for n in range(800))
    assert outputs(
        barrel | robots("return { rules: { disallow: v799 } }", "import { v799 } from '../lib'")
    ) == [OPEN]


@pytest.mark.parametrize(
    "files",
    [
        {
            "pnpm-workspace.yaml": "",
            "p/package.json": '{"name": "own", "main": "dist/index.js"}',
            "p/src/index.ts": "export const paths = ['/a']",
        },
        {
            "package.json": '{"dependencies": {"own": "file:p"}}',
            "p/package.json": '{"exports": {"browser": "./b.js", "import": "./a.mjs"}}',
            "p/a.mjs": "export const paths = ['/a']",
        },
        {
            "package.json": '{"workspaces": ["p"]}',
            "tsconfig.json": '{"extends": ["base/next.json"]} // ours',
            "p/package.json": '{"name": "base"}',
            "p/next.json": '{"compilerOptions": {"paths": {"own": ["${configDir}/x.ts"]}}}',
            "x.ts": "export const paths = ['/a']",
        },
    ],
)
def test_code_in_the_repository_is_never_a_package(files):
    assert outputs(
        files | robots("return { rules: { disallow: paths } }", "import { paths } from 'own'")
    ) == [OPEN]


def test_where_nothing_is_read_an_edit_of_code_blocks_and_one_of_layout_does_not():
    def source(paths, top=""):
        return {"lib.ts": f"export const paths = {paths}"} | robots(
            "return build({ paths })",
            f"import {{ build }} from 'cms'\nimport {{ paths }} from '../lib'{top}",
        )

    assert raised(check(source("['/a']"), source("['/']"))) == ["unreadable-file"]
    assert not check(
        source("['/a']"), source('[\n  "/a",\n];\nexport const other = 1', " // why")
    ).has_errors
    waiver = " // robots-hook: allow-file unreadable-file -- from the CMS"
    assert not check(source("['/a']", waiver), source("['/']", waiver)).raised


def test_a_non_null_mark_binds_only_to_its_own_operand():
    source = "const b = 'b'\nexport default () => ({ rules: { disallow: '/a' || b! + '/c' } })"
    assert outputs({"app/robots.ts": source}) == ["User-Agent: * | Disallow: /a"]


def test_an_unknown_that_is_spread_into_the_environment_adds_no_condition():
    body = "Object.assign(process.env, loadEnv())\n"
    body += "return { rules: { disallow: `/a/${process.env.DIR}` } }"
    assert outputs(robots(body, "import { loadEnv } from 'vite'")) == [OPEN + "/[process.env.DIR]"]


_BARREL = {
    "lib/index.ts": "export * from './other'\nexport * from './inner'",
    "lib/other.ts": "export const other = 1",
    "lib/inner/index.ts": "export * from './paths'\nexport * from '../index'",
    "lib/inner/paths.ts": "export const paths = ['/a']",
}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"lib/other.ts": "export const other = 2"}, OPEN),
        ({"lib/other.ts": "export const paths = ['/']"}, CLOSED),
        ({"lib/other.ts": "import { paths } from './inner/paths'\npaths[0] = '/'"}, CLOSED),
        (
            {
                "lib/other.ts": "import './shut'",
                "lib/shut.ts": "import { paths } from './inner/paths'\npaths[0] = '/'",
            },
            CLOSED,
        ),
        ({"lib/inner/paths.ts": "export const paths = ['/']"}, CLOSED),
        (
            {
                "lib/inner/paths.ts": "export * from './moved'",
                "lib/inner/moved.ts": "export const paths = ['/']",
            },
            CLOSED,
        ),
    ],
    ids=["idle", "takes the name", "changes the value", "imports for effect", "the owner", "moved"],
)
def test_a_change_behind_a_barrel_is_seen_though_the_program_ran_before(change, expected):
    main = robots("return { rules: { disallow: paths } }", "import { paths } from '../lib'")
    assert outputs(_BARREL | main) == [OPEN]
    assert outputs(_BARREL | change | main) == [expected]
    assert outputs(_BARREL | main) == [OPEN]


def test_a_barrel_s_names_can_be_listed():
    body = "return { rules: { disallow: Object.keys(all).map((name) => `/${name}`) } }"
    files = _BARREL | robots(body, "import * as all from '../lib'")
    assert outputs(files) == ["User-Agent: * | Disallow: /other | Disallow: /paths"]
    more = {"lib/other.ts": "export const other = 1, more = 2\nexport default 3"}
    assert outputs(files | more) == [
        "User-Agent: * | Disallow: /more | Disallow: /other | Disallow: /paths"
    ]


@pytest.mark.parametrize(
    "body",
    [
        "let path = '/a'; const kept = path + ''; path = '/'; const disallow = kept",
        "const one = 1 ? ['/a'] : [], two = one; two.length = 1; const disallow = one === two ? one : '/'",
        "const get = () => late; const late = '/' + 'a'; const disallow = get()",
        "const Kind = [String][0]; const disallow = `${new Kind('/a')}`",
        "const kinds = [{ Text: String }][0]; const disallow = `${new kinds.Text('/a')}`",
        "const path = '/' + 'x'; const disallow = ['/a'].map((path) => path)",
        "const path = '/' + 'x'; const disallow = [{ path: '/a' }].map(({ path }) => path)",
        "const join = 1 && ((end) => '/' + end); const disallow = typeof join === 'function' && join('a')",
        "const all = 1 && []; all.push('/a'); const disallow = [...all]",
        "const all = ['/a']; const disallow = []; for (const each of all) disallow.push(each)",
        "const fails = () => { const idle = JSON.parse('{') }; let disallow = '/'; try { fails() } catch { disallow = '/a' }",
        "const disallow = []; const count = fill(disallow)",
        "const disallow = []; const run = (work) => { const count = work(disallow) }; run(fill)",
        "const text: string = '/' + 'a'; const disallow = (text as string)!.trim()",
    ],
)
def test_a_local_constant_has_the_value_that_it_has_in_its_place(body):
    files = {"fill.ts": "export const fill = (list) => list.push('/a')"}
    main = robots(body + "; return { rules: { disallow } }", "import { fill } from '../fill'")
    assert outputs(files | main) == [OPEN]


def test_a_program_is_read_again_once_a_module_behind_its_barrel_is_small_enough():
    main = robots(
        "return { rules: { disallow: paths } } // once more", "import { paths } from '../lib'"
    )
    huge = {"lib/other.ts": "//" + "x" * 2**20}
    assert raised(check(None, _BARREL | huge | main)) == ["unreadable-file"]
    assert outputs(_BARREL | main) == [OPEN]
