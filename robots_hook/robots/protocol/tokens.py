"""Which crawler a `User-agent` value names."""

import re

EVERYONE = "*"
TRAINING_TOKEN = "__usage_ai-training"  # a purpose in place of a crawler
OWN_TOKEN = "robots-hook"  # in the User-Agent of each request that we make

_DECORATED = r"([\w.-]+)(?:/v?\d[\w.]*|\*+)|(\*)[ \t].*"


def token_key(value: str) -> str:
    """The name by which groups are matched: whole, in lower case.

    `GPTBot/1.0`, `GPTBot*` and `* text` are outside RFC 9309's grammar. They are read as Google's
    parser and their authors read them.
    """
    may_be_decorated = value != EVERYONE and ("/" in value or "*" in value)
    decorated = re.fullmatch(_DECORATED, value) if may_be_decorated else None
    return ((decorated[1] or decorated[2]) if decorated else value).lower()


def is_policy_token(key: str) -> bool:
    """A purpose in place of a crawler, such as `__usage_ai-training` (an IETF draft)."""
    return key.startswith("__usage_")
