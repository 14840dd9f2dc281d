"""One case's samples, and the conditions that they were taken under."""

import math
import sys
from dataclasses import dataclass
from functools import cached_property

from reprise_analysis import wording
from reprise_analysis.estimates import Estimate, estimate
from reprise_analysis.link_facts import LinkFacts
from reprise_analysis.models.paper import Measure
from reprise_analysis.models.party import PARTY_ROLE, Options
from reprise_analysis.models.run import Case, Experiment, Repetition, Run
from reprise_analysis.summary import RoleCost, Summary, summarize
from reprise_analysis.units import is_rate, is_time

_TRAFFIC = ("bytes_sent", "bytes_received", "wire_bytes")
_SCOPE_SUFFIXES = {"sent-per-party": "_per_party", "total": "_total"}


class MissingMetricError(Exception):
    """The records lack a number that was asked for. It is never taken to be zero."""


@dataclass(frozen=True, slots=True)
class MetricResult:
    name: str
    unit: str
    value: Estimate


def _costs(cost: RoleCost) -> dict[str, float]:
    values = {"seconds": cost.seconds, "cpu_seconds": cost.cpu_seconds, "rounds": cost.rounds}
    for name in _TRAFFIC:
        values[f"{name}_per_party"] = max(getattr(cost, name))
        values[f"{name}_total"] = sum(getattr(cost, name))
    values["bytes_sent"] = values["bytes_sent_total"]
    return {**values, "peak_rss_bytes": cost.peak_rss_bytes}


def _cost_unit(name: str) -> str:
    if name.endswith("parties"):
        return "party"
    if name.endswith(("packets", "packets_total")):
        return "packet"
    return "s" if name.endswith("seconds") else "round" if name.endswith("rounds") else "B"


def _estimate(samples: list[float], unit: str) -> Estimate:
    return estimate(samples, logarithmic=is_time(unit) or is_rate(unit))


def _flatten(summary: Summary, phases_named: bool) -> dict[str, float]:
    costs = _costs(summary)
    if phases_named:
        # A named phase may be an evaluator's, which the parties only wait for.
        costs["seconds"] = max(cost.seconds for cost in (summary, *summary.roles.values()))
    for role, cost in summary.roles.items():
        costs[f"{role}.seconds"] = cost.seconds
        costs[f"{role}.cpu_seconds"] = cost.cpu_seconds
        costs[f"{role}.bytes_sent_total"] = sum(cost.bytes_sent)
    for phase in summary.phases:
        costs[f"phase.{phase.name}.seconds"] = phase.seconds
    # Every repetition has these names, and one copy of each will do.
    others = {sys.intern(name): costs[name] for name in costs if name not in summary.metrics}
    return summary.metrics | others


class CaseResult:
    """What a run holds about one case, finished or not."""

    def __init__(self, run: Run, case: Case) -> None:
        self.case = case
        self.experiment = run.plan.experiment(case.experiment) or Experiment(name=case.experiment)
        self.task = run.plan.task_of(case)
        self.options: Options = {**case.parameters, **case.options}
        self._run = run
        self._repetitions = run.samples(case)
        # A run that was resumed may have repetitions from before something was observed.
        self._observed = [
            name
            for first in self._repetitions[:1]
            for name in first.observed
            if all(name in each.observed for each in self._repetitions)
        ]
        self._timed = [self._values(each, None) for each in self._repetitions]
        self.failure = run.failure(case) or self._gap()
        self.samples = [] if self.failure else self._repetitions
        self.unfinished = bool(run.left(case)) and not self.failure
        self.link = LinkFacts(case, self.experiment, self.samples, run.manifest.links)

    def _values(self, repetition: Repetition, phases: list[str] | None) -> dict[str, float]:
        own = repetition.metrics
        if repetition.records:
            own = _flatten(summarize(repetition.records, self.task, phases), bool(phases))
        return own | {name: repetition.observed[name] for name in self._observed if name not in own}

    def _gap(self) -> str | None:
        names = dict.fromkeys(name for values in self._timed for name in values)
        for repetition, values in zip(self._repetitions, self._timed, strict=True):
            for name in names:
                if not abs(values.get(name, math.nan)) <= sys.float_info.max:
                    return f"repetition {repetition.index} has no value of {name}"
        return None

    @property
    def label(self) -> str:
        return f"{self.case.experiment} {wording.settings(self.case.parameters)}".strip()

    @property
    def absence(self) -> str | None:
        """Why there are no samples."""
        if self.samples:
            return None
        if self.failure:
            return f"the case failed: {self.failure}"
        return self.case.skipped or "the run stopped before this case"

    @property
    def verified(self) -> bool:
        """Whether every output of every repetition was checked."""
        return self.experiment.verified and all(
            each.checked or any(record.verified for record in each.records) for each in self.samples
        )

    @cached_property
    def _load(self) -> tuple[int, int]:
        """The parties and the cores of the busiest machine."""
        hosts = self._run.manifest.hosts
        if not hosts:
            return 0, 1
        parties = math.ceil(self.case.parties / len(hosts))
        cores = min(host.cores for host in hosts)
        if used := [
            hosts[host] for host in self.case.hosts[: self.case.parties] if host < len(hosts)
        ]:
            loads = [
                (sum(each.machine == host.machine for each in used), host.cores) for host in used
            ]
            parties, cores = max(loads, key=lambda load: load[0] / load[1])
        return parties, cores

    @property
    def sharing(self) -> float:
        """The most that shared cores can have stretched a time. Clients compete for them too."""
        parties, cores = self._load
        others = len(self.case.roles) - self.case.parties
        return (parties + others) * self.case.threads / cores if self.crowding else 1.0

    @property
    def crowding(self) -> str | None:
        """Says so if the parties' threads outnumbered the cores of some machine."""
        parties, cores = self._load
        if parties * self.case.threads <= cores:
            return None
        who = wording.count(parties, "party", "parties")
        if self.case.threads > 1:
            who += f" of {self.case.threads} threads"
        return f"{who} shared {wording.count(cores, 'core')}"

    @property
    def packing(self) -> str | None:
        if not self.case.packed:
            return None
        hosts = wording.count(len(set(self.case.hosts[: self.case.parties])), "host")
        return f"{self.case.parties} parties were packed onto {hosts}"

    @property
    def shaping(self) -> str | None:
        """Says so if the link was not the machines' own."""
        return self.link.shaping

    @property
    def link_problem(self) -> str | None:
        return self.link.problem

    @property
    def drift(self) -> str | None:
        return self.link.drift

    @cached_property
    def mixture(self) -> str | None:
        """Says so if the repetitions did not all run on the same kernels."""
        by_repetition = {tuple(role.kernel for role in each.records) for each in self.samples}
        if len(by_repetition) < 2:
            return None
        names = sorted({kernel for kernels in by_repetition for kernel in kernels})
        return f"the repetitions ran on different kernels ({', '.join(names)})"

    @property
    def time_problem(self) -> str | None:
        """Why the times cannot be compared with any others."""
        return self.link_problem or self.mixture

    @property
    def notes(self) -> list[str]:
        """All that a reader must know about the samples."""
        machine = [self.crowding, self.packing, self.shaping, self.link_problem, self.mixture]
        return [note for note in (*machine, self.drift) if note] + self.caveats

    @property
    def caveats(self) -> list[str]:
        """What weakens the samples, whatever they measure."""
        caveats = [] if self.verified else ["unverified: the outputs were not checked"]
        if self.unfinished:
            caveats.append(f"only {len(self.samples)} of {self.case.repetitions} repetitions ran")
        elif len(self.samples) == 1:
            caveats.append("one repetition, so no interval")
        return caveats

    @cached_property
    def own_metrics(self) -> set[str]:
        own = {name for each in self.samples for name in each.metrics}
        return own | {
            name for each in self.samples for role in each.records for name in role.metrics
        }

    @cached_property
    def _units(self) -> dict[str, str]:
        declared = {each.name: each.unit for each in self.task.metrics} if self.task else {}
        return declared | self.experiment.units

    def unit_of(self, name: str) -> str:
        return self._units.get(name, "") if name in self.own_metrics else _cost_unit(name)

    @cached_property
    def metrics(self) -> list[MetricResult]:
        """The task's own metrics, the cost of the timed phases, and what was seen from outside."""
        names = self._timed[0] if self.samples else {}
        return [
            MetricResult(name, self.unit_of(name), _estimate(self.values(name), self.unit_of(name)))
            for name in dict.fromkeys([*(name for name in self._units if name in names), *names])
        ]

    def values(self, metric: str) -> list[float]:
        """One of `metrics`, in each repetition."""
        return [values[metric] for values in self._timed]

    def _busy_share(self, repetition: Repetition, phases: list[str] | None) -> float:
        """The busiest party's CPU seconds on each thread, over the seconds on the clock."""
        busiest = max(
            sum(p.cpu_seconds for p in record.phases if (p.name in phases if phases else p.timed))
            for record in repetition.records
            if record.role == PARTY_ROLE
        )
        seconds = self._values(repetition, phases)["seconds"]
        return busiest / self.case.threads / seconds if seconds > 0 else 0.0

    def in_cpu_time(self, measure: Measure) -> Estimate | None:
        """A time or rate as it would be if the busiest party never waited. None for any other."""
        unit = self.unit_of(measure.metric)
        if not (is_time(unit) or is_rate(unit)) or not all(each.records for each in self.samples):
            return None
        if "cpu" in measure.metric:
            return self.measure(measure)
        if measure.metric in self._observed:
            return None
        shares = [self._busy_share(each, measure.phases) for each in self.samples]
        if min(shares) <= 0:
            return None
        power = 1 if is_time(unit) else -1
        pairs = zip(self._scaled(measure), shares, strict=True)
        return _estimate([value * share**power for value, share in pairs], unit)

    def measure(self, measure: Measure) -> Estimate:
        """The measure's metric, scaled. The case must have samples."""
        return _estimate(self._scaled(measure), self.unit_of(measure.metric))

    def _scaled(self, measure: Measure) -> list[float]:
        try:
            rows = self._timed
            if measure.phases:
                rows = [self._values(each, measure.phases) for each in self.samples]
        except ValueError as error:
            raise MissingMetricError(str(error)) from error
        name = measure.metric
        if measure.phases and (name in self._observed or not self.samples[0].records):
            raise MissingMetricError(f"{name} is of the whole run, so it takes no `phases`")
        suffix = _SCOPE_SUFFIXES.get(measure.scope or "", "")
        if name.startswith("network.") and not name.endswith(suffix):
            raise MissingMetricError(f"{name} does not have the scope {measure.scope}")
        if name in _TRAFFIC and name not in self.own_metrics:
            if measure.scope not in _SCOPE_SUFFIXES:
                raise MissingMetricError(f"{name} needs the scope sent-per-party or total")
            name += _SCOPE_SUFFIXES[measure.scope]
        if any(name not in values for values in rows):
            raise MissingMetricError(f"the records have no metric {name}")
        divisor = self.options.get(measure.per) if measure.per else 1
        if not isinstance(divisor, int | float) or divisor <= 0:
            raise MissingMetricError(f"the case has no positive option {measure.per} to divide by")
        scaled = [
            values[name] * measure.scale / min(divisor, sys.float_info.max) for values in rows
        ]
        if not all(map(math.isfinite, scaled)):
            raise MissingMetricError(f"{name} is too large for a number once it is scaled")
        return scaled
