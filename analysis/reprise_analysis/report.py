"""Writes a run's tables, plots and report, from its folder alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from reprise_analysis import wording
from reprise_analysis.charts import Chart, own_chart, paper_chart
from reprise_analysis.evidence import Evidence
from reprise_analysis.findings import PaperFindings, examine
from reprise_analysis.models.run import Experiment, RunFolderError, load_run
from reprise_analysis.render.csv_files import figures_csv, results_csv
from reprise_analysis.render.document import Block, Document, Grid, Picture, Section, Text
from reprise_analysis.render.latex import latex_table
from reprise_analysis.render.markdown import markdown_page
from reprise_analysis.render.text import file_stem
from reprise_analysis.render.webpage import html_page
from reprise_analysis.sections import overview
from reprise_analysis.sections.comparisons import comparison_grid, gaps
from reprise_analysis.sections.figures import figures_section
from reprise_analysis.sections.measurements import experiment_blocks
from reprise_analysis.sections.papers import (
    common_notes,
    paper_section,
    unmeasured_section,
)
from reprise_analysis.sections.summaries import summaries

# A task may have dozens of metrics, and lists the important ones first.
_MOST_OWN_PLOTS = 4
_SUBFOLDERS = ("plots", "plots/bare", "tables")


@dataclass(frozen=True)
class Outcome:
    # One line for each paper.
    headlines: list[str]
    # One line, with its cause, for each case that failed or lacks a metric that was asked of it.
    failed_cases: list[str]
    warnings: list[str] = field(default_factory=list)
    repetitions_left: int = 0
    comparisons: list[Grid] = field(default_factory=list)


def write_report(folder: Path) -> Outcome:
    """Raises RunFolderError if the folder cannot be read or written."""
    evidence = Evidence(load_run(folder))
    papers = [examine(paper, evidence) for paper in evidence.run.plan.papers]
    files: dict[str, bytes] = {}
    judgements = [each for paper in papers for each in paper.figures]
    said = common_notes(judgements)
    sections, measured = _sections(papers, evidence, files, said)

    failures = [f"{each.label}: {each.failure}" for each in evidence.results if each.failure]
    failures += evidence.errors
    opening = _at_a_glance(papers, files) + overview.alerts(evidence, failures)
    if said:
        opening.append(Text(f"For every figure of this run: {wording.sentence('; '.join(said))}"))
    if judged := [findings for findings in papers if findings.paper.is_judged]:
        opening.append(overview.headline_table(judged, measured))
    document = Document("Reprise report", overview.subtitle(evidence.run), opening, sections)

    texts = {
        "results.csv": results_csv(evidence.results),
        "figures.csv": figures_csv(judgements),
    }
    save_document(folder, document, texts, files)
    left = sum(map(evidence.run.left, evidence.run.plan.cases))
    compared = [
        (paper, comparison)
        for paper in evidence.run.plan.papers
        for comparison in paper.comparisons
        if any(evidence.of(each.experiment) for row in comparison.measures for each in row)
    ]
    warnings = evidence.mixtures + evidence.silences
    warnings += [gap for _, comparison in compared for gap in gaps(comparison, evidence)]
    grids = [comparison_grid(paper, comparison, evidence) for paper, comparison in compared]
    return Outcome([paper.headline for paper in judged], failures, warnings, left, grids)


def save_document(
    folder: Path, document: Document, texts: dict[str, str], files: dict[str, bytes]
) -> None:
    def rendered() -> Iterator[tuple[str, bytes]]:
        """One at a time, so that a long run's pages are never all in memory."""
        yield from files.items()
        for grid in document.grids:
            if grid.file:
                yield f"tables/{grid.file}.tex", latex_table(grid).encode(errors="replace")
        for name, text in texts.items():
            yield name, text.encode(errors="replace")
        yield "report.md", markdown_page(document).encode(errors="replace")
        yield "report.html", html_page(document)

    _save(folder, rendered())


def _at_a_glance(papers: list[PaperFindings], files: dict[str, bytes]) -> list[Block]:
    papers = [findings for findings in papers if any(each.value for each in findings.figures)]
    if not papers:
        return []
    # As in `picture`.
    from reprise_analysis.render.plots import drawing_of, for_manuscript
    from reprise_analysis.render.ratios import compose_ratios

    drawing = drawing_of(lambda: compose_ratios(papers))
    files["plots/overview.svg"], files["plots/overview.pdf"] = drawing.svg, drawing.pdf
    files["plots/bare/overview.pdf"] = for_manuscript(lambda: compose_ratios(papers, is_bare=True))
    caption = "A point is a figure. A better time lies to the left, and a better rate to the right."
    title = "Every figure, ours over the paper's"
    return [Picture(title, caption, "overview", drawing.svg), summaries(papers)]


def _sections(
    papers: list[PaperFindings], evidence: Evidence, files: dict[str, bytes], said: list[str]
) -> tuple[list[Section], set[str]]:
    """The sections, and the names of the papers that have one. Adds the plots to `files`."""
    sections, measured = [], set()
    drawn: set[str] = set()
    for findings in papers:
        paper = findings.paper
        charts = [chart for plot in paper.plots if (chart := paper_chart(plot, findings, evidence))]
        own = [each for each in evidence.results if each.experiment.belongs_to(paper)]
        # With no figures, its section is the only place for the reasons why nothing ran.
        ran = any(each.samples or not paper.figures for each in own)
        if charts or ran or any(each.value for each in findings.figures):
            plots = [picture(chart, f"{paper.name}-{chart.plot.id}", files) for chart in charts]
            sections.append(paper_section(findings, evidence, plots, said))
            measured.add(paper.name)
            drawn |= {result.case.experiment for chart in charts for result in chart.results}

    for experiment in evidence.run.plan.experiments:
        if not any(experiment.belongs_to(findings.paper) for findings in papers):
            sections.append(_own_section(experiment, evidence, files, experiment.name in drawn))
    if rest := [findings for findings in papers if findings.paper.name not in measured]:
        sections.append(unmeasured_section(rest))
    if listed := [
        findings for findings in papers if findings.paper.name in measured and findings.figures
    ]:
        sections.append(figures_section(listed))
    return [*sections, overview.run_section(evidence), overview.key_section()], measured


def _own_section(
    experiment: Experiment, evidence: Evidence, files: dict[str, bytes], already_drawn: bool
) -> Section:
    blocks = experiment_blocks(experiment, evidence)
    has_records = any(each.records for one in evidence.of(experiment.name) for each in one.samples)
    metrics = list(experiment.units or ["seconds" if has_records else "process.seconds"])
    for metric in [] if already_drawn else metrics[:_MOST_OWN_PLOTS]:
        if chart := own_chart(experiment, metric, evidence):
            blocks.append(picture(chart, file_stem(experiment.name, metric), files))
    title = f"Your experiment: {experiment.name}"
    return Section(
        f"own-{file_stem(experiment.name)}", title, blocks, experiment.title, experiment.name
    )


def picture(chart: Chart, stem: str, files: dict[str, bytes]) -> Picture:
    # Loading matplotlib takes longer than writing a report that has no plot.
    from reprise_analysis.render.plots import compose, draw, for_manuscript

    drawing = draw(chart)
    files[f"plots/{stem}.svg"], files[f"plots/{stem}.pdf"] = drawing.svg, drawing.pdf
    files[f"plots/bare/{stem}.pdf"] = for_manuscript(lambda: compose(chart, is_bare=True))
    return Picture(chart.plot.title, chart.plot.caption, stem, drawing.svg)


def _replace(target: Path, content: bytes) -> None:
    partial = target.with_name(f"{target.name}.partial")
    partial.write_bytes(content)
    partial.replace(target)


def _save(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Replaces each file whole, and removes what only an earlier report of this run had."""
    listing = target = folder / ".report-files"
    try:
        earlier = set(listing.read_text(errors="replace").split() if listing.exists() else [])
        for name in _SUBFOLDERS:
            (folder / name).mkdir(parents=True, exist_ok=True)
        names = []
        for name, content in files:
            _replace(target := folder / name, content)
            names.append(name)
        stale = earlier.difference(names)
        for name in _SUBFOLDERS:
            for path in (folder / name).iterdir():
                if f"{name}/{path.name}" in stale:
                    path.unlink()
        _replace(target := listing, "\n".join([*names, ""]).encode())
    except OSError as error:
        raise RunFolderError(
            f"cannot write {error.filename or target}: {error.strerror}"
        ) from error
