"""A run as pandas DataFrames. docs/python.md lists their columns."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from reprise_analysis import wording
from reprise_analysis.evidence import Evidence
from reprise_analysis.findings import PaperFindings, examine
from reprise_analysis.models.run import Run
from reprise_analysis.render.csv_files import FIGURE_HEADER, RESULT_HEADER, figure_rows, result_rows
from reprise_analysis.results import CaseResult

_NUMBERS = ("mean", "ci_low", "ci_high", "value", "paper_value", "measured", "ratio")
_TYPES = dict.fromkeys(_NUMBERS, "float64") | {
    "n": "int64",
    "repetition": "int64",
    "verified": "bool",
}


def _frame(header: str, rows: Iterable[Sequence[object]]) -> pd.DataFrame:
    """An empty one has the same columns and types."""
    columns = header.split(",")
    types = {name: _TYPES.get(name, "string") for name in columns}
    return pd.DataFrame(list(rows), columns=columns).astype(types)


def _with_parameters(frame: pd.DataFrame, results: Sequence[CaseResult]) -> pd.DataFrame:
    """`results` has each row's. A parameter with the name of a column gets no column of its own."""
    swept = pd.DataFrame([result.case.parameters for result in results], index=frame.index)
    return frame.join(swept.drop(columns=frame.columns, errors="ignore"))


class Results:
    """What a run measured, and how that compares with its papers."""

    def __init__(self, folder: Path, run: Run) -> None:
        self.folder = folder
        self._evidence = Evidence(run)

    def __repr__(self) -> str:
        return f"<Results of {wording.count(len(self._evidence.results), 'case')} in {self.folder}>"

    @cached_property
    def _papers(self) -> list[PaperFindings]:
        return [examine(paper, self._evidence) for paper in self._evidence.run.plan.papers]

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row for each case and metric, with its mean and 95% interval, as in results.csv."""
        rows = [(result, row) for result in self._evidence.results for row in result_rows([result])]
        cells = ([*row[:-1], result.verified, result.case.id] for result, row in rows)
        return _with_parameters(_frame(f"{RESULT_HEADER},case", cells), [each for each, _ in rows])

    @cached_property
    def samples(self) -> pd.DataFrame:
        """A row for each case, metric and repetition. A case that failed has none."""
        rows, results = [], []
        for result in self._evidence.results:
            case, is_verified = result.case, result.verified
            names = [case.experiment, wording.settings(case.parameters)]
            for metric in result.metrics:
                for each, value in zip(result.samples, result.values(metric.name), strict=True):
                    rows.append(
                        [*names, metric.name, metric.unit, each.index, value, is_verified, case.id]
                    )
                    results.append(result)
        header = "experiment,parameters,metric,unit,repetition,value,verified,case"
        return _with_parameters(_frame(header, rows), results)

    @cached_property
    def figures(self) -> pd.DataFrame:
        """A row for each printed figure, with ours and the verdict, as in figures.csv."""
        return _frame(
            FIGURE_HEADER, figure_rows([f for each in self._papers for f in each.figures])
        )

    @cached_property
    def claims(self) -> pd.DataFrame:
        """A row for each claim, with whether it holds."""
        rows = (
            [
                *(each.claim.id, findings.paper.name, each.claim.text, each.claim.source),
                *(each.status, each.summary, "; ".join(each.reasons)),
            ]
            for findings in self._papers
            for each in findings.claims
        )
        return _frame("id,paper,text,source,status,found,reason", rows)
