import pytest

from reprise_analysis.claims import decide
from reprise_analysis.models.paper import Claim

RATE = {"experiment": "toy.sweep", "metric": "rate"}
FLAT = {"test": "flat", "over": "threads", "values": [1, 2, 4], "within": 0.1}


def claim(**fields):
    base = {"id": "c", "text": "So.", "source": "Abstract", "kind": "speed", "test": "bound"}
    return Claim(**base | {"of": RATE} | fields)


@pytest.mark.parametrize(
    ("rates", "limits", "status"),
    [
        ([120, 121], {"at_least": 100}, "holds"),
        ([80, 81], {"at_least": 100}, "fails"),
        ([90, 130], {"at_least": 100}, "undecided"),
        ([120, 121], {"at_most": 100}, "fails"),
        ([100, 100], {"at_least": 100, "at_most": 100}, "holds"),
        ([120], {"at_least": 100}, "undecided"),
        ([120], {"at_least": 100, "kind": "size"}, "holds"),
        ([], {"at_least": 100}, "undecided"),
    ],
)
def test_bounds(lab, rates, limits, status):
    lab.case(rates)
    finding = decide(claim(**limits), lab.evidence)
    assert finding.status == status
    assert finding.reasons or status != "undecided"


@pytest.mark.parametrize(
    ("rates", "limit", "status"),
    [
        ([20], 10, "undecided"),
        ([20], 40, "undecided"),
        ([20, 20], 40, "undecided"),
        ([20], 5, "fails"),
        ([20], 60, "holds"),
        ([20, 21, 22], 40, "holds"),
    ],
)
def test_a_sampled_rate_without_spread_is_judged_by_its_own_interval(lab, rates, limit, status):
    lab.case(rates)
    for repetition in lab.repetitions:
        for record in repetition.records:
            record.metrics |= {"rate_low": 8, "rate_high": 51}
    assert decide(claim(kind="accuracy", at_most=limit), lab.evidence).status == status


@pytest.mark.parametrize(
    ("per_thread", "status"),
    [
        ({1: 100, 2: 110, 4: 91}, "holds"),
        ({1: 100, 2: 100, 4: 70}, "fails"),
        ({1: 100, 2: 100}, "undecided"),
        ({1: 100, 2: 50}, "fails"),
        ({1: 100}, "undecided"),
    ],
)
def test_flatness(lab, per_thread, status):
    for threads, rate in per_thread.items():
        lab.case([rate * threads] * 2, threads=threads)
    assert decide(claim(of=RATE | {"per": "threads"}, **FLAT), lab.evidence).status == status


@pytest.mark.parametrize(("top", "status"), [(200, "holds"), (100, "fails"), (300, "fails")])
def test_ratios(lab, top, status):
    lab.case([top] * 2, batch=1)
    lab.case([100] * 2, batch=2)
    sides = {"of": RATE | {"case": {"batch": 1}}, "to": RATE | {"case": {"batch": 2}}}
    finding = decide(claim(test="ratio", at_least=1.9, at_most=2.1, **sides), lab.evidence)
    assert finding.status == status
    assert finding.summary.startswith(f"{top // 100} times")


@pytest.mark.parametrize(
    ("limit", "busy", "status", "reason"),
    [
        (50, 0.5, "holds", "3 parties shared 2 cores"),
        (120, 0.5, "undecided", "may be due to shared cores"),
        (120, 0.9, "fails", "CPU seconds too"),
        (160, 0.1, "fails", "larger than shared cores can explain"),
    ],
)
def test_a_speed_fails_on_shared_cores_if_they_cannot_be_why(lab, limit, busy, status, reason):
    lab.manifest.hosts[0].cores = 2
    lab.case([100, 100])
    for record in (record for each in lab.repetitions for record in each.records):
        record.phases[1].cpu_seconds *= busy
    finding = decide(claim(at_least=limit), lab.evidence)
    assert finding.status == status
    assert reason in finding.reasons[0]
    assert decide(claim(at_least=120, kind="size"), lab.evidence).status == "fails"


def test_other_options_and_smoke_decide_nothing(lab):
    lab.case([100, 100])
    pinned = claim(of=RATE | {"pins": {"batch": 9}}, at_least=50)
    assert decide(pinned, lab.evidence).status == "undecided"
    lab.plan.profile = "smoke"
    assert decide(claim(at_least=50), lab.evidence).status == "undecided"
