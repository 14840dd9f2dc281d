"""A paper as data: what it printed, what it claims, and how to lay that out.

docs/papers-as-data.md describes the two files that `load_paper` reads.
"""

import difflib
import os
import re
from collections import Counter
from fnmatch import fnmatchcase
from importlib.resources.abc import Traversable
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from reprise_analysis.models.formula import evaluate
from reprise_analysis.models.problems import first_problem
from reprise_analysis.sheet import Row, read_rows
from reprise_analysis.textfile import MAX_DIGITS, TextFileError, read_toml

PAPER_FILE = "paper.toml"

Setting = bool | int | float | str
Kind = Literal["size", "speed", "accuracy", "profile"]
Scope = Literal["sent-per-party", "total", "object"]
Basis = Literal["measured", "projected", "analytic"]
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9._-]*$")]
Positive = Annotated[float, Field(gt=0)]


def depends_on_machine(kind: Kind) -> bool:
    return kind in ("speed", "profile")


class PaperError(ValueError):
    """A paper's folder cannot be read. The message names the file and the cause."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _suggest_known_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                nearest = difflib.get_close_matches(str(key), cls.model_fields, n=1, cutoff=0)
                raise ValueError(f"unknown key {key!r}; did you mean {nearest[0]!r}?")
        return data


class Measure(_Strict):
    """Where a number of ours comes from: one metric of some of an experiment's cases."""

    experiment: str
    case: dict[str, Setting] = {}
    pins: dict[str, Setting] = {}
    phases: list[str] | None = None
    metric: str
    scale: Positive = 1.0
    per: str | None = None
    scope: Scope | None = None
    basis: Basis = "measured"


class Figure(Measure):
    """One number printed in a paper. `metric` times `scale` is in the paper's `unit`."""

    id: Name
    paper: str
    source: str
    setting: str
    quantity: str
    value: Positive
    printed: str
    interval: Positive | None = None
    unit: str
    kind: Kind
    better: Literal["higher", "lower"] | None = None
    judged_value: Positive | None = None
    bound: bool = False
    different: bool = False
    cause: str = ""
    note: str = ""
    model: str = ""

    @field_validator("scale", mode="before")
    @classmethod
    def _read_fraction(cls, scale: Any) -> Any:
        """Binary units read better as 1/1024 than as its decimals."""
        top, slash, bottom = str(scale).partition("/")
        return float(top) / float(bottom) if slash and float(bottom) else scale

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.judged_value is not None and (self.better is None or self.kind == "profile"):
            raise ValueError("a judged figure needs `better`, and a kind other than profile")
        if self.basis != "measured" and not self.model:
            raise ValueError(f"a figure whose basis is {self.basis} must state its `model`")
        return self


class Claim(_Strict):
    """A sentence of the paper, and the test that decides it."""

    id: Name
    text: str
    source: str
    kind: Kind
    test: Literal["bound", "ratio", "flat"]
    of: Measure
    to: Measure | None = None
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None
    over: str | None = None
    values: list[Setting] = []
    within: Positive | None = None
    note: str = ""

    @model_validator(mode="after")
    def _has_what_its_test_needs(self) -> Self:
        bounded = self.at_least is not None or self.at_most is not None
        if (self.over is None) != (not self.values):
            raise ValueError("`over` and `values` go together")
        if (self.test == "ratio") != (self.to is not None):
            raise ValueError("a ratio claim, and no other, has `to`")
        if self.test == "flat" and (self.within is None or len(self.values) < 2 or bounded):
            raise ValueError("a flat claim has `within`, `over`, two or more `values`, no bounds")
        if self.test != "flat" and (not bounded or self.within is not None):
            raise ValueError(f"a {self.test} claim has `at_least` or `at_most`, and no `within`")
        return self

    def points(self) -> list[list[Measure]]:
        """What is measured at each of `values`: `of`, and for a ratio `to`."""
        sides = [side for side in (self.of, self.to) if side]
        return [
            [side.model_copy(update={"case": side.case | at}) for side in sides]
            for at in ([{self.over: value} for value in self.values] if self.over else [{}])
        ]


class Aside(_Strict):
    """A second value of ours for each of a glob of `figures`, from another case. Never judged."""

    figures: str
    label: str
    experiment: str
    case: dict[str, Setting] = {}
    # Only for figures whose own case has these values.
    when: dict[str, Setting] = {}

    def applies_to(self, figure: Figure) -> bool:
        return fnmatchcase(figure.id, self.figures) and self.when.items() <= figure.case.items()

    def measure_for(self, figure: Figure) -> Measure:
        changes = {"experiment": self.experiment, "case": figure.case | self.case}
        return figure.model_copy(update=changes)


class Projection(_Strict):
    """Smaller cases that stand in for a glob of `figures`, where their own did not run."""

    figures: str
    model: str = Field(min_length=1)
    experiment: str
    # These replace the figure's own values, whether it selects or pins them.
    case: dict[str, Setting] = {}
    metric: str | None = None
    scale: Positive = 1.0

    def applies_to(self, figure: Figure) -> bool:
        return fnmatchcase(figure.id, self.figures)

    def stand_in(self, figure: Figure) -> Figure:
        changes = {
            "experiment": self.experiment,
            "case": figure.case | self.case,
            "pins": {name: value for name, value in figure.pins.items() if name not in self.case},
            "metric": self.metric or figure.metric,
            "scale": figure.scale * self.scale,
            "basis": "projected",
            "model": self.model,
        }
        return figure.model_copy(update=changes)


class Heading(_Strict):
    """A row or column of a table. Its `key` is a piece of the ids of its figures."""

    key: str
    label: str


class Table(_Strict):
    """A printed table. `cell` is a figure's id, with `{row}` and `{column}` for the keys."""

    id: Name
    title: str
    caption: str = ""
    corner: str = ""
    cell: str
    rows: list[Heading] = Field(min_length=1)
    columns: list[Heading] = Field(min_length=1)

    def figure_id(self, row: Heading, column: Heading) -> str:
        return self.cell.replace("{row}", row.key).replace("{column}", column.key)


class Baseline(_Strict):
    """Other work's results, quoted as the paper prints them."""

    title: str
    caption: str = ""
    columns: list[str]
    rows: list[list[str]]

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"every row needs {len(self.columns)} cells")
        return self


class Part(_Strict):
    """A row or a column of a comparison: a label, and some of a measure's keys."""

    label: str
    experiment: str | None = None
    case: dict[str, Setting] = {}
    phases: list[str] | None = None
    metric: str | None = None
    scale: Positive = 1.0
    per: str | None = None
    scope: Scope | None = None


class System(Part):
    """A row. Without a label, it has its experiment's."""

    label: str = ""


class Comparison(_Strict):
    """Systems beside each other, all measured in this run."""

    id: Name
    title: str = ""
    caption: str = ""
    # The label of the row that the others are divided by.
    baseline: str | None = None
    rows: list[System] = Field(min_length=1, max_length=100)
    columns: list[Part] = Field(min_length=1, max_length=100)

    @staticmethod
    def measure(row: Part, column: Part) -> Measure:
        """The scales multiply. Any other key comes from one of the two, or is the same in both."""
        where = f"the row {row.label or row.experiment!r} and the column {column.label!r}"

        def joined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
            for key in first.keys() & second.keys():
                if first[key] != second[key]:
                    raise ValueError(f"{where} give different values of {key}")
            return first | second

        others = {"label", "case", "scale"}
        keys = joined(
            *(each.model_dump(exclude=others, exclude_none=True) for each in (row, column))
        )
        for key in {"experiment", "metric"} - keys.keys():
            raise ValueError(f"{where} name no `{key}`")
        return Measure(**keys, case=joined(row.case, column.case), scale=row.scale * column.scale)

    @property
    def measures(self) -> list[list[Measure]]:
        return [[self.measure(row, column) for column in self.columns] for row in self.rows]

    @model_validator(mode="after")
    def _has_a_measure_in_each_cell(self) -> Self:
        _ = self.measures
        return self


class Axis(_Strict):
    """An axis. A horizontal one shows a swept `parameter`, or a `metric` times `scale`."""

    label: str
    log: bool = False
    parameter: str | None = None
    metric: str | None = None
    scale: Positive = 1.0


class MeasuredSeries(Measure):
    """Our points. Other parameters that vary split it into one line each."""

    # Without one, the experiment's own.
    label: str = ""


class PrintedSeries(_Strict):
    """The paper's printed points. `figures` and `x_figures` are globs of ids, paired in order."""

    label: str
    figures: str
    x_figures: str | None = None
    scale: Positive = 1.0
    per: str | None = None


class FormulaSeries(_Strict):
    """A formula of the paper: arithmetic in `x`, evaluated at each of `at`."""

    label: str
    formula: str
    at: list[float] = Field(min_length=2)

    @model_validator(mode="after")
    def _evaluates(self) -> Self:
        for x in self.at:
            evaluate(self.formula, x)
        return self


class Plot(_Strict):
    """A line or bar chart of series, or with `bars`, of figures: the paper's beside ours."""

    id: Name
    title: str
    caption: str = ""
    style: Literal["line", "bar"] = "line"
    x: Axis
    y: Axis
    measured: list[MeasuredSeries] = []
    printed: list[PrintedSeries] = []
    formulas: list[FormulaSeries] = []
    bars: str | None = None

    @model_validator(mode="after")
    def _has_one_kind_of_x(self) -> Self:
        if [self.x.parameter, self.x.metric, self.bars].count(None) != 2:
            raise ValueError("a plot has exactly one of `x.parameter`, `x.metric` and `bars`")
        if self.x.metric and any(series.x_figures is None for series in self.printed):
            raise ValueError("printed points against a metric need `x_figures`")
        return self


class Paper(_Strict):
    """Everything the report needs to know about one paper. plan.json embeds it whole."""

    format: Literal[1] = 1
    name: Name
    authors: str = ""
    title: str = ""
    hardware: str = ""
    network: str = ""
    repetitions: str = ""
    notes: list[str] = []
    figures: list[Figure] = []
    claims: list[Claim] = []
    asides: list[Aside] = []
    projections: list[Projection] = []
    tables: list[Table] = []
    plots: list[Plot] = []
    baselines: list[Baseline] = []
    comparisons: list[Comparison] = []

    @model_validator(mode="after")
    def _ids_are_unique(self) -> Self:
        tables: list[Table | Comparison] = [*self.tables, *self.comparisons]  # They share a folder.
        for group in (self.figures, self.claims, tables, self.plots):
            for name, count in Counter(item.id for item in group).items():
                if count > 1:
                    raise ValueError(f"the id {name!r} is used {count} times")
        return self

    @model_validator(mode="after")
    def _layouts_name_real_figures(self) -> Self:
        for table in self.tables:
            cells = [[table.figure_id(row, col) for col in table.columns] for row in table.rows]
            for line in (*cells, *zip(*cells, strict=True)):
                if not any(self.matching(name) for name in line):
                    raise ValueError(f"table {table.id}: there is no figure {line[0]!r}")
        for aside in self.asides:
            if not any(map(aside.applies_to, self.figures)):
                raise ValueError(f"aside {aside.label!r}: no figure matches {aside.figures!r}")
        for projection in self.projections:
            if not self.matching(projection.figures):
                raise ValueError(f"projections: no figure matches {projection.figures!r}")
        for plot in self.plots:
            if plot.bars and not self.matching(plot.bars):
                raise ValueError(f"plot {plot.id}: no figure matches {plot.bars!r}")
            for series in plot.printed:
                self._check_printed(plot, series)
        return self

    def _check_printed(self, plot: Plot, series: PrintedSeries) -> None:
        figures = self.matching(series.figures)
        if not figures:
            raise ValueError(f"plot {plot.id}: no figure matches {series.figures!r}")
        if series.x_figures and len(self.matching(series.x_figures)) != len(figures):
            raise ValueError(f"plot {plot.id}: `figures` and `x_figures` differ in number")
        for figure in figures:
            for key in (plot.x.parameter, series.per):
                if key and key not in figure.case | figure.pins:
                    raise ValueError(f"plot {plot.id}: {figure.id} does not fix {key}")

    @property
    def is_judged(self) -> bool:
        """An unpublished paper may have nothing to hold a run against."""
        return bool(self.figures or self.claims)

    def projection_of(self, figure: Figure) -> Projection | None:
        return next((each for each in self.projections if each.applies_to(figure)), None)

    def matching(self, glob: str) -> list[Figure]:
        return [figure for figure in self.figures if fnmatchcase(figure.id, glob)]


def _name_of(folder: Traversable) -> str:
    return name_from(os.path.basename(os.path.abspath(str(folder))))  # noqa: PTH100, PTH119


def name_from(text: str) -> str:
    """Such as `my-paper` for a folder `My Paper`."""
    return re.sub(r"[^a-z0-9._-]+", "-", text.lower()).strip("._-") or "paper"


def load_paper(folder: Traversable) -> Paper:
    """Read `paper.toml`, and `figures.csv` if there is one. Raises PaperError."""
    source, sheet = folder / PAPER_FILE, folder / "figures.csv"
    try:
        fields = read_toml(source)
        if "figures" in fields:
            raise PaperError(f"{source}: figures belong in figures.csv")
        name = fields.setdefault("name", _name_of(folder))
        rows = read_rows(sheet, "id") if os.path.lexists(str(sheet)) else []
        figures = [_figure(row, name) for row in rows]
        return Paper.model_validate({**fields, "figures": figures})
    except TextFileError as error:
        raise PaperError(error) from error
    except ValidationError as error:
        raise PaperError(f"{source}: {first_problem(error)}") from error


def _figure(row: Row, paper: str) -> Figure:
    fields: dict[str, Any] = dict(row.cells)
    for key in ("case", "pins"):
        try:
            fields[key] = _settings(row.cells.get(key, ""))
        except ValueError as error:
            raise row.refusal(key, error) from error
    if "phases" in fields:
        fields["phases"] = row.cells["phases"].split()
    # The text keeps the paper's own digits, such as the zero of 54.0.
    printed = row.cells.get("value", "")
    try:
        return Figure.model_validate({"paper": paper, "printed": printed, **fields})
    except ValidationError as error:
        problem = error.errors()[0]
        column = str(problem["loc"][0]) if problem["loc"] else ""
        found = f"; found {row.cells[column]!r:.60}" if column in row.cells else ""
        if problem["type"] == "float_parsing":
            found += ", where a number has a decimal point and no separators"
        raise row.refusal(column, first_problem(error) + found) from error


def _settings(cell: str) -> dict[str, Setting]:
    settings: dict[str, Setting] = {}
    for key, value in map(_setting, cell.split()):
        if settings.setdefault(key, value) != value:
            raise ValueError(f"{key} is given twice")
    return settings


def _setting(pair: str) -> tuple[str, Setting]:
    key, _, text = pair.partition("=")
    if not key or not text:
        raise ValueError(f"expected KEY=VALUE, found {pair!r}")
    if text in ("true", "false"):
        return key, text == "true"
    if re.fullmatch(r"-?\d+", text):
        if len(text.lstrip("-")) > MAX_DIGITS:
            raise ValueError(f"{key} is longer than the limit of {MAX_DIGITS:,} digits")
        return key, int(text)
    if re.fullmatch(r"-?\d*\.?\d+(e-?\d+)?", text):
        return key, float(text)
    return key, text
