"""A Disallow protects nothing.

An Allow wins wherever it matches: the longer pattern wins, and Allow wins a tie, in any order. Or
it was appended to the end of the file, where the last group is a crawler that is shut out already,
and was likely meant for `*`.
"""

from __future__ import annotations

from collections.abc import Iterator

from robots_hook.diff.overlap import probe
from robots_hook.model.case import Case, Example, LintRule
from robots_hook.model.problem import Diagnostic, Label, Problem, proof, remedy
from robots_hook.protocol.groups import Group, Policy, rule_on
from robots_hook.protocol.lines import Line
from robots_hook.protocol.patterns import Rule
from robots_hook.protocol.tokens import EVERYONE
from robots_hook.wording import code


def find(case: Case) -> Iterator[Problem]:
    for group in case.robots.groups:
        policies = list(dict.fromkeys(case.robots.policy(key) for key in group.tokens if key))
        if policies and all(policy.rules.allows for policy in policies):
            yield from _overruled(case, group, policies)
    if case.robots.wildcard.groups and EVERYONE not in case.robots.groups[-1].tokens:
        yield from _appended(case, case.robots.groups[-1])


def _overruled(case: Case, group: Group, policies: list[Policy]) -> Iterator[Problem]:
    for line in group.rule_lines:
        rule = rule_on(line)
        if rule and not rule.allow and all(_winner(case, each, rule) for each in policies):
            yield from _describe_overruled(case, policies[0], line, rule)


def _winner(case: Case, policy: Policy, disallow: Rule) -> Rule | None:
    """An Allow that wins on all of the Disallow's URLs."""
    regions = case.search.regions(disallow.glob)
    deciders = [case.search.decide(policy.rules, probe(region)) for region in regions]
    return deciders[0] if deciders and all(rule and rule.allow for rule in deciders) else None


def _describe_overruled(case: Case, policy: Policy, line: Line, rule: Rule) -> Iterator[Problem]:
    url = case.search.example(rule.glob, case.search.allowed(policy.rules))
    if url and (allow := policy.cite(policy.rules.decide(url))):
        diagnostic = Diagnostic(
            f"{code(line.record)} protects nothing: {code(allow.record)} wins wherever it matches",
            [
                Label(line, "never decides"),
                Label(allow, "the longer pattern wins, and Allow wins a tie", primary=False),
            ],
            [proof(f"{code(url)} is allowed"), remedy("delete the one that you do not mean")],
            [url],
        )
        yield Problem(line, diagnostic, line.record, kind="overruled", glob=rule.glob)


def _appended(case: Case, last: Group) -> Iterator[Problem]:
    rules = [(line, rule) for line in last.rule_lines if (rule := rule_on(line))]
    if not rules or not rules[0][1].is_blanket or any(rule.allow for _, rule in rules):
        return
    open_to_others = case.search.allowed(case.robots.wildcard.rules).throughout
    who = case.who(list(last.tokens))
    for line, rule in rules[1:]:
        if not rule.is_blanket and (url := case.search.example(rule.glob, open_to_others)):
            diagnostic = Diagnostic(
                f"{code(line.record)} protects nothing: it is for {who} alone, shut out already",
                [Label(line, "a part of the last group, blank lines or not")],
                [
                    proof(f"{code(url)} is still allowed under `*`"),
                    remedy("move it into the `User-agent: *` group, or delete it"),
                ],
                [url],
            )
            yield Problem(line, diagnostic, line.record, kind="appended", glob=rule.glob)


RULE = LintRule(
    "idle-disallow",
    "warning",
    __doc__,
    failing=Example(
        "User-agent: *\nDisallow: /tmp/\n\nUser-agent: CCBot\nDisallow: /\nDisallow: /admin/\n"
    ),
    passing=Example(
        "User-agent: *\nDisallow: /tmp/\nDisallow: /admin/\n\nUser-agent: CCBot\nDisallow: /\n"
    ),
    find=find,
    reference="https://www.rfc-editor.org/rfc/rfc9309#section-2.2.2",
)
