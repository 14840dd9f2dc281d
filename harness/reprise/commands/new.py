"""`reprise new`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from reprise import terminal
from reprise.catalog import as_path
from reprise.errors import UsageError
from reprise.resources import packaged
from reprise_analysis.models.paper import name_from

_STARTER = Path(__file__).parents[1] / "starter"
_ITS_NAME = "mypaper"


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a small paper of your own, which runs as it is."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder; choose another")
    name = name_from(folder.resolve().name)
    if (packaged("experiments") / name).is_dir():
        name = f"my-{name}"
    for source in [*_STARTER.glob("*.toml"), *_STARTER.glob("programs/*.py")]:
        target = folder / source.relative_to(_STARTER)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(source.read_text("utf-8").replace(_ITS_NAME, name), "utf-8")
    terminal.show(f"Wrote the paper {name}. To run it: reprise run {shlex.quote(as_path(folder))}")
