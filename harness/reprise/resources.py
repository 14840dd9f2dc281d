"""The folders of data that ship with Reprise, and that of what it can make again."""

import os
from importlib import resources
from pathlib import Path


def packaged(name: str) -> Path:
    package = Path(str(resources.files("reprise")))
    # A wheel has the folder inside the package, and a checkout at its top.
    return package / name if (package / name).is_dir() else package.parents[1] / name


def cache_folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(home, "reprise").absolute()
