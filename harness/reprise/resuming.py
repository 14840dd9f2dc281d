"""What would make a folder's stored repetitions and new ones samples of different things."""

import math
from collections.abc import Iterator

from reprise.terminal import size
from reprise_analysis.models.party import as_typed, is_same
from reprise_analysis.models.run import BUILT_IN_TARGETS, LOCAL, Case, Manifest, Plan, Run

# What a machine's firmware and kernel keep for themselves moves a little between boots.
_MEMORY_TOLERANCE = 0.1


def _of_case(stored: Run, old: Case, plan: Plan, case: Case) -> Iterator[str]:
    was, now = stored.plan.experiment(case.experiment), plan.experiment(case.experiment)
    gets_words = now is not None and now.task is None
    for name in sorted(old.options.keys() | case.options.keys()):
        then, value = old.options.get(name), case.options.get(name)
        if as_typed(then) != as_typed(value) if gets_words else not is_same(then, value):
            yield f"its {case.id} has {name}={as_typed(then)}, not {as_typed(value)}"
    if old.repetitions != case.repetitions:
        yield f"its {case.id} has {old.repetitions} repetitions, not {case.repetitions}"
    if (stored.samples(case) or stored.failure(case)) and old.hosts != case.hosts:
        yield f"its {case.id} had its roles on the hosts {old.hosts}, not {case.hosts}"
    if old.links != case.links:
        yield f"its {case.id} had other links than {case.net} now gives"
    if stored.samples(case) and not case.hosts and old.isolated != case.isolated:
        yield f"its {case.id} has isolate = {as_typed(old.isolated)}"
    for key in ("task", "command", "patterns", "units", "setup", "prepare", "check", "peers_line"):
        if getattr(was, key, None) != getattr(now, key, None):
            yield f"{case.experiment} has changed its {key}"


def _of_setup(stored: Run, plan: Plan, manifest: Manifest) -> Iterator[str]:
    if stored.plan.profile != plan.profile:
        yield f"its profile is {stored.plan.profile}, not {plan.profile}"
    if stored.plan.on != plan.on and BUILT_IN_TARGETS & {stored.plan.on, plan.on}:
        yield f"it ran --on {stored.manifest.on}, not {plan.on}"
    before = {case.id: case for case in stored.plan.cases}
    for case_id in sorted(before.keys() ^ {case.id for case in plan.cases}):
        yield f"it has {'the' if case_id in before else 'no'} case {case_id}"
    for case in plan.cases:
        yield from _of_case(stored, before[case.id], plan, case)
    if stored.manifest.build != manifest.build:
        yield "it was measured with another build of reprise-party"
    for was, now in zip(stored.manifest.hosts, manifest.hosts, strict=False):
        if (
            (was.cpu, was.cores) != (now.cpu, now.cores)
            or was.architecture not in ("", now.architecture)
            or not math.isclose(was.memory_bytes, now.memory_bytes, rel_tol=_MEMORY_TOLERANCE)
        ):
            facts = [was.cpu, was.architecture, f"{was.cores} cores", size(was.memory_bytes)]
            yield f"it was measured on another machine ({', '.join(filter(None, facts))})"
        if was.machine != now.machine:
            yield "its hosts shared machines in another way"


def _with(isa: str | None) -> str:
    return f"with REPRISE_ISA={isa}" if isa else "without REPRISE_ISA"


def _of_code(stored: Run, plan: Plan, manifest: Manifest, kernel: str) -> Iterator[str]:
    """It matters only where there are samples, and more are to come."""
    unfinished = {case.experiment for case in plan.cases if stored.left(case)}
    programs = {case.id: case.program for case in plan.cases}
    ours = {each.name for each in plan.experiments if not each.command}
    isa = stored.manifest.isa
    for case in filter(stored.samples, stored.plan.cases if unfinished else []):
        if case.experiment in unfinished and case.program not in (None, programs[case.id]):
            yield f"its {case.id} was measured with another build of its program"
        if plan.on == LOCAL and case.experiment in ours and kernel:
            used = {record.kernel for each in stored.samples(case) for record in each.records}
            for other in sorted(used - {"", kernel}):
                how = "(see REPRISE_ISA)" if isa is None else _with(isa)
                yield f"it was measured on the kernel {other} {how}, not on {kernel}"
        elif isa not in (None, manifest.isa):
            yield f"it was measured {_with(isa)}, not {_with(manifest.isa)}"


def difference(stored: Run, plan: Plan, manifest: Manifest, kernel: str) -> str | None:
    """`kernel` is the one that `reprise-party` would use on this machine, if that is known."""
    found = next(_of_setup(stored, plan, manifest), None)
    return found or next(_of_code(stored, plan, manifest, kernel), None)
