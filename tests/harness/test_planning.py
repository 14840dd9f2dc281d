from functools import partial
from pathlib import Path

import pytest

from reprise import machine
from reprise.errors import UsageError
from reprise.experiment_file import load_experiment_file
from reprise.planning import make_schedule
from reprise.program import installed_party
from reprise.progress import Forecast
from reprise.request import Request
from reprise_analysis.models.run import Case, Manifest, Plan, Repetition, Run
from support.runs import TINY_AES, experiment


def plan(*names, **fields):
    return make_schedule(Request(list(map(str, names)), **fields), installed_party()).plan


def count_cases(whole, measure):
    return sum(
        each.experiment == measure.experiment and each.has(measure.case) for each in whole.cases
    )


@pytest.mark.parametrize("profile", ["smoke", "quick", "reference", "paper"])
def test_every_experiment_has_cases_or_a_reason(profile):
    whole = plan(profile=profile)
    with_cases = {case.experiment for case in whole.cases}
    assert with_cases == {each.name for each in whole.experiments if not each.not_run}
    assert "araki.table2" in with_cases


def test_the_reference_profile_is_estimated_at_under_two_hours_and_leaves_no_gap():
    whole = plan(profile="reference")
    on_two_cores = [case for case in whole.cases if case.threads <= 2]
    assert sum(case.seconds * case.repetitions for case in on_two_cores) < 2 * 3600

    cases_of = partial(count_cases, whole)
    for paper in whole.papers:
        for figure in paper.figures:
            projection = paper.projection_of(figure)
            assert (cases_of(figure) or cases_of(projection.stand_in(figure))) == 1, figure.id
        for comparison in paper.comparisons:
            assert {cases_of(each) for row in comparison.measures for each in row} == {1}
        for claim in paper.claims:
            assert all(cases_of(each) for point in claim.points() for each in point), claim.id


def test_each_target_of_the_harness_has_its_cases():
    whole = plan(Path(__file__).parents[2] / "benchmarks")
    (targets,) = whole.papers
    measures = [each for claim in targets.claims for point in claim.points() for each in point]
    assert measures
    for measure in measures:
        assert count_cases(whole, measure)


def test_a_figure_also_selects_its_projection():
    (case,) = plan("gmpfhe.t3.n23040.p16.lan", profile="reference").cases
    assert case.id == "gmpfhe.table3-projected[length=23040,parties=16,net=lan]"


def test_names_select_papers_experiments_and_figures():
    assert {case.experiment for case in plan("araki").cases} > {"araki.table2", "araki.figure4"}
    table = plan("araki.table2")
    assert [case.parameters["threads"] for case in table.cases] == [1, 5, 10, 16, 20]
    assert table.experiment("araki.figure4").not_run == "not selected for this run"
    assert [case.id for case in plan("araki.t2.c5.aes").cases] == ["araki.table2[threads=5]"]
    assert len(plan("araki.t2.c1.*", "araki.t2.c5.aes").cases) == 2
    assert len(plan("araki.t2.c1.*", "araki.table2").cases) == 5


def test_an_override_of_a_swept_option_leaves_one_case_with_every_option_filled_in():
    (case,) = plan("araki.table2", overrides={"threads": 1, "tls": True, "net": "wan"}).cases
    wanted = {"threads": 1, "batch": 12800, "key-schedule": "shared", "tls": "on", "net": "wan"}
    assert wanted.items() <= case.options.items()
    assert case.roles == ["party", "party", "party", "client"]


@pytest.mark.parametrize(
    ("on", "net", "stands_for"), [("local", "lan", None), ("hosts.ini", "none", "lan")]
)
def test_an_assumed_link_is_emulated_only_where_there_is_no_real_one(on, net, stands_for):
    whole = plan("threshold.elgamal-keygen", on=on)
    assert {(case.net, case.options["tls"]) for case in whole.cases} == {(net, "on")}
    assert whole.experiment("threshold.elgamal-keygen").own_link_is == stands_for


@pytest.mark.parametrize(("needs", "runs"), [("dedicated", [1, 2]), ("shared", [1, 2, 6])])
def test_a_case_needs_its_cores(tmp_path, monkeypatch, needs, runs):
    path = experiment(tmp_path, f'{TINY_AES}needs_cores = "{needs}"\nsweep.threads = [1, 2, 6, 7]')
    monkeypatch.setattr(machine, "cores", lambda: 6)
    cases = plan(path).cases
    assert [case.threads for case in cases if not case.skipped] == runs
    assert "this machine has 6" in cases[-1].skipped
    monkeypatch.setattr(machine, "cores", lambda: 1)
    assert [case.threads for case in plan(path).cases if not case.skipped] == [1]


def test_two_files_of_one_name_are_refused(tmp_path):
    (tmp_path / "other").mkdir()
    with pytest.raises(UsageError, match="same name"):
        plan(experiment(tmp_path, TINY_AES), experiment(tmp_path / "other", TINY_AES))


def test_the_forecast_learns_from_measured_repetitions():
    cases = [Case(id=name, experiment="e", repetitions=2, seconds=10) for name in "ab"]
    forecast = Forecast(Run(Manifest(), Plan(profile="quick", cases=cases), []))
    assert forecast.seconds_left() == 40
    forecast.add(Repetition(case="a", index=0, status="ok", elapsed_seconds=30))
    assert forecast.seconds_left() == 90
    forecast.add(Repetition(case="b", index=0, status="failed"))
    assert (forecast.repetitions_left(), forecast.seconds_left()) == (1, 30)


@pytest.mark.parametrize(("profile", "short"), [("quick", 3), ("reference", 10), ("paper", 10)])
def test_a_long_case_of_a_paper_runs_once(tmp_path, profile, short):
    text = "repetitions = 10\nseconds = 1\ndurations = [{ case = { batch = 2 }, seconds = 400 }]"
    file = load_experiment_file(experiment(tmp_path, TINY_AES + text))
    design = file.design(profile, is_papers=True)
    assert [design.seconds_of({"batch": batch}) for batch in (1, 2)] == [1, 400]
    assert [design.repetitions_of({"batch": batch}) for batch in (1, 2)] == [short, 1]
    assert file.design(profile, is_papers=False).repetitions_of({"batch": 2}) == 10


@pytest.mark.parametrize(
    ("seconds", "repetitions"), [(1e-320, 10), (4, 5), (13, 3), (20, 2), (21, 1)]
)
def test_the_reference_profile_repeats_a_case_as_often_as_fits(tmp_path, seconds, repetitions):
    file = load_experiment_file(
        experiment(tmp_path, f"{TINY_AES}repetitions = 10\nseconds = {seconds}")
    )
    assert file.design("reference", is_papers=True).repetitions_of({}) == repetitions
