"""`dropped-disallow`, `missing-signal`, and waivers."""

import pytest
from support import BASE, LEAK, check, findings, raised

DROPPED, MISSING = "dropped-disallow", "missing-signal"
WAIVER = "# robots-hook: allow dropped-disallow -- previews\n"
NO_TRAINING = "User-agent: *\nContent-Signal: search=yes, ai-train=no\nAllow: /\n"


def level(report, rule):
    return "/".join(each.severity for each in findings(report, rule)) or None


def advice(report, rule):
    return [each for finding in findings(report, rule) for each in finding.advice]


@pytest.mark.parametrize(
    ("wildcard", "own", "expected"),
    [
        ("/admin/", "Allow: /", "error"),
        ("/admin/", "Disallow:", "error"),
        ("/admin/", "Disallow: /other", "error"),
        ("/admin/", "Allow: /admin", "error"),
        ("/admin/", "Allow: /admin/", None),
        ("/admin/", "Disallow: /adm", None),
        ("/admin/", "Disallow: /adm\nAllow: /admi", "error"),
        ("/admin/", "Disallow: /\nAllow: /admin/a", None),
        ("/admin/", "Allow: /admin/\nAllow: /a\nDisallow: /x", None),
        ("/", "Allow: /", None),
        ("/*", "Allow: /", None),
        ("*", "Disallow:", None),
        ("/", "Disallow: /tmp", None),
        ("/", "Disallow: /tmp\nAllow: /tmp/a", None),
        ("/", "Disallow: /\nAllow: /images/", None),
        ("/", "Disallow: /tmp\nAllow: /images/\nAllow: /", None),
        ("/", "Disallow: /tmp\nAllow: /images/", "warning"),
        ("/", "Disallow: /tmp\nAllow: /tmp/a\nAllow: /images/", "warning"),
        ("/", "Allow: /images/", "error"),
        ("/", "", "error"),
        ("/\nDisallow: /admin/", "Allow: /", "error"),
        ("/\nAllow: /", "Disallow: /tmp\nAllow: /images/", None),
    ],
)
def test_the_definition_of_dropped(wildcard, own, expected):
    old = f"User-agent: *\nDisallow: {wildcard}\n"
    new = f"{old}User-agent: Bot\n{own}\n"
    assert level(check(old, new), DROPPED) == expected
    assert level(check(new, "# moved down\n" + new), DROPPED) is None


@pytest.mark.parametrize("token", ["AdsBot-Google", "__usage_ai-training", "__usage_other"])
def test_tokens_that_never_read_the_wildcard_are_exempt(token):
    exempt = f"{BASE}User-agent: {token}\nAllow: /\n"
    assert raised(check(BASE, exempt)) == []
    [finding] = findings(check(BASE, exempt + "User-agent: Bot\nAllow: /\n"), DROPPED)
    assert finding.tokens == ("Bot",)


def test_only_the_new_drop_blocks_and_the_old_one_is_counted():
    report = check(LEAK, LEAK.replace("/admin/\n", "/admin/\nDisallow: /cart\n"))
    assert [each.examples for each in findings(report, DROPPED)] == [["/cart"]]
    assert report.older == 1
    stacked = check(LEAK, LEAK.replace("Bingbot\n", "Bingbot\nUser-agent: Slurp\n"))
    assert [(each.tokens, each.line) for each in findings(stacked, DROPPED)] == [(("Slurp",), 5)]


def test_thirty_groups_with_one_mistake_are_one_finding():
    groups = "".join(f"User-agent: bot{n}\nAllow: /\nDisallow: /{n}x\n" for n in range(30))
    report = check(BASE, BASE + groups)
    assert [len(each.tokens) for each in report.findings] == [30]
    assert "each group" in advice(report, DROPPED)[1].text


@pytest.mark.parametrize(
    ("own", "offered"),
    [
        ("Allow: /", True),
        ("Disallow: /tmp", True),
        ("Allow: /a", False),
        ("Disallow: /b", False),
        ("Crawl-delay: 9", False),
        ("Content-Signal: search=no", False),
    ],
)
def test_deleting_is_offered_for_a_group_that_only_repeats_the_wildcard(own, offered):
    old = BASE + "Disallow: /tmp\n"
    report = check(old, f"{old}User-agent: Bot\n{own}\n")
    assert (
        any(each.text.startswith("delete the group") for each in advice(report, DROPPED)) == offered
    )


def test_the_advice_lists_the_lines_to_type():
    old = "User-agent: *\nDisallow: /wp-admin/\nAllow: /wp-admin/ajax.php\nAllow: /blog\n"
    report = check(old, old + "User-agent: Bot\nAllow: /\n")
    proof, remedy, *_ = advice(report, DROPPED)
    assert proof.text == "`/wp-admin/` is allowed to Bot by `Allow: /` (line 6)"
    assert remedy.lines == ["Disallow: /wp-admin/", "Allow: /wp-admin/ajax.php"]
    apart = check(old, old + "User-agent: A\nAllow: /\nUser-agent: B\nAllow: /wp-admin/a\n")
    assert "the group of A, and alike to the others" in advice(apart, DROPPED)[1].text


def test_a_group_that_is_open_to_the_whole_site_is_told_so():
    [finding] = findings(check(None, BASE + "Disallow: /\nUser-agent: Bot\n"), DROPPED)
    assert "the whole site" in finding.message
    assert [each.lead for each in finding.advice] == ["proof:", "fix:", "on purpose?"]
    assert finding.advice[1].text.startswith("add `Disallow: /` to the group")


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ("Allow: /", "error"),
        ("Content-Signal: search=yes", "error"),
        ("Content-Signal: ai-train=yes", None),
        ("Content-Signal: ai-train=no", None),
        ("Content-Signal: /docs/ ai-train=no", "error"),
        ("Content-Signal: /docs/ ai-train=no\nDisallow: /\nAllow: /docs/", None),
        ("Content-Usage: train-ai=n", "error"),
        ("Content-Signal: unheard-of=no", "error"),
        ("Disallow: /", None),
        ("Disallow: /\nAllow: /robots.txt$", None),
        ("Disallow: /\nAllow: /a", "error"),
    ],
)
def test_the_definition_of_unsignalled(own, expected):
    new = f"{NO_TRAINING}User-agent: Bot\n{own}\n"
    assert level(check(NO_TRAINING, new), MISSING) == expected
    assert level(check(new, "# moved down\n" + new), MISSING) is None


def signalled(wildcard, own="Allow: /", token="Bot"):
    lines = "".join(f"Content-Signal: {each}\n" for each in wildcard.split(";") if each)
    return f"User-agent: *\n{lines}Allow: /\nUser-agent: {token}\n{own}\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (None, signalled("search=yes"), "error"),
        (None, signalled("search=no", token="__usage_ai-training"), None),
        (None, signalled("search=yes, unheard-of=no", "Content-Signal: search=yes"), None),
        (None, signalled("/a search=no", "Disallow: /a"), None),
        (signalled("search=yes"), signalled("search=yes, ai-train=no"), "error"),
        (signalled("search=no"), signalled("search=no, ai-input=yes"), None),
        (signalled("/a search=yes"), signalled("/b search=yes"), None),
        (signalled("search=no"), signalled("search=yes;/a search=no"), None),
        (signalled("/a search=no"), signalled("search=no"), "error"),
        (signalled("/*a$ search=no"), signalled("/*a$ search=no", "Disallow: /a"), None),
        (signalled("search=no", "Disallow: /"), signalled("search=no"), "error"),
        (signalled(""), signalled("", token="GPTBot"), "warning"),
        (signalled(""), signalled("", "Disallow: /", "GPTBot"), None),
        (signalled(""), signalled("", token="Googlebot"), None),
        (signalled("", "Disallow: /", "GPTBot"), signalled("", token="GPTBot"), None),
        (signalled("search=no", "Disallow: /"), signalled("", "Disallow: /"), "warning"),
        (signalled("search=yes", "Disallow: /"), signalled("", "Disallow: /"), None),
        (signalled("search=no", "Disallow: /"), signalled("search=yes", "Disallow: /"), None),
        (NO_TRAINING, "User-agent: *\nDisallow: /\n", None),
        (NO_TRAINING, "", None),
    ],
)
def test_only_a_new_lack_of_a_signal_is_raised(old, new, expected):
    assert level(check(old, new), MISSING) == expected


def test_the_finding_names_what_is_lost():
    [finding] = findings(check(None, signalled("search=yes, ai-train=no")), MISSING)
    assert finding.message == "Bot is not told `ai-train=no`, which `*` says"
    assert finding.advice[0].text == "Bot may fetch `/`, with no `ai-train` stated"
    assert finding.advice[1].lines == ["Content-Signal: search=yes, ai-train=no"]
    assert (finding.line, finding.examples) == (4, ["/"])
    assert finding.advice[1].text.startswith("add to the group")
    assert [(each.line.number, each.primary) for each in finding.labels] == [(2, False), (4, True)]


def test_the_warnings_show_a_true_url_and_the_line_that_is_gone():
    [unstated] = findings(check(None, "User-agent: GPTBot\nDisallow: /\nAllow: /a"), MISSING)
    assert unstated.examples == ["/a"]
    [withdrawn] = findings(check(NO_TRAINING, "User-agent: *\nAllow: /"), MISSING)
    assert [(each.line.number, each.earlier) for each in withdrawn.labels] == [(2, True)]


def test_where_only_named_groups_have_signals():
    plain, first = (
        "User-agent: A\nAllow: /\n",
        "User-agent: B\nContent-Signal: search=no\nAllow: /\n",
    )
    assert level(check(plain, plain + first), MISSING) == "warning"
    assert level(check(first, first + plain), MISSING) == "error"
    assert level(check(None, first + plain), MISSING) == "warning"
    assert level(check(plain + first, first + plain), MISSING) is None
    assert (
        level(check(first + plain.replace("Allow", "Disallow"), first + plain), MISSING) == "error"
    )
    assert level(check(first + first.replace("B", "A"), first + plain), MISSING) == "error"


def test_require_signal_is_for_new_groups():
    config, group = "require-signal = true", "User-agent: Bot\nAllow: /\n"
    assert level(check("", group, config), MISSING) == "error"
    assert level(check(group, group + "Disallow: /a\n", config), MISSING) is None
    assert level(check("", "User-agent: Bot\nDisallow: /\n", config), MISSING) is None


@pytest.mark.parametrize(
    "group",
    [
        f"User-agent: Bot\n{WAIVER}Allow: /\n",
        f"{WAIVER}# more\nUser-agent: Bot\nAllow: /\n",
        f"User-agent: Bot {WAIVER}Allow: /\n",
        "User-agent: Bot\nAllow: /\n#Robots-Hook:  ALLOW\u00a0Dropped-Disallow \u2014 previews\r\n",
        "User-agent: Bot\nAllow: /\n# robots-hook: allow dropped-disallow /admin/ -- previews\n",
        "# robots-hook: allow-file dropped-disallow -- previews\n\nUser-agent: Bot\nAllow: /\n",
    ],
)
def test_a_waived_finding_stays_and_the_waiver_is_news(group):
    report = check(BASE, BASE + group)
    assert [(each.rule, each.waived) for each in report.findings] == [(DROPPED, True)]
    assert [(each.reason, each.is_new) for each in report.waivers] == [("previews", True)]
    assert not check(BASE + group, "\n" + BASE + group).has_news


def test_a_waiver_apart_from_the_group_below_is_not_its_own():
    report = check(BASE, f"{BASE}{WAIVER}\nUser-agent: Bot\nAllow: /\n")
    assert (raised(report), raised(report, "warning")) == ([DROPPED], ["invalid-waiver"])


def test_a_waiver_with_paths_leaves_the_others_raised():
    old = BASE + "Disallow: /search\n"
    new = old + "User-agent: Bot\n# robots-hook: allow dropped-disallow /search -- why\nAllow: /\n"
    found = {each.waived: each.examples for each in check(old, new).findings}
    assert found == {True: ["/search"], False: ["/admin/"]}


@pytest.mark.parametrize("waiver", [WAIVER, WAIVER.replace(" --", " /admin/ --")])
def test_taking_a_waiver_away_brings_its_finding_in(waiver):
    assert raised(check(LEAK + waiver, LEAK)) == [DROPPED]
    assert check(LEAK + waiver, LEAK + waiver + "\n").findings[0].waived


@pytest.mark.parametrize("verb", ["allow", "allow-file"])
def test_a_token_that_newly_comes_under_an_old_waiver_is_news(verb):
    old = LEAK + WAIVER.replace("allow", verb, 1)
    report = check(old, old.replace("Bingbot\n", "Bingbot\nUser-agent: Slurp\n"))
    assert [(each.tokens, each.is_new) for each in report.waivers] == [(("Slurp",), False)]
    assert not report.has_errors


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("allow dropped-disallow", "no reason"),
        ("allow dropped-disallow -- ", "no reason"),
        ("allow dropped-disallow because", "no reason"),
        ("allow droped-disallow -- why", "the nearest is `dropped-disallow`"),
        ("ignore dropped-disallow -- why", "does not start"),
        ("allow -- why", "names no rule"),
    ],
)
def test_a_malformed_waiver_is_an_error_and_waives_nothing(text, words):
    report = check(BASE, f"{LEAK}# robots-hook: {text}\n")
    assert raised(report) == [DROPPED, "invalid-waiver"]
    assert words in findings(report, "invalid-waiver")[0].message


def test_a_waiver_is_idle_only_when_its_rule_ran_and_could_tell():
    assert raised(check(BASE, BASE + WAIVER), "warning") == ["invalid-waiver"]
    assert not check(BASE, BASE + WAIVER, f'[rules]\n{DROPPED} = "off"').findings
    assert not check(BASE, BASE + WAIVER.replace(DROPPED, "site-blocked")).findings
