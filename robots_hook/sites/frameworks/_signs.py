"""What shows each framework in a folder. Its own file is loaded only where one of these is seen."""

from collections.abc import Sequence
from typing import NamedTuple

from robots_hook.sites.project import scripts


class Signs(NamedTuple):
    configs: Sequence[str]  # the files that show it
    packages: Sequence[str] = ()  # the names in `package.json` that do, where no file does


_HUGO = [
    f"{folder}{name}.{ending}"
    for name in ("hugo", "config")
    for folder in ("", "config/_default/")
    for ending in ("toml", "yaml", "yml", "json")
]
# By the name of the framework's file.
SIGNS = {
    "astro": Signs(scripts("astro.config"), ["astro"]),
    "docusaurus": Signs(scripts("docusaurus.config"), ["@docusaurus/core"]),
    "gatsby": Signs(scripts("gatsby-config"), ["gatsby"]),
    "hugo": Signs(_HUGO),
    "jekyll": Signs(["_config.yml", "_config.yaml"]),
    "laravel": Signs(["artisan"]),
    "next": Signs(scripts("next.config"), ["next"]),
    "nuxt": Signs(scripts("nuxt.config"), ["nuxt"]),
    "rails": Signs(["Gemfile"]),
    "react_router": Signs(
        scripts("react-router.config", "remix.config"), ["@react-router/dev", "@remix-run/dev"]
    ),
    "sphinx": Signs(["conf.py"]),
    "sveltekit": Signs(scripts("svelte.config", "vite.config"), ["@sveltejs/kit"]),
    "vite": Signs(scripts("vite.config")),
    "wordpress": Signs(["wp-config.php", "wp-load.php", "wp-config-sample.php"]),
}
