"""`reprise report`"""

from pathlib import Path
from typing import Annotated

import typer

from reprise import run_folder, terminal
from reprise.errors import UsageError
from reprise.publishing import publish, refuse_failures
from reprise_analysis.models.run import load_run


def command(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR", help="Runs' folders.")],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="For several runs side by side. Default: new, in results/."
        ),
    ] = None,
) -> None:
    """Redo the analysis of earlier runs, and set several side by side. Runs nothing."""
    from reprise_analysis.side_by_side import labels, write_side_by_side

    if out and len(folders) == 1:
        raise UsageError("--out is for several runs; one run's report goes into its own folder")
    labels(folders)
    for folder in folders[1:]:
        load_run(folder)  # No report is written unless every folder can be read.
    failed = []
    for folder in folders:
        outcome = publish(folder)
        failed += outcome.failed_cases
        if outcome.repetitions_left:
            missing = terminal.counted(outcome.repetitions_left, "repetition")
            terminal.warn(f"{folder} is unfinished, with {missing} to go")
    if len(folders) > 1:
        out = out or run_folder.new_folder("side-by-side")
        write_side_by_side(folders, out)
        terminal.show(f"Side by side: {out / 'report.html'}")
    refuse_failures(failed)
