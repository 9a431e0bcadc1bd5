"""Which file of the side an import means, as Node, TypeScript and bundlers resolve it."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from robots_hook.config.names import folders_above, is_foreign
from robots_hook.readers.data import read_data, table
from robots_hook.readers.source import Files, SourceFile

_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json")

# Aliases that frameworks set up in files that are not committed, each with the folders it may mean.
_USUAL_ALIASES = {
    "$lib": ("src/lib",),
    "~~": (".",),
    "@@": (".",),
    "~": (".", "app", "src"),
    "@": ("src", ".", "app"),
}
_NEVER_OURS = ("node:", "astro:", "next/", "$env/", "$app/")
_OTHER_RUNTIMES = ("browser", "react-native", "development", "deno", "bun")
_WORKSPACE_FILES = ("pnpm-workspace.yaml", "lerna.json")
_MOST_EXTENDED = 5


class _Paths(NamedTuple):
    """A `tsconfig`'s `baseUrl`, and its `paths` with the folder that sets them."""

    base: str | None = None
    folder: str = ""
    patterns: Mapping[str, Any] = {}


class Resolver:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._packages: dict[str, SourceFile | None] = {}

    def resolve(self, importer: str, source: str) -> SourceFile | None:
        """The imported file. None for a package that is not in the repository."""
        source, is_raw = source.removesuffix("?raw"), source.endswith("?raw")
        for stem in self._stems(importer, source):
            stem = posixpath.normpath(stem)
            if found := self._files.first([stem] if is_raw else _candidates(stem)):
                return found
        return None

    def _stems(self, importer: str, source: str) -> Iterator[str]:
        if source.startswith("."):
            yield posixpath.join(posixpath.dirname(importer), source)
            return
        if source == "next" or source.startswith(_NEVER_OURS):
            return
        folders = folders_above(importer)
        names = ("tsconfig.json", "jsconfig.json")
        config = self._files.first(folder + name for folder in folders for name in names)
        base, folder, patterns = self._paths(config, _MOST_EXTENDED)
        for target in _mapped(patterns, source):
            own = posixpath.dirname(config.path) if config else ""
            is_own = target.startswith("${configDir}")
            yield posixpath.join(
                own if is_own else base or folder, target.replace("${configDir}", ".")
            )
        if package := self._files.first(above + "package.json" for above in folders):
            root = posixpath.dirname(package.path)
            alias, _, rest = source.partition("/")
            targets = [*_mapped(self._json(package).get("imports"), source)]
            targets += [posixpath.join(place, rest) for place in _USUAL_ALIASES.get(alias, ())]
            yield from (posixpath.join(root, target) for target in targets)
        if base is not None:
            yield posixpath.join(base, source)
        yield from self._in_workspace(importer, source)

    def _json(self, file: SourceFile) -> Mapping[str, Any]:
        """A file's object. What a broken one would have found is an unknown."""
        return read_data(file.text, "json") or {}

    def _paths(self, config: SourceFile | None, depth: int) -> _Paths:
        if not config or not depth:
            return _Paths()
        settings, folder = self._json(config), posixpath.dirname(config.path)
        found = _Paths()
        for parent in _strings(settings.get("extends")):
            older = self._paths(self._config(config.path, parent), depth - 1)
            found = (older if older.patterns else found)._replace(base=older.base or found.base)
        options = table(settings.get("compilerOptions"))
        if isinstance(options.get("baseUrl"), str):
            found = found._replace(base=posixpath.join(folder, options["baseUrl"]))
        if "paths" in options:
            found = found._replace(folder=folder, patterns=table(options["paths"]))
        if found.patterns:
            return found
        for path in _strings(settings.get("references")):
            if (other := self._paths(self._config(config.path, path), depth - 1)).patterns:
                return other
        return found

    def _config(self, beside: str, name: str) -> SourceFile | None:
        relative = [posixpath.join(posixpath.dirname(beside), name)]
        stems = relative if name.startswith(".") else self._in_workspace(beside, name)
        endings = ("", ".json", "/tsconfig.json")
        return self._files.first(stem + end for stem in stems for end in endings)

    def _in_workspace(self, importer: str, source: str) -> Iterator[str]:
        named = re.match(r"((?:@[\w.-]+/)?[\w][\w.-]*)(/.*)?$", source)
        if not named or not (package := self._package(importer, named[1])):
            return
        facts, inner = self._json(package), "." + (named[2] or "")
        exports = facts.get("exports")
        is_table = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
        targets = [*_mapped(exports if is_table else {".": exports}, inner)]
        if inner == ".":
            targets += _strings([facts.get(key) for key in ("source", "module", "main", "types")])
        # What a package builds is not committed, and is made from the same name in `src`.
        built = [re.sub(r"^(?:\./)?(?:dist|build|lib|out)/", "src/", target) for target in targets]
        stems = [re.sub(r"(?:\.d)?\.[cm]?[jt]s$", "", target) for target in built]
        sources = [target for target in targets if ".d." not in target]
        for path in (*sources, *stems, inner):
            yield posixpath.join(posixpath.dirname(package.path), path)

    def _package(self, importer: str, name: str) -> SourceFile | None:
        """The `package.json` of a package of this repository."""
        if name not in self._packages:
            self._packages[name] = self._find_package(importer, name)
        return self._packages[name]

    def _find_package(self, importer: str, name: str) -> SourceFile | None:
        folders = folders_above(importer)
        manifests = [self._files.first([folder + "package.json"]) for folder in folders]
        above = [manifest for manifest in manifests if manifest]
        for manifest in above:
            facts = self._json(manifest)
            needs = {**table(facts.get("dependencies")), **table(facts.get("devDependencies"))}
            if linked := re.match("(?:file|link):(.*)", str(needs.get(name))):
                folder = posixpath.dirname(manifest.path)
                return self._files.first([posixpath.join(folder, linked[1], "package.json")])
        is_workspace = any("workspaces" in self._json(manifest) for manifest in above)
        signs = (folder + file for folder in folders for file in _WORKSPACE_FILES)
        if not is_workspace and not self._files.first(signs):
            return None
        pattern = f'"name" *: *"{name.replace(".", "[.]")}"'
        for manifest in self._files.containing(pattern, "package.json"):
            if not is_foreign(manifest.path) and self._json(manifest).get("name") == name:
                return manifest
        return None


def _strings(value: object) -> list[str]:
    """The targets in a value that may hold lists and conditions, in the order that counts."""
    if isinstance(value, dict):
        value = [inner for key, inner in value.items() if key not in _OTHER_RUNTIMES]
    if isinstance(value, list):
        return [text for inner in value for text in _strings(inner)]
    return [value] if isinstance(value, str) else []


def _mapped(patterns: object, source: str) -> Iterator[str]:
    """The targets of a table of patterns, the most specific first."""
    targets = table(patterns)
    for pattern in sorted(targets, key=lambda key: len(key.partition("*")[0]), reverse=True):
        head, star, tail = pattern.partition("*")
        if source == pattern or (star and source.startswith(head) and source.endswith(tail)):
            middle = source[len(head) : len(source) - len(tail)]
            yield from (target.replace("*", middle) for target in _strings(targets[pattern]))


def _candidates(stem: str) -> list[str]:
    """The files that an import without its ending may mean, in order."""
    found = []
    if stem.endswith(_ENDINGS):
        # TypeScript has its files imported under the names that they will be compiled to.
        found += [stem, re.sub(r"js(x?)$", r"ts\1", stem), re.sub("js$", "tsx", stem)]
    found += [stem + end for end in _ENDINGS]
    found += [f"{stem}/index{end}" for end in _ENDINGS]
    if "." in posixpath.basename(stem):
        found.append(stem)
    return found
