import pytest

from reprise_analysis.models.paper import Comparison
from reprise_analysis.models.run import Experiment
from reprise_analysis.sections.comparisons import comparison_grid, gaps
from reprise_analysis.verdicts import judge

PAYLOAD = "network.bytes_sent_total"


@pytest.fixture
def theirs(lab):
    """Adds a case of a bare command, behind the switch."""
    bare = Experiment(name="toy.theirs", command=["x"], units={"rate": "1/s"}, verified=False)
    lab.plan.experiments.append(bare)

    def add(rates, payload=9, **parameters):
        case = lab.case(rates, "toy.theirs", **parameters)
        case.isolated = True
        for repetition in lab.repetitions[-len(rates) :]:
            repetition.observed = {} if payload is None else {PAYLOAD: payload}
        return case

    return add


def table(lab, **column):
    """The cells, each row's notes, and the warnings."""
    rows = [{"label": "A", "experiment": "toy.sweep"}, {"label": "B", "experiment": "toy.theirs"}]
    columns = [{"label": "", "metric": "rate", "case": {"net": "wan"}} | column]
    comparison = Comparison(id="main", baseline="B", rows=rows, columns=columns)
    grid = comparison_grid(lab.paper(), comparison, lab.evidence)
    notes = ["; ".join(grid.notes[mark - 1] for mark in row[1].marks) for row in grid.rows]
    return (
        [[cell.text for cell in row[1:]] for row in grid.rows],
        notes,
        gaps(comparison, lab.evidence),
    )


def test_unlike_links_and_checks_are_marked(lab, theirs):
    lab.case([99, 100, 101], net="wan")
    theirs([50, 50, 50], net="wan")
    cells, (ours, other), _ = table(lab)
    assert cells == [["100.0 ± 2.5", "2 (1.951 to 2.05)"], ["50", "1"]]
    assert "unlike links in this column: here the link (wan) was emulated" in ours
    assert "was shaped by the switch" in other
    assert "unlike checks in this column: here the outputs were not checked" in other


def test_rows_that_were_measured_alike_have_no_mark(lab, theirs):
    lab.case([4, 4], net="wan").isolated = True
    theirs([2, 2], net="wan")
    lab.plan.experiments[-1].verified = True
    for repetition in lab.repetitions[-2:]:
        repetition.checked = True
    assert table(lab) == ([["4", "2"], ["2", "1"]], ["", ""], [])


@pytest.mark.parametrize(("payload", "why"), [(0, "sent nothing"), (None, "did not count")])
def test_a_link_with_no_traffic_seen_gives_no_ratio_and_no_verdict(lab, theirs, payload, why):
    lab.case([4, 4], net="wan")
    theirs([100, 100], payload, net="wan")
    cells, notes, _ = table(lab)
    assert cells == [["4", "–"], ["100", "–"]]
    assert why in notes[1]
    assert "was shaped" not in notes[1]
    for kind in ("speed", "size"):
        judgement = judge(lab.figure(experiment="toy.theirs", kind=kind), lab.evidence)
        assert judgement.verdict == "not-comparable"


def test_a_cell_never_takes_another_case_than_its_own(lab, theirs):
    lab.plan.overrides = {"net": "lan"}
    lab.case([4], net="lan")
    theirs([1], net="wan", size=1)
    theirs([2], net="wan", size=2)
    cells, notes, warnings = table(lab)
    assert cells == [["–", "–"], ["–", "–"]]
    assert "no case with net=wan" in notes[0]
    assert warnings == [
        "comparison main: 2 cases of toy.theirs fit; choose one with size in `case`"
    ]


def test_traffic_that_was_not_counted_is_no_zero(lab, theirs):
    lab.case([4], net="wan")
    theirs([1], net="wan")
    cells, notes, _ = table(lab, metric=PAYLOAD)
    assert [row[0] for row in cells] == ["–", "9"]
    assert "isolate = true" in notes[0]


def test_what_is_seen_from_outside_has_no_phases(lab, theirs):
    theirs([1], net="wan")
    cells, notes, _ = table(lab, metric=PAYLOAD, phases=["online"])
    assert (cells[1][0], "takes no `phases`" in notes[1]) == ("–", True)
