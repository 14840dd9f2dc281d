"""Builds `reprise-party` of a checkout of Reprise, and of its earlier commits."""

import os
import subprocess
import sysconfig
import tarfile
import tempfile
from pathlib import Path

from reprise import terminal
from reprise.errors import BuildError
from reprise.git import answer, git
from reprise.program import Program

_BUILD = Path("build/release")
_LOG_LINES = 15


def is_reprise(top: Path) -> bool:
    return answer(top, "grep", "-qF", "reprise-party", "HEAD", "--", "*CMakeLists.txt") is not None


def _build(source: Path, what: str) -> Program:
    """As `make setup` does, and in the same place, so that nothing is compiled twice."""
    terminal.say(f"building {what}")
    steps = [["cmake", "--build", str(_BUILD), "--target", "reprise-party"]]
    if not (source / _BUILD / "build.ninja").exists():
        steps.insert(0, ["cmake", "-S", ".", "-B", str(_BUILD), "-G", "Ninja"])
    # The build fetches SEAL with the pip of whichever Python it finds.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    for step in steps:
        done = subprocess.run(
            step,
            cwd=source,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        )
        if done.returncode:
            said = done.stdout.strip().splitlines()[-_LOG_LINES:]
            raise BuildError("\n".join([f"{what} does not build", *said]))
    return Program((str(source / _BUILD / "bin/reprise-party"),))


def build_party(checkout: Path, commit: str | None, what: str) -> Program:
    """None is the working tree. A commit's build stays in build/regress for the next time."""
    source = checkout / "build/regress" / commit if commit else checkout
    if commit and not source.exists():
        source.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=source.parent) as draft:
            git(checkout, "archive", f"--output={draft}/source.tar", commit)
            with tarfile.open(f"{draft}/source.tar") as archive:
                archive.extraction_filter = getattr(tarfile, "tar_filter", None)
                archive.extractall(Path(draft, "source"))
            Path(draft, "source").rename(source)
    return _build(source, what)
