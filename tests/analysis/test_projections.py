"""A smaller case stands in for one that did not run."""

import pytest

from reprise_analysis.findings import examine

TENFOLD = {
    "figures": "toy.*",
    "model": "ten times a batch of 1",
    "experiment": "toy.sweep",
    "case": {"batch": 1},
    "scale": 10,
}


def judged(lab):
    figures = [
        lab.figure(id=f"toy.t{threads}", case={"threads": threads, "batch": 8}, pins={})
        for threads in (1, 2, 3)
    ]
    return examine(lab.paper(figures=figures, projections=[TENFOLD]), lab.evidence).figures


def test_a_projection_stands_in_only_for_what_was_not_measured_and_is_checked_on_the_rest(lab):
    lab.case([100, 100], threads=1, batch=8)
    lab.case([12, 12], threads=1, batch=1)
    lab.case([9, 9], threads=2, batch=1)
    measured, projected, absent = judged(lab)
    assert (measured.basis, measured.value.mean) == ("measured", 100)
    assert (projected.basis, projected.value.mean, projected.verdict) == ("projected", 90, "match")
    assert projected.reasons == [
        "projected: ten times a batch of 1; "
        "checked on 1 measured figure, it gave 1.20 times the measurement"
    ]
    assert (absent.basis, absent.verdict) == ("none", "not-run")


def test_a_model_that_nothing_checked_says_so(lab):
    lab.case([], threads=1, batch=8, skipped="needs more memory")
    lab.case([9, 9], threads=1, batch=1)
    assert judged(lab)[0].reasons[-1].endswith("this run did not check the model")


def test_a_failed_case_is_not_covered_up(lab):
    lab.case([100], threads=1, batch=8)
    lab.repetitions[0].status, lab.repetitions[0].error = "failed", "wrong answer"
    lab.case([9, 9], threads=1, batch=1)
    first = judged(lab)[0]
    assert (first.verdict, first.reasons) == ("not-run", ["the case failed: wrong answer"])


def test_a_projection_may_change_a_pinned_option(lab):
    lab.case([9, 9], experiment="toy.sweep", threads=1, batch=1)
    figure = lab.figure(experiment="toy.long")
    (only,) = examine(lab.paper(figures=[figure], projections=[TENFOLD]), lab.evidence).figures
    assert (only.basis, only.verdict) == ("projected", "match")


def test_a_projection_of_no_figure_is_refused(lab):
    with pytest.raises(ValueError, match="no figure matches 'other"):
        lab.paper(projections=[TENFOLD | {"figures": "other.*"}])
