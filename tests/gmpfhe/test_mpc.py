"""The MPC's building blocks through the command line."""

import json

import pytest


def run(reprise, task, *options):
    done = reprise("exec", f"gmpfhe.{task}", *options)
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    assert summary["verified"] is True
    return summary


@pytest.mark.parametrize("variant", ["paper", "best"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["tuples", "--kind", "z3", "--count", 100],
        # More than one round holds.
        ["tuples", "--kind", "zq", "--count", 17_000],
        ["tuples", "--kind", "z2", "--count", 1_048_576],
        ["sample-weight", "--length", 2, "--weight", 1],
        ["convert", "--conversion", "z3-to-zq", "--count", 1, "--prime-bits", 8],
    ],
    ids=lambda arguments: "-".join(map(str, arguments[:3])),
)
def test_edge_sizes_are_verified(reprise, arguments, variant):
    run(reprise, *arguments, "--variant", variant)


def test_sampling_traffic_grows_with_the_number_of_peers(reprise):
    sent = [
        max(run(reprise, "sample-gaussian", "--count", 256, "--parties", parties)["bytes_sent"])
        for parties in (2, 4)
    ]
    assert sent[1] == pytest.approx(3 * sent[0], rel=0.01)


def test_the_papers_samplers_do_the_work_that_it_prints(reprise):
    """Figure 2 has a comparator for each threshold, and Figure 3 an equality for each place."""
    gates = [
        run(reprise, "sample-gaussian", "--count", 64, "--variant", variant)["metrics"]
        for variant in ("paper", "best")
    ]
    assert gates[0]["and_gates_per_sample"] > 20 * 38 > 5 * gates[1]["and_gates_per_sample"]

    def four_swaps(length):
        runs = [run(reprise, "sample-weight", "--length", length, "--weight", w) for w in (4, 8)]
        return max(runs[1]["bytes_sent"]) - max(runs[0]["bytes_sent"])

    # In each swap, a place costs as many ANDs as its index has bits.
    assert four_swaps(8192) / four_swaps(2048) == pytest.approx(4 * 13 / 11, rel=0.03)


def test_a_weight_that_fills_the_vector_is_refused(reprise):
    done = reprise("exec", "gmpfhe.sample-weight", "--length", 64)
    assert done.returncode == 2
    assert "--weight must be below --length" in done.stderr


def test_silent_ot_names_its_lpn_set(reprise):
    metrics = run(reprise, "tuples", "--count", 64, "--variant", "best")["metrics"]
    assert [metrics[f"lpn_{name}"] for name in ("dimension", "trees", "depth")] == [2**18, 3800, 11]
    assert "lpn_trees" not in run(reprise, "tuples", "--count", 64)["metrics"]
