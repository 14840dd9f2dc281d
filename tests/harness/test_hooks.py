"""`setup`, `prepare`, `check`, the placeholders, and the output of a failure."""

import json
import re
import sys
from pathlib import Path

import pytest

from support.runs import (
    TINY_AES,
    TOY_PARTY,
    assert_refused,
    experiment,
    means,
    repetitions,
    samples,
)


def shell(key, script, *words):
    return f"{key} = {json.dumps(['sh', '-ec', script, 'sh', *words])}\n"


def test_setup_runs_once_and_the_hooks_surround_each_repetition(reprise, tmp_path):
    text = (
        'setup = [["sh", "-c", "echo setup {tag} >> log"]]\noptions.tag = "v1"\n'
        + shell("prepare", 'test -z "$(ls $1)"; echo {n} > $1/in; echo "$1" >> log', "{scratch}")
        + shell("command", 'echo $(($(cat "$1/in") + {id}))', "{scratch}")
        + shell("check", "test $(cat $1/party-1.out) = $(({n} + 1))", "{scratch}")
        + "parties = 2\nrepetitions = 2\nsweep.n = [3, 4]"
    )
    path = experiment(tmp_path, text)
    for words in (["run", path, "--dry-run"], ["list", path]):
        assert reprise(*words).returncode == 0
    assert not (tmp_path / "log").exists()
    for _ in range(2):
        assert reprise("run", path, "--out", "out").returncode == 0
    first, *folders = (tmp_path / "log").read_text().splitlines()
    assert first == "setup v1"
    assert len(set(folders)) == len(folders) == 4
    assert not any(Path(folder).exists() for folder in folders)
    assert {row["verified"] for row in samples(tmp_path / "out")} == {"true"}


def test_a_check_that_fails_outranks_a_record_that_says_verified(reprise, tmp_path):
    check = shell("check", "grep -q verified $1/party-0.out; echo not so >&2; exit 3", "{scratch}")
    done = reprise("run", experiment(tmp_path, TINY_AES + check), "--out", "out")
    assert done.returncode == 1
    assert "wrong answer: the check command exited with status 3" in done.stderr
    assert not samples(tmp_path / "out")
    (line,) = repetitions(tmp_path / "out")
    assert (tmp_path / "out" / line["output"] / "check-0.err").read_text() == "not so\n"
    assert '"verified"' in (tmp_path / "out" / line["output"] / "party-0.out").read_text()


@pytest.mark.parametrize("ending", ["exit 1", "exit 0"])
def test_a_failure_shows_the_end_of_the_output_and_keeps_all_of_it(reprise, tmp_path, ending):
    text = shell("command", f"seq 3000000; {ending}") + "metrics.rate.pattern = 'rate: (.*)'"
    done = reprise("run", experiment(tmp_path, text), "--out", "out")
    assert done.returncode == 1
    assert re.search(r"the end of party-0.out:\s+2999991\n.*3000000\n", done.stderr, re.DOTALL)
    kept = tmp_path / re.search(r"all of the output is in (.*)", done.stderr)[1]
    assert (kept / "party-0.out").read_bytes().count(b"\n") == 3_000_000


def test_a_failed_setup_runs_nothing_and_can_be_mended(reprise, tmp_path):
    text = f'task = "toy.sum"\ncommand = ["{sys.executable}", "built.py"]\n'
    path = experiment(tmp_path, text + 'setup = [["cp", "source.py", "built.py"]]')
    assert "once `setup` has run" in reprise("list", path).stdout
    done = reprise("run", path, "--out", "out")
    assert done.returncode == 1
    assert "setup `cp source.py built.py` failed" in done.stderr
    assert "source.py" in next(tmp_path.glob("out/logs/*/setup-0.err")).read_text()
    (tmp_path / "source.py").write_text(TOY_PARTY.read_text())
    assert reprise("run", path, "--out", "out").returncode == 0
    assert means(tmp_path / "out", "seconds") == [2]


def test_setup_may_write_a_tasks_input(reprise, tmp_path):
    text = 'task = "araki.aes"\noptions = { input = "in.txt", output = "out.txt" }\n'
    text += f'setup = [["sh", "-c", "echo {"0" * 32} {"0" * 32} > in.txt"]]\n'
    text += 'check = ["grep", "66e94bd4ef8a2c3b884cfa59ca342b2e", "out.txt"]'
    assert reprise("run", experiment(tmp_path, text), "--repeat", 1).returncode == 0


def test_a_setup_may_not_replace_what_another_built(reprise, tmp_path):
    for name in "ab":
        text = f'setup = [["sh", "-c", "echo {name} > built"]]\ncommand = ["cat", "built"]'
        experiment(tmp_path, text, name)
    assert_refused(reprise("run", "a.toml", "b.toml"), "has replaced built")


def test_a_failed_prepare_starts_no_party(reprise, tmp_path):
    path = experiment(tmp_path, 'prepare = ["false"]\ncommand = ["touch", "ran"]')
    done = reprise("run", path)
    assert (done.returncode, (tmp_path / "ran").exists()) == (1, False)
    assert "the prepare command exited with status 1" in done.stderr


def test_every_party_is_told_the_same_addresses_and_an_option_wins(reprise, tmp_path):
    words = ["{host}:{port}", "{host1}:{port1}", ["{each}={each_host}:{each_port}"], "{scratch}"]
    text = shell("command", 'echo "$@" $(cat {peers}) > said-{id}', *words)
    text += 'parties = 2\noptions.scratch = "mine"\npeers_line = "P{each}@{each_port}"'
    assert reprise("run", experiment(tmp_path, text), "--repeat", 1).returncode == 0
    (zero, *rest), (one, *same) = ((tmp_path / f"said-{i}").read_text().split() for i in (0, 1))
    ports = [f"P{i}@{address.partition(':')[2]}" for i, address in enumerate([zero, one])]
    assert rest == same == [one, f"0={zero}", f"1={one}", "mine", *ports]
