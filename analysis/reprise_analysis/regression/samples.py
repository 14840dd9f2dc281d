"""What a comparison needs from a run: each case's counts, memory and times."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from reprise_analysis.models.party import Options, Record
from reprise_analysis.models.run import Experiment, Repetition, Run
from reprise_analysis.results import CaseResult
from reprise_analysis.summary import summarize
from reprise_analysis.units import is_rate, is_size, is_time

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
    memory: dict[str, list[float]] = field(default_factory=dict)
    # The metrics with a good direction, which are tested for a change beyond the threshold.
    noisy: dict[str, list[float]] = field(default_factory=dict)
    # Those of them that are not worth more repetitions, unless they look worse.
    minor: frozenset[str] = frozenset()
    # The program's own metrics with no known direction.
    others: dict[str, list[float]] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    # "higher" or "lower", for the metrics whose good direction is known.
    better: dict[str, str] = field(default_factory=dict)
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
    if records := repetition.records:
        counts, own = _counts(records), summarize(records, None).metrics if experiment.exact else {}
    else:
        seen, own = repetition.observed, repetition.metrics
        counts = {name: int(seen[name]) for name in _PAYLOAD if name in seen}
    return counts | {name: own[name] for name in experiment.exact if name in own}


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


def directions(result: CaseResult) -> dict[str, str]:
    """By metric: "higher" or "lower", from the experiment's word or else from the unit."""
    found = {}
    for place, metric in enumerate(result.metrics):
        name, unit = metric.name, metric.unit
        # What a task sends in a second falls when it gets slower, and when it gets thriftier.
        is_traffic = result.task and place and unit in ("bit/s", "B/s")
        if is_rate(unit) and not is_traffic:
            found[name] = "higher"
        elif is_time(unit) or is_size(unit) or name.startswith("network."):
            found[name] = "lower"
    return found | result.experiment.better


def _major_names(result: CaseResult, own: list[str], run: Run) -> list[str]:
    """The noisy metrics that a comparison goes on for until they are decided."""
    if not result.samples[0].records:
        return [*own, "process.seconds", "process.cpu_seconds"]
    units = {metric.name: metric.unit for metric in result.metrics}
    costs = [name for name in units if re.fullmatch(r"(?!phase\.|process\.).*\.seconds", name)]
    figures = (figure for paper in run.plan.papers for figure in paper.figures)
    printed = {figure.metric for figure in figures if figure.experiment == result.case.experiment}
    # A task lists its headline first.
    speeds = [name for name in own if is_time(units[name]) or is_rate(units[name])]
    chosen = [name for name in own if name in {*speeds[:1], *printed, *result.experiment.better}]
    return ["seconds", "cpu_seconds", *costs, *chosen]


def _samples(result: CaseResult, run: Run) -> Samples:
    if not result.samples:
        return Samples(result.options, result.failure, result.absence)
    units = {metric.name: metric.unit for metric in result.metrics}
    traffic, better = traffic_of(result.samples, result.experiment), directions(result)
    own = [name for name in units if name in result.own_metrics and name not in traffic.counts]
    outside = [name for name in units if name.startswith(("process.", "network."))]
    major = _major_names(result, [name for name in own if name in better], run)
    memory = {name: result.values(name) for name in outside if name.endswith("rss_bytes")}
    if result.samples[0].records:
        peaks: list[float] = [
            max(role.peak_rss_bytes for role in each.records) for each in result.samples
        ]
        memory = {"peak_rss_bytes": peaks} | memory
    noisy = {
        name: result.values(name)
        for name in [*major, *own, *outside]
        if name in units and name in better and name not in memory and name not in traffic.counts
    }
    return Samples(
        options=result.options,
        verified=result.verified,
        traffic=traffic,
        memory=memory,
        noisy=noisy,
        minor=frozenset(noisy.keys() - major),
        others={name: result.values(name) for name in own if name not in better},
        units=units,
        better=better | dict.fromkeys(traffic.counts.keys() - result.experiment.exact, "lower"),
        conditions={
            "hardware": [
                (host.cpu, host.cores, host.architecture, host.machine)
                for host in run.manifest.hosts
            ],
            "placement": (result.case.hosts, result.options.get("tls")),
            "link": (result.case.net, result.shaping, result.case.links),
        },
        time_problem=result.time_problem,
    )


def samples_of(run: Run) -> dict[str, Samples]:
    return {case.id: _samples(CaseResult(run, case), run) for case in run.plan.cases}
