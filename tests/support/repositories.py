"""Git repositories that a test makes."""

import json
import subprocess
import sys

from support.runs import TALKER


def git(folder, *words):
    who = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    command = ["git", *who, "-c", "protocol.file.allow=always", *map(str, words)]
    return subprocess.check_output(command, cwd=folder, text=True).strip()


def commit_files(folder, message="A change", **files):
    for name, text in files.items():
        (folder / name).write_text(str(text))
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", message)
    return git(folder, "rev-parse", "HEAD")


def library(folder, log):
    """Somebody's repository, whose parties send as many bytes as its file `size` says.

    Each build adds a line to `log`, and fails if there is a file `broken`.
    """
    (folder / "bench").mkdir(parents=True)
    git(folder, "init", "--quiet")
    build = f"cd ..; echo built >> {log}; test ! -e broken; mkdir -p build; cp size build"
    run = f'exec {sys.executable} -S ../talker.py tcp {{id}} {{host0}} "$(cat ../build/size)"'
    keys = {"setup": [["sh", "-ec", build]], "command": ["sh", "-c", run], "parties": 2}
    text = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    files = {"talker.py": TALKER.read_text(), ".gitignore": "build/\n"}
    return commit_files(folder, size=1000, **files, **{"bench/talk.toml": text + "isolate = true"})
