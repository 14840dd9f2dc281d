import json
import subprocess

import pytest


@pytest.fixture
def role(party, tmp_path):
    """Runs a task of one role. It skips the harness, whose start takes longer than most of them."""
    (tmp_path / "peers").write_text("127.0.0.1:1\n")

    def run(task, *options, refused=None):
        command = [party, f"hss.{task}", "--id", 0, "--peers", "peers", *options]
        done = subprocess.run(list(map(str, command)), cwd=tmp_path, capture_output=True, text=True)
        assert done.stdout, done.stderr
        record = json.loads(done.stdout)
        if refused is None:
            assert done.returncode == 0, done.stdout
        else:
            assert done.returncode == 2
            assert refused in record["error"]["message"]
            assert not (tmp_path / "refused").exists()
        return record.get("metrics")

    return run


@pytest.fixture
def task(reprise):
    """Runs all roles of a task."""

    def run(name, *options, env=None):
        done = reprise("exec", f"hss.{name}", *options, env=env)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run
