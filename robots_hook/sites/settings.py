"""A framework's settings: the values that its configuration exports in production."""

import posixpath
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from robots_hook.quoting import code
from robots_hook.readers.marks import NOT_READ

# A JavaScript function from a module's exports to the object that holds the settings.
DEFAULT_EXPORT = """(exports, { unwrapped, unknown }) =>
  unwrapped(exports.default, unknown('phase'), unknown('context'))"""


class Loss(Enum):
    """What is not known without a setting, with the checks that this turns off."""

    URLS = "no URL is known, so `blocked-page`, `missed-page` and `blocked-asset` skip the site"
    PAGES = "its pages are not known, so `blocked-page` and `missed-page` skip them"
    FORMS = "the exact URLs of its pages are not known, so `missed-page` skips them"
    BUNDLES = "its bundles are not known, so `blocked-asset` skips them"
    FILES = "its published files are not known, so `shadowed-file` is not checked"
    NOINDEX = "`site-noindex` skips it"


class UnreadSetting(NamedTuple):
    why: str
    loss: Loss

    @property
    def note(self) -> str:
        return f"{self.why}: {self.loss.value}"


def skipped_page_checks(unread: Sequence[UnreadSetting]) -> list[str]:
    """The notes on the checks of a Disallow that were skipped. The widest loss stands for all."""
    widest = [setting for setting in unread if setting.loss is Loss.URLS]
    lesser_losses = (Loss.PAGES, Loss.FORMS, Loss.BUNDLES)
    lesser = [setting for setting in unread if setting.loss in lesser_losses]
    return [setting.note for setting in widest or lesser]


class Settings:
    """Values by their dotted keys. One that cannot be read is None, and is noted in `unread`."""

    def __init__(self, path: str, values: Mapping[str, Any], unread: list[UnreadSetting]) -> None:
        self.path, self._values, self._unread = path, values, unread

    def get(self, key: str, default: Any, loss: Loss) -> Any:
        value = self._values.get(key)
        if value is None:
            return default
        if value != NOT_READ and (default is None or isinstance(value, type(default))):
            return value
        setting = UnreadSetting(f"`{key}` in {code(self.path)} cannot be read", loss)
        if setting not in self._unread:
            self._unread.append(setting)
        return None

    def has(self, key: str) -> bool:
        """Whether a setting may have a value."""
        return self._values.get(key) not in (None, "", False)

    def folder(self, key: str, default: str, loss: Loss) -> str | None:
        """A folder, as a prefix."""
        value = self.get(key, default, loss)
        return None if value is None else as_prefix(value)

    def base(self, key: str) -> str | None:
        """The path below which the site stands, such as `/docs`, or the empty string."""
        value = self.get(key, "", Loss.URLS)
        if value is None:
            return None
        path = "/".join(value.split("/")[3:]) if "//" in value else value
        return f"/{as_prefix(path)}".rstrip("/")


def as_prefix(folder: str) -> str:
    return f"{posixpath.normpath(folder.strip('/') or '.')}/".removeprefix("./")


def question(start: str, key: str) -> str:
    """The JavaScript that gives one setting as JSON."""
    import json

    keys = json.dumps(key.split("."))
    return f"async (exports, tools) => tools.setting(await ({start})(exports, tools), {keys})"


def common_value(answers: Sequence[str]) -> Any:
    """The value on which all of production's runs agree."""
    import json

    return json.loads(answers[0]) if len(set(answers)) == 1 else NOT_READ


def picked(data: Mapping[str, Any] | None, keys: Sequence[str]) -> dict[str, Any]:
    """Pick settings from a table in TOML, YAML or JSON. Hugo's keys may have any letter case."""
    found = {}
    for key in keys:
        value: Any = data
        for name in key.lower().split("."):
            held = value.items() if isinstance(value, dict) else ()
            value = next((inner for own, inner in held if str(own).lower() == name), None)
        found[key] = NOT_READ if data is None else value
    return found
