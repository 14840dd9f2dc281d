import pytest

from reprise_analysis.charts import paper_chart
from reprise_analysis.findings import examine
from reprise_analysis.models.paper import Plot
from reprise_analysis.models.run import Experiment
from reprise_analysis.render.plots import compose, draw

OURS = {"label": "Ours", "experiment": "toy.sweep", "metric": "rate"}


def chart(lab, **fields):
    x = {"label": "Threads", "parameter": "threads"}
    base = {"id": "p", "title": "P", "x": x, "y": {"label": "Rate"}, "measured": [OURS]}
    plot = Plot(**base | fields)
    return paper_chart(plot, examine(lab.paper(plots=[plot]), lab.evidence), lab.evidence)


def points(found):
    return {each.label: [(p.x, p.y.mean) for p in each.points] for each in found.series}


def test_printed_points_formulas_and_ours_share_a_plot(lab):
    lab.case([10, 30], threads=1, net="lan")
    lab.case([60, 60], threads=2, net="lan")
    lab.case([8, 8], threads=2, net="wan")
    found = chart(
        lab,
        measured=[OURS | {"per": "threads"}],
        printed=[{"label": "Paper", "figures": "toy.*"}],
        formulas=[{"label": "Model", "formula": "100 / x", "at": [1, 4]}],
    )
    assert points(found) == {
        "Paper": [(1, 100)],
        "Model": [(1, 100), (4, 25)],
        "Ours, net=lan": [(1, 20), (2, 30)],
        "Ours, net=wan": [(2, 4)],
    }
    footnotes = " ".join(found.footnotes)
    assert all(words in footnotes for words in ("Toy CPU", "abacus", "(wan) was emulated"))


def test_a_parameter_that_keeps_step_with_x_does_not_split_the_line(lab):
    for threads in (1, 2, 4):
        lab.case([threads] * 2, threads=threads, count=100 * threads)
    assert points(chart(lab)) == {"Ours": [(1, 1), (2, 2), (4, 4)]}


def test_one_metric_against_another(lab):
    lab.case([10, 10], threads=1)
    lab.case([20, 20], threads=2)
    found = chart(lab, x={"label": "ms", "metric": "seconds", "scale": 1000})
    assert points(found) == {"Ours": [(3000, 10), (3000, 20)]}
    assert [text.get_text() for text in compose(found).axes[0].texts] == ["threads=1", "threads=2"]


def test_bars_of_figures(lab):
    lab.case([70, 70])
    found = chart(lab, x={"label": "Part"}, bars="toy.*", measured=[])
    assert [bar.get_height() for bar in compose(found).axes[0].patches] == [100, 70]


def test_a_plot_with_nothing_of_ours_is_not_drawn(lab):
    assert chart(lab, printed=[{"label": "Paper", "figures": "toy.*"}]) is None


@pytest.mark.parametrize(("unit", "drawn"), [("1/s", True), ("1/ms", False)])
def test_a_users_program_is_drawn_in_if_its_unit_agrees(lab, unit, drawn):
    mine = Experiment(name="mine", plot_with="toy.sweep", verified=False, units={"rate": unit})
    lab.plan.experiments.append(mine)
    lab.case([10], threads=1)
    lab.case([5], "mine", threads=2)
    assert points(chart(lab)).get("mine (unverified)") == ([(2, 5)] if drawn else None)


def test_shared_cores_and_log_axes_are_said_and_drawing_repeats_exactly(lab):
    lab.manifest.hosts[0].cores = 2
    lab.case([1, 30], threads=1)
    found = chart(lab, y={"label": "Rate", "log": True})
    first = draw(found)
    assert b"Hollow: parties shared cores" in first.svg
    assert b"Rate, log scale" in first.svg
    assert draw(found) == first
