"""Runs repetitions, and turns each into a line of records.jsonl."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .diagnosis import Failure, diagnose
from .job import FORMAT, JobCase, Launch
from .journal import Journal
from .output import OutputError, read_record, scrape
from .processes import Ending, StartError, run_roles


@dataclass(frozen=True)
class Outcome:
    """A failed repetition has no records and no metrics."""

    failure: Failure | None = None
    records: list[dict[str, Any]] = field(default_factory=list)
    metrics: dict[str, float] = field(default_factory=dict)
    elapsed_seconds: float = 0.0
    # What the roles wrote to standard error, line by line.
    remarks: list[str] = field(default_factory=list)


def run_once(launch: Launch, run_id: str | None) -> Outcome:
    try:
        return judge(launch, run_roles(launch, run_id))
    except StartError as error:
        return Outcome(Failure(str(error)))


def judge(launch: Launch, ending: Ending) -> Outcome:
    elapsed = ending.elapsed_seconds
    if failure := diagnose(launch, ending):
        return Outcome(failure, elapsed_seconds=elapsed)

    exits = sorted(ending.exits, key=lambda each: each.id)
    if launch.patterns:
        try:
            metrics = scrape([f"{each.stderr}\n{each.stdout}" for each in exits], launch.patterns)
        except OutputError as error:
            return Outcome(Failure(str(error)), elapsed_seconds=elapsed)
        return Outcome(metrics=metrics, elapsed_seconds=elapsed)

    records, remarks = [], []
    for each in exits:
        who = launch.label(each.id)
        try:
            records.append(read_record(each.stdout, each.id))
        except OutputError as error:
            return Outcome(Failure(f"{who} {error}"), elapsed_seconds=elapsed)
        remarks += [f"{who}: {line}" for line in each.stderr.splitlines()]
    return Outcome(records=records, elapsed_seconds=elapsed, remarks=remarks)


def _memory_warnings(case: JobCase, records: list[dict[str, Any]]) -> list[str]:
    bounds = dict(enumerate(case.memory_bytes))
    return [
        f"{case.launch.label(record['id'])} used {record['peak_rss_bytes'] / 2**20:.1f} MiB of "
        f"memory, more than its estimate of {bounds[record['id']] / 2**20:.1f} MiB"
        for record in records
        if record["id"] in bounds and record["peak_rss_bytes"] > bounds[record["id"]]
    ]


def line_of(case: JobCase, index: int, outcome: Outcome) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "case": case.id,
        "index": index,
        "status": "failed" if outcome.failure else "ok",
        "error": outcome.failure.message if outcome.failure else None,
        "records": outcome.records,
        "metrics": outcome.metrics,
        "link_ok": case.link_ok,
        "elapsed_seconds": round(outcome.elapsed_seconds, 4),
        "warnings": _memory_warnings(case, outcome.records),
    }


def run_sweep(cases: Iterable[JobCase], journal: Journal) -> Iterator[dict[str, Any]]:
    """Runs what the journal lacks, and yields each line once it is stored.

    A case ends at its first failure.
    """
    for case in cases:
        for index in case.to_run:
            if journal.has_failed(case.id) or journal.has_finished(case.id, index):
                continue
            outcome = run_once(case.launch, f"{case.run_id}-{index}")
            line = line_of(case, index, outcome)
            journal.append(line)
            yield line
