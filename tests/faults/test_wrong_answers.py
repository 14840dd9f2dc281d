"""The check of a benchmark's outputs can fail, and a case that fails it gives no sample."""

from support.runs import TINY_AES, experiment, python_command, repetitions, samples

FLIP = {"REPRISE_CHEAT": "and", "REPRISE_CHEATERS": "1"}
FLIP_ONCE = """
import os, sys
honest, flipping, *arguments = sys.argv[1:]
program = flipping if arguments[-1].endswith("-12") else honest
os.execv(program, [program, *arguments])
"""


def test_a_party_that_flips_one_bit_fails_the_run(reprise, tmp_path, cheating_party):
    env = FLIP | {"REPRISE_PARTY": cheating_party}
    done = reprise("run", "araki.table2", "--profile", "smoke", "--out", "out", env=env)
    assert done.returncode == 1
    (line,) = repetitions(tmp_path / "out")
    assert (line["status"], line["records"]) == ("failed", [])
    assert not samples(tmp_path / "out")
    assert reprise("report", "out").returncode == 1


def test_exec_prints_no_summary_of_a_wrong_answer(reprise, cheating_party):
    done = reprise(
        "exec", "araki.aes", "--blocks", 512, env=FLIP | {"REPRISE_PARTY": cheating_party}
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "error: the client (id 3): wrong answer: " in done.stderr
    assert "OpenSSL" in done.stderr


def test_one_wrong_repetition_in_twenty_fails_the_case(reprise, tmp_path, party, cheating_party):
    command = python_command(FLIP_ONCE, str(party), str(cheating_party))
    done = reprise(
        "run", experiment(tmp_path, f"{TINY_AES}{command}repetitions = 20"), "--out", "o", env=FLIP
    )
    assert done.returncode == 1
    assert [line["status"] for line in repetitions(tmp_path / "o")] == ["ok"] * 12 + ["failed"]
    assert not samples(tmp_path / "o")
