import shutil
from pathlib import Path

import pytest

from support.runs import samples

PEERS = Path(__file__).parents[2] / "examples/peers"


def test_a_peer_that_needs_a_build_says_how_to_name_it(reprise):
    done = reprise("list", PEERS)
    assert done.returncode == 0, done.stderr
    assert "not run: needs --set mp-spdz=PATH" in done.stdout
    absent = reprise("run", PEERS, "--set", "maestro=absent", "--dry-run")
    assert "maestro: there is no absent" in absent.stderr


@pytest.mark.large
def test_mpyc_is_set_up_checked_and_compared(reprise, switch, tmp_path):
    shutil.copytree(PEERS, tmp_path / "peers", ignore=shutil.ignore_patterns("build"))
    done = reprise("run", "peers:peers.multiply-*", "--profile", "smoke", "--out", "out")
    assert done.returncode == 0, done.stderr
    counted = [row for row in samples(tmp_path / "out") if row["metric"].startswith("network.")]
    assert {row["experiment"] for row in counted} == {"peers.multiply-mpyc", "peers.multiply-ours"}
    assert all(row["verified"] == "true" and float(row["mean"]) > 0 for row in counted)
    table = (tmp_path / "out/tables/peers-multiply.tex").read_text()
    assert "MPyC 0.11 (passive minority) & 0." in table
