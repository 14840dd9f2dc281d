"""Turns a plot's description and a run's results into points. Draws nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from reprise_analysis import wording
from reprise_analysis.estimates import Estimate
from reprise_analysis.evidence import Evidence, Observed
from reprise_analysis.findings import PaperFindings
from reprise_analysis.models.formula import evaluate
from reprise_analysis.models.paper import (
    Axis,
    Figure,
    MeasuredSeries,
    Paper,
    Plot,
    PrintedSeries,
)
from reprise_analysis.models.party import OptionValue, as_typed
from reprise_analysis.models.run import Experiment
from reprise_analysis.results import CaseResult, MissingMetricError

# An axis cannot be laid out near the largest float, nor a legend for thousands of lines.
_LARGEST_DRAWN = 1e300
_MOST_SERIES = 40
_MOST_BARS = 200


@dataclass(frozen=True)
class Point:
    x: float | str
    y: Estimate
    label: str = ""
    x_span: tuple[float, float] | None = None
    # The case behind one of our points.
    result: CaseResult | None = None


@dataclass(frozen=True)
class Series:
    label: str
    origin: Literal["paper", "formula", "ours"]
    points: list[Point]


@dataclass(frozen=True)
class Chart:
    plot: Plot
    series: list[Series]
    # Printed under the axes, so that they stay with the picture wherever it is pasted.
    footnotes: list[str] = field(default_factory=list)

    @property
    def has_bars(self) -> bool:
        named = any(isinstance(point.x, str) for each in self.series for point in each.points)
        return named or self.plot.style == "bar"

    @property
    def results(self) -> list[CaseResult]:
        return [point.result for each in self.series for point in each.points if point.result]


def paper_chart(plot: Plot, findings: PaperFindings, evidence: Evidence) -> Chart | None:
    """None if the run adds nothing to what the paper printed."""
    if plot.bars:
        series = _figure_bars(plot.bars, findings, evidence)
    else:
        series = [_printed(plot, each, findings.paper) for each in plot.printed]
        for each in plot.formulas:
            points = [Point(x, Estimate(1, evaluate(each.formula, x))) for x in each.at]
            series.append(Series(each.label, "formula", points))
        for measured in plot.measured:
            series += _measured(plot, measured, evidence)
        series += _guests(plot, evidence)
    return captioned(plot, series, evidence, findings.paper)


def own_chart(experiment: Experiment, metric: str, evidence: Evidence) -> Chart | None:
    """A user's metric over the first parameter that varies, beside its `plot_with`, if any."""
    results = [result for result in evidence.of(experiment.name) if result.samples]
    host = [result for result in evidence.of(experiment.plot_with or "") if result.samples]
    parameters = _varying(result.case.parameters for result in results)
    if not parameters and host and results:
        parameters = list(results[0].case.parameters)
    if not parameters:
        return None
    unit = experiment.units.get(metric, "s" if metric.endswith("seconds") else "")
    plot = Plot(
        id="own",
        title=experiment.title or experiment.name,
        x=Axis(label=parameters[0], parameter=parameters[0]),
        y=Axis(label=f"{metric} ({wording.unit(unit)})" if unit else metric),
    )
    measured = MeasuredSeries(label=experiment.name, experiment=experiment.name, metric=metric)
    series = _lines(plot, measured, results, experiment.label or experiment.name)
    host = [result for result in host if result.experiment.units.get(metric, unit) == unit]
    series += _lines(plot, measured, host, _name_of(experiment.plot_with or "", evidence))
    return captioned(plot, series, evidence, None)


def _name_of(name: str, evidence: Evidence) -> str:
    experiment = evidence.run.plan.experiment(name)
    return (experiment and experiment.label) or name


def _fits_an_axis(point: Point) -> bool:
    across = () if isinstance(point.x, str) else point.x_span or (point.x,)
    return all(abs(value) <= _LARGEST_DRAWN for value in (*across, *point.y.span))


def _drawable(plot: Plot, series: list[Series]) -> Chart:
    """As much as a picture can hold, and a footnote if that is not all."""
    kept = [replace(each, points=list(filter(_fits_an_axis, each.points))) for each in series]
    chart = Chart(plot, [each for each in kept if each.points][:_MOST_SERIES])
    for each in chart.series if chart.has_bars else ():
        del each.points[_MOST_BARS // len(chart.series) :]
    drawn, total = (sum(len(each.points) for each in some) for some in (chart.series, series))
    if drawn < total:
        chart.footnotes.append(
            f"Only {drawn} of {total} points are drawn; the others are too large or too many. "
            "results.csv has all of ours."
        )
    return chart


def captioned(
    plot: Plot, series: list[Series], evidence: Evidence, paper: Paper | None
) -> Chart | None:
    chart = _drawable(plot, series)
    if not chart.results:
        return None
    plan, notes = evidence.run.plan, chart.footnotes
    if any(point.y.n > 1 for each in chart.series for point in each.points if point.result):
        notes.append("Whiskers are 95% confidence intervals.")
    notes.append(f"Ours ran on {wording.machines(evidence.run.manifest.hosts)}.")
    if paper and any(each.origin != "ours" for each in chart.series):
        notes.append(wording.sentence(f"Paper: {paper.hardware}"))
    caveats = [note for each in chart.results for note in (each.shaping, each.time_problem) if note]
    if plan.profile == "smoke":
        caveats.append("toy sizes (smoke profile), not comparable with the paper")
    if plan.overrides:
        caveats.append(f"run with {wording.settings(plan.overrides)}")
    if caveats:
        notes.append(f"Note: {'; '.join(dict.fromkeys(caveats))}.")
    return chart


def _varying(cases: Iterable[Mapping[str, OptionValue]]) -> list[str]:
    values: dict[str, set[str]] = {}
    for case in cases:
        for key, value in case.items():
            values.setdefault(key, set()).add(as_typed(value))
    return [key for key, seen in values.items() if len(seen) > 1]


def _position(value: OptionValue) -> float | str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value) if abs(value) <= _LARGEST_DRAWN else as_typed(value)
    return as_typed(value)


def _positions(values: Iterable[OptionValue]) -> dict[str, float | str]:
    """By each value as typed. They stand on an axis only if each is a number of its own there."""
    positions = {as_typed(value): _position(value) for value in values}
    numbers = {each for each in positions.values() if not isinstance(each, str)}
    return positions if len(numbers) == len(positions) else {name: name for name in positions}


def _point_label(parameters: Mapping[str, OptionValue], keys: list[str]) -> str:
    """Names a point of a metric-against-metric plot by the first parameter that tells it apart."""
    key = next((key for key in [*keys, *parameters] if key in parameters), None)
    return wording.settings({key: parameters[key]}) if key else ""


def _printed_value(figure: Figure, scale: float = 1.0) -> Estimate:
    value = figure.value * scale
    if figure.interval is None:
        return Estimate(1, value)
    return Estimate(1, value, value - figure.interval * scale, value + figure.interval * scale)


def _printed(plot: Plot, series: PrintedSeries, paper: Paper) -> Series:
    figures = paper.matching(series.figures)
    keys = _varying(figure.case for figure in figures)
    points = []
    for index, figure in enumerate(figures):
        fixed = figure.case | figure.pins
        y = _printed_value(figure, series.scale / float(fixed[series.per] if series.per else 1))
        if series.x_figures:
            x = _printed_value(paper.matching(series.x_figures)[index])
            points.append(Point(x.mean, y, _point_label(fixed, keys) if keys else "", x.span))
        else:
            points.append(Point(_position(fixed[plot.x.parameter or ""]), y))
    return Series(series.label, "paper", points)


def _measured(plot: Plot, series: MeasuredSeries, evidence: Evidence) -> list[Series]:
    seen = [each for each in evidence.observe_all(series) if isinstance(each, Observed)]
    if plot.x.metric:
        # Asking records the error if the metric is missing.
        across = _across(plot, series)
        seen = [
            each for each in seen if isinstance(evidence.observe(across, each.result), Observed)
        ]
    label = series.label or _name_of(series.experiment, evidence)
    label += "" if series.basis == "measured" else f" ({series.basis})"
    return _lines(plot, series, [each.result for each in seen], label)


def _guests(plot: Plot, evidence: Evidence) -> list[Series]:
    """Users' experiments that asked to be drawn with one of this plot's."""
    found = []
    for guest in evidence.run.plan.experiments:
        series = next((each for each in plot.measured if each.experiment == guest.plot_with), None)
        if series is None:
            continue
        host = evidence.run.plan.experiment(series.experiment)
        units = host.units if host else {}
        shared = [name for name in (series.metric, plot.x.metric) if name and name in units]
        if any(guest.units.get(name) not in (None, "", units[name]) for name in shared):
            continue
        results = [
            result
            for result in evidence.of(guest.name)
            if result.samples
            and result.case.has({k: v for k, v in series.case.items() if k in result.options})
        ]
        found += _lines(plot, series, results, guest.label or guest.name)
    return found


def _across(plot: Plot, series: MeasuredSeries) -> MeasuredSeries:
    return series.model_copy(update={"metric": plot.x.metric, "scale": plot.x.scale, "per": None})


def _follows(key: str, across: str, results: list[CaseResult]) -> bool:
    """Whether a parameter only keeps step with x, as a count that grows with a rate does."""
    pairs = {tuple(as_typed(each.options.get(name)) for name in (key, across)) for each in results}
    return len(pairs) > 2 and all(len(set(side)) == len(pairs) for side in zip(*pairs, strict=True))


def _lines(
    plot: Plot, series: MeasuredSeries, results: list[CaseResult], label: str
) -> list[Series]:
    """One line for each setting of the other parameters. Leaves out cases that lack an axis."""
    keys = _varying(result.case.parameters for result in results)
    across = plot.x.parameter or ""
    others = [
        key for key in keys if across and key != across and not _follows(key, across, results)
    ]
    lines: dict[str, list[Point]] = {}
    positions = _positions(each.options[across] for each in results if across in each.options)
    for result in results:
        try:
            y = result.measure(series)
            x = result.measure(_across(plot, series)) if plot.x.metric else None
        except MissingMetricError:
            continue
        if x:
            point = Point(x.mean, y, _point_label(result.case.parameters, keys), x.span, result)
        elif across in result.options:
            point = Point(positions[as_typed(result.options[across])], y, result=result)
        else:
            continue
        parts = [label, wording.settings({key: result.options.get(key) for key in others}, ", ")]
        name = ", ".join(part for part in parts if part)
        lines.setdefault(name if result.verified else f"{name} (unverified)", []).append(point)
    return [Series(name, "ours", points) for name, points in lines.items()]


def _figure_bars(glob: str, findings: PaperFindings, evidence: Evidence) -> list[Series]:
    figures = findings.paper.matching(glob)
    by_quantity = len({figure.quantity for figure in figures}) == len(figures)
    paper = []
    ours: dict[str, list[Point]] = {}
    for figure in figures:
        name = figure.quantity if by_quantity else figure.setting
        paper.append(Point(name, _printed_value(figure)))
        seen = evidence.observe_one(figure)
        if isinstance(seen, Observed):
            label = "Ours" if figure.basis == "measured" else f"Ours ({figure.basis})"
            ours.setdefault(label, []).append(Point(name, seen.value, result=seen.result))
    return [Series("Paper", "paper", paper), *(Series(k, "ours", v) for k, v in ours.items())]
