"""The modules behind `export * from`. Most of them have no part in what a program gives."""

from __future__ import annotations

from collections.abc import Callable

from robots_hook.readers.programs.side_effects import side_effects_of
from robots_hook.readers.programs.syntax import Module

# The path that an import leads to, from its importer's path and its source, with that file's
# module if it is a script. None for a package.
Follow = Callable[[str, str], "tuple[str, Module | None] | None"]


class Barrel:
    """One module's `export * from`, followed to any depth."""

    def __init__(self, top: Module, follow: Follow) -> None:
        self._follow = follow
        self._modules: dict[str, Module | None] = {top.file.path: top}  # in the order they load
        self._owners = dict.fromkeys(top.exports, top.file.path)
        self.has_package = not self._add_members_of(top)

    def _add_members_of(self, barrel: Module) -> bool:
        """Add what a module exports whole. False if some of that is a package's."""
        is_all_here = True
        for source in barrel.stars:
            if not (found := self._follow(barrel.file.path, source)):
                is_all_here = False
                continue
            path, module = found
            if path in self._modules:
                continue
            self._modules[path] = module
            if module:
                for name in module.exports.keys() - {"default"}:
                    self._owners.setdefault(name, path)
                self._add_members_of(module)
        return is_all_here

    def members(self) -> list[tuple[str, bool]]:
        """Each module's path, with whether it must load though none of its names is read."""
        return [(path, _always_loads(module)) for path, module in self._modules.items()]

    def owner(self, name: str) -> str | None:
        """The path of the module that declares an exported name."""
        return self._owners.get(name)

    def names(self) -> list[str]:
        return sorted(self._owners)


def _always_loads(module: Module | None) -> bool:
    if not module:
        return False
    has_bare_import = any(not has_names for _, has_names in module.imports)
    changes_others = bool(side_effects_of(module).facts["always"])
    return has_bare_import or changes_others or module.has_waiver
