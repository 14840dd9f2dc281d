"""`reprise report`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reprise import run_folder, terminal
from reprise.errors import RepriseError, UsageError
from reprise_analysis.models.run import load_run

if TYPE_CHECKING:
    from reprise_analysis.report import Outcome


def publish(folder: Path) -> "Outcome":
    """Writes the report, and prints its headlines."""
    # SciPy and matplotlib take a second to import, which no other command should pay.
    from reprise_analysis.report import write_report

    outcome = write_report(folder)
    for headline in outcome.headlines:
        terminal.show(headline)
    terminal.show(f"Report: {folder / 'report.html'}")
    for warning in outcome.warnings:
        terminal.warn(warning)
    return outcome


def publish_so_far(folder: Path) -> None:
    """Standard output is for the final report."""
    from reprise_analysis.report import write_report

    write_report(folder)
    terminal.say(f"the report so far: {folder / 'report.html'}")


def refuse_failures(cases: list[str]) -> None:
    if cases:
        raise RepriseError(f"{terminal.counted(len(cases), 'case')} failed: {', '.join(cases)}")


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
