"""Every figure in one list, with its id, its cause and the command that reruns it."""

from reprise_analysis import wording
from reprise_analysis.findings import PaperFindings
from reprise_analysis.render.document import Cell, Column, Grid, Section
from reprise_analysis.sections.papers import figure_anchor, ours_cell
from reprise_analysis.verdicts import Judgement


def _row(judgement: Judgement) -> list[Cell]:
    figure = judgement.figure
    return [
        Cell(figure.quantity, f"{figure.source}; {figure.setting}", code=figure.id),
        Cell(wording.printed(figure), wording.unit(figure.unit)),
        ours_cell(judgement),
        Cell(judgement.explanation, code=judgement.command),
    ]


def figures_section(papers: list[PaperFindings]) -> Section:
    judgements = [each for findings in papers for each in findings.figures]
    columns = [
        Column("Figure"),
        Column("Value", numeric=True, parts=("Paper", "Ours")),
        Column("Cause, and the command that reruns it"),
    ]
    grid = Grid("", columns, [_row(each) for each in judgements])
    grid.row_ids = [figure_anchor(each.figure) for each in judgements]
    subtitle = "Each paper's own tables, and figures.csv, give the conditions of each measurement."
    return Section("figures", "All figures", [grid], subtitle)
