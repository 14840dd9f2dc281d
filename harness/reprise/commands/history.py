"""`reprise history`"""

from pathlib import Path
from typing import Annotated

import typer

from reprise import run_folder, terminal
from reprise.commands.compare import Threshold, parse_threshold
from reprise.errors import UsageError
from reprise_analysis.models.run import PLAN, load_run


def _runs_in(folder: Path) -> list[Path]:
    """A folder that holds none is taken for one, so that loading it says what it lacks."""
    is_run = (folder / PLAN).exists()
    return [folder] if is_run else sorted(path.parent for path in folder.rglob(PLAN)) or [folder]


def command(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR", help="Runs' folders, or folders that hold some.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For both files. Default: new, in results/.")
    ] = None,
    threshold: Threshold = "10%",
) -> None:
    """Draw each metric over commits, and mark its steps. Runs nothing."""
    from reprise_analysis.history.page import step_lines, write_history
    from reprise_analysis.history.series import gather

    limit = parse_threshold(threshold)
    runs = {run.resolve(): run for folder in folders for run in _runs_in(folder)}
    history = gather(map(load_run, runs.values()), limit)
    if not history.series:
        raise UsageError(f"these runs have no sample with a commit: {'; '.join(history.omissions)}")
    out = out or run_folder.new_folder("history")
    write_history(history, out)
    for omission in history.omissions:
        terminal.warn(omission)
    terminal.show("\n".join([*step_lines(history), f"History: {out / 'history.html'}"]))
