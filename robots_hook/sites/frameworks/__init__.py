"""The frameworks. Each is one file that defines `FRAMEWORK`, and one line in `_signs.py`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from importlib import import_module

from robots_hook.sites.framework import Framework
from robots_hook.sites.frameworks._signs import SIGNS

CONFIG_NAMES = list(dict.fromkeys(name for signs in SIGNS.values() for name in signs.configs))
_modules: dict[str, str] = {}  # of the frameworks that are loaded, by their names


def all_frameworks() -> list[Framework]:
    return list(map(_load, SIGNS))


def frameworks_with(
    *, configs: Collection[str] = (), packages: Collection[str] = ()
) -> list[Framework]:
    """The frameworks that any of these files or packages may show."""
    return [
        _load(module)
        for module, signs in SIGNS.items()
        if any(name in configs for name in signs.configs)
        or any(name in packages for name in signs.packages)
    ]


def configs_of(name: str) -> Sequence[str]:
    """The files that show a site's framework, by its name."""
    return SIGNS[_modules[name]].configs


def _load(module: str) -> Framework:
    framework: Framework = import_module(f"{__name__}.{module}").FRAMEWORK
    _modules[framework.name] = module
    return framework
