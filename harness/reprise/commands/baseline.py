"""`reprise baseline`"""

from pathlib import Path
from typing import Annotated

import typer

from reprise import terminal
from reprise.commands.compare import STATUSES, Everything, show
from reprise.commands.run import Names
from reprise.errors import RepriseError, UsageError
from reprise.program import installed_party


def command(
    names: Names = None,
    update: Annotated[bool, typer.Option("--update", help="Accept what has changed.")] = False,
    folder: Annotated[
        Path, typer.Option("--dir", metavar="DIR", help="The baseline's folder.")
    ] = Path("results/baseline"),
    kernels: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also count the instructions of these experiments."),
    ] = None,
    everything: Everything = False,
) -> None:
    """Check the smoke profile's bytes and rounds against the baseline. Exits 3 on any change."""
    from reprise.regression.baseline import TRAFFIC, Gate
    from reprise_analysis.regression.comparison import Comparison

    if not update and not (folder / TRAFFIC).exists():
        raise UsageError(
            f"there is no {folder / TRAFFIC}; --update writes it, as `make baseline` does"
        )
    files = sorted(kernels.glob("*.toml")) if kernels else []
    if kernels and not files:
        raise UsageError(f"--kernels: {kernels} has no experiment files")
    gate = Gate(folder, installed_party())
    gate.count_traffic(names or [])
    if files:
        gate.count_instructions(files, even_if_new=update)

    comparison = Comparison(gate.rows)
    changed = comparison.having("failed", "regressed", "improved")
    if update:
        saved = ", ".join(map(str, gate.save()))
        cases = {row.case for row in changed} - {row.case for row in gate.broken}
        terminal.show(f"Accepted changes to {terminal.counted(len(cases), 'case')}: {saved}")
        if gate.broken:
            causes = "".join(f"\n{row.case}: {row.note}" for row in gate.broken)
            raise RepriseError(f"these failed, so their entries stay as they were:{causes}")
        return
    show(comparison, everything)
    if len(changed) > len(gate.broken):
        terminal.say("If this change is intended, --update or `make baseline` accepts it.")
    # A gain that the baseline lacks could be lost again unseen.
    is_stale = comparison.outcome == "passed" and changed
    raise typer.Exit(STATUSES["regressed" if is_stale else comparison.outcome])
