"""The report's opening picture: every figure as a point, ours over the paper's."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from reprise_analysis import wording
from reprise_analysis.findings import PaperFindings
from reprise_analysis.models.paper import depends_on_machine
from reprise_analysis.render.plots import COLUMN_WIDTH
from reprise_analysis.verdicts import SIZE_TOLERANCE, SPEED_FACTOR

_BAND = "#d7f0dd"
# Shapes differ too, for readers who cannot tell the colours apart.
_LOOKS = {
    "match": ("#007a58", "o"),
    "better": ("#0072b2", "^"),
    "worse": ("#d55e00", "v"),
    "different": ("#8e5bbf", "D"),
    "not judged": ("#7d8794", "x"),
}
# A ratio beyond this, or of zero, is drawn at the edge.
_FARTHEST = 1e6
_GOLDEN = (math.sqrt(5) - 1) / 2


def compose_ratios(papers: Sequence[PaperFindings], is_bare: bool = False) -> Figure:
    panel = (0.2 if is_bare else 0.3) * len(papers) + 0.1
    height = 2 * panel + 1.75
    figure = Figure(figsize=(COLUMN_WIDTH if is_bare else 7, height))
    left = 0.2 if is_bare else 0.14
    panels = [
        (False, "Sizes and accuracies", (1 - SIZE_TOLERANCE, 1 + SIZE_TOLERANCE), panel + 1.45),
        (True, "Speeds: times and rates", (1 / SPEED_FACTOR, SPEED_FACTOR), 0.85),
    ]
    for on_machine, title, band, bottom in panels:
        axes = figure.add_axes((left, bottom / height, 0.97 - left, panel / height))
        axes.set_title(title, loc="left", fontsize="large", y=1, pad=5)
        axes.axvspan(*band, color=_BAND, zorder=0)
        _points(axes, papers, on_machine)
        axes.xaxis.set_major_locator(LogLocator(numticks=5 if is_bare else 9))
    axes.set_xlabel("Ours divided by the paper's, log scale")
    legend = [
        Line2D([], [], color=colour, marker=marker, linestyle="", label=name)
        for name, (colour, marker) in _LOOKS.items()
    ]
    figure.legend(
        handles=[*legend, Patch(color=_BAND, label="band of a match")],
        loc="lower center",
        ncols=3 if is_bare else len(legend) + 1,
        frameon=False,
        fontsize=7 if is_bare else 9,
        handletextpad=0.3,
        columnspacing=1,
    )
    return figure


def _points(axes: Axes, papers: Sequence[PaperFindings], on_machine: bool) -> None:
    points: dict[str, list[tuple[float, float]]] = {}
    for row, findings in enumerate(papers):
        for index, each in enumerate(findings.figures):
            if each.ratio is not None and depends_on_machine(each.figure.kind) == on_machine:
                x = min(max(each.ratio, 1 / _FARTHEST), _FARTHEST)
                # Spread over the row, so that equal ratios do not hide each other.
                y = row + 0.64 * ((index * _GOLDEN + 0.5) % 1 - 0.5)
                look: str = each.verdict if each.verdict in _LOOKS else "not judged"
                points.setdefault(look, []).append((x, y))
    for look, alike in points.items():
        colour, marker = _LOOKS[look]
        xs, ys = zip(*alike, strict=True)
        axes.plot(xs, ys, color=colour, marker=marker, markersize=4.5, linestyle="", alpha=0.8)
    ratios = [0.15, 7, *(x for alike in points.values() for x, _ in alike)]
    axes.set_xscale("log")
    axes.set_xlim(min(ratios) / 1.6, max(ratios) * 1.6)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{wording.number(x)}×"))
    axes.set_yticks(range(len(papers)), [findings.paper.name for findings in papers])
    axes.set_ylim(len(papers) - 0.5, -0.5)
    axes.hlines([row + 0.5 for row in range(len(papers) - 1)], *axes.get_xlim(), color="#e3e7ec")
