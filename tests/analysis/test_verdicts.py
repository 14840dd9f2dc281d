import pytest

from reprise_analysis.findings import examine
from reprise_analysis.models.run import LinkMeasurement
from reprise_analysis.verdicts import compare, judge

SIZE = {"kind": "size", "better": "lower"}
ACCURACY = {"kind": "accuracy", "value": 98.4, "judged_value": 98.4}
BOUND = {"better": "lower", "bound": True}


@pytest.mark.parametrize(
    ("changes", "measured", "verdict"),
    [
        ({}, 150, "match"),
        ({}, 151, "better"),
        ({}, 67, "match"),
        ({}, 66, "worse"),
        ({"better": "lower"}, 66, "better"),
        ({"better": "lower"}, 151, "worse"),
        (SIZE, 110, "match"),
        (SIZE, 110.1, "worse"),
        (SIZE, 90, "match"),
        (SIZE, 89.9, "different"),
        (ACCURACY, 98.1, "match"),
        (ACCURACY, 98.7, "match"),
        (ACCURACY, 98.09, "worse"),
        (ACCURACY, 98.71, "better"),
        (BOUND, 1, "match"),
        (BOUND, 151, "worse"),
        ({"judged_value": None}, 1, "shown"),
    ],
)
def test_tolerances(lab, changes, measured, verdict):
    assert compare(lab.figure(**changes), measured) == verdict


def test_the_speeds_of_work_with_a_smaller_size_are_different_too(lab):
    lab.case([200, 200], threads=1)
    lab.case([200, 200], threads=2)
    traffic = {"metric": "bytes_sent", "scope": "total", "value": 12000, "judged_value": 12000}
    figures = [
        lab.figure(id="size", cause="half the gates", phases=["protocol"], **SIZE, **traffic),
        lab.figure(id="same-case"),
        lab.figure(id="other-phase", phases=["input"]),
        lab.figure(id="other-case", case={"threads": 2}),
    ]
    findings = examine(lab.paper(figures=figures), lab.evidence)
    assert [(each.verdict, each.explanation) for each in findings.figures] == [
        ("different", "half the gates"),
        ("different", "half the gates"),
        ("better", ""),
        ("better", ""),
    ]
    assert "2 better, 0 worse, 2 different" in findings.headline


@pytest.mark.parametrize(
    ("changes", "rate", "verdict", "explanation"),
    [
        ({"different": True, "cause": "fewer keys"}, 100, "different", "fewer keys"),
        ({"different": True}, 500, "different", "no cause is given"),
        ({"cause": "a slow hash"}, 10, "worse", "a slow hash"),
        ({"cause": "a slow hash"}, 100, "match", ""),
        ({}, 10, "worse", "no cause is given"),
    ],
)
def test_a_miss_has_its_cause_and_other_work_never_matches(
    lab, changes, rate, verdict, explanation
):
    lab.case([rate, rate])
    judged = judge(lab.figure(**changes), lab.evidence)
    assert (judged.verdict, judged.explanation) == (verdict, explanation)


def test_an_aside_is_shown_and_not_judged(lab):
    lab.case([100, 100], batch=8, mode="fast")
    lab.case([7, 7], batch=8, mode="safe")
    asides = [
        {"figures": "toy.*", "label": mode, "experiment": "toy.sweep", "case": {"mode": mode}}
        for mode in ("safe", "absent")
    ]
    paper = lab.paper(figures=[lab.figure(case={"mode": "fast"})], asides=asides)
    (judged,) = examine(paper, lab.evidence).figures
    assert (judged.verdict, judged.asides) == ("match", ("safe: 7", "absent: not run"))


def test_the_hosts_own_link_stands_for_an_assumed_one(lab):
    lab.case([100, 100])
    figure = lab.figure(pins={"net": "lan"})
    assert judge(figure, lab.evidence).verdict == "not-comparable"
    lab.plan.experiments[0].own_link_is = "lan"
    assert judge(figure, lab.evidence).verdict == "match"


def test_a_link_that_drifted_is_noted(lab):
    case = lab.case([100, 100], net="wan")
    after = {"cases": [case.id], "problem_after": "31 ms"}
    lab.manifest.links = [LinkMeasurement(net="wan", parties=3, shaping="emulated", **after)]
    assert "afterwards, 31 ms" in judge(lab.figure(), lab.evidence).reasons


def test_a_misprint_is_judged_by_its_correction(lab):
    lab.case([100, 100])
    judged = judge(lab.figure(value=1100), lab.evidence)
    assert (judged.verdict, judged.ratio) == ("match", 1)
    assert "misprint" in judged.reasons[0]


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ({"metric": "bytes_sent", "scope": "sent-per-party"}, 3000),
        ({"metric": "bytes_sent", "scope": "total", "scale": 8}, 48000),
        ({"metric": "bytes_sent", "scope": "total", "scale": "1/1024"}, 6000 / 1024),
        ({"metric": "bytes_sent", "scope": "total", "phases": ["input"]}, 150),
        ({"metric": "seconds", "scale": 1000, "per": "batch"}, 375),
    ],
)
def test_scope_scale_and_phases(lab, measure, expected):
    lab.case([1, 1])
    assert judge(lab.figure(**measure), lab.evidence).value.mean == expected


def test_smoke_is_never_judged(lab):
    lab.plan.profile = "smoke"
    lab.case([100])
    judged = judge(lab.figure(), lab.evidence)
    assert judged.verdict == "not-comparable"
    assert "smoke" in judged.reasons[0]


@pytest.mark.parametrize(("key", "paper"), [("batch", 8), ("threads", 1), ("variant", "paper")])
def test_overriding_a_fixed_option_shows_the_difference(lab, key, paper):
    lab.plan.overrides = {key: 2, "of-another-task": 1}
    lab.case([100, 100], options={key: 2})
    judged = judge(lab.figure(), lab.evidence)
    assert judged.verdict == "not-comparable"
    assert judged.reasons == [f"{key} is 2 here and {paper} in the paper"]
    assert judged.command == f"reprise run toy.rate --profile quick --set {key}=2"


def test_another_link_spoils_times_but_not_sizes(lab):
    lab.plan.overrides = {"net": "wan"}
    lab.case([100, 100], net="wan")
    speed = judge(lab.figure(case={"net": "lan"}), lab.evidence)
    assert speed.verdict == "not-comparable"
    assert "the link (wan) was emulated" in speed.reasons
    assert speed.command.endswith("--net wan")
    assert judge(lab.figure(case={"net": "lan"}, **SIZE), lab.evidence).verdict == "match"


def test_a_link_out_of_tolerance_spoils_times_but_not_sizes(lab):
    lab.case([100, 100], net="wan")
    lab.repetitions[1].link_ok = False
    link = LinkMeasurement(net="wan", parties=3, shaping="emulated", ok=False, problem="31 ms")
    lab.manifest.links = [link]
    speed = judge(lab.figure(), lab.evidence)
    assert speed.verdict == "not-comparable"
    assert "31 ms" in speed.reasons[0]
    assert judge(lab.figure(**SIZE), lab.evidence).verdict == "match"


@pytest.mark.parametrize(
    ("cores", "hosts", "changes", "rate", "verdict"),
    [
        (2, 1, {}, 10, "not-comparable"),
        (2, 1, {}, 500, "better"),
        (3, 1, {}, 10, "worse"),
        (1, 3, {}, 10, "worse"),
        (2, 1, SIZE, 500, "worse"),
    ],
)
def test_slower_on_shared_cores_is_not_comparable(lab, cores, hosts, changes, rate, verdict):
    lab.manifest.hosts[0].cores = cores
    lab.manifest.hosts *= hosts
    lab.case([rate, rate])
    judged = judge(lab.figure(**changes), lab.evidence)
    assert judged.verdict == verdict
    assert ("3 parties shared 2 cores" in "".join(judged.reasons)) == (cores == 2 and not changes)


def test_a_verdict_says_when_its_interval_is_too_wide(lab):
    lab.case([60, 100, 140])
    assert judge(lab.figure(), lab.evidence).reasons == [
        "the interval reaches into another verdict"
    ]


def test_every_way_of_not_running_has_its_reason(lab):
    def reason(threads):
        judged = judge(lab.figure(case={"threads": threads}), lab.evidence)
        assert (judged.verdict, judged.basis, judged.value) == ("not-run", "none", None)
        return judged.reasons[0]

    lab.case([], threads=1)
    lab.case([], threads=2, skipped="needs 6 cores")
    lab.case([100] * 20, threads=3)
    lab.repetitions[7].status, lab.repetitions[7].error = "failed", "wrong answer"
    lab.case([100], threads=4, net="lan")
    lab.case([100], threads=4, net="wan")
    assert "stopped before" in reason(1)
    assert reason(2) == "needs 6 cores"
    assert "wrong answer" in reason(3)
    assert "2 cases" in reason(4)
    assert "no case with threads=5" in reason(5)
    lab.plan.experiments[0].not_run = "the task does not exist yet"
    assert reason(5) == "the task does not exist yet"


@pytest.mark.parametrize(
    "changes", [{"metric": "absent"}, {"phases": ["absent"]}, {"per": "absent"}]
)
def test_a_missing_number_is_an_error_and_never_zero(lab, changes):
    lab.case([100, 100])
    evidence = lab.evidence
    judged = judge(lab.figure(**changes), evidence)
    assert judged.value is None
    assert "absent" in judged.reasons[0]
    assert len(evidence.errors) == 1


def test_a_metric_that_one_repetition_lacks_fails_the_case(lab):
    lab.case([100, 100])
    for record in lab.repetitions[1].records:
        record.metrics = {}
    (result,) = lab.evidence.results
    assert result.failure == "repetition 1 has no value of rate"
    assert result.metrics == []


def test_headlines_count_bases_apart(lab):
    lab.case([100, 100])
    others = [lab.figure(id=basis, basis=basis, model="m") for basis in ("projected", "analytic")]
    paper = lab.paper(figures=[lab.figure(), *others])
    assert examine(paper, lab.evidence).headline.split("; ")[:3] == [
        "toy: 1 of 3 figures measured (1 matched, 0 better, 0 worse)",
        "1 projected (1 matched, 0 better, 0 worse)",
        "1 analytic (1 matched, 0 better, 0 worse)",
    ]


def test_a_pinned_number_matches_a_choice_that_is_spelled_the_same(lab):
    lab.case([100, 100], options={"field": "25"})
    assert judge(lab.figure(pins={"field": 25}), lab.evidence).verdict == "match"
    assert judge(lab.figure(pins={"field": 64}), lab.evidence).verdict == "not-comparable"
