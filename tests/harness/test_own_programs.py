import json
import re

from support.runs import TOY, document, experiment, means, python_command, repetitions, samples


def test_a_program_that_keeps_the_contract_is_run_like_ours(reprise, tmp_path):
    (tmp_path / "mine").mkdir()
    path = experiment(tmp_path / "mine", TOY + 'options.log = "log.txt"\nsweep.size = [1, 2]')
    assert reprise("run", path, "--out", "out", "--repeat", 2).returncode == 0
    assert means(tmp_path / "out", "seconds") == [2, 2]
    assert means(tmp_path / "out", "precision_bits") == [19, 19]
    assert (tmp_path / "mine/log.txt").read_text() == "1 0\n1 1\n2 0\n2 1\n"


def test_any_command_is_read_with_patterns_and_labelled_unverified(reprise, tmp_path):
    (tmp_path / "mine").mkdir()
    script = tmp_path / "mine/bench"
    script.write_text('#!/bin/sh\n[ "$1" != 0 ] || echo "rate: $(($(wc -l < "$2") * $3))"\n')
    script.chmod(0o755)
    text = r"""
        command = ["./bench", "{id}", "{peers}", "{threads}"]
        parties = 3
        plot_with = "araki.table2"
        sweep.threads = [1, 2]
        metrics.blocks_per_second = { pattern = 'rate: (\S+)', unit = "1/s" }
    """
    assert reprise("run", experiment(script.parent, text), "--out", "out").returncode == 0
    assert means(tmp_path / "out", "blocks_per_second") == [3, 6]
    assert document(tmp_path / "out/plan.json")["experiments"][-1]["verified"] is False
    assert "unverified" in (tmp_path / "out/report.html").read_text()


def test_names_stay_text_and_never_meet_a_shell(reprise, tmp_path):
    label = "$(touch hit); `touch hit` <script>[/red] {id}"
    command = python_command("import sys; print('length', len(sys.argv[1]))", "{label}")
    text = f"{command}sweep.label = [{json.dumps(label)}]\nmetrics.n.pattern = 'length (.+)'"
    done = reprise("run", experiment(tmp_path, text), "--out", "out", "--repeat", 1)
    assert done.returncode == 0
    assert label in done.stderr
    assert repetitions(tmp_path / "out")[0]["metrics"] == {"n": len(label)}
    assert not (tmp_path / "hit").exists()
    assert "<script>[" not in (tmp_path / "out/report.html").read_text()


def test_a_failed_case_does_not_stop_the_others(reprise, tmp_path):
    command = python_command("import sys; print('n', 1); sys.exit(int(sys.argv[1]))", "{status}")
    text = f"{command}sweep.status = [3, 0]\nmetrics.n.pattern = 'n (.+)'"
    done = reprise("run", experiment(tmp_path, text), "--out", "out")
    assert done.returncode == 1
    assert "party 0 exited with status 3" in done.stderr
    assert [line["status"] for line in repetitions(tmp_path / "out")] == ["failed", *["ok"] * 3]


def test_values_that_python_takes_for_equal_are_cases_of_their_own(reprise, tmp_path):
    text = 'command = ["echo", "n 1", "{x}"]\nmetrics.n.pattern = "n (1)"\nrepetitions = 1\n'
    path = experiment(tmp_path, text + "sweep.x = [0, false, 1, true, 1.0]")
    assert reprise("run", path, "--out", "out").returncode == 0
    values = ["0", "false", "1", "true", "1.0"]
    found = [row for row in samples(tmp_path / "out") if row["metric"] == "n"]
    assert [row["parameters"] for row in found] == [f"x={x}" for x in values]
    (plot,) = (tmp_path / "out/plots").glob("*.svg")
    assert re.findall(r">([\w.]+)</text>", plot.read_text())[:5] == values


def test_no_control_byte_reaches_the_terminal(reprise, tmp_path):
    command = python_command("import sys; sys.exit('\\a\\x9b' + sys.argv[1])", "{x}")
    path = experiment(tmp_path, command + 'title = "\\u001bc"\nsweep.x = ["\\u001b[2J\\u202e"]')
    for words in (["run", path, "--dry-run"], ["run", path], ["list", path]):
        done = reprise(*words)
        assert "\\x1b" in done.stdout + done.stderr
        assert not re.search("[\a\x1b\x9b\u202e]", done.stdout + done.stderr)
