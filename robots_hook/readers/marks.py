"""Marks that ride through a generator's text: for values that are not known, and for places.

They are Unicode noncharacters, which no real text holds. `unknowns.js` writes the same ones.
"""

from __future__ import annotations

import re
from functools import lru_cache

_UNKNOWN = "\ufdd0([^\ufdd0\ufdd1]*)\ufdd1"
_PLACE = "\ufdd2([^\ufdd2\ufdd3\r\n]*)\ufdd3"
WHOLE_PROPERTY = "\ufdd4"  # the line stands for a list of any length
NOT_READ = "\ufdd5"  # in an unknown's name: it stands for code that we do not understand
UNSERVED = "\ufdd6"  # in a comment: the rest says why crawlers do not get a part of the source
WAIVER = r"(?i:robots[-_]hook)\s*[:\uff1a]"  # how a waiver starts, in any kind of comment
_LONGEST_NAME = 200


def unknown(expression: str) -> str:
    """The text that stands for a value that is not known. Equal expressions give equal text."""
    flag = NOT_READ if NOT_READ in expression else ""
    return f"\ufdd0{flag}{' '.join(without_marks(expression).split())[:_LONGEST_NAME]}\ufdd1"


@lru_cache(maxsize=1024)  # each run of a program asks about the same names
def name_of(value: str) -> str:
    """The name under which a text that holds unknowns is asked about."""
    return unknown(value)[1:-1]


def unknowns_in(text: str) -> list[str]:
    return re.findall(_UNKNOWN, text) if "\ufdd0" in text else []


def is_unknown(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(_UNKNOWN, value))


def may_equal(text: str, other: str) -> bool:
    """Whether some values of its unknowns would make a text equal to another."""
    first, *parts = re.split(_UNKNOWN, text)[::2]
    if not parts:
        return text == other
    if not other.startswith(first):
        return False
    at = len(first)
    for part in parts[:-1]:
        at = other.find(part, at)
        if at < 0:
            return False
        at += len(part)
    return other[at:].endswith(parts[-1])


def place_mark(token: object) -> str:
    return f"\ufdd2{token}\ufdd3"


def places_in(text: str) -> list[str]:
    return re.findall(_PLACE, text)


def without_places(text: str) -> str:
    return re.sub(_PLACE, "", text) if "\ufdd2" in text else text


def without_marks(text: str) -> str:
    """The text with each unknown as its expression."""
    return re.sub("[\ufdd0-\ufdd6]", "", without_places(text))


def placeholder(expression: str) -> str:
    """How an unknown is written in a judged line: `[site.url]`, which a URL may hold."""
    bare = re.sub(r"""['"]|(?<=\()\s+|\s+(?=\))""", "", expression)
    plain = re.sub(r"[^\w.()@]+", "-", bare, flags=re.ASCII)
    return f"[{plain.strip('-') or 'value'}]"


def with_placeholders(text: str) -> str:
    return without_marks(re.sub(_UNKNOWN, lambda found: placeholder(found[1]), text))
