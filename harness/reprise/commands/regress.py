"""`reprise regress`"""

import math
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reprise import run_folder, terminal
from reprise.cluster.aws import Terms
from reprise.cluster.placement import place, skip_oversized
from reprise.cluster.remote import run_on_hosts
from reprise.cluster.sites import describe_hosts
from reprise.cluster.targets import checked_hosts, choose_target
from reprise.commands import run
from reprise.commands.cluster import MaxCost, SshFrom, TimeLimit, Yes
from reprise.commands.compare import Everything, Threshold, conclude, parse_threshold
from reprise.errors import UsageError
from reprise.local import run_in_order
from reprise.planning import Schedule, make_schedule, set_up_and_plan
from reprise.provenance import make_manifest
from reprise.regression import versions
from reprise.regression.versions import Version
from reprise.request import Request, parse_overrides
from reprise.running import refuse_empty
from reprise_analysis.models.run import LOCAL, Host, Run, load_run

if TYPE_CHECKING:
    from reprise.regression.interleaving import Launcher

_SIDES = ("base", "new")
_REPORT = "comparison.md"


@contextmanager
def _launcher(
    built: list[Version], schedules: list[Schedule], terms: Terms, seconds: float
) -> Iterator[tuple["Launcher", list[Host] | None]]:
    (base, new), schedule = (version.program for version in built), schedules[1]
    if schedule.plan.on == LOCAL:
        yield run_in_order, None
        return
    target = choose_target(schedule, new, replace(terms, work_seconds=seconds))
    terminal.say("preparing the hosts")
    planned = Run(make_manifest(new, schedule.plan.on), schedule.plan, [])
    with checked_hosts(target, schedule, planned, new) as (ansible, sites):
        place(schedules[0], len(sites))
        skip_oversized(schedules[0], sites)
        yield (
            lambda turns, folder, _: run_on_hosts(turns, folder, new, ansible, sites, base),
            describe_hosts(sites),
        )


def _measure(
    built: list[Version], request: Request, terms: Terms, out: Path, seconds: float, limit: float
) -> None:
    from reprise.regression.interleaving import Side, interleave

    newest = set_up_and_plan(request, built[1].program, lambda: out)
    refuse_empty(newest)
    schedules = [make_schedule(request, built[0].program, is_older=True), newest]
    token = secrets.token_hex(8)
    with ExitStack() as stack:
        launch, hosts = stack.enter_context(_launcher(built, schedules, terms, seconds))
        sides = []
        for name, version, schedule in zip(_SIDES, built, schedules, strict=True):
            manifest = make_manifest(version.program, request.on)
            manifest.commit, manifest.dirty = version.commit, version.dirty
            manifest.interleaved, manifest.hosts = token, hosts or manifest.hosts
            folder = run_folder.open_folder(out / name, schedule.plan, manifest)
            sides.append(Side(name, schedule, stack.enter_context(folder)))
        interleave(sides[0], sides[1], launch, seconds, limit)


def command(
    base: Annotated[
        str, typer.Option(metavar="GIT_REF", help="The commit to hold the working tree against.")
    ],
    names: run.Names = None,
    profile: run.ProfileOption = None,
    settings: run.Settings = None,
    net: run.NetOption = None,
    on: run.On = None,
    pack: run.Pack = False,
    threshold: Threshold = "10%",
    minutes: Annotated[
        float, typer.Option(metavar="N", help="How long to measure, beyond the builds.")
    ] = 15,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For both runs and the table. Default: new, in results/."),
    ] = None,
    everything: Everything = False,
    setting: run.SettingOption = None,
    yes: Yes = False,
    max_cost: MaxCost = None,
    time_limit: TimeLimit = None,
    ssh_from: SshFrom = None,
) -> None:
    """Build two versions, let them take turns, and compare them. Exits as `compare` does."""
    limit = parse_threshold(threshold)
    if not 0 < minutes < math.inf:
        raise UsageError(f"--minutes must be a positive number, not {minutes:g}")
    if out and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} is not an empty folder; choose another --out")
    overrides = parse_overrides(settings or [], net)
    request = Request(names or [], profile or "quick", overrides)
    request = replace(request, on=on or LOCAL, pack=pack, setting=setting)
    terms = run.aws_terms(request, Terms(yes, max_cost, time_limit, ssh_from))

    checkout = versions.find_checkout()
    commit = versions.resolve(checkout, base)
    newest = versions.build_working_tree(checkout)
    if not (early := make_schedule(request, newest.program)).setups:
        refuse_empty(early)  # Before the second build.
    built = [versions.build_commit(checkout, commit), newest]
    out = out or run_folder.new_folder("regress")
    _measure(built, request, terms, out, 60 * minutes, limit)
    ending = conclude(
        load_run(out / "base"), load_run(out / "new"), limit, out / _REPORT, everything
    )
    terminal.show(f"Table: {out / _REPORT}")
    raise ending
