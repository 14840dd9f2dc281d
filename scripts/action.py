"""The two steps of action.yml. Usage: action.py measure|comment

Inputs come in the environment, and no shell reads them.
"""

import hashlib
import itertools
import json
import os
import secrets
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from reprise import git

TABLE = "comparison.md"
UNDECIDED = 4
PAGE = 100
# GitHub refuses a comment of more than 65,536 characters.
LONGEST_COMMENT = 60_000
ACTIONS_BOT = "github-actions[bot]"


def given(name: str) -> str:
    return os.environ.get(name, "")


def append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(text)


def regress(base: str, out: Path) -> int:
    try:
        names, options = (shlex.split(given(f"REPRISE_{n}")) for n in ("EXPERIMENTS", "ARGUMENTS"))
    except ValueError as error:
        print(f"error: in `experiments` or `arguments`: {error}")
        return 2
    if (
        git.answer(Path(), "rev-parse", "--verify", "--end-of-options", f"{base}^{{commit}}")
        is None
    ):
        # actions/checkout fetches one commit. If this fails too, regress says what to do.
        depth = ["--depth=1"] * (
            git.answer(Path(), "rev-parse", "--is-shallow-repository") == "true"
        )
        if git.answer(Path(), "fetch", "--no-tags", *depth, "--", "origin", base) is not None:
            base = git.git(Path(), "rev-parse", "FETCH_HEAD")
    reprise = Path(sys.executable).with_name("reprise")
    words = [str(reprise), "regress", f"--base={base}", f"--out={out}", *options, "--", *names]
    return subprocess.run(words, stderr=subprocess.STDOUT, check=False).returncode


def measure() -> int:
    if not given("REPRISE_BASE").strip("0"):
        print("::notice::There is no base to compare with, as for a branch's first push.")
        return 0
    out = Path(tempfile.mkdtemp(prefix="reprise-", dir=given("RUNNER_TEMP") or None))
    # A line of a program's output that starts with :: would be a command to the runner.
    word = secrets.token_hex(16)
    print(f"::stop-commands::{word}", flush=True)
    status = regress(given("REPRISE_BASE"), out)
    print(f"\n::{word}::")
    if not (out / TABLE).exists():
        (out / TABLE).write_text("# Nothing was compared\n\nThe job's log says why.\n")
    append("GITHUB_STEP_SUMMARY", (out / TABLE).read_text("utf-8"))
    append("GITHUB_OUTPUT", f"status={status}\nfolder={out}\n")
    if status == UNDECIDED:
        print("::warning::Nothing could be decided. The summary says why.")
    return 0 if status == UNDECIDED else status


def api(method: str, path: str, body: object = None) -> Any:
    headers = {
        "Authorization": f"Bearer {given('REPRISE_TOKEN')}",
        "Accept": "application/vnd.github+json",
        "Content-Type": "application/json",
    }
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"{os.environ['GITHUB_API_URL']}/{path}", data, headers, method=method)
    with urlopen(request, timeout=60) as reply:
        return json.load(reply)


def own_comment(comments: str, marker: str) -> int | None:
    """Anybody can write the marker, so the author counts too."""
    try:
        author = api("GET", "user")["login"]
    except OSError:  # A workflow's own token has no user.
        author = ACTIONS_BOT
    for page in itertools.count(1):
        found = api("GET", f"{comments}?per_page={PAGE}&page={page}")
        for each in found:
            if (each["user"] or {}).get("login") == author and each["body"].startswith(marker):
                return int(each["id"])
        if len(found) < PAGE:
            break
    return None


def comment() -> int:
    request = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()).get("pull_request")
    repository = given("GITHUB_REPOSITORY")
    if not request or not given("REPRISE_TOKEN"):
        return 0
    is_fork = (request["head"]["repo"] or {}).get("full_name") != repository
    if is_fork or given("GITHUB_ACTOR") == "dependabot[bot]":
        print("This pull request's token cannot write, so the table is only in the job's summary.")
        return 0

    # Each use of the Action has a comment of its own.
    use = ("GITHUB_WORKFLOW", "GITHUB_JOB", "REPRISE_EXPERIMENTS", "REPRISE_ARGUMENTS")
    marker = (
        f"<!-- reprise {hashlib.sha256(repr([*map(given, use)]).encode()).hexdigest()[:12]} -->"
    )
    table = Path(given("REPRISE_FOLDER"), TABLE).read_text("utf-8")
    if len(table) > LONGEST_COMMENT:
        table = table[:LONGEST_COMMENT].rpartition("\n")[0] + "\n\nThe job's summary has the rest."
    body = {"body": f"{marker}\n{table}"}
    issues = f"repos/{repository}/issues"
    comments = f"{issues}/{request['number']}/comments"
    try:
        if earlier := own_comment(comments, marker):
            api("PATCH", f"{issues}/comments/{earlier}", body)
        else:
            api("POST", comments, body)
    except OSError as error:
        print(f"::warning::No comment was written ({error}). It needs `pull-requests: write`.")
    return 0


if __name__ == "__main__":
    if given("GITHUB_EVENT_NAME") == "pull_request_target":
        sys.exit("error: this builds and runs the pull request, so use the event pull_request")
    sys.exit({"measure": measure, "comment": comment}[sys.argv[1]]())
