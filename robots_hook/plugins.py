"""Finding the files of a folder in which each file is one rule or one format."""

import os
from collections.abc import Iterable


def names_in(package_path: Iterable[str]) -> list[str]:
    """The modules' names as users type them, without importing any."""
    files = [file for folder in package_path for file in os.listdir(folder)]
    return sorted(
        file[:-3].replace("_", "-") for file in files if file.endswith(".py") and file[0] != "_"
    )
