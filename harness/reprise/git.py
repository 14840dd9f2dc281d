"""Asks git about a repository."""

import os
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from reprise.errors import UsageError
from reprise.runner.output import last_line
from reprise_analysis.models.run import Repository

# A hook of git's has these set, and they would lead every call to that hook's repository.
HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(UsageError):
    pass


def git(folder: Path, *words: str | Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name not in HOOK_VARIABLES}
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", "-C", folder, *words],
            env=environment | {"GIT_TERMINAL_PROMPT": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    except FileNotFoundError as error:
        raise GitError("git is not installed") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace")
        causes = (line for line in said.splitlines() if line.startswith("fatal: "))
        raise GitError(next(causes, last_line(said)).removeprefix("fatal: "))
    return os.fsdecode(done.stdout).removesuffix("\n")


def answer(folder: Path, *words: str | Path) -> str | None:
    """None if git refuses."""
    with suppress(GitError):
        return git(folder, *words)
    return None


def top_of(folder: Path) -> Path | None:
    top = answer(folder, "rev-parse", "--show-toplevel")
    return Path(top) if top else None


def is_shallow(top: Path) -> bool:
    return git(top, "rev-parse", "--is-shallow-repository") == "true"


def resolve(top: Path, ref: str, option: str) -> str:
    if commit := answer(top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"):
        return commit
    problem = f"{option}: this checkout has no commit {ref!r}"
    if is_shallow(top):
        problem += (
            ". It is a shallow clone: `git fetch --unshallow` fetches its history, and "
            "`git fetch origin BRANCH:refs/remotes/origin/BRANCH` another branch. "
            "For actions/checkout, set `fetch-depth: 0`"
        )
    raise GitError(problem)


def is_dirty(top: Path) -> bool:
    return bool(git(top, "status", "--porcelain", "--untracked-files=no"))


def describe(top: Path, commit: str | None = None) -> Repository:
    """Of that commit, or else of the working tree."""
    shown = git(top, "log", "-1", "--no-show-signature", "--format=%H %ct", commit or "HEAD", "--")
    name, seconds = shown.split()
    return Repository(
        name=os.fsencode(top.name).decode(errors="replace"),
        commit=name,
        dirty=commit is None and is_dirty(top),
        committed=datetime.fromtimestamp(int(seconds), UTC).isoformat(),
        depth=None if is_shallow(top) else int(git(top, "rev-list", "--count", name, "--")),
    )
