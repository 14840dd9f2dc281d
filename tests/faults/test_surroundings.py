"""Ctrl-Z, a full disk and `kill -9`: none of them says anything about a case."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from reprise.cluster.ansible import Answer
from reprise.cluster.sweeps import Collection, Placed
from reprise.runner.diagnosis import diagnose
from reprise.runner.job import JobCase, Launch, Pattern
from reprise.runner.processes import Ending, Exit
from support.processes import busy_roles, children, holds_a_socket, is_alive, wait_for
from support.runs import ENDLESS_AES, experiment, repetitions, samples

METRIC = "metrics.n.pattern = 'n (\\d+)'\n"


def shell(script, *words):
    return f"command = {json.dumps(['sh', '-c', script, 'sh', *words])}\n{METRIC}"


def counts(folder):
    return [row["n"] for row in samples(folder) if row["metric"] == "n"]


@pytest.mark.parametrize("in_time", [True, False])
def test_a_suspended_run_keeps_its_samples(reprise, tmp_path, in_time):
    deadline = 2
    script = "echo $$ > pid; until [ -e gate ]; do sleep 0.02; done; echo n 1"
    text = shell(script, "{listen_fd}") + f"timeout = {deadline}\nrepetitions = 1"
    run = reprise.start("run", experiment(tmp_path, text), "--out", "out")
    role = int(wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text()))
    wait_for(lambda: not holds_a_socket(run.pid))
    run.send_signal(signal.SIGSTOP)
    if not in_time:
        time.sleep(deadline + 0.1)
    (tmp_path / "gate").touch()
    wait_for(lambda: not is_alive(role))
    if in_time:
        time.sleep(deadline)
    run.send_signal(signal.SIGCONT)

    done = reprise.finish(run)
    assert done.returncode == 0, done.stderr
    assert ("suspended, as by Ctrl-Z" in done.stderr) == (not in_time)
    assert (int((tmp_path / "pid").read_text()) == role) == in_time
    assert repetitions(tmp_path / "out")[0]["elapsed_seconds"] < deadline
    assert counts(tmp_path / "out") == ["1"]


@pytest.fixture
def on_a_small_disk(reprise, tmp_path):
    """Runs `reprise` with 256 KiB at tmp_path/small, which no other process sees."""
    (tmp_path / "small").mkdir()

    def run(*command, **env):
        mounted = ["sh", "-c", 'mount -t tmpfs -o size=256k small small && exec "$@"', "sh"]
        return subprocess.run(
            ["unshare", "--map-root-user", "--mount", *mounted, *command],
            cwd=tmp_path,
            env=os.environ | env,
            capture_output=True,
            text=True,
            timeout=120,
        )

    if (trial := run("true")).returncode:
        pytest.skip(f"a small file system cannot be mounted: {trial.stderr}")
    return lambda *words, **env: run(reprise.executable, *words, **env)


def test_a_full_temporary_folder_is_named_and_the_run_resumes(reprise, on_a_small_disk, tmp_path):
    """The last repetition's true value is lost, and its program does not notice."""
    script = 'echo n 1; case "$1" in *-2) head -c 300000 /dev/zero;; esac; echo; echo n 5; true'
    words = ["run", experiment(tmp_path, shell(script, "{run_id}")), "--out", "out"]
    done = on_a_small_disk(*words, TMPDIR=str(tmp_path / "small"))
    assert done.returncode == 1
    assert f"temporary folder {tmp_path / 'small'}: No space left on device" in done.stderr
    assert "To resume: reprise run --out out" in done.stderr
    assert counts(tmp_path / "out") == ["2"]

    assert reprise(*words).returncode == 0
    assert [line["metrics"] for line in repetitions(tmp_path / "out")] == [{"n": 5}] * 3


def test_a_full_run_folder_names_its_file(on_a_small_disk, tmp_path):
    script = "cat /dev/zero > small/filler; echo n 1"
    done = on_a_small_disk("run", experiment(tmp_path, shell(script)), "--out", "small/out")
    assert done.returncode == 1
    assert "small/out/" in done.stderr.partition(": No space left on device")[0]


def test_a_role_that_finds_no_space_does_not_stop_the_other_cases(reprise, tmp_path):
    text = shell('head -c 1 /dev/zero > "$1" && echo n 1', "{file}")
    text += 'sweep.file = ["/dev/full", "/dev/null"]'
    done = reprise("run", experiment(tmp_path, text), "--out", "out")
    assert done.returncode == 1
    assert "a fault of the surroundings left 1 case unfinished" in done.stderr
    assert {line["case"] for line in repetitions(tmp_path / "out")} == {"mine[file=/dev/null]"}


@pytest.mark.parametrize("fault", [{"shortage": "No space left on device"}, {"suspended": True}])
@pytest.mark.parametrize("kind", ["wrong-answer", "timeout"])
def test_no_fault_of_the_surroundings_hides_a_wrong_answer(fault, kind):
    ended = Exit(0, 1, json.dumps({"error": {"kind": kind}}), "", False, False)
    failure = diagnose(Launch([], ["party"]), Ending([ended], [], 1, **fault))
    assert failure.is_setback == (kind == "timeout")


def test_a_full_disk_on_one_host_is_no_failure_of_the_case():
    launch = Launch([], ["party"] * 2, patterns={"n": Pattern("(1)")})
    collection = Collection([Placed(JobCase("c", launch, 1, ""), ["a", "b"])])
    for role, (host, shortage) in enumerate({"a": None, "b": "/tmp: No space left"}.items()):
        ended = vars(Exit(role, 0, "1", "", False, False))
        ending = {"exits": [ended], "late": [], "elapsed_seconds": 1, "shortage": shortage}
        part = {"case": "c", "index": 0, "failed": bool(shortage), "ending": ending}
        collection.add(Answer(host, {"stdout": json.dumps({"parts": [part]})}, None))
    assert not list(collection.successes())
    failure = collection.first_failure()[2].failure
    assert (failure.is_setback, failure.message) == (True, "host b: /tmp: No space left")


@pytest.mark.parametrize("victims", ["reprise", "its group", "all that it started"])
def test_no_key_outlives_a_kill(reprise, tmp_path, victims):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    words = ["run", experiment(tmp_path, ENDLESS_AES + 'tls = "on"'), "--out", "out"]
    if victims == "its group":
        words = ["exec", "araki.aes", "--blocks", 10**9, "--tls", "on"]
    run = subprocess.Popen(
        list(map(str, [reprise.executable, *words])),
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    reprise.started.append(run)
    busy_roles(run)
    keys = list(temporary.rglob("*.key"))
    assert len(keys) == 4
    assert all(b"PRIVATE KEY" in key.read_bytes() for key in keys)

    if victims == "all that it started":
        run.send_signal(signal.SIGSTOP)
        for pid in children(run.pid):
            os.kill(pid, signal.SIGKILL)
    (os.killpg if victims == "its group" else os.kill)(run.pid, signal.SIGKILL)
    run.wait()
    assert not any(map(Path.exists, keys))
    if victims != "all that it started":
        wait_for(lambda: not list(temporary.iterdir()))
