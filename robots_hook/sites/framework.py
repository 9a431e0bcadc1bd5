"""What a framework's file in `frameworks/` declares."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from robots_hook.readers.generator import Generator
from robots_hook.sites.degrees import Unserved
from robots_hook.sites.project import Project

if TYPE_CHECKING:
    from robots_hook.readers.noindex.directives import Directive
    from robots_hook.readers.source import SourceFile
    from robots_hook.sites.headers import Header


class Route(NamedTuple):
    url: str  # below the base; a dynamic segment stands in brackets
    file: str


class Templates(NamedTuple):
    """Where a framework keeps the templates of its pages."""

    language: str  # as `readers.templates.detect` names it
    folders: Sequence[str]


class Layout:
    """Where a site's files are served. Each framework has a subclass, which reads its settings.

    Paths start at the site's folder, and None is unknown.
    """

    published: str | None = None  # the folder whose files are served as they are
    base: str | None = ""
    base_key = ""  # the setting that gives the base
    bundles: Sequence[str] = ()  # scripts and stylesheets, as a build names them
    route_folders: Sequence[str] = ()
    # False where a setting cannot be read, and the routes are those of its default. They then
    # serve only to find a `noindex`, which needs no URL.
    has_sure_routes = True
    templates: Templates | None = None
    makes_sitemap = False  # with no file or plug-in for it
    for_tags = "move it to a view or a route that is rendered"  # to have tags filled in

    def __init__(self, project: Project) -> None:
        self.project = project

    def routes(self, paths: Sequence[str]) -> Iterable[Route]:
        """The pages that some of the files in the route folders make."""
        return ()

    def has_slash(self, path: str) -> bool | None:
        """Whether the page of a file is served with a final slash. None: either, or not known."""
        return None

    def shows_locale(self) -> bool:
        """Whether `/[locale]/a` is known to be served at `/en/a`."""
        return True

    def copies(self, path: str) -> bool:
        """Whether a file of the published folder is served as it is."""
        return True

    def serves(self, path: str) -> bool:
        """Whether this is another place from which robots.txt is served, apart from generators."""
        return False

    def is_view(self, path: str) -> bool:
        """Whether a file is a view or a controller for `/robots.txt`."""
        return False

    def owns(self, path: str) -> bool:
        """Whether a file is the site's, and not one that a build passes over."""
        return True

    def unserved(self, path: str) -> Unserved | None:
        """Why a source that stands in the right place is not served."""
        return None

    def beside_static(self, generator: Generator | None) -> str | None:
        """What a build does with a static file and a generator. None: the file is its output."""
        return ""

    def wrappers(self, path: str) -> Sequence[str]:
        """The files around a page's file, outermost first. For "", those around every page."""
        return ()

    def metadata(self, file: "SourceFile") -> Iterable["Directive"]:
        """What a file says on `noindex`, apart from its tags."""
        return ()

    def headers(self) -> Iterable["Header"]:
        """The response headers that the framework's settings add."""
        return ()

    def layers(self) -> Sequence[str]:
        """Globs for the folders of other projects whose files this site serves too."""
        return ()


class PlainLayout(Layout):
    """A site with no framework: one folder, served as it is."""

    def __init__(self, project: Project, published: str) -> None:
        super().__init__(project)
        self.published = published


class Framework(NamedTuple):
    name: str
    layout: Callable[[Project], Layout]
    generators: Sequence[Generator] = ()
    confirm: Callable[[Project], bool] = lambda project: True  # where other tools use such a file
    is_base: bool = False  # others are built on it, and come first


def route_url(segments: Iterable[str]) -> str:
    """The URL of a route's folders. One in round brackets only groups files."""
    return "".join(f"/{name}" for name in segments if name[:1] + name[-1:] != "()")


def file_routes(
    paths: Sequence[str], folder: str, urls: Callable[[list[str], str], Iterable[str]]
) -> Iterator[Route]:
    """The routes of those files that are in a folder. `urls` gets a file's folders and its name."""
    for path in paths:
        if path.startswith(folder):
            *inner, name = path.removeprefix(folder).split("/")
            for url in urls(inner, name):
                yield Route(url, path)
