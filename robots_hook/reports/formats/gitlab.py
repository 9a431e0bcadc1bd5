"""GitLab Code Quality."""

from __future__ import annotations

import hashlib

from robots_hook.lint.results.records import Report
from robots_hook.readers.document import Place
from robots_hook.reports import sentences
from robots_hook.reports.alarm import alarm
from robots_hook.reports.for_tools import fingerprinted, to_json
from robots_hook.reports.lead import clauses
from robots_hook.reports.style import Style

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render(report: Report, style: Style) -> str:
    issues = [
        _issue(
            "; ".join(sentences.in_full(file, finding)),
            finding.rule,
            fingerprint,
            _SEVERITIES[finding.severity],
            finding.annotated,
        )
        for file in report.files
        for finding, fingerprint in fingerprinted(file)
        if not finding.waived
    ]
    if text := alarm(report):
        path = clauses(report)[0].path
        fingerprint = hashlib.sha256(ascii((path, text)).encode()).hexdigest()
        issues.insert(
            0, _issue(text, "what-this-change-does", fingerprint, "minor", Place(path, 1))
        )
    return to_json(issues)


def _issue(text: str, name: str, fingerprint: str, severity: str, at: Place) -> dict[str, object]:
    return {
        "description": text,
        "check_name": name,
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {"path": at.file, "lines": {"begin": at.line}},
    }
