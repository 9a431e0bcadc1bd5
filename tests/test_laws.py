"""The three laws of docs/architecture.md, over every case of `trees/`."""

import pytest
from cases import stage, trees
from following import follow, steps_of
from support import raised_in

from robots_hook.commands.work.choose import choose
from robots_hook.commands.work.request import Request
from robots_hook.lint.deciding.decide import decide
from robots_hook.lint.load import load
from robots_hook.lint.rules import all_rules
from robots_hook.lint.violation import SEVERITIES

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("case", trees())]

# For a rule that `audit` raises, those by which `check` may report the cause.
CAUSES = {
    "shadowed-file": {"file-removed", "broken-expectation"},
    "unreadable-file": {"file-removed", "broken-expectation"},
    "broken-expectation": {"file-removed", "site-blocked"},
    "blocked-asset": {"site-blocked"},
}


@pytest.fixture
def inside(repo, monkeypatch):
    """Puts the test's own process into the repository."""
    monkeypatch.chdir(repo.path)
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        monkeypatch.delenv(name, raising=False)


def decided(setting=()):
    """Every violation of the staged change, with one rule's level set on both sides."""

    def with_setting(side):
        severities = (*side.config.severities, *setting)
        return side._replace(config=side.config._replace(severities=severities))

    comparisons = [
        each._replace(
            after=with_setting(each.after), old_sides=tuple(map(with_setting, each.old_sides))
        )
        for each in choose(Request(), judges_unchanged=True).comparisons
    ]
    found = []
    for comparison in comparisons:
        with load(comparison._replace(beside=comparisons), all_rules()) as contexts:
            found += [rated for context in contexts for rated in decide(context)]
    return [rated for rated in found if not rated.old and not rated.waiver]


def identities(found):
    return {(identity, rated.severity) for rated in found for identity in rated.identities}


def test_a_violation_is_hidden_only_by_a_reported_one_as_severe(repo, inside, case):
    stage(repo, case)
    usual = decided()
    reported_rules = {rated.rule.id for rated in usual if rated.is_raised}
    settings = [[(rule, level)] for rule in reported_rules for level in ("off", "note")]
    for setting in [[], *settings]:
        found = decided(setting) if setting else usual
        # A waiver cannot be known to be idle where its rule does not run.
        others = [
            rated
            for rated in usual
            if rated.rule.id not in dict(setting) and not rated.rule.find_idle
        ]
        assert identities(others) <= identities(found)
        reported = identities(rated for rated in found if rated.is_raised)
        for rated in found:
            for hider in rated.hidden_behind:
                assert identities([hider]) & reported
                assert SEVERITIES.index(hider.severity) <= SEVERITIES.index(rated.severity)


def serious(result):
    found = raised_in(result) if result.status < 2 else []
    return [each for each in found if each["severity"] != "note"]


def test_check_reports_what_audit_newly_has_or_its_cause(repo, case):
    def rules(*command):
        return {each["rule"] for each in serious(repo.hook(*command, "--format", "json"))}

    repo.commit(case["before"])
    before = rules("audit")
    repo.stage(case["change"] | dict.fromkeys(case.get("delete", ())))
    reported = rules("check")
    for rule in rules("audit") - before:
        assert reported & {rule, *CAUSES.get(rule, ())}, rule


def test_to_follow_a_message_leaves_only_what_its_finding_hid(repo, inside, case):
    def key(finding):
        return finding["rule"], finding["message"]

    stage(repo, case)
    findings = serious(repo.check())
    known = {rated.rule.id for rated in decided()} if findings else set()
    staged = repo.git("write-tree")
    for finding in findings:
        for steps in steps_of(finding):
            if not follow(repo, finding, steps):
                continue
            repo.stage()
            result = repo.check()
            assert result.status < 2, (steps, result.all)
            left = serious(result)
            assert key(finding) not in map(key, left), (steps, left)
            assert {each["rule"] for each in left} <= known, (steps, left)
            assert not [
                text for text in result.json["loosened"] if "excluded" in text
            ] or "exclude" in str(case["change"])
            repo.git("read-tree", "--reset", "-u", staged)
