"""results.csv and figures.csv."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from reprise_analysis import wording
from reprise_analysis.estimates import Estimate
from reprise_analysis.models.party import as_typed
from reprise_analysis.render.text import one_line
from reprise_analysis.results import CaseResult
from reprise_analysis.verdicts import Judgement

Value = str | float | None

RESULT_HEADER = "experiment,parameters,metric,unit,n,mean,ci_low,ci_high,verified"
FIGURE_HEADER = (
    "id,paper_value,unit,measured,ci_low,ci_high,ratio,basis,verdict,reason,command,cause"
)


def _cell(value: Value) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        # Rounded up, the largest float would be read back as infinity.
        return f"{value:.15g}" if abs(value) < 1e308 else repr(value)
    text = one_line(value)
    # A spreadsheet would run these as formulas.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_table(header: str, rows: Iterable[Sequence[Value]]) -> str:
    out = io.StringIO()
    out.write(f"{header}\n")
    csv.writer(out, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return out.getvalue()


def joined_csv(tables: Mapping[str, str]) -> str:
    """Several runs' tables as one, whose first column names the run."""
    header, rows = "", []
    for label, text in tables.items():
        header, *lines = text.splitlines()
        name = csv_table("", [[label]]).strip("\n")
        rows += [f"{name},{line}\n" for line in lines]
    return f"run,{header}\n{''.join(rows)}"


def _numbers(value: Estimate | None) -> list[Value]:
    return [value.mean, value.low, value.high] if value else [None] * 3


def result_rows(results: list[CaseResult]) -> Iterable[list[Value]]:
    return (
        [
            result.case.experiment,
            wording.settings(result.case.parameters),
            metric.name,
            metric.unit,
            metric.value.n,
            *_numbers(metric.value),
            as_typed(result.verified),
        ]
        for result in results
        for metric in result.metrics
    )


def results_csv(results: list[CaseResult]) -> str:
    return csv_table(RESULT_HEADER, result_rows(results))


def figure_rows(judgements: list[Judgement]) -> Iterable[list[Value]]:
    return [
        [
            each.figure.id,
            each.figure.value,
            each.figure.unit,
            *_numbers(each.value),
            each.ratio,
            each.basis,
            each.verdict,
            "; ".join([*each.reasons, *each.asides]),
            each.command,
            each.cause,
        ]
        for each in judgements
    ]


def figures_csv(judgements: list[Judgement]) -> str:
    return csv_table(FIGURE_HEADER, figure_rows(judgements))
