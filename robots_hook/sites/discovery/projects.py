"""Which framework builds a file's site."""

from __future__ import annotations

from functools import cached_property, lru_cache

from robots_hook.config.names import folders_above, is_script
from robots_hook.readers.generator import Generator
from robots_hook.sites.framework import Framework, Layout
from robots_hook.sites.frameworks import CONFIG_NAMES, all_frameworks, frameworks_with
from robots_hook.sites.project import Project
from robots_hook.sites.site import Site
from robots_hook.sources.snapshot import Snapshot


@lru_cache(maxsize=4096)
def generators_for(path: str) -> list[Generator]:
    """The kinds of program that may have such a path."""
    if not is_script(path):
        return []
    every = (generator for framework in all_frameworks() for generator in framework.generators)
    return [generator for generator in every if generator.site_folder(path) is not None]


class Built:
    """A project and its framework. Its settings are read when its layout is first needed."""

    def __init__(self, project: Project, framework: Framework | None) -> None:
        self.project, self.framework = project, framework

    @cached_property
    def layout(self) -> Layout | None:
        return self.framework.layout(self.project) if self.framework else None


class Projects:
    """The projects of one side of a change."""

    def __init__(self, snapshot: Snapshot, runs_programs: bool) -> None:
        self._snapshot, self._runs_programs = snapshot, runs_programs
        self._names = ["package.json", *CONFIG_NAMES]
        self._found: dict[str, Built | None] = {}

    def around(self, path: str) -> Built:
        """The nearest folder above a path that has a framework, or else a `package.json`."""
        folders = folders_above(path)
        unseen = [folder for folder in folders if folder not in self._found]
        # With no framework, `index.html` is the next question, and git is slow to ask twice.
        held = set(self._snapshot.holding(unseen, [*self._names, "index.html"]))
        for folder in folders:
            if folder not in self._found:
                names = {name for name in self._names if folder + name in held} if held else set()
                self._found[folder] = self._in(folder, names) if names else None
            if (found := self._found[folder]) and (found.framework or "themes/" not in folder):
                return found
        return Built(Project(self._snapshot, "", self._runs_programs), None)

    def site_served_by(self, name: str, path: str) -> Site:
        """The site of a framework's plug-in or theme. The repository may hold only that part."""
        [framework] = [framework for framework in all_frameworks() if framework.name == name]
        project = self.around(path).project
        return Site(project, framework.layout(project), name)

    def _in(self, folder: str, names: set[str]) -> Built | None:
        """The project in a folder that has these files.

        A configuration file outweighs a name in `package.json`, which often lists several.
        """
        project = Project(self._snapshot, folder, self._runs_programs)
        shown = [known for known in frameworks_with(configs=names) if known.confirm(project)]
        listed = frameworks_with(packages=project.dependencies) if "package.json" in names else []
        own = [framework for framework in shown if not framework.is_base]
        found = [framework for framework in own if framework in listed] or own or listed or shown
        if len(found) == 1 or "package.json" in names:
            return Built(project, found[0] if len(found) == 1 else None)
        return None
