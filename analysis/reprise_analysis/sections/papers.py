"""A paper's section: its tables with ours beside them, its plots and its claims."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from reprise_analysis import wording
from reprise_analysis.evidence import Evidence
from reprise_analysis.findings import PaperFindings
from reprise_analysis.models.paper import Baseline, Figure, Paper, Table, depends_on_machine
from reprise_analysis.models.run import distinct_machines
from reprise_analysis.render.document import (
    NOTHING,
    Block,
    Cell,
    Column,
    Facts,
    Fold,
    Grid,
    Picture,
    Section,
    Text,
)
from reprise_analysis.results import CaseResult
from reprise_analysis.sections.comparisons import comparison_grid
from reprise_analysis.sections.measurements import experiment_blocks
from reprise_analysis.verdicts import Judgement

_SIDES = ("Paper", "Ours")
_OURS = "Ours are means with their 95% confidence intervals."


def paper_section(
    findings: PaperFindings, evidence: Evidence, plots: list[Picture], said: Collection[str] = ()
) -> Section:
    """`said` are the notes that the report's opening has given for the whole run."""
    paper = findings.paper
    experiments = [
        experiment
        for experiment in evidence.run.plan.experiments
        if experiment.belongs_to(paper) and evidence.of(experiment.name)
    ]
    results = [each for one in experiments for each in evidence.of(one.name) if each.samples]
    blocks: list[Block] = [_setups(paper, evidence, results), *map(Text, paper.notes)]
    blocks += (comparison_grid(paper, each, evidence) for each in paper.comparisons)
    by_id = {each.figure.id: each for each in findings.figures}
    grids = [_table(paper, table, by_id, said) for table in paper.tables]
    grids += _other_figures(findings, said)
    blocks += [grid for grid, measured in grids if measured]
    blocks += plots
    if findings.claims:
        blocks.append(_claims(findings))
    blocks += map(_baseline, paper.baselines)
    if waiting := [grid for grid, measured in grids if not measured]:
        blocks.append(Fold("The paper's tables that this run has nothing for", [*waiting]))
    for experiment in experiments:
        title = ": ".join(filter(None, [f"Measurements of {experiment.name}", experiment.title]))
        blocks.append(Fold(title, experiment_blocks(experiment, evidence)))
    return Section(
        f"paper-{paper.name}", paper.title or paper.name, blocks, paper.authors, paper.name
    )


def unmeasured_section(papers: list[PaperFindings]) -> Section:
    blocks: list[Block] = []
    for findings in papers:
        paper = findings.paper
        reasons = Counter("; ".join(each.reasons) for each in findings.figures)
        facts = [("Authors", paper.authors), ("Paper's machines", paper.hardware)]
        facts += [(wording.count(amount, "figure"), reason) for reason, amount in reasons.items()]
        blocks.append(Fold(f"{paper.name}: {paper.title}", [Facts(facts)]))
    subtitle = "figures.csv lists each of their figures, with the reason and the command to run it."
    return Section(
        "unmeasured", "Papers with nothing measured in this run", blocks, subtitle, "Not measured"
    )


def _setups(paper: Paper, evidence: Evidence, results: list[CaseResult]) -> Grid:
    manifest = evidence.run.manifest
    crowded = sum(bool(result.crowding) for result in results)
    sharing = f"Parties shared cores in {crowded} of {wording.count(len(results), 'case')}."
    is_spread = len(distinct_machines(manifest.hosts)) > 1
    own = "The machines' own network" if is_spread else "Inside one machine"
    tls = sorted({result.link.tls for result in results})
    shaped = dict.fromkeys(result.shaping for result in results if result.shaping)
    counts = sorted({len(result.samples) for result in results})
    ours = [
        Cell(wording.machines(manifest.hosts), sharing if crowded else ""),
        Cell(
            f"{own}, with TLS {' or '.join(tls)}" if tls else own,
            f"In some cases {'; '.join(shaped)}." if shaped else "",
        ),
        Cell(" to ".join(dict.fromkeys(map(str, counts[:1] + counts[-1:]))) or NOTHING),
    ]
    theirs = {
        "Machines": paper.hardware,
        "Network": paper.network,
        "Repetitions": paper.repetitions,
    }
    rows = [[Cell(k), Cell(v), cell] for (k, v), cell in zip(theirs.items(), ours, strict=True)]
    if not any(theirs.values()):
        return Grid("", [Column(""), Column("This run")], [row[::2] for row in rows])
    return Grid("", [Column(""), Column("The paper"), Column("This run")], rows)


def _claims(findings: PaperFindings) -> Grid:
    grid = Grid("Claims", [Column("The paper says"), Column("Result"), Column("We found")])
    for finding in findings.claims:
        reasons = " ".join([finding.claim.note, "; ".join(finding.reasons)]).strip()
        grid.rows.append(
            [
                Cell(finding.claim.text, f"{finding.claim.source}; {finding.claim.kind}"),
                Cell(badge=finding.status),
                Cell(finding.summary, reasons),
            ]
        )
    return grid


def figure_anchor(figure: Figure) -> str:
    return f"figure-{figure.id}"


def _notes(judgement: Judgement) -> list[str]:
    cause = judgement.explanation
    return [
        *([f"Cause: {cause}" if judgement.cause else cause] if cause else []),
        *judgement.reasons,
    ]


def common_notes(judgements: Iterable[Judgement | None]) -> list[str]:
    """The notes that every measured figure has, if there are several."""
    measured = [_notes(each) for each in judgements if each and each.value]
    if len(measured) < 2:
        return []
    return [note for note in measured[0] if all(note in notes for notes in measured)]


def _say_once(
    grid: Grid, judgements: Iterable[Judgement | None], said: Collection[str]
) -> list[str]:
    """Moves the common notes into the caption. Gives all that the cells need not repeat."""
    common = [note for note in common_notes(judgements) if note not in said]
    if common:
        grid.caption += f" For all of ours: {wording.sentence('; '.join(common))}"
    return [*said, *common]


def ours_cell(judgement: Judgement) -> Cell:
    if judgement.value is None or judgement.ratio is None:
        return Cell(badge=judgement.verdict)
    details = [] if judgement.basis == "measured" else [str(judgement.basis)]
    if judgement.verdict in ("match", "better", "worse", "different"):
        details.append(f"{wording.number(judgement.ratio, 3)}× paper")
    text = wording.mean_and_interval(judgement.value)
    return Cell(
        text, "; ".join([", ".join(details), *judgement.asides]).strip("; "), judgement.verdict
    )


def pair(grid: Grid, judgement: Judgement | None, said: Collection[str] = ()) -> list[Cell]:
    """The paper's cell and ours."""
    if judgement is None:
        return [Cell(), Cell()]
    figure = judgement.figure
    notes = [f"The paper's value: {figure.note}"] if figure.note else []
    paper = Cell(wording.printed(figure), marks=grid.mark(notes))
    marks = grid.mark([note for note in _notes(judgement) if note not in said])
    ours = ours_cell(judgement) if judgement.value else Cell("not run")
    return [paper, replace(ours, marks=marks)]


def _linked_pair(grid: Grid, judgement: Judgement | None, said: Collection[str]) -> list[Cell]:
    theirs, ours = pair(grid, judgement, said)
    return [theirs, replace(ours, anchor=figure_anchor(judgement.figure)) if judgement else ours]


def _unit(figure: Figure) -> str:
    return wording.unit(figure.unit, figure.scope)


def _table(
    paper: Paper, table: Table, by_id: dict[str, Judgement], said: Collection[str]
) -> tuple[Grid, bool]:
    """The grid, and whether any of it was measured."""
    cells = [[by_id.get(table.figure_id(row, col)) for col in table.columns] for row in table.rows]
    grid = Grid(table.title, [Column(table.corner)], caption=f"{table.caption} {_OURS}".strip())
    said = _say_once(grid, (cell for row in cells for cell in row), said)
    mixed = []
    for index, heading in enumerate(table.columns):
        figures = [cell.figure for row in cells if (cell := row[index])]
        units = {_unit(figure) for figure in figures}
        kinds = {figure.kind for figure in figures} - {"profile"}
        mixed.append(len(units) > 1)
        detail = ": ".join([*sorted(kinds), *(units if len(units) == 1 else [])])
        grid.columns.append(Column(heading.label, detail, numeric=True, parts=_SIDES))
    for heading, row in zip(table.rows, cells, strict=True):
        line = [Cell(heading.label)]
        for judgement, own_unit in zip(row, mixed, strict=True):
            theirs, ours = _linked_pair(grid, judgement, said)
            if judgement and own_unit:
                theirs = Cell(theirs.text, _unit(judgement.figure), marks=theirs.marks)
            line += [theirs, ours]
        grid.rows.append(line)
    measured = any(cell and cell.value for row in cells for cell in row)
    grid.file = f"{paper.name}-{table.id}" if measured else ""
    return grid, measured


def _other_figures(findings: PaperFindings, said: Collection[str]) -> list[tuple[Grid, bool]]:
    """The figures that are in no table, with sizes and speeds apart."""
    paper = findings.paper
    tabled = {t.figure_id(row, col) for t in paper.tables for row in t.rows for col in t.columns}
    groups = [
        (False, "sizes", "Other sizes", "These carry over between machines."),
        (True, "speeds", "Other speeds", "These depend on the machine."),
    ]
    grids = []
    for on_machine, stem, title, caption in groups:
        judgements = [
            each
            for each in findings.figures
            if each.figure.id not in tabled and depends_on_machine(each.figure.kind) == on_machine
        ]
        if not judgements:
            continue
        if any(each.figure.kind == "accuracy" for each in judgements):
            title += " and accuracies"
        measured = any(each.value for each in judgements)
        columns = [Column("Figure"), Column("Unit"), Column("Value", numeric=True, parts=_SIDES)]
        grid = Grid(title, columns, caption=caption, file=f"{paper.name}-other-{stem}" * measured)
        once = _say_once(grid, judgements, said)
        for each in judgements:
            name = Cell(each.figure.quantity, f"{each.figure.source}; {each.figure.setting}")
            grid.rows.append([name, Cell(_unit(each.figure)), *_linked_pair(grid, each, once)])
        grids.append((grid, measured))
    return grids


def _baseline(baseline: Baseline) -> Grid:
    columns = [Column(label, numeric=index > 0) for index, label in enumerate(baseline.columns)]
    rows = [[Cell(text) for text in row] for row in baseline.rows]
    caption = f"Quoted from the paper, and not measured here. {baseline.caption}".strip()
    return Grid(baseline.title, columns, rows, caption)
