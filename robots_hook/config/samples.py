"""Telling a site's own source from a file that only shows or tests a robots.txt."""

from __future__ import annotations

import re
from enum import Enum

from robots_hook.config.names import SCRIPT, base_name, is_foreign, is_text_file

_SAMPLE_FOLDERS = {"tests", "test", "spec", "examples", "third_party"}
# Code that builds the text in a language, or for a framework, that is not read.
_OTHER_CODE = (
    rf"(?:^|/)(?:(?:\[robots\.txt\]|robots(?:\.|\[\.\])txt(?:\.get)?)\.(?:{SCRIPT}|php|py|rb|go|astro|ejs|hbs|eex|cshtml)"
    r"|robots(?:\.txt)?\.11ty\.js|robots_controller\.rb|Robots\w*Controller\.php)$"
)
# Test code and its data, by the folder or by the file's name.
_TESTS = (
    r"(?i)(?:^|/)(?:__)?(?:test(?:s|ing|rig|utils?|lib|suite|[-_]\w+)?|specs?|e2e|cypress|mocks?"
    r"|snapshots|(?:vcr_)?cassettes|recordings|benchmarks?|benches|\w*fuzz|corpus)(?:__)?/"
    r"|[._-]tests?/|(?-i:[a-z]Tests?)/|(?:^|[/._-])(?:tests?|spec|stories|conftest)[._-][^/]*$"
    r"|(?-i:Tests?|Specs?|Facts|[a-z]IT)\.\w+$"
)
# Samples, other people's code, prose, page markup, lock files and built bundles only quote a
# robots.txt. `.env` files hold secrets.
_QUOTING = (
    r"(?i)(?:^|/)(?:__)?(?:examples|samples?|third[-_]party"
    r"|migrations|dist|\.next|\.nuxt|\.output|coverage|locales?|i18n)(?:__)?/"
    r"|(?<!com/)(?<!org/)(?<!net/)(?<![^/])example/"
    r"|(?:^|[/._-])(?:min|bundle|lock|sample)[._-][^/]*$"
    r"|(?:^|[/._-])example[._-](?!com|org|net)[^/]*$"
    r"|\.(?:mdx?|mdc|markdown|rst|adoc|html?|ipynb|pot?|jsonl?|csv|tsv|sql|log|map|snap|patch|diff"
    r"|har|lock|svg|feature|t|bak|old|orig|example|sample|vue|svelte)$|(?:^|/)\.env[^/]*$|\.env$"
)
# Names that samples and sites share: `com/example/`, `apps/docs/`, `sites-available/example.com`.
_SHARED_NAMES = r"(?i)(?:^|/)(?:docs?|build|example)/|(?:^|[/._-])example\.[^/]*$"
# What a build makes of a blog's posts.
_SEARCH_INDEX = r"(?i)(?:^|/)(?:local-?)?search(?:\.xml|[-_]?(?:index|data)\.(?:xml|js))$"
_FEED = rb"(?:\xef\xbb\xbf)?\s*(?:<\?[^>]*>\s*)*<(?:rss|feed|search)\b"
# A constant or a property of such a name holds a sample.
SAMPLE_LABEL = (
    r"(?i)example|sample|placeholder|preset|snippet|demo|mock|fixture"
    r"|^(?:code|hint|help|tip|description|recommend\w*|suggest\w*)$"
)
# A line that is no comment, and routes or writes the file.
_SERVES_IT = rb"(?im)^(?![ \t]*(?:#|//|/?\*|--|;)).*robots\\?\.txt"


class Use(Enum):
    """What a file is for."""

    SITE = "it may be a site's own"
    TEST = "a test, its data, or other people's code"
    QUOTE = "prose, a sample or a bundle, which at most quotes a robots.txt"


def use_of(path: str) -> Use:
    """Whether a file may be a real source, by its path."""
    if is_foreign(path) or re.search(_TESTS, path):
        return Use.TEST
    if re.search(_QUOTING, path):
        return Use.QUOTE
    return Use.SITE


def is_other_code(path: str) -> bool:
    """Whether a path is named like code that gives robots.txt, for which `--render` is there."""
    if "obots" not in path or is_text_file(path):
        return False
    return bool(re.search(_OTHER_CODE, path)) and use_of(path) is not Use.TEST


def is_in_sample_folder(path: str) -> bool:
    """Whether a path is in a folder whose sites are most often samples, and sometimes real."""
    return not _SAMPLE_FOLDERS.isdisjoint(path.split("/")[:-1])


def looks_like_sample(path: str, data: bytes) -> bool:
    """Whether a file is a bundle, a page's component or a feed, or stands where samples do."""
    if re.search(_SEARCH_INDEX, path) or re.match(_FEED, data):
        return True
    is_minified = len(data) > 20_000 and data.count(b"\n") < len(data) // 500
    is_component = path.endswith(("sx", ".astro", ".cshtml", ".razor")) or b"className=" in data
    is_route = re.search(r"robots\W{1,3}txt", base_name(path))
    if is_minified or (is_component and not is_route and re.search(rb"</\w|/>", data)):
        return True
    if not re.search(_SHARED_NAMES, path):
        return False
    return "robot" not in base_name(path).lower() and not re.search(_SERVES_IT, data)
