"""Carries out a schedule on this machine, by calling the runner directly."""

import math
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby, islice

from reprise import terminal
from reprise.hooks import Attempt
from reprise.isolation import switch_for
from reprise.link_watch import LinkWatch
from reprise.links import net_of
from reprise.planning import Schedule, Sweep
from reprise.progress import Display
from reprise.rationing import Rationing
from reprise.run_folder import RunFolder
from reprise.runner.job import JobCase
from reprise.runner.sweep import Outcome, run_sweep
from reprise.subjects import TaskSubject
from reprise_analysis.models.run import Case, Repetition


def _run_case(
    sweep: Sweep,
    case: Case,
    watch: LinkWatch,
    folder: RunFolder,
    display: Display,
    most: int | None = None,
) -> list[Repetition]:
    """Runs what is left of the case, or its next `most` repetitions."""

    def set_back(case_id: str, cause: str) -> None:
        folder.setbacks[case_id] = cause
        display.set_back(case_id, cause)

    def attempt(job: JobCase, index: int) -> Outcome:
        run_id = f"{job.run_id}-{index}"
        return Attempt(subject, case, job.launch, run_id, folder.home_of(case.id)).here()

    subject = sweep.subject
    done = []
    with ExitStack() as cleanup:
        certificates = None
        if isinstance(subject, TaskSubject) and case.options["tls"] == "on":
            temporary = subject.program.temporary_certificates(len(case.roles), not case.isolated)
            certificates = cleanup.enter_context(temporary)
        launch = subject.launch(case, sweep.given[case.id], certificates)
        switch = switch_for(net_of(case), subject.hosts(case.roles)) if case.isolated else None
        job = JobCase(
            id=case.id,
            launch=replace(launch, switch=switch),
            repetitions=case.repetitions,
            run_id=secrets.token_hex(8),
            memory_bytes=case.memory_bytes,
            link_ok=watch.is_ok(case),
        )
        display.begin(case.id)
        lines = run_sweep([job], folder.journal, set_back, terminal.warn, attempt)
        for line in islice(lines, most):
            done.append(Repetition.model_validate(line))
            display.add(done[-1])
    return done


def _by_link(sweeps: Iterable[Sweep], folder: RunFolder) -> deque[tuple[Sweep, list[Case]]]:
    """What is left of each sweep, with the cases of one shaped link and party count together."""
    groups: dict[tuple[str, str, int], tuple[Sweep, list[Case]]] = {}
    for sweep in sweeps:
        for case in filter(folder.run.left, sweep.cases):
            key = (sweep.name, case.net, case.parties)
            groups.setdefault(key, (sweep, []))[1].append(case)
    return deque(groups.values())


def run_locally(schedule: Schedule, folder: RunFolder, between_papers: Callable[[], None]) -> None:
    """Cases whose link misses its tolerance wait until the rest of their paper has run."""
    is_news = False
    with Display(folder) as display:
        watch = LinkWatch(folder, display)
        for _, sweeps in groupby(schedule.sweeps, lambda sweep: sweep.paper):
            waiting = _by_link(sweeps, folder)
            if waiting and is_news:
                between_papers()
            is_news = is_news or bool(waiting)
            while waiting:
                sweep, cases = waiting.popleft()
                if not watch.open(sweep, cases[0], may_wait=bool(waiting)):
                    waiting.append((sweep, cases))
                    continue
                for case in cases:
                    _run_case(sweep, case, watch, folder, display)
                watch.close(sweep, cases)


def run_in_order(schedule: Schedule, folder: RunFolder, until: float = math.inf) -> None:
    """For versions that take turns. Starts no sweep after `until`, on the monotonic clock."""
    with Display(folder, quiet=True) as display:
        watch = LinkWatch(folder, display)
        for sweep in schedule.sweeps:
            if time.monotonic() > until:
                return
            cases = [case for case in sweep.cases if folder.run.left(case)]
            for case in cases:
                watch.open(sweep, case)
            for case in cases:
                _run_case(sweep, case, watch, folder, display)


def run_for(schedule: Schedule, folder: RunFolder, seconds: float) -> None:
    """Takes one repetition at a time, the most useful first, until no other would fit."""
    until = time.monotonic() + seconds
    sweeps = {sweep.name: sweep for sweep in schedule.sweeps}
    rationing = Rationing(folder.run)
    with Display(folder) as display:
        watch = LinkWatch(folder, display)
        while case := rationing.take(until - time.monotonic()):
            sweep = sweeps[case.experiment]
            watch.open(sweep, case)
            for repetition in _run_case(sweep, case, watch, folder, display, most=1):
                rationing.add(repetition)
                if repetition.index + 1 == case.repetitions:
                    watch.close(sweep, [case])
