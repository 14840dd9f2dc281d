"""A comparison as a table: what needs attention first, and the rest folded away."""

from collections import Counter
from dataclasses import replace

from reprise_analysis import wording
from reprise_analysis.regression.comparison import Comparison, Row, Verdict
from reprise_analysis.render.document import Block, Cell, Column, Document, Fold, Grid

COLUMNS = ("Case", "Metric", "Base", "New", "Change", "Verdict", "Note")
NOTABLE: tuple[Verdict, ...] = ("failed", "regressed", "improved")
OPEN: tuple[Verdict, ...] = ("undecided", "not-compared")
_HEADLINES = {
    "failed": "Failed",
    "regressed": "Regression",
    "passed": "No regression found",
    "undecided": "Nothing could be decided",
}
# GitHub refuses a comment of more than 65,536 characters.
_MOST_ROWS = 100
_LONGEST_NOTE = 200
_COUNTS = ("B", "round", "instruction")


def headline(comparison: Comparison) -> str:
    counts = Counter(row.verdict for row in comparison.rows)
    tally = [f"{counts[v]} {v.replace('-', ' ')}" for v in (*NOTABLE, "same", *OPEN) if counts[v]]
    if suspects := sum(row.suspect for row in comparison.rows):
        tally[-1] += f" ({suspects} of the undecided look worse, and need more repetitions)"
    text = f"{_HEADLINES[comparison.outcome]}: {', '.join(tally) or 'there are no cases'}."
    if comparison.unshared:
        base, new = (wording.count(each, "case") for each in comparison.unshared)
        text += f" Left out: {base} only in the base, and {new} only in the new run."
    return text


def _value(value: float | None, row: Row) -> str:
    if value is None:
        return ""
    if row.unit in _COUNTS:
        return f"{value:,.0f}"
    unit = row.unit[1:] if row.unit.startswith("1/") else f" {row.unit}"
    return wording.number(value) + unit.rstrip()


def _percent(ratio: float) -> str:
    return f"{ratio - 1:+.1%}" if ratio < 100 else "unbounded"


def _change(row: Row) -> str:
    if row.ratio:
        return "{} ({} to {})".format(*map(_percent, row.ratio))
    if row.base is None or row.new is None or row.verdict == "undecided":
        return ""
    share = f" ({row.new / row.base - 1:+.2%})" if row.base else ""
    if row.new == row.base:
        return "0"
    change = row.new - row.base
    if row.unit in _COUNTS:
        return f"{change:+,.0f}{share}"
    return f"{'+' * (change > 0)}{wording.number(change)}{share}"


def cells(row: Row) -> list[str]:
    numbers = [_value(row.base, row), _value(row.new, row), _change(row)]
    note = row.note.partition("\n")[0][:_LONGEST_NOTE]
    return [row.case, row.metric, *numbers, row.verdict.replace("-", " "), note]


def ordered(comparison: Comparison, verdicts: tuple[Verdict, ...]) -> list[Row]:
    rows = (
        row
        for verdict in verdicts
        for row in sorted(comparison.having(verdict), key=lambda row: not row.suspect)
    )
    # A task has dozens of metrics, so an experiment's cases share the row of one that stood still.
    alike: dict[object, list[Row]] = {}
    for row in rows:
        is_still = row.verdict == "not-compared" and row.metric and row.base == row.new
        key = (row.case.partition("[")[0], row.metric, row.note) if is_still else len(alike)
        alike.setdefault(key, []).append(row)
    return [
        replace(
            row, case=f"{row.case.partition('[')[0]} ({1 + len(more)} cases)", base=None, new=None
        )
        if more
        else row
        for row, *more in alike.values()
    ]


def _grid(rows: list[Row]) -> Grid:
    columns = [Column(label, numeric=label in ("Base", "New", "Change")) for label in COLUMNS]
    grid = Grid("", columns, [[Cell(text) for text in cells(row)] for row in rows[:_MOST_ROWS]])
    if len(rows) > _MOST_ROWS:
        grid.caption = f"The first {_MOST_ROWS} of {len(rows)}; `reprise compare --all` has all."
    return grid


def document(comparison: Comparison, versions: str) -> Document:
    blocks: list[Block] = []
    if notable := ordered(comparison, NOTABLE):
        blocks.append(_grid(notable))
    if undecided := ordered(comparison, OPEN):
        blocks.append(Fold(f"Undecided or not compared ({len(undecided)})", [_grid(undecided)]))
    if same := [row for row in comparison.having("same") if row.ratio]:
        blocks.append(Fold(f"What varies, and did not regress ({len(same)})", [_grid(same)]))
    return Document(headline(comparison).removesuffix("."), versions, blocks, [])
