"""`reprise compare`, on fabricated runs."""

import pytest

from reprise_analysis.models.run import TIME_WAS_UP, Experiment, Repetition, Run
from reprise_analysis.regression.comparison import compare_runs
from support.runs import assert_refused

STEADY = [100, 101, 99, 100, 100]


@pytest.fixture
def labs(new_lab):
    base, new = new_lab(), new_lab()
    base.case(STEADY), new.case(STEADY)
    return base, new


def protocol_phases(lab, party=0):
    return [each.records[party].phases[1] for each in lab.repetitions]


def verdicts(labs):
    runs = (Run(lab.manifest, lab.plan, lab.repetitions) for lab in labs)
    return {row.metric or row.note: row.verdict for row in compare_runs(*runs).rows}


@pytest.fixture
def compare(reprise, tmp_path):
    def run(labs, *words):
        for name, lab in zip(("base", "new"), labs, strict=True):
            (tmp_path / name).mkdir(exist_ok=True)
            lab.save(tmp_path / name)
        return reprise("compare", "base", "new", *words)

    return run


def test_one_extra_byte_exits_3_in_text_and_markdown(labs, compare, tmp_path):
    assert compare(labs).returncode == 0
    for phase in protocol_phases(labs[1]):
        phase.bytes_sent += 1
    done = compare(labs, "--markdown", "table.md")
    assert done.returncode == 3
    assert "case-0 bytes_sent 6,000 6,001 +1 (+0.02%) regressed" in " ".join(done.stdout.split())
    page = (tmp_path / "table.md").read_text()
    assert "| case-0 | bytes_sent | 6,000 | 6,001 |" in page
    assert compare(labs, "--markdown", "-").stdout == page


@pytest.mark.parametrize(
    ("factor", "verdict"), [(1.25, "regressed"), (1.05, "same"), (0.8, "improved")]
)
def test_a_time_must_change_by_over_a_tenth(labs, factor, verdict):
    for each in labs[1].repetitions:
        for record in each.records:
            record.phases[1].seconds *= factor
            record.metrics["rate"] /= factor
    found = verdicts(labs)
    assert (found["seconds"], found["rate"], found["cpu_seconds"]) == (verdict, verdict, "same")


@pytest.mark.parametrize("rates", [[50, 50], [40, 130, 60]])
def test_few_or_scattered_samples_are_undecided(new_lab, rates):
    base, new = new_lab(), new_lab()
    base.case(STEADY), new.case(rates)
    assert verdicts((base, new))["rate"] == "undecided"


def test_a_rate_of_zero_regresses_and_one_in_another_unit_is_named(labs):
    for each in labs[1].repetitions:
        for record in each.records:
            record.metrics["rate"] = 0
    assert verdicts(labs)["rate"] == "regressed"
    labs[1].plan.experiments[0].units["rate"] = "1/ms"
    labs[1].plan.tasks[0].metrics[0].unit = "1/ms"
    assert verdicts(labs)["rate"] == "not-compared"


def test_a_case_that_time_cut_off_after_the_bases_turn_has_not_vanished(labs):
    labs[1].repetitions.clear()
    labs[1].plan.cases[0].skipped = TIME_WAS_UP
    assert verdicts(labs) == {TIME_WAS_UP: "not-compared"}


def test_the_headline_counts_what_looks_worse_but_is_undecided(new_lab, compare):
    base, new = new_lab(), new_lab()
    base.case([100, 108, 92]), new.case([70, 76, 64])
    done = compare((base, new))
    assert done.returncode == 0
    assert "1 of the undecided look worse" in " ".join(done.stdout.split())


@pytest.mark.parametrize(("more", "verdict"), [(9, "same"), (11, "regressed")])
def test_memory_has_a_margin(labs, more, verdict):
    for lab, megabytes in zip(labs, (100, 100 + more), strict=True):
        for each in lab.repetitions:
            each.records[1].peak_rss_bytes = megabytes * 10**6
    assert verdicts(labs)["peak_rss_bytes"] == verdict


def test_other_hardware_compares_bytes_and_no_times(labs):
    labs[1].manifest.hosts[0].cpu = "Another CPU"
    for phase in protocol_phases(labs[1], 2):
        phase.seconds *= 2
        phase.rounds += 1
    found = verdicts(labs)
    assert (found["times"], found["rounds"]) == ("not-compared", "regressed")
    assert "seconds" not in found


def test_traffic_that_varies_is_not_exact(labs):
    for extra, phase in enumerate(protocol_phases(labs[1])):
        phase.bytes_sent += extra + 1
    assert verdicts(labs)["bytes_sent"] == "same"
    for phase in protocol_phases(labs[1]):
        phase.bytes_sent += 3000
    assert verdicts(labs)["bytes_sent"] == "regressed"


def test_an_experiment_may_say_that_its_traffic_varies(labs):
    labs[1].plan.experiments[0].varies = ["bytes"]
    for phase in protocol_phases(labs[1]):
        phase.bytes_sent += 1
    assert verdicts(labs)["bytes_sent"] == "same"


def test_other_options_are_another_case(labs):
    labs[1].plan.cases[0].options["batch"] = 16
    assert verdicts(labs) == {"batch was 8, and is 16": "not-compared"}


def test_a_failure_exits_1_even_beside_a_regression(labs, compare):
    for phase in protocol_phases(labs[1]):
        phase.bytes_sent += 1
    for lab in labs:
        lab.case(STEADY)
    labs[1].repetitions[-1] = Repetition(case="case-1", index=4, status="failed", error="wrong")
    done = compare(labs)
    assert done.returncode == 1
    assert "Failed: 1 failed, 1 regressed" in done.stdout


def test_a_vanished_or_unchecked_case_fails(labs):
    labs[0].case(STEADY)
    for each in labs[1].repetitions:
        for record in each.records:
            record.verified = None
    expected = ["its outputs are no longer checked", "the case has vanished"]
    assert verdicts(labs) == dict.fromkeys(expected, "failed")


def test_nothing_decided_exits_4(new_lab, compare):
    labs = new_lab(), new_lab()
    assert compare(labs).returncode == 4
    for lab in labs:
        lab.plan.experiments = [Experiment(name="mine", verified=False, units={"rate": "1/s"})]
        lab.case([100], "mine")
    done = compare(labs)
    assert done.returncode == 4
    assert "too few" in done.stdout


def test_a_folder_that_holds_no_run_is_refused(reprise):
    assert_refused(reprise("compare", ".", "."), "is not a run's folder")


def own_metric(new_lab, unit, factor):
    labs = new_lab(), new_lab()
    for lab, scale in zip(labs, (1, factor), strict=True):
        lab.plan.experiments = [Experiment(name="mine", verified=False, units={"rate": unit})]
        lab.case([scale * each for each in STEADY], "mine")
    return labs


def test_ten_times_fewer_operations_a_second_exit_3(new_lab, compare):
    assert compare(own_metric(new_lab, "ops/s", 0.1)).returncode == 3


@pytest.mark.parametrize(
    ("units", "verdict"),
    [
        (["ops/s", "MB/sec", "gates per second", "kHz", "Mbps"], "improved"),
        (
            ["µs", "seconds", "ns/op", "ms per block", "B", "MiB", "bytes/gate", "rounds"],
            "regressed",
        ),
        (["", "gates", "bit", "bits/gate"], "not-compared"),
    ],
)
@pytest.mark.parametrize("factor", [10, 1e306])
def test_a_unit_tells_which_way_is_better_or_a_row_says_so(new_lab, units, verdict, factor):
    for unit in units:
        assert verdicts(own_metric(new_lab, unit, factor)) == {"rate": verdict}, unit


def test_a_tasks_other_metrics_each_get_a_row_that_says_how_to_mend_it(labs, compare):
    for lab, gates in zip(labs, (0.25, 2.5), strict=True):
        for each in lab.repetitions:
            each.records[0].metrics |= {"gates": gates, "depth": 3}
    assert verdicts(labs)["depth"] == "not-compared"
    shown = " ".join(compare(labs).stdout.split())
    assert "gates 0.25 2.5 +2.25 (+900.00%) not compared its unit does not say" in shown
    assert "give it `better" in shown
    labs[1].plan.experiments[0].better = {"gates": "lower"}
    assert (verdicts(labs)["gates"], verdicts(labs)["depth"]) == ("regressed", "not-compared")


@pytest.mark.parametrize(
    ("was", "now", "verdict"), [(0, 0, "same"), (0, 2, "regressed"), (-5, -9, "improved")]
)
def test_a_metric_need_not_be_positive(new_lab, was, now, verdict):
    labs = own_metric(new_lab, "errors", 1)
    for lab, value in zip(labs, (was, now), strict=True):
        lab.plan.experiments[0].better = {"rate": "lower"}
        for each in lab.repetitions:
            each.metrics["rate"] = value
    assert verdicts(labs) == {"rate": verdict}


def test_an_exact_metric_with_no_direction_may_not_change_at_all(new_lab):
    labs = own_metric(new_lab, "", 1)
    for lab, value in zip(labs, (5, 4), strict=True):
        lab.plan.experiments[0].exact = ["rate"]
        for each in lab.repetitions:
            each.metrics["rate"] = value
    assert verdicts(labs) == {"rate": "regressed"}


@pytest.mark.parametrize(
    "name",
    [
        "process.seconds",
        "process.cpu_seconds",
        "process.peak_rss_bytes",
        "network.wire_bytes_total",
    ],
)
def test_what_is_seen_from_outside_is_judged_or_said_to_be_new(new_lab, labs, name):
    for sides in (labs, own_metric(new_lab, "s", 1)):
        for each in sides[1].repetitions:
            each.observed = {name: 2e8}
        assert verdicts(sides)[name] == "not-compared"
        for each in sides[0].repetitions:
            each.observed = {name: 1e8}
        assert verdicts(sides)[name] == "regressed"


def test_shared_counts_the_cases_that_only_one_run_has(labs, compare):
    labs[0].case(STEADY), labs[0].case(STEADY)
    labs[1].case([], skipped="too large")
    labs[1].case(STEADY).id = labs[1].repetitions[-1].case = "another"
    assert compare(labs).returncode == 1
    done = compare(labs, "--shared")
    assert done.returncode == 0
    assert "Left out: 2 cases only in the base, and 1 case only in the new run" in done.stdout
