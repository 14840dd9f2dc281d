"""`reprise baseline`, on the toy party, and on the real one under callgrind."""

import shutil
from pathlib import Path

import pytest

from reprise.regression.instructions import own_instructions
from reprise_analysis.models.baseline import InstructionBaseline
from reprise_analysis.models.run import load_model
from support.runs import assert_refused, document, experiment
from support.versions import BY_CHANCE, CRASH, ONE_BYTE_LESS, ONE_BYTE_MORE, write_toy

SAMPLES = Path(__file__).parents[1] / "samples"
SMALL = "araki.multiply"


@pytest.fixture
def gate(reprise, tmp_path):
    def run(*changes, words=(), keys=""):
        write_toy(tmp_path / "toy", *changes)
        file = experiment(tmp_path, f'task = "toy.sum"\ncommand = ["./toy"]\n{keys}')
        return reprise("baseline", file, "--dir", "base", *words)

    return run


def stored(tmp_path):
    return document(tmp_path / "base/traffic.json")["cases"]["mine"]


def test_one_byte_either_way_fails_until_it_is_accepted(gate, tmp_path):
    assert_refused(gate(), "make baseline")
    assert gate(words=["--update"]).returncode == 0
    assert stored(tmp_path)["bytes_sent"] == 200
    assert gate().returncode == 0

    more = gate(ONE_BYTE_MORE)
    assert more.returncode == 3
    assert "mine bytes_sent 200 201 +1 (+0.50%) regressed" in " ".join(more.stdout.split())
    assert "`make baseline` accepts it" in more.stderr
    assert gate(ONE_BYTE_LESS).returncode == 3
    assert gate(ONE_BYTE_MORE, words=["--update"]).returncode == 0
    assert gate(ONE_BYTE_MORE).returncode == 0


def test_a_crash_fails_and_is_never_accepted(gate, tmp_path):
    gate(words=["--update"])
    before = stored(tmp_path)
    assert gate(CRASH).returncode == 1
    assert gate(CRASH, words=["--update"]).returncode == 1
    assert stored(tmp_path) == before


def test_what_varies_is_found_by_repeating_and_the_rest_stays_exact(gate, tmp_path):
    gate(BY_CHANCE, words=["--update"])
    assert (stored(tmp_path)["bytes_sent"], stored(tmp_path)["rounds"]) == (None, 1)
    assert gate(BY_CHANCE).returncode == 0
    assert gate(BY_CHANCE, ('"rounds": 1', '"rounds": 2')).returncode == 3


def test_an_experiment_may_say_what_varies(gate, tmp_path):
    gate(words=["--update"], keys='varies = ["rounds"]')
    assert (stored(tmp_path)["bytes_sent"], stored(tmp_path)["rounds"]) == (200, None)
    assert gate(ONE_BYTE_MORE, keys='varies = ["sum.bytes"]').returncode != 3
    assert gate(ONE_BYTE_MORE, keys='varies = ["other.bytes"]').returncode == 3
    assert_refused(gate(keys='varies = ["time"]'), "varies", "'bytes' or 'rounds'")


def test_a_baseline_of_format_1_is_read_and_a_new_case_fails(gate, tmp_path):
    shutil.copytree(SAMPLES / "baseline-v1", tmp_path / "base")
    assert gate().returncode == 0
    done = gate(keys="sweep.size = [1]")
    assert done.returncode == 1
    assert "the baseline does not have this case" in done.stdout
    (tmp_path / "base/traffic.json").write_text('{"format": 2}')
    assert_refused(gate(), "traffic.json: format 2 is newer")


def test_a_vanished_case_fails(reprise, tmp_path):
    write_toy(tmp_path / "toy")
    shutil.copytree(SAMPLES / "baseline-v1", tmp_path / "base")
    done = reprise("baseline", "--dir", "base", env={"REPRISE_PARTY": tmp_path / "toy"})
    assert done.returncode == 1
    assert "the case has vanished" in done.stdout


def test_callees_polling_and_shared_libraries_are_left_out():
    lines = """
ob=/bin/reprise-party
fn=kernel()
0 70
cob=/lib/libc.so.6
cfn=memcpy
calls=1 0
0 500
0 30
fn=reprise::net::Mesh::pump()
0 9
ob=/lib/libc.so.6
fn=memcpy
0 500
"""
    assert own_instructions(lines.splitlines()) == {"kernel()": 100}


@pytest.mark.skipif(not shutil.which("valgrind"), reason="valgrind is not installed")
def test_instructions_follow_the_work_of_a_real_kernel(reprise, tmp_path):
    def gate(count, *words):
        text = f'task = "araki.multiply"\noptions = {{ count = {count}, ring = "prime" }}'
        experiment(tmp_path, text, "kernel")
        return reprise("baseline", SMALL, "--dir", "base", "--kernels", ".", *words)

    assert gate(20000, "--update").returncode == 0
    (path,) = (tmp_path / "base").glob("instructions-*.json")
    assert gate(20000).returncode == 0
    slower = gate(25000)
    assert slower.returncode == 3
    (row,) = (line.split() for line in slower.stdout.splitlines() if line.startswith("kernel"))
    was, now = (int(word.replace(",", "")) for word in row[2:4])
    assert was == document(path)["kernels"]["kernel"]["instructions"]
    assert now / was == pytest.approx(1.25, abs=0.02)

    path.rename(path.with_name("instructions-of-another-compiler.json"))
    done = gate(25000)
    assert done.returncode == 0
    assert "there is no baseline for" in done.stdout


def test_instruction_counts_of_format_1_are_read():
    path = SAMPLES / "baseline-v1/instructions-x86_64-gnu-12.2.0.json"
    assert load_model(InstructionBaseline, path).kernels["kernel"].instructions == 1000
