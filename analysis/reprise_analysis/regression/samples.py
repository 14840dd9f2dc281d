"""What a comparison needs from a run: each case's counts, memory and times."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reprise_analysis.models.party import Options, Record
from reprise_analysis.models.run import Experiment, Repetition, Run
from reprise_analysis.results import CaseResult
from reprise_analysis.summary import summarize
from reprise_analysis.units import is_rate, is_time

# Handshakes and barriers, which are the harness's cost and not the protocol's.
_SYNC = "sync"
_PAYLOAD = ("network.bytes_sent_total", "network.bytes_sent_per_party")


@dataclass(frozen=True)
class Traffic:
    """The bytes and rounds of each repetition of a case."""

    counts: dict[str, list[float]] = field(default_factory=dict)
    # The counts that the experiment says may differ between repetitions.
    declared: frozenset[str] = frozenset()

    @property
    def varying(self) -> frozenset[str]:
        return self.declared | {name for name, each in self.counts.items() if len(set(each)) > 1}


@dataclass(frozen=True)
class Samples:
    """One case, in one version."""

    options: Options = field(default_factory=dict)
    failure: str | None = None
    # Why there are no samples, if nothing failed.
    absence: str | None = None
    verified: bool = False
    traffic: Traffic = Traffic()
    peak_rss_bytes: list[float] = field(default_factory=list)
    times: dict[str, list[float]] = field(default_factory=dict)
    # The program's own metrics that are not among the times.
    others: dict[str, list[float]] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    # The metrics of which more is better.
    higher: frozenset[str] = frozenset()
    has_records: bool = False
    # What the times depend on besides the code; equal in two runs that may be compared.
    conditions: dict[str, object] = field(default_factory=dict)
    time_problem: str | None = None


def _counts(records: Sequence[Record]) -> dict[str, float]:
    """The totals that results.csv has, and then each phase over every role."""
    summary = summarize(records, None)
    counts: dict[str, float] = {
        "bytes_sent": sum(summary.bytes_sent),
        "bytes_sent_per_party": max(summary.bytes_sent),
        "rounds": summary.rounds,
    }
    counts |= {f"{role}.bytes_sent": sum(cost.bytes_sent) for role, cost in summary.roles.items()}
    for phase in (phase for record in records for phase in record.phases if phase.name != _SYNC):
        sent, rounds = f"phase.{phase.name}.bytes_sent", f"phase.{phase.name}.rounds"
        counts[sent] = counts.get(sent, 0) + phase.bytes_sent
        counts[rounds] = max(counts.get(rounds, 0), phase.rounds)
    return counts


def _exact(repetition: Repetition, experiment: Experiment) -> dict[str, float]:
    """Records say more than the link does, and TLS makes what crosses it vary."""
    if repetition.records:
        return _counts(repetition.records)
    seen = {
        name: int(repetition.observed[name]) for name in _PAYLOAD if name in repetition.observed
    }
    return seen | {name: repetition.metrics[name] for name in experiment.exact}


def traffic_of(repetitions: Sequence[Repetition], experiment: Experiment) -> Traffic:
    """Its `varies` has "bytes" or "rounds", or one phase's, as "decode.bytes"."""
    rows, varies = [_exact(each, experiment) for each in repetitions], experiment.varies
    names = dict.fromkeys(name for row in rows for name in row)
    counts = {name: [row.get(name, 0) for row in rows] for name in names}
    timed = {
        p.name for each in repetitions for role in each.records for p in role.phases if p.timed
    }

    def is_declared(name: str) -> bool:
        kind = "rounds" if name.endswith("rounds") else "bytes"
        is_total = not name.startswith("phase.")
        phases = timed if is_total else [name.removeprefix("phase.").rpartition(".")[0]]
        is_named = kind in varies or any(f"{phase}.{kind}" in varies for phase in phases)
        return is_named and name not in experiment.exact

    return Traffic(counts, frozenset(filter(is_declared, names)))


def _timed_names(result: CaseResult, units: Mapping[str, str], run: Run) -> list[str]:
    own = [name for name in result.experiment.units if name in units]
    speeds = [name for name in own if is_time(units[name]) or is_rate(units[name])]
    if not result.samples[0].records:
        outside = [name for name in ("process.seconds", "process.cpu_seconds") if name in units]
        directed = [name for name in own if name in speeds or name in result.experiment.better]
        return [name for name in directed if name not in result.experiment.exact] or outside
    costs = [name for name in units if re.fullmatch(r"(?!phase\.|process\.).*\.seconds", name)]
    figures = (figure for paper in run.plan.papers for figure in paper.figures)
    printed = {figure.metric for figure in figures if figure.experiment == result.case.experiment}
    # Every further test weakens the others. A task lists its headline first.
    chosen = [*speeds[:1], *(name for name in speeds if name in printed)]
    return list(dict.fromkeys(["seconds", "cpu_seconds", *costs, *chosen]))


def _samples(result: CaseResult, run: Run) -> Samples:
    if not result.samples:
        return Samples(result.options, result.failure, result.absence)
    units = {metric.name: metric.unit for metric in result.metrics}
    records = [each.records for each in result.samples]
    timed = _timed_names(result, units, run)
    judged = {*timed, *result.experiment.exact}
    others = [name for name in units if name in result.own_metrics and name not in judged]
    usual = {name: "higher" for name, unit in units.items() if is_rate(unit)}
    better = usual | result.experiment.better
    return Samples(
        options=result.options,
        verified=result.verified,
        traffic=traffic_of(result.samples, result.experiment),
        peak_rss_bytes=[max(role.peak_rss_bytes for role in each) for each in records if each],
        times={name: result.values(name) for name in timed},
        others={name: result.values(name) for name in others},
        units=units,
        higher=frozenset(name for name in better if better[name] == "higher"),
        has_records=any(records),
        conditions={
            "hardware": [
                (host.cpu, host.cores, host.architecture, host.machine)
                for host in run.manifest.hosts
            ],
            "placement": (result.case.hosts, result.options.get("tls")),
            "link": (result.case.net, result.shaping),
        },
        time_problem=result.time_problem,
    )


def samples_of(run: Run) -> dict[str, Samples]:
    return {case.id: _samples(CaseResult(run, case), run) for case in run.plan.cases}
