"""`reprise run`"""

import math
import shlex
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from reprise import options, run_folder, terminal
from reprise.cluster.aws import Terms
from reprise.cluster.remote import run_on_hosts
from reprise.cluster.sites import describe_hosts
from reprise.cluster.targets import checked_hosts, choose_target
from reprise.commands.cluster import MaxCost, SshFrom, TimeLimit, Yes
from reprise.commands.report import publish, publish_so_far, refuse_failures
from reprise.errors import SetbackError, UsageError
from reprise.experiment_file import MAX_REPETITIONS
from reprise.links import parse_net
from reprise.local import run_for, run_locally
from reprise.planning import Request, Schedule, make_schedule
from reprise.program import installed_party
from reprise.progress import estimated_memory, estimated_time
from reprise.provenance import make_manifest
from reprise.runner.surroundings import SHORTAGES, explain
from reprise_analysis.models.party import Options, as_typed
from reprise_analysis.models.run import LOCAL, Profile, Run

Names = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="NAME",
        help="Papers, experiments, figures' ids, globs of ids, or your own TOML files. "
        "Default: every paper.",
    ),
]
ProfileOption = Annotated[Profile | None, typer.Option(help="How much to run. Default: quick.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override an option, wherever it exists."),
]
NetOption = Annotated[
    str | None,
    typer.Option(metavar="LINK", help="Emulate none, lan, wan, or such as 20ms,500Mbit."),
]
On = Annotated[
    str | None,
    typer.Option(metavar="WHERE", help="local (default), netns, aws or an Ansible inventory."),
]
Pack = Annotated[bool, typer.Option("--pack", help="With too few hosts, let parties share them.")]
SettingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="On AWS: the machines. Default: the paper's.")
]


def parse_overrides(settings: list[str], net: str | None) -> Options:
    overrides: Options = {}
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals and value):
            raise UsageError(f"--set takes KEY=VALUE, such as batch=4096, not {setting!r}")
        overrides[options.canonical(name.removeprefix("--"))] = options.guess(value)
    if net is not None:
        overrides["net"] = net
    if "net" in overrides:
        overrides["net"] = parse_net(as_typed(overrides["net"])).name
    return overrides


def refuse_empty(schedule: Schedule) -> None:
    if not schedule.plan.cases:
        reasons = "".join(f"\n{each.name}: {each.not_run}" for each in schedule.selected)
        raise UsageError(f"nothing to run{reasons}")


def aws_terms(request: Request, terms: Terms) -> Terms:
    if request.on != "aws" and (request.setting or terms.minutes or terms.ssh_from):
        raise UsageError("--setting, --time-limit and --ssh-from are for --on aws")
    return terms


def _overview(run: Run) -> str:
    cases = [case for case in run.plan.cases if not case.skipped]
    total = sum(case.repetitions for case in cases)
    text = (
        f"{run.plan.profile} profile: {terminal.counted(len(cases), 'case')}, "
        f"{terminal.counted(total, 'repetition')}"
    )
    if run.repetitions:
        return f"{text}; resuming with {sum(run.left(case) for case in cases)} to go"
    time = estimated_time(cases)
    return text if time == "-" else f"{text}, about {time}"


def _preview(schedule: Schedule, run: Run) -> None:
    terminal.print_table(
        ["Case", "Repetitions", "Time", "Memory", "Note"],
        (
            [
                case.id,
                str(run.left(case)),
                estimated_time([case]),
                estimated_memory([case]),
                f"skipped: {case.skipped}" if case.skipped else "",
            ]
            for case in run.plan.cases
        ),
    )
    for experiment in schedule.selected:
        if experiment.not_run:
            terminal.show(f"{experiment.name} is not run: {experiment.not_run}")
    terminal.show(_overview(run))


def _announce(run: Run, out: Path) -> None:
    terminal.say(f"{_overview(run)}, into {out}")
    for case in run.plan.cases:
        if case.skipped:
            terminal.say(f"skipped: {case.id}: {case.skipped}", "yellow")
        elif failure := run.failure(case):
            terminal.say(f"failed earlier: {case.id}: {failure}", "red")


def _run(
    request: Request, terms: Terms, out: Path | None, dry_run: bool, minutes: float | None
) -> None:
    party = installed_party()
    schedule = make_schedule(request, party)
    refuse_empty(schedule)
    target = None if request.on == LOCAL else choose_target(schedule, party, terms)
    plan, manifest = schedule.plan, make_manifest(party, request.on)
    kernel = party.description.kernel
    run = run_folder.resume(out, plan, manifest, kernel) if out else Run(manifest, plan, [])
    if dry_run:
        _preview(schedule, run)
        if target:
            target.preview(run)
        return

    folder = None
    try:
        # The hosts go before the report is written, and the folder stays locked until after it.
        with ExitStack() as until_reported:
            with ExitStack() as until_measured:
                hosts = None
                if target and any(map(run.left, plan.cases)):
                    terminal.say("preparing the hosts")
                    checked = checked_hosts(target, schedule, run, party)
                    hosts = until_measured.enter_context(checked)
                    manifest.hosts = describe_hosts(hosts[1])
                out = out or run_folder.new_folder(request.profile)
                folder = until_reported.enter_context(
                    run_folder.open_folder(out, plan, manifest, kernel)
                )
                _announce(folder.run, out)
                if hosts:
                    run_on_hosts(schedule, folder, party, *hosts)
                elif minutes:
                    run_for(schedule, folder, 60 * minutes)
                elif not target:
                    run_locally(schedule, folder, partial(publish_so_far, folder.path))
            failed = publish(folder.path).failed_cases
            folder.refuse_setbacks()
            refuse_failures(failed)
    except SetbackError as error:
        raise SetbackError(f"{error}\n{_how_to_resume(out)}" if folder else error) from error
    except OSError as error:
        if folder and error.errno in SHORTAGES:
            raise SetbackError(f"{explain(error)}\n{_how_to_resume(out)}") from error
        raise
    except KeyboardInterrupt:
        terminal.say(f"Interrupted. {_how_to_resume(out) if folder else ''}".strip())
        raise


def _how_to_resume(out: Path | None) -> str:
    return f"To resume: reprise run --out {shlex.quote(str(out))}"


def command(
    names: Names = None,
    profile: ProfileOption = None,
    settings: Settings = None,
    net: NetOption = None,
    on: On = None,
    pack: Pack = False,
    repeat: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_REPETITIONS, help="Repetitions of each case."),
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The deadline of each repetition.")
    ] = None,
    minutes: Annotated[
        float | None,
        typer.Option(metavar="M", help="Run what is most useful within this time; resume later."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The run's folder; resumes a run. Default: a new one in results/."
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the cases, and run nothing.")
    ] = False,
    setting: SettingOption = None,
    yes: Yes = False,
    max_cost: MaxCost = None,
    time_limit: TimeLimit = None,
    ssh_from: SshFrom = None,
) -> None:
    """Run experiments, and write the report."""
    if timeout is not None and not 0 < timeout < math.inf:
        raise UsageError(f"--timeout must be a positive number of seconds, not {timeout:g}")
    overrides = parse_overrides(settings or [], net)
    request = Request(names or [], profile or "quick", overrides, repeat, timeout)
    if out and not profile and request == Request() and (stored := run_folder.stored_plan(out)):
        request = run_folder.stored_request(out, stored)
    request = replace(
        request, on=on or request.on, pack=pack or request.pack, setting=setting or request.setting
    )
    if minutes is not None and not (minutes > 0 and request.on == LOCAL):
        raise UsageError("--minutes takes a positive number, and is for a local run")
    terms = aws_terms(request, Terms(yes, max_cost, time_limit, ssh_from))
    _run(request, terms, out, dry_run, minutes)
