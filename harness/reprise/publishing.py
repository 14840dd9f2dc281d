"""Writes a run's report, and tells the terminal what is in it."""

from pathlib import Path
from typing import TYPE_CHECKING

from reprise import terminal
from reprise.errors import RepriseError
from reprise_analysis.render.document import Cell, Grid

if TYPE_CHECKING:
    from reprise_analysis.report import Outcome


def _plain(cell: Cell) -> str:
    marks = "".join(f"[{mark}]" for mark in cell.marks)
    return " ".join(filter(None, [cell.text, cell.detail, marks]))


def _print(grid: Grid) -> None:
    terminal.show(f"\n{grid.title}")
    headings = [f"{column.label} {part}".strip() for column, part in grid.leaves]
    terminal.print_table(headings, (list(map(_plain, row)) for row in grid.rows))
    notes = (f"[{number}] {note}" for number, note in enumerate(grid.notes, start=1))
    terminal.show("\n".join([grid.caption, *notes, ""]))


def publish(folder: Path) -> "Outcome":
    """Writes the report, and prints its headlines."""
    # SciPy and matplotlib take a second to import, which no other command should pay.
    from reprise_analysis.report import write_report

    outcome = write_report(folder)
    for grid in outcome.comparisons:
        _print(grid)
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
