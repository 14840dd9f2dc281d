from dataclasses import replace
from pathlib import Path

from reprise.rationing import Rationing
from reprise_analysis.models.run import Repetition, load_run

SAMPLE = Path(__file__).parents[1] / "samples/reference-v1"
DECRYPT = "threshold.elgamal-decrypt[parties={},bits=10,count={}]"


def unstarted(seconds):
    run = replace(load_run(SAMPLE), repetitions=[])
    run.plan.cases = [
        case.model_copy(update={"seconds": seconds[case.id], "repetitions": 4})
        for case in run.plan.cases
        if case.id in seconds
    ]
    return run


def order_of(run):
    order, rationing = [], Rationing(run)
    while case := rationing.take(seconds_left=10):
        index = order.count(case.id)
        done = Repetition(case=case.id, index=index, status="ok", elapsed_seconds=case.seconds)
        rationing.add(done)
        order.append(case.id)
    return order


def test_a_claim_about_speed_gets_its_interval_before_a_plot_gets_its_point():
    plotted, sized, timed = DECRYPT.format(5, 20), DECRYPT.format(5, 1), DECRYPT.format(3, 1)
    run = unstarted({plotted: 1, sized: 2, timed: 9})
    order = order_of(run)
    assert sorted(order[:4]) == [timed, timed, timed, sized]
    assert order[4] == plotted
    assert len(order) == 12
    assert Rationing(run).take(seconds_left=1.5).id == plotted


def test_a_claim_about_accuracy_gets_its_interval_too():
    plotted, sampled = DECRYPT.format(5, 20), "hss.failures[base=4,pattern=9]"
    assert order_of(unstarted({plotted: 1, sampled: 9}))[:4] == [sampled] * 3 + [plotted]
