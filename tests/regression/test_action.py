"""scripts/action.py, against a mock of GitHub's API on loopback. It has not run on GitHub."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from support.repositories import commit_files, git

ROOT = Path(__file__).parents[2]
BOT = {"login": "github-actions[bot]"}


class Api(BaseHTTPRequestHandler):
    def answer(self):
        server, (path, _, query) = self.server, self.path.partition("?")
        server.calls.append(self.command)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        is_allowed = self.headers["Authorization"] == "Bearer writer" or self.command == "GET"
        status, reply = (200 if is_allowed and path != "/user" else 403), {}
        if status == 200 and self.command == "PATCH":
            server.comments[int(path.removeprefix("/repos/o/r/issues/comments/")) - 1] |= body
        elif status == 200:
            assert path == "/repos/o/r/issues/7/comments"
            if self.command == "POST":
                server.comments.append({"id": len(server.comments) + 1, "user": BOT} | body)
            else:
                page = int(query.rpartition("page=")[2])
                reply = server.comments[100 * (page - 1) : 100 * page]
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def api():
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.comments, server.calls = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def step(api, tmp_path):
    def run(name, cwd=tmp_path, head="o/r", **changes):
        event = {"pull_request": {"number": 7, "head": {"repo": {"full_name": head}}}}
        (tmp_path / "event.json").write_text(json.dumps(event))
        environment = {
            "GITHUB_API_URL": f"http://127.0.0.1:{api.server_port}",
            "GITHUB_EVENT_NAME": "pull_request",
            "GITHUB_EVENT_PATH": tmp_path / "event.json",
            "GITHUB_REPOSITORY": "o/r",
            "GITHUB_STEP_SUMMARY": tmp_path / "summary",
            "GITHUB_OUTPUT": tmp_path / "outputs",
            "RUNNER_TEMP": tmp_path,
            "REPRISE_FOLDER": tmp_path,
            "REPRISE_TOKEN": "writer",
            "no_proxy": "127.0.0.1",
        }
        done = subprocess.run(
            [sys.executable, "-I", ROOT / "scripts/action.py", name],
            env=os.environ | {k: str(v) for k, v in (environment | changes).items()},
            cwd=cwd,
            capture_output=True,
            text=True,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


def test_a_shallow_checkout_is_held_against_its_base_and_names_stay_text(step, theirs, tmp_path):
    base, name = git(theirs, "rev-parse", "HEAD"), "bench/$(touch hit) @all [x](y)|<b>.toml"
    git(theirs, "mv", "bench/talk.toml", name)
    commit_files(theirs, size=1001)
    git(tmp_path, "clone", "--quiet", "--depth=1", theirs.as_uri(), "checkout")
    done = step(
        "measure", tmp_path / "checkout", REPRISE_BASE=base, REPRISE_EXPERIMENTS=f"'{name}'"
    )
    assert done.returncode == 3, done.stdout
    first, *_, last = done.stdout.splitlines()
    assert last == f"::{first.removeprefix('::stop-commands::')}::"
    summary = (tmp_path / "summary").read_text()
    assert summary.startswith("# Regression")
    assert r"\$(touch hit) \@all \[x\](y)\|&lt;b&gt; | network.bytes_sent_total | 1,001" in summary
    assert not list(tmp_path.rglob("hit"))
    assert (tmp_path / "outputs").read_text().startswith("status=3\nfolder=")


def test_one_comment_is_kept_up_to_date_and_a_strangers_is_left_alone(step, api, tmp_path):
    (tmp_path / "comparison.md").write_text("first")
    step("comment")
    (own,) = api.comments
    api.comments[:] = [own | {"id": i + 1, "user": {"login": "stranger"}} for i in range(100)]
    step("comment")
    (tmp_path / "comparison.md").write_text("second")
    assert step("comment").returncode == 0
    assert [each["body"].split()[-1] for each in api.comments] == ["first"] * 100 + ["second"]


def test_without_a_token_that_can_write_the_summary_is_enough(step, api, tmp_path):
    (tmp_path / "comparison.md").write_text("table")
    assert step("comment", head="fork/r").returncode == 0
    assert step("comment", GITHUB_ACTOR="dependabot[bot]").returncode == 0
    assert not api.calls
    done = step("comment", REPRISE_TOKEN="reader")
    assert (done.returncode, "pull-requests: write" in done.stdout, api.comments) == (0, True, [])


def test_pull_request_target_is_refused(step):
    done = step("measure", GITHUB_EVENT_NAME="pull_request_target")
    assert (done.returncode, "use the event pull_request" in done.stderr) == (1, True)


def test_no_expression_reaches_a_shell_and_only_the_comment_gets_the_token():
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    assert not any("${{" in each.get("run", "") for each in steps)
    assert ["inputs.token" in str(each) for each in steps] == [False] * (len(steps) - 1) + [True]
