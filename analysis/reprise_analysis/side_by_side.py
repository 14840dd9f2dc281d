"""One report over several runs: other machines, networks or commits, beside each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reprise_analysis import wording
from reprise_analysis.charts import Chart, Point, Series, captioned, own_chart, paper_chart
from reprise_analysis.evidence import Evidence
from reprise_analysis.findings import PaperFindings, examine
from reprise_analysis.models.paper import Axis, Plot, depends_on_machine
from reprise_analysis.models.party import is_same
from reprise_analysis.models.run import PLAN, Experiment, RunFolderError, load_run
from reprise_analysis.render.csv_files import figures_csv, joined_csv, results_csv
from reprise_analysis.render.document import (
    NOTHING,
    Block,
    Cell,
    Column,
    Document,
    Fold,
    Grid,
    Section,
)
from reprise_analysis.render.text import file_stem
from reprise_analysis.report import picture, save_document
from reprise_analysis.results import CaseResult, MetricResult
from reprise_analysis.sections import overview
from reprise_analysis.sections.measurements import COSTS
from reprise_analysis.sections.papers import pair

_MOST_BAR_GROUPS = 8


@dataclass(frozen=True)
class _Run:
    label: str
    evidence: Evidence
    papers: dict[str, PaperFindings]


def labels(folders: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell them apart."""
    paths = [folder.resolve().parts for folder in folders]
    for folder, parts in zip(folders, paths, strict=True):
        if paths.count(parts) > 1:
            raise RunFolderError(f"{folder} is named twice")
    length = 1
    while len({parts[-length:] for parts in paths}) < len(paths):
        length += 1
    return [str(Path(*parts[-length:])) for parts in paths]


def _load(label: str, folder: Path) -> _Run:
    evidence = Evidence(load_run(folder))
    papers = {paper.name: examine(paper, evidence) for paper in evidence.run.plan.papers}
    return _Run(label, evidence, papers)


def _setups(runs: Sequence[_Run]) -> Grid:
    def facts(each: _Run) -> dict[str, str]:
        manifest, plan = each.evidence.run.manifest, each.evidence.run.plan
        results = each.evidence.results
        states = {
            "measured": sum(bool(result.samples) for result in results),
            "failed": sum(bool(result.failure) for result in results),
            "unfinished": sum(result.unfinished for result in results),
        }
        return {
            "Machines": wording.machines(manifest.hosts),
            "Launched on": manifest.on,
            "Version": wording.versions(each.evidence.run) or wording.version(manifest),
            "Compiler": manifest.build.compiler,
            "Profile": plan.profile,
            "Set": wording.settings(plan.overrides, ", "),
            "Started": manifest.started,
            "Cases": ", ".join(f"{count} {state}" for state, count in states.items() if count),
        }

    columns = [facts(each) for each in runs]
    rows = [
        [Cell(key), *(Cell(column[key] or NOTHING) for column in columns)]
        for key in columns[0]
        if any(column[key] for column in columns)
    ]
    return Grid("", [Column(""), *(Column(each.label) for each in runs)], rows)


def _merge(charts: Mapping[str, Chart | None]) -> Chart | None:
    """The paper's series once, then each run's under its label."""
    drawn = {label: chart for label, chart in charts.items() if chart}
    if not drawn:
        return None
    first = next(iter(drawn.values()))
    # A run of another version may describe the plot differently.
    drawn = {k: c for k, c in drawn.items() if (c.plot.x, c.plot.y) == (first.plot.x, first.plot.y)}
    series = [each for each in first.series if each.origin != "ours"]
    notes: dict[str, list[str]] = {}
    for label, chart in drawn.items():
        ours = [each for each in chart.series if each.origin == "ours"]
        series += [replace(each, label=f"{label}: {each.label}") for each in ours]
        for note in chart.footnotes:
            notes.setdefault(note, []).append(label)
    footnotes = [
        note if len(who) == len(drawn) else f"{', '.join(who)}: {note}"
        for note, who in notes.items()
    ]
    return Chart(first.plot, series, footnotes)


def _figures(name: str, runs: Sequence[_Run], on_machine: bool) -> Grid:
    by_run = [
        {each.figure.id: each for each in run.papers[name].figures} if name in run.papers else {}
        for run in runs
    ]
    measured = {key: each for run in by_run for key, each in run.items() if each.value}
    columns = [Column("Figure"), Column("Unit"), Column("Paper", numeric=True)]
    columns += [Column(run.label, numeric=True) for run in runs]
    title = "Speeds" if on_machine else "Sizes and accuracies"
    grid = Grid(title, columns, file=f"{name}-{'speeds' if on_machine else 'sizes'}")
    for key in dict.fromkeys(key for run in by_run for key in run if key in measured):
        figure = measured[key].figure
        if depends_on_machine(figure.kind) == on_machine:
            row = [Cell(figure.quantity, f"{figure.source}; {figure.setting}")]
            row += [Cell(wording.unit(figure.unit, figure.scope)), Cell(wording.printed(figure))]
            grid.rows.append(row + [pair(grid, run.get(key))[1] for run in by_run])
    return grid


def _claims(name: str, runs: Sequence[_Run]) -> Grid:
    by_run = [
        {each.claim.text: each for each in run.papers[name].claims} if name in run.papers else {}
        for run in runs
    ]
    grid = Grid("Claims", [Column("The paper says"), *(Column(run.label) for run in runs)])
    for text in dict.fromkeys(text for run in by_run for text in run):
        found = [
            Cell(badge=run[text].status, marks=grid.mark(run[text].reasons))
            if text in run
            else Cell(NOTHING)
            for run in by_run
        ]
        grid.rows.append([Cell(text), *found])
    return grid


def _results(experiment: Experiment, runs: Sequence[_Run]) -> list[dict[str, CaseResult]]:
    return [{each.case.id: each for each in run.evidence.of(experiment.name)} for run in runs]


def _metric(result: CaseResult | None, name: str) -> MetricResult | None:
    return next((each for each in result.metrics if each.name == name), None) if result else None


def _measurement(grid: Grid, result: CaseResult | None, name: str, first: CaseResult) -> Cell:
    if result is None or not (metric := _metric(result, name)):
        return Cell(NOTHING, marks=grid.mark([result.absence] if result and result.absence else []))
    other = {k: v for k, v in result.options.items() if not is_same(first.options.get(k, v), v)}
    notes: list[str | None] = [*result.notes]
    notes.append(f"with {wording.settings(other, ', ')}" if other else None)
    marks = grid.mark([note for note in notes if note])
    return Cell(wording.mean_and_interval(metric.value), marks=marks)


def _measurements(experiment: Experiment, runs: Sequence[_Run]) -> Grid:
    by_run = _results(experiment, runs)
    columns = [Column("Case"), Column("Metric"), Column("Unit")]
    grid = Grid("", columns + [Column(run.label, numeric=True) for run in runs])
    firsts: dict[str, CaseResult] = {}
    for result in (result for run in by_run for result in run.values() if result.samples):
        firsts.setdefault(result.case.id, result)
    for key, first in firsts.items():
        case = wording.settings(first.case.parameters, ", ") or NOTHING
        for metric in first.metrics:
            if metric.name in (*experiment.units, *COSTS):
                row = [Cell(case), Cell(metric.name), Cell(wording.unit(metric.unit))]
                row += [_measurement(grid, run.get(key), metric.name, first) for run in by_run]
                grid.rows.append(row)
    return grid


def _bars(experiment: Experiment, name: str, run: _Run) -> Chart | None:
    """For an experiment with no parameter to draw a line over."""
    found = [(each, _metric(each, name)) for each in run.evidence.of(experiment.name)]
    points = [
        Point(wording.settings(each.case.parameters) or experiment.name, metric.value, result=each)
        for each, metric in found[:_MOST_BAR_GROUPS]
        if metric
    ]
    if not points:
        return None
    unit = wording.unit(experiment.units.get(name, "s"))
    plot = Plot(
        id="runs",
        title=experiment.title or experiment.name,
        x=Axis(label="", parameter="case"),
        y=Axis(label=f"{name} ({unit})" if unit else name),
    )
    is_verified = all(each.verified for each, metric in found if metric)
    series = Series(name if is_verified else f"{name} (unverified)", "ours", points)
    chart = captioned(plot, [series], run.evidence, None)
    if chart and len(found) > _MOST_BAR_GROUPS:
        chart.footnotes.append(f"The first {_MOST_BAR_GROUPS} of {len(found)} cases.")
    return chart


def _experiment_chart(experiment: Experiment, runs: Sequence[_Run]) -> Chart | None:
    name = next(iter(experiment.units), "seconds")
    alone = experiment.model_copy(update={"plot_with": None})
    lines = {run.label: own_chart(alone, name, run.evidence) for run in runs}
    having = [run for run in runs if any(r.samples for r in run.evidence.of(experiment.name))]
    if all(lines[run.label] for run in having):
        return _merge(lines)
    return _merge({run.label: _bars(experiment, name, run) for run in runs})


def _paper_charts(name: str, runs: Sequence[_Run]) -> list[Chart]:
    by_plot: dict[str, dict[str, Chart | None]] = {}
    for run in runs:
        if findings := run.papers.get(name):
            for plot in findings.paper.plots:
                chart = paper_chart(plot, findings, run.evidence)
                by_plot.setdefault(plot.id, {})[run.label] = chart
    return [merged for charts in by_plot.values() if (merged := _merge(charts))]


def _sections(runs: Sequence[_Run], files: dict[str, bytes]) -> list[Section]:
    def drawn(experiment: Experiment) -> list[Block]:
        chart = _experiment_chart(experiment, runs)
        return [picture(chart, file_stem(experiment.name), files)] if chart else []

    experiments = {
        result.experiment.name: result.experiment
        for run in runs
        for result in run.evidence.results
        if result.samples
    }
    sections = []
    for name, findings in {k: v for run in runs for k, v in run.papers.items()}.items():
        paper = findings.paper
        own = [experiments.pop(k) for k, each in [*experiments.items()] if each.belongs_to(paper)]
        if not own:
            continue
        grids = [_figures(name, runs, False), _figures(name, runs, True), _claims(name, runs)]
        blocks: list[Block] = [grid for grid in grids if grid.rows]
        charts = _paper_charts(name, runs)
        blocks += [picture(chart, f"{name}-{chart.plot.id}", files) for chart in charts]
        for each in own:
            inside = [*([] if charts else drawn(each)), _measurements(each, runs)]
            blocks.append(Fold(f"Measurements of {each.name}", inside))
        sections.append(Section(f"paper-{name}", paper.title or name, blocks, paper.authors, name))
    for name, each in experiments.items():
        blocks = [*drawn(each), _measurements(each, runs)]
        sections.append(Section(f"own-{file_stem(name)}", f"Your experiment: {name}", blocks))
    return sections


def write_side_by_side(folders: Sequence[Path], out: Path) -> None:
    """Raises RunFolderError if a folder cannot be read or written."""
    if (out / PLAN).exists():
        raise RunFolderError(f"{out} holds a run, whose own report would be lost")
    runs = [_load(label, folder) for label, folder in zip(labels(folders), folders, strict=True)]
    files: dict[str, bytes] = {}
    document = Document(
        f"Reprise report: {len(runs)} runs side by side",
        "Means with 95% confidence intervals. Sizes carry over between machines, speeds do not.",
        [_setups(runs)],
        [*_sections(runs, files), overview.key_section()],
    )
    figures = {
        run.label: figures_csv([each for paper in run.papers.values() for each in paper.figures])
        for run in runs
    }
    results = {run.label: results_csv(run.evidence.results) for run in runs}
    texts = {"results.csv": joined_csv(results), "figures.csv": joined_csv(figures)}
    save_document(out, document, texts, files)
