"""Settings in JSON, TOML and YAML, and a page's front matter."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

_FENCES = {"---": "yaml", "+++": "toml"}


def table(value: object) -> Mapping[str, Any]:
    """A value that should be a table. Empty where it is not."""
    return value if isinstance(value, dict) else {}


@lru_cache(maxsize=32)  # most commits have the same settings as the one before
def read_data(text: str, language: str) -> Mapping[str, Any] | None:
    """The table in a text. None where the text is broken."""
    text = text.lstrip("\ufeff")
    with suppress(ValueError, RecursionError):
        if language == "toml":
            from robots_hook.config.tables import tomllib

            return tomllib.loads(text)
        return table(_json(text) if language == "json" else _yaml(text))
    return None


def _json(text: str) -> object:
    """Read JSON. Only a file with comments, as a `tsconfig` may be, pays for the slow json5."""
    import json

    with suppress(ValueError):
        return json.loads(text)
    import json5

    return json5.loads(text)


def _yaml(text: str) -> object:
    import yaml

    try:
        return yaml.load(text, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError from error


def split_front_matter(text: str) -> tuple[str, str, int]:
    """A page's front matter, its language, and where the body starts. Empty where it has none."""
    found = re.match(r"(?s)\ufeff?(---|\+\+\+)\w*[ \t]*\r?\n(.*?\n)??\1[ \t]*(?:\r?\n|\Z)", text)
    return (found[2] or "", _FENCES[found[1]], found.end()) if found else ("", "", 0)
