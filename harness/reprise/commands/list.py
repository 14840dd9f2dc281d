"""`reprise list`"""

from typing import Annotated

import typer

from reprise import machine, terminal
from reprise.check_cache import remembering
from reprise.planning import make_schedule
from reprise.program import installed_party
from reprise.progress import estimated_memory, estimated_time
from reprise.request import Request
from reprise_analysis.models.run import Experiment, Plan, Profile


def _row(plan: Plan, experiment: Experiment) -> list[str]:
    cases = [case for case in plan.cases if case.experiment == experiment.name]
    runnable = [case for case in cases if not case.skipped]
    figures = (figure for paper in plan.papers for figure in paper.figures)
    return [
        experiment.name,
        str(sum(figure.experiment == experiment.name for figure in figures)),
        f"{len(runnable)} of {len(cases)}" if cases else "-",
        estimated_time(cases),
        estimated_memory(runnable or cases),
        f"not run: {experiment.not_run}" if experiment.not_run else experiment.title,
    ]


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="List only these.")
    ] = None,
    profile: Annotated[Profile, typer.Option(help="The profile to estimate.")] = "quick",
) -> None:
    """List experiments, tasks, and estimated time and memory."""
    with remembering(installed_party()) as party:
        schedule = make_schedule(Request(names or [], profile), party, at_once=machine.cores())
    plan = schedule.plan
    terminal.print_table(
        ["Experiment", "Figures", "Cases", "Time", "Memory", "About"],
        (_row(plan, experiment) for experiment in schedule.selected),
    )
    terminal.show(
        f"\nThe {profile} profile, counting the cases that fit this machine: "
        f"{estimated_time(plan.cases)}\n"
    )
    terminal.print_table(["Task", "About"], ([task.name, task.summary] for task in plan.tasks))
