"""Every smoke case's bytes and rounds, against the baseline's."""

import time
from collections.abc import Iterator, Mapping

from reprise.regression.counting import Countable
from reprise_analysis.regression.comparison import Row, direction
from reprise_analysis.regression.samples import Traffic, traffic_of

Counts = Mapping[str, float | None]

# A case that differs from the baseline is repeated, to tell a change from chance.
_MOST_REPETITIONS = 8
_FEWEST_REPETITIONS = 3
_PATIENCE_SECONDS = 2.0


def differences(case: str, known: Counts, traffic: Traffic) -> Iterator[Row]:
    """A count has changed if no repetition gave the baseline's value."""
    for name in {**known, **traffic.counts}:
        was, seen = known.get(name, 0), traffic.counts.get(name, [0])
        if was is None or was in seen or name in traffic.declared:
            continue
        note = "" if len(set(seen)) == 1 else "it now varies between repetitions"
        unit = "round" if name.endswith("rounds") else "B"
        yield Row(case, direction(was, seen[0]), name, unit, was, seen[0], note=note)


def measure(each: Countable, known: Counts) -> Traffic:
    started, repetitions = time.monotonic(), [each.run()]
    while len(repetitions) < _MOST_REPETITIONS:
        traffic = traffic_of(repetitions, each.experiment)
        is_tired = time.monotonic() - started > _PATIENCE_SECONDS
        if not any(differences(each.case.id, known, traffic)) or (
            is_tired and len(repetitions) >= _FEWEST_REPETITIONS
        ):
            break
        repetitions.append(each.run())
    return traffic_of(repetitions, each.experiment)


def accepted(known: Counts, traffic: Traffic) -> dict[str, float | None]:
    """A count that was once seen to vary stays so, however lucky these repetitions were."""
    return {
        name: None if name in traffic.varying or known.get(name, 0) is None else values[0]
        for name, values in traffic.counts.items()
        if any(values) or known.get(name, 0) is None
    }


def check(case: str, known: Counts | None, traffic: Traffic) -> list[Row]:
    if known is None:
        return [Row(case, "failed", note="the baseline does not have this case")]
    rows = list(differences(case, known, traffic))
    if None in known.values() or traffic.declared:
        rows.append(Row(case, "not-compared", "what varies", note="it differs by chance"))
    is_checked = not known or any(
        value is not None and name not in traffic.declared for name, value in known.items()
    )
    if is_checked and all(row.verdict == "not-compared" for row in rows):
        rows.append(Row(case, "same", "bytes and rounds"))
    return rows
