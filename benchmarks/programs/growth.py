"""Prints the harness's CPU time for one case among many, over that for one among few.

Usage: growth.py REPRISE FOLDER planning|repeating|rationing
"""

import os
import resource
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

FEW, MANY = 200, 5000
TRIES = 3
WARM_UP = 500  # repetitions
WATCHED_SECONDS = 20
SWEEP = """command = ["echo", "n", "{{x}}"]
repetitions = 1
seconds = 0.01
sweep.x = {values}
metrics.n.pattern = 'n (\\d+)'
"""


def sweep(reprise: str, folder: Path, cases: int) -> list[str | Path]:
    """The command that runs so many cases into the folder `folder / str(cases)`."""
    path = folder / f"sweep{cases}.toml"
    path.write_text(SWEEP.format(values=list(range(cases))))
    return [reprise, "run", path, "--out", folder / str(cases)]


def cpu_seconds_of(*command: str | Path) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def planning(reprise: str, folder: Path) -> float:
    """A plan of two cases gives the fixed cost, which is taken off."""
    fixed, few, many = (
        min(cpu_seconds_of(*sweep(reprise, folder, cases), "--dry-run") for _ in range(TRIES))
        for cases in (2, FEW, MANY)
    )
    return ((many - fixed) / (MANY - 2)) / ((few - fixed) / (FEW - 2))


def progress(process: subprocess.Popen[bytes], out: Path) -> tuple[float, int]:
    """The CPU seconds that a run and its children have taken, and its repetitions so far."""
    if process.poll() is not None:
        sys.exit(f"the run in {out} ended early, with status {process.returncode}")
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    records = out / "records.jsonl"
    done = records.read_bytes().count(b"\n") if records.exists() else 0
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), done


def repeating(reprise: str, folder: Path, *words: str) -> float:
    """Both sizes run at once, since the cost of starting a process drifts by a factor of two."""
    with ExitStack() as cleanup:
        runs = []
        for cases in (FEW, MANY):
            command = [*sweep(reprise, folder, cases), "--repeat", "100", *words]
            process = cleanup.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            cleanup.callback(process.kill)
            runs.append((process, folder / str(cases)))
        while min(progress(*run)[1] for run in runs) < WARM_UP:
            time.sleep(0.5)
        before = [progress(*run) for run in runs]
        time.sleep(WATCHED_SECONDS)
        after = [progress(*run) for run in runs]
    few, many = ((b[0] - a[0]) / (b[1] - a[1]) for a, b in zip(before, after, strict=True))
    return many / few


def growth(reprise: str, folder: Path, work: str) -> float:
    if work == "planning":
        return planning(reprise, folder)
    return repeating(reprise, folder, *(["--minutes", "600"] if work == "rationing" else []))


if __name__ == "__main__":
    print(f"growth: {growth(sys.argv[1], Path(sys.argv[2]), sys.argv[3]):.3f}")
