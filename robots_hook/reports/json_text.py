"""JSON that any parser takes, on any console."""

from __future__ import annotations

import json
import re

VERSION = 1
_ESCAPES = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|\\udc([89a-f].)")


def to_json(value: object) -> str:
    text = json.dumps(value, indent=2).replace("##[", "##\\u005b")
    # A byte that is not UTF-8 is held as a lone surrogate, which strict parsers refuse.
    return _ESCAPES.sub(_percent_encoded, text) + "\n"


def _percent_encoded(match: re.Match[str]) -> str:
    return f"%{match[1].upper()}" if match[1] else match[0]


def versioned(**keys: object) -> str:
    return to_json({"version": VERSION, **keys})
