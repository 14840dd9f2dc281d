import pytest

from reprise import links
from reprise.errors import UsageError
from reprise.local import run_locally
from reprise.planning import make_schedule
from reprise.program import installed_party
from reprise.provenance import make_manifest
from reprise.request import Request
from reprise.run_folder import open_folder
from reprise_analysis.models.run import PairMeasurement
from support.runs import TINY_AES, document, experiment, repetitions


def measure(net, *tries):
    results = ([PairMeasurement(parties=(0, 1), rtt_ms=t, bandwidth_mbit=b)] for t, b in tries)
    return links.measure(links.parse_net(net), 2, lambda: next(results))


@pytest.mark.parametrize("spec", ["40ms,1000Mbit", "0.04s, 1 Gbit/s", "40000us,1gbps"])
def test_spellings_of_a_link_get_one_name(spec):
    assert links.parse_net(spec) == links.Net("40ms,1000Mbit", 40, 1000)


@pytest.mark.parametrize(
    "spec", ["", "moon", "20ms", "20,500", "20ms,0Mbit", "1ms,5MB", "99s,1Gbit"]
)
def test_a_bad_link_is_refused(spec):
    with pytest.raises(UsageError, match="net "):
        links.parse_net(spec)


def test_a_link_gets_three_tries():
    late = measure("wan", (23, 500), (20, 440), (21.9, 451))
    assert (late.ok, late.tries, late.problem) == (True, 3, None)
    never = measure("wan", (23, 500), (23, 500), (20, 440), (20, 500))
    assert (never.ok, never.tries) == (False, 3)
    assert "440 Mbit/s, not 500" in never.problem


def test_a_short_round_trip_may_be_off_by_a_fifth_of_a_millisecond():
    assert measure("lan", (0.69, 2000)).tries == 1
    assert not measure("lan", *[(0.71, 2000)] * 3).ok


def test_a_link_that_cannot_be_measured_is_not_taken_on_trust():
    def crash():
        raise links.ProbeError("party 0 crashed")

    link = links.measure(links.parse_net("lan"), 2, crash)
    assert not link.ok
    assert "party 0 crashed" in link.problem


@pytest.mark.parametrize(
    ("misses", "tries", "is_ok"), [(0, 1, True), (4, 5, True), (6, 6, False)], ids=str
)
def test_a_link_is_probed_again_later_and_afterwards(tmp_path, monkeypatch, misses, tries, is_ok):
    round_trips = iter([9.0] * misses + [2.0, 2.1])

    def probe(program, net, parties):
        rtt = 0.01 if net == links.NO_NET else next(round_trips)
        return [PairMeasurement(parties=(0, 1), rtt_ms=rtt, bandwidth_mbit=100)]

    monkeypatch.setattr(links, "probe", probe)
    path = experiment(tmp_path, TINY_AES + 'repetitions = 1\nsweep.net = ["2ms,100Mbit", "none"]')
    schedule = make_schedule(Request([str(path)]), installed_party())
    with open_folder(tmp_path / "out", schedule.plan, make_manifest(installed_party())) as folder:
        run_locally(schedule, folder, lambda: None)

    shaped, plain = (case.id for case in schedule.plan.cases)
    ran = {line["case"]: line["link_ok"] for line in repetitions(folder.path)}
    assert list(ran) == ([plain, shaped] if misses else [shaped, plain])
    assert ran[shaped] == is_ok
    (link,) = (each for each in document(folder.path / "manifest.json")["links"] if each["cases"])
    assert (link["tries"], link["ok"], link["cases"]) == (tries, is_ok, [shaped])
    assert link["pairs_after"][0]["rtt_ms"] == (2.1 if is_ok else 2.0)


def test_of_many_parties_on_one_link_three_pairs_are_measured():
    pairs = links.probe(installed_party(), links.parse_net("2ms,100Mbit"), 9)
    assert [pair.parties for pair in pairs] == [(0, 1), (1, 2), (2, 3)]
    assert all(pair.rtt_ms >= 2 for pair in pairs)
