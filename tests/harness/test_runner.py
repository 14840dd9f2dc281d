import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reprise import runner
from reprise.runner.job import JobCase, Launch, Pattern, save_job
from reprise.runner.journal import Journal, OtherKernelError
from reprise.runner.sweep import run_once
from reprise.runner.template import each_party, fill
from support.processes import is_alive, wait_for
from support.runs import TOY_PARTY, repetitions

RATE = {"rate": Pattern(r"rate: (\S+)", "sum")}
PHASE = {"name": "p", "timed": True, "seconds": 1, "cpu_seconds": 1, "rounds": 1}
COUNTERS = {"bytes_sent": 1, "bytes_received": 1, "wire_bytes": 1}
RECORD = {"task": "t", "id": 0, "phases": [PHASE | COUNTERS], "peak_rss_bytes": 1}


def run(*scripts, **fields):
    """Runs one script for each party."""
    chooser = "import sys; exec(sys.argv[2 + int(sys.argv[1])])"
    command = [sys.executable, "-S", "-c", chooser, "{id}", *scripts]
    return run_once(Launch(command, ["party"] * len(scripts), values={}, **fields), "run")


def printing(document):
    return f"print({json.dumps(document)!r})"


def failing(kind):
    return f"{printing({'error': {'kind': kind, 'message': kind}})}; sys.exit(1)"


def test_a_copy_of_the_runner_works_alone_and_starts_only_its_own_roles(tmp_path):
    shutil.copytree(Path(runner.__file__).parent, tmp_path / "runner")
    launch = Launch([sys.executable, str(TOY_PARTY)], ["party"] * 2, ids=[1], peers="peers.txt")
    save_job([JobCase("case", launch, 2, "run")], tmp_path / "job.json")
    command = [sys.executable, "-S", "-E", "-m", "runner", "job.json", "records.jsonl"]
    for _ in range(2):
        subprocess.run(command, cwd=tmp_path, check=True)
    lines = repetitions(tmp_path)
    assert [(line["index"], [each["id"] for each in line["records"]]) for line in lines] == [
        (0, [1]),
        (1, [1]),
    ]


def test_the_root_cause_comes_first_whichever_role_ends_first(tmp_path):
    sign = "import os; os.symlink(f'/proc/{os.getpid()}', sys.argv[1])\n"
    crash_last = (
        "import os, time\n"
        "while not all(os.path.islink(i) and not os.path.exists(i) for i in '01'):\n"
        "    time.sleep(.01)\n"
        "os.kill(os.getpid(), 15)"
    )
    outcome = run(sign + failing("peer-lost"), sign + failing("protocol"), crash_last, cwd=tmp_path)
    assert outcome.failure.message.splitlines() == [
        "party 2 was killed by signal 15 (SIGTERM)",
        "party 1: protocol",
        "party 0: peer-lost",
    ]


def test_a_role_that_ignores_a_failure_is_ended_and_not_blamed():
    outcome = run("sys.exit('no licence')", "import time; time.sleep(600)")
    assert outcome.failure.message == "party 0 exited with status 1, after printing: no licence"


def test_a_deadline_ends_a_hang():
    outcome = run("import time; time.sleep(600)", deadline_seconds=0.2)
    assert outcome.failure.message == "the deadline of 0.2 s passed before the end of party 0"


def test_a_role_leaves_no_child_behind():
    script = "import subprocess; print('rate:', subprocess.Popen(['sleep', '600']).pid)"
    child = int(run(script, patterns=RATE).metrics["rate"])
    wait_for(lambda: not is_alive(child), seconds=10)


def test_each_roles_last_match_counts():
    noisy = "print('x' * 10**6); print('rate: 1'); print('rate: 2.5')"
    outcome = run(noisy, "pass", "print('rate: 1e3', file=sys.stderr)", patterns=RATE)
    assert outcome.metrics == {"rate": 1002.5}


@pytest.mark.parametrize("output", ["", "rate: fast", "rate: nan"])
def test_a_missing_value_is_not_a_zero(output):
    outcome = run(f"print({output!r})", patterns=RATE)
    assert "the metric rate" in outcome.failure.message
    assert not outcome.metrics


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (RECORD | {"phases": [PHASE]}, "without `bytes_sent`"),
        (RECORD | {"peak_rss_bytes": -1}, "bad `peak_rss_bytes`"),
        (RECORD | {"metrics": {"m": None}}, "not a finite number"),
        (RECORD | {"metrics": {"m": 10**400}}, "not a finite number"),
        (RECORD | {"peak_rss_bytes": 10**400}, "bad `peak_rss_bytes`"),
        (RECORD | {"verified": False}, "failed its check"),
        (RECORD | {"id": 3}, "the record of id 3"),
        (RECORD | {"format": 2}, "format 2"),
    ],
)
def test_a_bad_record_fails_the_repetition(record, message):
    assert run(printing(RECORD)).records == [RECORD]
    assert message in run(printing(record)).failure.message


@pytest.mark.parametrize("output", ["", "done", '{"verified": true, "phases": {"offline": 3}}'])
def test_a_command_need_print_no_record(output):
    outcome = run(f"print({output!r})")
    assert (outcome.failure, outcome.records) == (None, [])
    assert outcome.observed["process.seconds"] > 0


def test_a_record_that_is_cut_short_or_that_one_party_lacks_is_an_error():
    assert "printed no record" in run(f"print({json.dumps(RECORD)[:-9]!r})").failure.message
    assert "party 1 printed no record" in run(printing(RECORD), "pass").failure.message


def test_children_count_in_the_cpu_time_and_memory_even_if_nobody_waits_for_them():
    child = "import time; b = b'x' * (80 << 20)\nwhile time.process_time() < 0.3: pass"
    script = (
        "import subprocess as s\n"
        f"s.Popen([sys.executable, '-S', '-c', {child!r}], stdout=s.PIPE).stdout.read()"
    )
    observed = run(script, script).observed
    assert observed["process.cpu_seconds"] >= 0.6
    assert 80 << 20 < observed["process.peak_rss_bytes"] < 120 << 20
    assert run("pass").observed["process.peak_rss_bytes"] < 20 << 20, "not the runner's own"


def test_a_list_is_repeated_for_each_party():
    parties = each_party(["a:1", "[::1]:2"])
    words = fill(["x", ["-P{each}", "{each_host}:{each_port}", "{each_host}"]], {}, parties)
    assert words == ["x", "-P0", "a:1", "a", "-P1", "[::1]:2", "::1"]


def test_values_are_never_read_as_templates():
    values = {"id": "0", "my-name": "{id}"}
    assert fill(["{my_name}/{id}", "{{id}}", "{1}"], values) == ["{id}/0", "{id}", "{1}"]


@pytest.mark.parametrize(("cut", "kept"), [(0, 2), (1, 2), (9, 1)])
def test_the_journal_drops_only_a_line_that_was_cut_short(tmp_path, cut, kept):
    lines = [{"case": "c", "index": index, "status": "ok"} for index in range(3)]
    text = "".join(json.dumps(line) + "\n" for line in lines[:2])
    (tmp_path / "records.jsonl").write_text(text[: len(text) - cut])
    with Journal(tmp_path / "records.jsonl") as journal:
        assert journal.has_finished("c", 1) == (kept == 2)
        journal.append(lines[2])
    assert repetitions(tmp_path) == [*lines[:kept], lines[2]]


def test_roles_start_without_the_fork_hooks_that_can_swallow_a_ctrl_c():
    hooks_run = []
    os.register_at_fork(after_in_parent=lambda: hooks_run.append("after a fork"))
    assert run(printing(RECORD)).records
    assert not hooks_run


@pytest.mark.parametrize("depth", [300, 200_000])
def test_a_record_is_not_nested_without_end(depth):
    start = json.dumps(RECORD)[:-1] + ', "details": {"a": '
    outcome = run(f"print({start!r} + '[' * {depth} + ']' * {depth} + '}}}}')")
    assert "nested deeper than the limit of 200" in outcome.failure.message


def test_a_roles_warnings_are_kept_with_its_record():
    script = "print('note\\nwarning: a spent pad\\nwarning: a spent pad', file=sys.stderr)\n"
    assert run(script + printing(RECORD)).warnings == ["party 0: a spent pad"]


def test_the_journal_takes_no_other_kernel_than_it_holds(tmp_path):
    """On a cluster, only a host's records tell which kernel it has."""

    def line(index, kernel):
        return {"case": "c", "index": index, "status": "ok", "records": [{"kernel": kernel}]}

    for index in range(2):
        with Journal(tmp_path / "records.jsonl") as journal:
            journal.append(line(index, "vaes"))
    with (
        Journal(tmp_path / "records.jsonl") as journal,
        pytest.raises(OtherKernelError, match="ran on the kernel vaes, not avx2"),
    ):
        journal.append(line(2, "avx2"))
    assert len(repetitions(tmp_path)) == 2
