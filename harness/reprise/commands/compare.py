"""`reprise compare`"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reprise import terminal
from reprise.errors import UsageError
from reprise.runner.surroundings import naming
from reprise_analysis.models.run import Run, load_run

# SciPy is slow to import, which no other command should pay for.
if TYPE_CHECKING:
    from reprise_analysis.regression.comparison import Comparison

STATUSES = {"passed": 0, "failed": 1, "regressed": 3, "undecided": 4}

Threshold = Annotated[
    str, typer.Option(metavar="PERCENT", help="A time must grow by more than this to regress.")
]
Everything = Annotated[bool, typer.Option("--all", help="Also list what is the same.")]


def parse_threshold(text: str) -> float:
    number, sign, rest = text.strip().partition("%")
    try:
        if sign and not rest and 0 <= float(number) < math.inf:
            return float(number) / 100
    except ValueError:
        pass
    raise UsageError(f"--threshold takes a percentage with its sign, such as 10%, not {text!r}")


def show(comparison: "Comparison", everything: bool = False) -> None:
    from reprise_analysis.regression import tables
    from reprise_analysis.render.text import one_line

    verdicts = (*tables.NOTABLE, *tables.OPEN)
    rows = tables.ordered(comparison, (*verdicts, "same") if everything else verdicts)
    if rows:
        terminal.print_table(tables.COLUMNS, ([*map(one_line, tables.cells(r))] for r in rows))
    terminal.show(tables.headline(comparison))


def conclude(
    base: Run,
    new: Run,
    threshold: float,
    markdown: Path | None,
    everything: bool,
    shared: bool = False,
) -> typer.Exit:
    from reprise_analysis import wording
    from reprise_analysis.regression.comparison import compare_runs
    from reprise_analysis.regression.tables import document
    from reprise_analysis.render.markdown import markdown_page

    comparison = compare_runs(base, new, threshold, shared)
    versions = [
        f"{name}: {wording.versions(run)}, on {wording.machines(run.manifest.hosts)}."
        for name, run in (("Base", base), ("New", new))
    ]
    page = markdown_page(document(comparison, " ".join(versions)))
    if markdown == Path("-"):
        terminal.show(page, end="")
    else:
        show(comparison, everything)
        if markdown:
            with naming(markdown):
                markdown.write_text(page, encoding="utf-8", errors="replace")
    return typer.Exit(STATUSES[comparison.outcome])


def command(
    base: Annotated[Path, typer.Argument(metavar="BASE_DIR", help="The earlier run's folder.")],
    new: Annotated[Path, typer.Argument(metavar="NEW_DIR", help="The later run's folder.")],
    threshold: Threshold = "10%",
    markdown: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write Markdown for a pull request; - prints only that."),
    ] = None,
    everything: Everything = False,
    shared: Annotated[
        bool, typer.Option("--shared", help="Compare only the cases that both runs have.")
    ] = False,
) -> None:
    """Compare two runs. Exits 3 on a regression, 1 on a failure, and 4 if nothing is decided."""
    runs = load_run(base), load_run(new)
    raise conclude(*runs, parse_threshold(threshold), markdown, everything, shared)
