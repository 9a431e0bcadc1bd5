"""What a path says of its source's stage. When in doubt, it is production."""

from __future__ import annotations

import re

from robots_hook.config.names import base_name, folders_above, matches_any
from robots_hook.config.settings import Config
from robots_hook.readers.conditions import PRODUCTION_WORDS

_STAGING_WORDS = {
    *("staging", "stg", "preview", "development"),
    *("qa", "uat", "sandbox", "nonprod", "noindex"),
}
# These have other uses, as in `usr/local/` and `jensen.dev.conf`.
_ONLY_BESIDE_ROBOTS = {"dev", "stage", "test", "local"}


def _words(text: str) -> list[str]:
    """The words of a path, in which `non-prod` and `pre-production` are each one word."""
    text = text.lower()
    if "prod" in text:
        text = re.sub(r"(?<![a-z])(non|pre)[-_. ]?prod(?:uction)?(?![a-z])", r"\1prod", text)
    return re.findall(r"[^\W_]+", text)


def says_production(path: str, config: Config) -> bool:
    if matches_any(config.production, path):
        return True
    if matches_any(config.staging, path):
        return False
    return any(word in PRODUCTION_WORDS for word in _words(path))


def name_says_staging(path: str) -> bool:
    words = _words(base_name(path))
    is_robots = words[:1] == ["robots"]
    return any(
        word in _STAGING_WORDS or (is_robots and word in _ONLY_BESIDE_ROBOTS) for word in words
    )


def folder_says_staging(path: str) -> bool:
    words = _words(base_name(folders_above(path)[0].rstrip("/")))
    return len(words) == 1 and words[0] in _STAGING_WORDS
