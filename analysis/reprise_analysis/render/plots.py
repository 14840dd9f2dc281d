"""Draws a chart as SVG and PDF. The same chart always gives the same bytes."""

import io
import itertools
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import Bbox

from reprise_analysis import wording
from reprise_analysis.charts import Chart, Point, Series
from reprise_analysis.render.text import one_line

_STYLE: dict[Any, Any] = {
    # A dollar sign in a user's name is a dollar sign.
    "text.parse_math": False,
    "text.usetex": False,
    "svg.hashsalt": "reprise",
    # Text stays text: outlines of its letters would be most of each file.
    "svg.fonttype": "none",
    # An SVG repeats this list at every label, and the default one is long.
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e3e7ec",
}
_QUIET = "#5b6675"
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
_OUR_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_PAPER_COLOURS = ("#1c2430", "#98a1ad", "#a0722d")
_OUR_MARKERS = "oD^vP<>"
# In inches.
_WIDTH, _AXES_HEIGHT, _LINE = 6.2, 3.0, 0.165
# A column of most conferences' styles.
COLUMN_WIDTH = 3.33
_FOR_MANUSCRIPT: dict[Any, Any] = {
    "pdf.fonttype": 42,
    # Like a manuscript's Times. The second font has what the first lacks, and is slow to embed.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 8,
    "lines.markersize": 3.5,
    "lines.linewidth": 1,
}
_MOST_TICKS = 10
_LONGEST_LABEL = 70


@dataclass(frozen=True)
class Drawing:
    svg: bytes
    pdf: bytes


def draw(chart: Chart) -> Drawing:
    return drawing_of(lambda: compose(chart))


@contextmanager
def _styled(style: dict[Any, Any]) -> Iterator[None]:
    with mpl.rc_context(style), warnings.catch_warnings():
        # A name in a script that the font lacks is drawn as boxes; the tables still show it.
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        yield


def for_manuscript(make: Callable[[], Figure]) -> bytes:
    """A PDF whose text is text, in an embedded TrueType font."""
    with _styled(_STYLE | _FOR_MANUSCRIPT), io.BytesIO() as pdf:
        make().savefig(pdf, format="pdf", metadata={"CreationDate": None})
        return pdf.getvalue()


def drawing_of(make: Callable[[], Figure]) -> Drawing:
    with _styled(_STYLE):
        figure = make()
        svg, pdf = io.BytesIO(), io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None})
        # Outlines, since publishers refuse Type 3 fonts and any other is slow to embed.
        for text in figure.findobj(Text):
            text.set_path_effects([Normal()])
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Drawing(svg.getvalue(), pdf.getvalue())


def compose(chart: Chart, is_bare: bool = False) -> Figure:
    """A bare one is a column wide, and has no title and no footnotes."""
    plot = chart.plot
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    footnotes = []
    if not is_bare:
        footnotes = [
            line for note in chart.footnotes for line in textwrap.wrap(one_line(note), 104)
        ]
        # A given height spares matplotlib from measuring every label to place the title.
        axes.set_title(_label(plot.title, 58), loc="left", fontsize=12, y=1, pad=10)
    axes.set_xlabel(_label(plot.x.label, 45 if is_bare else 60))
    axes.set_ylabel(_label(plot.y.label, 44))
    axes.grid(axis="y")
    as_bars = chart.has_bars
    legend = _bars(axes, chart, 54 if is_bare else 64) if as_bars else _lines(axes, chart)
    _scale_y(axes, chart, as_bars)
    if is_bare:
        axes.set_ylabel(textwrap.fill(axes.get_ylabel(), 32))
    legend = [(handle, _label(text, 56 if is_bare else 36)) for handle, text in legend]
    _lay_out(figure, axes, legend, footnotes, is_bare)
    if is_bare and not as_bars:
        _thin_ticks(axes)
    if not as_bars:
        _label_points(axes, chart)
    return figure


def _points(size: float) -> float:
    """A size of text, where the ordinary one is 10."""
    return size * float(mpl.rcParams["font.size"]) / 10


def _height(text: str) -> float:
    return _points(_LINE) * len(text.splitlines())


def _lay_out(
    figure: Figure,
    axes: Axes,
    legend: list[tuple[Artist, str]],
    footnotes: list[str],
    is_bare: bool,
) -> None:
    """Stacks the parts by their lines of text, in inches. A layout engine is slow."""
    handles, labels = zip(*legend, strict=True)
    width, axes_height = (COLUMN_WIDTH, 1.7) if is_bare else (_WIDTH, _AXES_HEIGHT)
    columns = 1 if is_bare and max(map(len, labels)) > 20 else 2
    middle = (len(labels) + columns - 1) // columns
    footer = 0 if is_bare else 0.14 * len(footnotes) + 0.1
    key = max(
        sum(_height(each) + _points(0.06) for each in half)
        for half in (labels[:middle], labels[middle:])
    )
    ticks = max((_height(label.get_text()) for label in axes.get_xticklabels()), default=0)
    bottom = footer + key + ticks + _height(axes.get_xlabel()) + _points(0.35)
    low, high = axes.get_ylim()
    digits = max((len(_tick(y)) for y in axes.get_yticks() if low <= y <= high), default=0)
    left = _height(axes.get_ylabel()) + _points(0.088 * digits + 0.25)
    top, right = (0.08, 0.2) if is_bare else (1.25 * _height(axes.get_title("left")) + 0.2, 0.3)
    height = bottom + axes_height + top

    figure.set_size_inches(width, height)
    axes.set_position(
        (left / width, bottom / height, 1 - (left + right) / width, axes_height / height)
    )
    anchor = (0.5, footer / height)
    figure.legend(
        handles,
        labels,
        loc="lower center",
        bbox_to_anchor=anchor,
        ncols=columns,
        frameon=False,
        fontsize=_points(9),
    )
    figure.text(0.01, 0.05 / height, "\n".join(footnotes), fontsize=7.5, color=_QUIET, va="bottom")


def _label(text: str, width: int = 60) -> str:
    text = one_line(text)
    if len(text) > _LONGEST_LABEL:
        # The end of a label says "unverified", so the middle goes.
        text = f"{text[: _LONGEST_LABEL - 25]}…{text[-24:]}"
    return textwrap.fill(text, width)


def _colours(series: list[Series]) -> list[str]:
    cycles = {
        "ours": itertools.cycle(_OUR_COLOURS),
        "paper": itertools.cycle(_PAPER_COLOURS),
        "formula": itertools.cycle(_PAPER_COLOURS),
    }
    return [next(cycles[each.origin]) for each in series]


def _crowded(point: Point) -> bool:
    return bool(point.result and point.result.crowding)


def _whiskers(axes: Axes, xs: list[float], points: list[Point], colour: str) -> None:
    """Each way in one call, since a call costs as much as hundreds of points."""
    for way in ("yerr", "xerr"):
        rows = []
        for x, point in zip(xs, points, strict=True):
            centre, span = (point.y.mean, point.y.span) if way == "yerr" else (x, point.x_span)
            if span and span[0] < span[1]:
                rows.append((x, point.y.mean, centre - span[0], span[1] - centre))
        if rows:
            across, up, *arms = zip(*rows, strict=True)
            style: dict[str, Any] = {way: arms, "elinewidth": 0.9, "capsize": 2.5, "alpha": 0.55}
            axes.errorbar(across, up, fmt="none", ecolor=colour, **style)


def _lines(axes: Axes, chart: Chart) -> list[tuple[Artist, str]]:
    legend: list[tuple[Artist, str]] = []
    markers = itertools.cycle(_OUR_MARKERS)
    for series, colour in zip(chart.series, _colours(chart.series), strict=True):
        # Against a metric, the line follows the sweep and may turn back.
        points = series.points
        if not chart.plot.x.metric:
            points = sorted(points, key=lambda point: float(point.x))
        marker = next(markers) if series.origin == "ours" else "s" * (series.origin == "paper")
        line = {"ours": "-", "paper": "--", "formula": ":"}[series.origin]
        style: dict[str, Any] = {"color": colour, "linestyle": line if len(points) > 1 else ""}
        axes.plot([point.x for point in points], [point.y.mean for point in points], **style)
        _whiskers(axes, [float(point.x) for point in points], points, colour)
        for face, is_crowded in (("white", True), (colour, False)):
            if alike := [(p.x, p.y.mean) for p in points if _crowded(p) == is_crowded]:
                xs, ys = zip(*alike, strict=True)
                axes.plot(xs, ys, marker=marker, color=colour, mfc=face, linestyle="", zorder=3)
        face = "white" if all(map(_crowded, points)) else colour
        legend.append((Line2D([], [], marker=marker, mfc=face, **style), series.label))
    if any(result.crowding for result in chart.results):
        hollow = Line2D([], [], marker="o", color=_QUIET, mfc="white", linestyle="")
        legend.append((hollow, "Hollow: parties shared cores"))
    _scale_x(axes, chart)
    return legend


def _bars(axes: Axes, chart: Chart, letters: int) -> list[tuple[Artist, str]]:
    places = list(dict.fromkeys(point.x for each in chart.series for point in each.points))
    names = [x if isinstance(x, str) else wording.number(x) for x in places]
    width = min(0.8 / len(chart.series), 0.55)
    legend: list[tuple[Artist, str]] = []
    for index, (series, colour) in enumerate(
        zip(chart.series, _colours(chart.series), strict=True)
    ):
        offset = (index - (len(chart.series) - 1) / 2) * width
        for point in series.points:
            x = places.index(point.x) + offset
            axes.bar(x, point.y.mean, width * 0.92, color=colour)
            _whiskers(axes, [x], [point], "black")
            axes.annotate(
                wording.number(point.y.mean, 3),
                (x, min(point.y.span[1], 1.5 * abs(point.y.mean))),
                xytext=(0, 3),
                textcoords="offset points",
                ha="center",
                fontsize=_points(8),
            )
        shared = " (parties shared cores)" if any(map(_crowded, series.points)) else ""
        legend.append((Patch(color=colour), series.label + shared))
    wrap = max(letters // len(names), 8)
    axes.set_xticks(range(len(names)), [_label(each, wrap) for each in names], fontsize=_points(9))
    return legend


def _tick(value: float, _position: int | None = None) -> str:
    return wording.number(value / 1e6) + " million" if 1e6 <= value < 1e9 else wording.number(value)


def _log_ticks(axis: Axis, low: float, high: float, between: tuple[int, ...] = (1, 2, 5)) -> None:
    axis.set_major_locator(LogLocator(subs=between if high < 300 * low else (1,)))
    # Unlabelled ticks would take a tenth of the time of drawing.
    axis.set_minor_locator(NullLocator())


def _scale_x(axes: Axes, chart: Chart) -> None:
    xs = sorted({float(point.x) for each in chart.series for point in each.points})
    if chart.plot.x.log and xs[0] > 0:
        axes.set_xscale("log")
        axes.set_xlabel(f"{axes.get_xlabel()}, log scale")
        # Side by side, long numbers need more room.
        _log_ticks(axes.xaxis, xs[0], xs[-1], (1, 3))
    elif chart.plot.x.metric:
        axes.set_xlim(min(0, xs[0]), axes.get_xlim()[1] * 1.08)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=all(x.is_integer() for x in xs)))
    if chart.plot.x.parameter and len(xs) <= _MOST_TICKS:
        spread_out = all(b - a >= (xs[-1] - xs[0]) / 25 for a, b in itertools.pairwise(xs))
        if spread_out or (chart.plot.x.log and xs[-1] < 1000):
            axes.xaxis.set_major_locator(FixedLocator(xs))
    axes.xaxis.set_major_formatter(FuncFormatter(_tick))


def _thin_ticks(axes: Axes) -> None:
    """Leaves out each tick of x whose label would run into the one before it."""
    low, high = axes.get_xlim()
    kept, free = [], -math.inf
    for x in (x for x in axes.get_xticks() if low <= x <= high):
        inches = axes.transData.transform((x, 1))[0] / axes.figure.dpi
        reach = _points(0.04) * (len(_tick(x)) + 0.5)
        if inches - reach >= free:
            kept.append(x)
            free = inches + reach
    axes.xaxis.set_major_locator(FixedLocator(kept))


def _scale_y(axes: Axes, chart: Chart, as_bars: bool) -> None:
    values = [point.y for each in chart.series for point in each.points]
    low, high = min(each.mean for each in values), max(each.span[1] for each in values)
    # The interval of two samples can be so wide that it would flatten all else.
    high = min(high, max(abs(each.mean) for each in values) * 1.5)
    if chart.plot.y.log and low > 0:
        axes.set_yscale("log")
        axes.set_ylabel(f"{axes.get_ylabel()}, log scale")
        axes.set_ylim(low / (4 if as_bars else 2), high * 2)
        _log_ticks(axes.yaxis, low, high)
    elif low >= 0:
        # From zero, so that heights can be compared by eye.
        axes.set_ylim(0, high * 1.12 or 1)
    axes.yaxis.set_major_formatter(FuncFormatter(_tick))


def _label_points(axes: Axes, chart: Chart) -> None:
    """Puts each label on the first side of its point that is free of the others."""
    labelled = [
        (point, colour)
        for series, colour in zip(chart.series, _colours(chart.series), strict=True)
        for point in series.points
        if point.label
    ]
    centres = [axes.transData.transform((point.x, point.y.mean)) for point, _ in labelled]
    taken = [Bbox.from_bounds(x - 5, y - 5, 10, 10) for x, y in centres]
    sides = [(-5, 5, "right", "bottom"), (6, -5, "left", "top")]
    sides += [(6, 5, "left", "bottom"), (-5, -5, "right", "top")]
    for point, colour in labelled:
        for dx, dy, across, up in sides:
            text = axes.annotate(
                _label(point.label),
                (float(point.x), point.y.mean),
                xytext=(dx, dy),
                textcoords="offset points",
                ha=across,
                va=up,
                fontsize=_points(8),
                color=colour,
                in_layout=False,
                bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.75, "pad": 0.5},
            )
            box = text.get_window_extent()
            inside = axes.bbox.contains(box.x0, box.y0) and axes.bbox.contains(box.x1, box.y1)
            if inside and not any(box.overlaps(other) for other in taken):
                taken.append(box)
                break
            text.remove()
