"""Runs cases only to count: with no link, no TLS and no folder, and several at once."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

from reprise import machine
from reprise.errors import RepriseError, SetbackError
from reprise.hooks import Attempt
from reprise.isolation import switch_for
from reprise.links import NO_NET
from reprise.planning import Schedule
from reprise.runner.job import JobCase, Launch
from reprise.runner.sweep import line_of
from reprise.subjects import Subject
from reprise_analysis.models.run import Case, Experiment, Repetition

Result = TypeVar("Result")

_MOST_AT_ONCE = 4


class CaseFailedError(RepriseError):
    """A role crashed, or its answer was wrong."""


@dataclass(frozen=True)
class Countable:
    subject: Subject
    case: Case
    launch: Launch
    experiment: Experiment

    def run(self, wrapper: Sequence[str] = ()) -> Repetition:
        launch = replace(self.launch, command=[*wrapper, *self.launch.command])
        outcome = Attempt(self.subject, self.case, launch, "count", None).here()
        if failure := outcome.failure:
            said = "\n".join(filter(None, [failure.message, outcome.output_end]))
            raise (SetbackError if failure.is_setback else CaseFailedError)(said)
        job = JobCase(self.case.id, launch, 1, "count")
        return Repetition.model_validate(line_of(job, 0, outcome))


def countables(schedule: Schedule) -> list[Countable]:
    """A file that is read with patterns has nothing to count, unless it has a link or says so."""
    found = []
    for sweep in schedule.sweeps:
        experiment = schedule.plan.experiment(sweep.name)
        assert experiment
        for case in sweep.cases:
            tls = {} if experiment.is_bare else {"tls": "off"}
            plain = case.model_copy(update={"options": case.options | tls})
            launch = sweep.subject.launch(plain, sweep.given[case.id] | {"net": None}, None)
            if experiment.is_bare and case.isolated and not case.skipped:
                launch = replace(launch, switch=switch_for(NO_NET, sweep.subject.hosts(case.roles)))
            if case.isolated or experiment.exact or not launch.patterns:
                found.append(Countable(sweep.subject, case, launch, experiment))
    return found


def each_of(
    cases: Sequence[Countable], work: Callable[[Countable], Result]
) -> Iterator[tuple[str, Result | CaseFailedError]]:
    """By case id, in order. Leaves out the cases that this machine cannot hold."""

    def attempt(each: Countable) -> tuple[str, Result | CaseFailedError]:
        try:
            return each.case.id, work(each)
        except CaseFailedError as error:
            return each.case.id, error

    pool = ThreadPoolExecutor(min(machine.cores(), _MOST_AT_ONCE))
    try:
        yield from pool.map(attempt, [each for each in cases if not each.case.skipped])
    finally:
        pool.shutdown(cancel_futures=True)
