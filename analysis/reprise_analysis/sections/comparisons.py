"""The table of an evaluation section: systems beside each other, with intervals and ratios."""

from collections.abc import Sequence

from reprise_analysis import wording
from reprise_analysis.estimates import quotient
from reprise_analysis.evidence import Absent, Evidence, Observed
from reprise_analysis.models.paper import Comparison, Measure, Paper
from reprise_analysis.render.document import NOTHING, Cell, Column, Grid
from reprise_analysis.results import CaseResult, MissingMetricError
from reprise_analysis.units import is_rate, is_time

Seen = Observed | Absent


def _observe(measure: Measure, evidence: Evidence) -> Seen:
    """Only the very case that was named: one that --set or --net replaced would be mislabelled."""
    fitting = [each for each in evidence.of(measure.experiment) if each.case.has(measure.case)]
    if not fitting:
        return Absent(evidence.why_unplanned(measure))
    result, *others = fitting
    if others:
        names = [
            name for name in result.options if not others[0].case.has({name: result.options[name]})
        ]
        return Absent(
            f"{len(fitting)} cases of {measure.experiment} fit; "
            f"choose one with {wording.listed(names)} in `case`"
        )
    try:
        return (
            Absent(result.absence) if result.absence else Observed(result.measure(measure), result)
        )
    except MissingMetricError as error:
        is_uncounted = measure.metric.startswith("network.") and not result.case.isolated
        hint = "; traffic is counted behind a link, or with isolate = true" * is_uncounted
        return Absent(f"{measure.experiment}: {error}{hint}")


def _is_speed(measure: Measure, result: CaseResult) -> bool:
    unit = result.unit_of(measure.metric)
    return is_time(unit) or is_rate(unit)


def _problem(measure: Measure, result: CaseResult) -> str | None:
    """Why a value takes part in no ratio."""
    return result.time_problem if _is_speed(measure, result) else result.link.silence


def _link(result: CaseResult) -> str:
    plain = "isolated, with no shaping" if result.case.isolated else "with no shaping"
    pairs = wording.settings(result.case.links)
    return (result.shaping or f"the link was {plain}") + (f" ({pairs})" if pairs else "")


def _tls(result: CaseResult) -> str | None:
    return None if result.link.tls == "unknown" else f"TLS was {result.link.tls}"


def _checks(result: CaseResult) -> str:
    return "the outputs were checked" if result.verified else "the outputs were not checked"


def _notes(measure: Measure, seen: Seen, column: Sequence[Seen]) -> list[str]:
    if isinstance(seen, Absent):
        return [seen.reason]
    result, results = seen.result, [each.result for each in column if isinstance(each, Observed)]
    unlike = [
        f"unlike {what} in this column: here {describe(result)}"
        for what, describe in (("links", _link), ("links", _tls), ("checks", _checks))
        if describe(result) and len(set(map(describe, results)) - {None}) > 1
    ]
    machine = [result.crowding, result.packing, result.drift] if _is_speed(measure, result) else []
    problem = _problem(measure, result)
    return [*unlike, *filter(None, [problem and f"no ratio: {problem}", *machine]), *result.caveats]


def _ratio(top: tuple[Measure, Seen], bottom: tuple[Measure, Seen]) -> Cell:
    values = [
        seen.value
        for measure, seen in (top, bottom)
        if isinstance(seen, Observed) and not _problem(measure, seen.result)
    ]
    if len(values) < 2 or values[0].mean < 0 or values[1].mean <= 0:
        return Cell(NOTHING)
    if top is bottom:
        return Cell("1")
    return Cell(wording.mean_and_interval(quotient(*values), digits=3))


def gaps(comparison: Comparison, evidence: Evidence) -> list[str]:
    """Why cells are empty although their experiments have samples."""
    found = (
        seen.reason
        for row in comparison.measures
        for measure in row
        if any(
            each.samples and each.case.has(measure.case) for each in evidence.of(measure.experiment)
        )
        and isinstance(seen := _observe(measure, evidence), Absent)
    )
    return [f"comparison {comparison.id}: {reason}" for reason in dict.fromkeys(found)]


def comparison_grid(
    paper: Paper, comparison: Comparison, evidence: Evidence, *, explain_intervals: bool = True
) -> Grid:
    labels = [row.label for row in comparison.rows]
    cells = [[(each, _observe(each, evidence)) for each in row] for row in comparison.measures]
    columns = [[seen for _, seen in column] for column in zip(*cells, strict=True)]
    notes = [[_notes(*cell, columns[place]) for place, cell in enumerate(row)] for row in cells]
    of_values = [
        each
        for row, row_notes in zip(cells, notes, strict=True)
        for (_, seen), each in zip(row, row_notes, strict=True)
        if isinstance(seen, Observed)
    ]
    common = [
        note for first in of_values[:1] for note in first if all(note in n for n in of_values)
    ]
    if evidence.run.plan.profile == "smoke":
        common.append("toy sizes (smoke profile)")
    # A path says where a system was built, and nothing about the work.
    overrides = {k: v for k, v in evidence.run.plan.overrides.items() if "/" not in str(v)}
    if overrides:
        common.append(f"run with {wording.settings(overrides)}")

    base = cells[labels.index(comparison.baseline)] if comparison.baseline in labels else None
    caption = [comparison.caption]
    caption += ["Means with their 95% confidence intervals."] * explain_intervals
    caption += [f"A ratio is the row's value over that of {comparison.baseline}."] * bool(base)
    caption += [f"For all: {wording.sentence('; '.join(common))}"] * bool(common)
    parts = ("Value", "Ratio") if base else ()
    grid = Grid(
        comparison.title or comparison.id,
        [
            Column(""),
            *(Column(each.label, numeric=True, parts=parts) for each in comparison.columns),
        ],
        caption=" ".join(caption).strip(),
        file=f"{paper.name}-{comparison.id}",
    )
    for label, row, row_notes in zip(labels, cells, notes, strict=True):
        line = [Cell(label)]
        for place, cell in enumerate(row):
            seen = cell[1]
            text = wording.mean_and_interval(seen.value) if isinstance(seen, Observed) else NOTHING
            line.append(
                Cell(text, marks=grid.mark([n for n in row_notes[place] if n not in common]))
            )
            line += [_ratio(cell, base[place])] if base else []
        grid.rows.append(line)
    return grid
