"""history.html and history.csv."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from itertools import groupby
from pathlib import Path

import jinja2

from reprise_analysis import wording
from reprise_analysis.history.series import History, Series, Step
from reprise_analysis.models.run import RunFolderError
from reprise_analysis.render.csv_files import Value, csv_table
from reprise_analysis.render.document import (
    Block,
    Cell,
    Column,
    Document,
    Fold,
    Grid,
    Picture,
    Section,
    Text,
)
from reprise_analysis.render.text import one_line
from reprise_analysis.render.webpage import html_page

_HEADER = (
    "machine,case,metric,unit,commit,dirty,committed,n,mean,ci_low,ci_high,step,step_from,step_to"
)
# The drawing's area for points, in its own units.
_LEFT, _RIGHT, _TOP, _BOTTOM = 90, 610, 48, 170
_MOST_LABELS = 7
# A history may have thousands of charts, which matplotlib would take minutes to draw.
_CHART = jinja2.Template(
    (files(__package__) / "chart.svg.j2").read_text("utf-8"), autoescape=True, trim_blocks=True
)


def _change(step: Step) -> str:
    change = step.after - step.before
    if step.before and abs(change / step.before) >= 0.005:
        return f"{change / abs(step.before):+.0%}"
    return f"{'+' * (change > 0)}{wording.number(change)}"


def _picture(series: Series) -> Picture:
    values = series.estimates
    means = [each.mean for each in values]
    # The interval of two samples can be so wide that it would flatten all else.
    reach = max(max(means) - min(means), max(map(abs, means)) / 2)
    low = max(min(each.span[0] for each in values), min(means) - reach)
    high = min(max(each.span[1] for each in values), max(means) + reach)

    def x(index: float) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * (index + 0.5) / len(values))

    def y(value: float) -> int:
        share = (min(max(value, low), high) - low) / (high - low) if 0 < high - low < 1e300 else 0.5
        return round(_BOTTOM - (_BOTTOM - _TOP) * share)

    every = -(-len(values) // _MOST_LABELS)
    title = one_line(
        f"{series.metric} ({wording.unit(series.unit)})" if series.unit else series.metric
    )
    svg = _CHART.render(
        title=title,
        levels=[
            (y(each), wording.number(each, 9 if series.is_exact else 3))
            for each in dict.fromkeys([low, high])
        ],
        points=[(x(i), y(each.mean), *map(y, each.span)) for i, each in enumerate(values)],
        commits=[
            (x(i), point.version.commit[:7] + "+" * point.version.dirty)
            for i, point in list(enumerate(series.points))[::every]
        ],
        steps=[
            (x(i), step.verdict, f"{series.points[i].version.commit[:7]} {_change(step)}")
            for i, step in series.steps.items()
        ],
    )
    return Picture(title, "", "", svg.encode())


def _steps(history: History) -> Iterator[list[str]]:
    for series in history.series:
        for index, step in series.steps.items():
            before, after = (
                wording.revision(p.version) for p in series.points[index - 1 : index + 1]
            )
            yield [
                after,
                series.case,
                series.metric,
                _change(step),
                step.verdict,
                before,
                series.machine,
            ]


def step_lines(history: History) -> list[str]:
    lines = [
        f"{at}: {case} {metric} {verdict} ({change})"
        for at, case, metric, change, verdict, *_ in _steps(history)
    ]
    return list(map(one_line, lines)) or ["No metric has a step."]


def _rows(history: History) -> Iterator[list[Value]]:
    for series in history.series:
        for index, (point, value) in enumerate(zip(series.points, series.estimates, strict=True)):
            version, step = point.version, series.steps.get(index)
            yield [
                *(series.machine, series.case, series.metric, series.unit),
                *(version.commit, str(version.dirty).lower(), version.committed),
                *(value.n, value.mean, value.low, value.high),
                *((step.verdict, step.before, step.after) if step else [None] * 3),
            ]


def _document(history: History) -> Document:
    labels = (
        "First seen at",
        "Case",
        "Metric",
        "Change",
        "Verdict",
        "Last seen without",
        "Machine",
    )
    rows = [list(map(Cell, row)) for row in _steps(history)]
    opening: list[Block] = [Text(wording.sentence(each), alert=True) for each in history.omissions]
    opening.append(
        Grid("Steps", list(map(Column, labels)), rows) if rows else Text("No metric has a step.")
    )
    sections = []
    ordered = sorted(history.series, key=lambda each: each.machine)
    for number, (machine, lines) in enumerate(groupby(ordered, lambda each: each.machine)):
        stepping: list[Block] = []
        by_case: dict[str, list[Block]] = {}
        for series in lines:
            by_case.setdefault(series.case, []).append(picture := _picture(series))
            stepping += [replace(picture, caption=series.case)] if series.steps else []
        folds = [Fold(f"All metrics of {case}", pictures) for case, pictures in by_case.items()]
        sections.append(Section(f"machine-{number}", machine, [*stepping, *folds]))
    subtitle = (
        "Means with 95% confidence intervals, over commits. A + marks uncommitted changes. "
        "The axes do not start at zero."
    )
    return Document("Reprise history", subtitle, opening, sections)


def write_history(history: History, out: Path) -> None:
    """Raises RunFolderError."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / "history.csv").write_text(csv_table(_HEADER, _rows(history)), "utf-8", "replace")
        (out / "history.html").write_bytes(html_page(_document(history)))
    except OSError as error:
        raise RunFolderError(f"cannot write {error.filename or out}: {error.strerror}") from error
