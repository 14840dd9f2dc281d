"""Decides a paper's claims. An interval that lies on both sides of a limit decides nothing."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from reprise_analysis import wording
from reprise_analysis.estimates import Estimate, quotient
from reprise_analysis.evidence import Absent, Evidence, Observed, conditions
from reprise_analysis.models.paper import Claim, Measure, depends_on_machine
from reprise_analysis.results import MissingMetricError

Status = Literal["holds", "fails", "undecided"]
_ENDS = ("_low", "_high")


@dataclass(frozen=True)
class Finding:
    claim: Claim
    status: Status
    # What was measured, and what the claim needs. Empty if nothing usable was.
    summary: str
    reasons: list[str]


@dataclass(frozen=True)
class _Point:
    value: Estimate
    sources: list[Observed]
    # Without this, it is shown and not judged.
    is_usable: bool = True


def decide(claim: Claim, evidence: Evidence) -> Finding:
    points, gaps = _gather(claim, evidence)
    if not points:
        return Finding(claim, "undecided", "", gaps)

    _, summary = _test(claim, points)
    usable = [point for point in points if point.is_usable]
    status = _test(claim, usable)[0] if usable else "undecided"
    results = [source.result for point in points for source in point.sources]
    reasons = []
    if status == "undecided" and not gaps and usable == points:
        reasons.append("the interval lies on both sides of the limit")
    is_shared = depends_on_machine(claim.kind) and any(result.crowding for result in results)
    if status == "fails" and is_shared:
        status, reason = _on_shared_cores(claim, usable)
        reasons.append(reason)
    # Missing cases cannot save a claim that the others refute, nor can they support one.
    if (gaps or usable != points) and status == "holds":
        status = "undecided"
    reasons += gaps + [note for result in results for note in conditions(result, claim.kind)]
    measures = [measure for measure in (claim.of, claim.to) if measure]
    reasons += [f"{each.basis}, not measured" for each in measures if each.basis != "measured"]
    return Finding(claim, status, summary, list(dict.fromkeys(reasons)))


def _test(claim: Claim, points: list[_Point]) -> tuple[Status, str]:
    return (_flat if claim.test == "flat" else _bounded)(claim, points)


def _on_shared_cores(claim: Claim, points: list[_Point]) -> tuple[Status, str]:
    """A speed that misses its limit is refuted only if waiting for a core cannot be why."""

    def widened(point: _Point) -> _Point:
        factor = max(source.result.sharing for source in point.sources)
        low, high = point.value.span
        return replace(point, value=replace(point.value, low=low / factor, high=high * factor))

    if _test(claim, [widened(point) for point in points])[0] == "fails":
        return "fails", "the miss is larger than shared cores can explain"
    in_cpu_time = []
    for point in points:
        sides = zip(point.sources, (claim.of, claim.to or claim.of), strict=False)
        values = [value for seen, side in sides if (value := seen.result.in_cpu_time(side))]
        if len(values) == len(point.sources):
            in_cpu_time.append(replace(point, value=quotient(*values) if claim.to else values[0]))
    if in_cpu_time and _test(claim, in_cpu_time)[0] == "fails":
        return "fails", "it fails in the busiest party's CPU seconds too"
    return "undecided", "the miss may be due to shared cores"


def _gather(claim: Claim, evidence: Evidence) -> tuple[list[_Point], list[str]]:
    """The values that the claim is tested on, and why any others are missing."""
    points: list[_Point] = []
    gaps: list[str] = []
    for measures in claim.points():
        if claim.test == "bound":
            groups = [[seen] for seen in evidence.observe_all(measures[0])]
        else:
            groups = [[evidence.observe_one(measure) for measure in measures]]
        for group in groups:
            problems = [
                problem
                for measure, seen in zip(measures, group, strict=True)
                for problem in _problems(claim, measure, seen, evidence)
            ]
            sources = [seen for seen in group if isinstance(seen, Observed)]
            gaps += problems
            if len(sources) < len(group) or evidence.run.plan.profile == "smoke":
                continue
            is_single = any(seen.value.n == 1 for seen in sources)
            usable = not problems and not (is_single and depends_on_machine(claim.kind))
            if claim.to is None:
                points.append(_Point(_with_interval(measures[0], sources[0]), sources, usable))
            elif sources[1].value.mean > 0:
                points.append(_Point(quotient(sources[0].value, sources[1].value), sources, usable))
            else:
                gaps.append("the ratio's denominator is not positive")
    return points, list(dict.fromkeys(gaps))


def _with_interval(measure: Measure, seen: Observed) -> Estimate:
    """A sampled rate is uncertain even where repetitions show no spread, and its task says how."""
    low, high = seen.value.span
    if low < high:
        return seen.value
    ends = [measure.model_copy(update={"metric": measure.metric + end}) for end in _ENDS]
    try:
        low, high = (seen.result.measure(end).mean for end in ends)
    except MissingMetricError:
        return seen.value
    return replace(seen.value, low=low, high=high)


def _problems(
    claim: Claim, measure: Measure, seen: Observed | Absent, evidence: Evidence
) -> list[str]:
    if isinstance(seen, Absent):
        return [seen.reason]
    return evidence.objections(measure, seen.result, claim.kind)


def _bounded(claim: Claim, points: list[_Point]) -> tuple[Status, str]:
    least = -math.inf if claim.at_least is None else claim.at_least
    most = math.inf if claim.at_most is None else claim.at_most
    spans = [point.value.span for point in points]
    status: Status = "undecided"
    if any(high < least or low > most for low, high in spans):
        status = "fails"
    elif all(least <= low and high <= most for low, high in spans):
        status = "holds"

    means = [point.value.mean for point in points]
    if len(points) > 1:
        found = f"{wording.number(min(means))} to {wording.number(max(means))}"
    elif claim.test == "ratio":
        found = wording.number(means[0])
    else:
        found = wording.mean_and_interval(points[0].value)
    unit = "times" if claim.test == "ratio" else wording.unit(claim.unit, claim.of.scope)
    limits = [
        f"{words} {wording.number(limit)}"
        for words, limit in (("at least", least), ("at most", most))
        if math.isfinite(limit)
    ]
    return status, f"{found} {unit}".strip() + f"; needs {' and '.join(limits)}"


def _flat(claim: Claim, points: list[_Point]) -> tuple[Status, str]:
    """Flat means that some level has every point within `within` of it."""
    within = claim.within or 0.0
    if len(points) < 2:
        return "undecided", f"1 of {len(claim.values)} cases measured"
    lows, highs = zip(*(point.value.span for point in points), strict=True)
    status: Status = "undecided"
    if max(lows) * (1 - within) > min(highs) * (1 + within):
        status = "fails"
    elif max(highs) * (1 - within) <= min(lows) * (1 + within):
        status = "holds"
    means = [point.value.mean for point in points]
    spread = (max(means) - min(means)) / (max(means) + min(means) or 1)
    return status, f"within {spread:.1%} of one level; needs {wording.number(within * 100)}%"
