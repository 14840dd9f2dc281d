"""`make check`: lints and builds, then tests what has changed, or the named layers.

Usage: check.py [LAYER...]     where a layer is a folder of impl/ or of tests/

A file has changed if it is newer than the start of the last check or `make test` that passed.
Before the first, it has changed if it is not pushed.
"""

import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = "build/release"
STARTED, PASSED = ROOT / "build/checking", ROOT / "build/passed"

# The Python tests of each file that is no test itself. The first pattern that fits counts, and
# `{1}` is the second part of the file's path.
TESTS_OF = {
    "impl/kdc/*": "kdc",
    "impl/araki/*": "araki kdc",
    "impl/net/*": "faults",
    "impl/task/*": "faults threshold/test_bad_input.py",
    "impl/party/*": "faults harness/test_exec.py harness/test_usage.py",
    "impl/circuit/*": "araki/test_circuit.py",
    "impl/testing/*": "faults/test_wrong_answers.py threshold/test_cheating.py protocols",
    "impl/switch/*": "isolation",
    "impl/math/*": "protocols",
    "impl/*/*": "{1}",
    "experiments/*": "analysis/test_papers.py harness/test_planning.py",
    "harness/*/cluster*": "cluster faults/test_forgotten_machines.py",
    "infra/*": "cluster faults/test_forgotten_machines.py",
    "harness/*/regress*": "regression",
    "harness/*/bisect.py": "regression",
    "harness/*/history.py": "regression analysis/test_history.py",
    "harness/*/baseline.py": "regression",
    "harness/*/compare.py": "regression analysis/test_compare.py",
    "harness/*/starter/*": "isolation/test_tutorial.py",
    "harness/*": "harness faults isolation",
    "analysis/*/regression/*": "analysis regression",
    "analysis/*": "analysis",
    "tests/conftest.py": ".",
    "tests/support/*": ".",
    "tests/samples/*": ".",
    "tests/*/*": "{1}",
    "examples/peers/*": "isolation/test_peers.py",
    "docs/tutorial.md": "isolation/test_tutorial.py",
    "examples/*": "harness/test_example.py library",
    "cmake/*": "library protocols/test_layout.py setup",
    "docs/protocols/*": "protocols/test_layout.py setup/test_manual.py",
    "*.md": "analysis/test_reference.py harness/test_example.py setup/test_manual.py",
    "results/peers/*": "analysis/test_reference.py",
    "results/reference/*": "analysis/test_reference.py",
    "scripts/headlines.py": "analysis/test_reference.py",
    "scripts/import_krbtgt.py": "kdc",
    "*action.*": "regression/test_action.py",
    "scripts/docker.sh": "cluster/test_docker.py",
    "scripts/mnist.py": "gmpfhe/test_cnn.py",
    "scripts/train_cnn.py": "gmpfhe/test_cnn.py",
    "requirements/*": ".",
    "pyproject.toml": ".",
    "*": "setup",
}
# Each of these takes over a minute by itself, so they are left to `make test`.
TOO_SLOW = [
    "tests/cluster/test_hosts.py::test_the_smoke_profile",
    "tests/cluster/test_hosts.py::test_a_killed_host",
]


@dataclass
class Selection:
    # Patterns for the names of ctest's tests, which are those of the layers of impl/.
    ctest: set[str] = field(default_factory=set)
    pytest: set[str] = field(default_factory=set)
    # Whether to run every smoke case and compare its traffic with the baseline.
    traffic: bool = False

    def add(self, name: str) -> None:
        top, layer, *_ = f"{name}/".split("/")
        if top == "impl" and name.endswith("_test.cc"):
            self.ctest.add(layer)
            return
        if top in ("impl", "cmake", "CMakeLists.txt"):
            # No paper uses another, but any may use a layer that is no paper.
            self.ctest.add(
                layer if (ROOT / "experiments" / layer / "paper.toml").exists() else ".*"
            )
        self.traffic |= top in ("impl", "experiments") or name.startswith("results/baseline/")

        if fnmatchcase(name, "tests/*/test_*.py"):
            paths = [name]
        else:
            words = next(each for glob, each in TESTS_OF.items() if fnmatchcase(name, glob))
            paths = [str(Path("tests", word.format(top, layer))) for word in words.split()]
        # Those of tests/infra are for `make test-infra`.
        self.pytest |= {p for p in paths if (ROOT / p).exists() and not p.startswith("tests/infra")}


def select(files: Iterable[str]) -> Selection:
    selection = Selection()
    for name in files:
        selection.add(name)
    return selection


def layers() -> dict[str, str]:
    """For each layer, a file that stands for a change to it."""
    tests = {path.parent.name for path in ROOT.glob("tests/*/test_*.py")} - {"infra"}
    impl = {path.parent.name for path in ROOT.glob("impl/*/*.cc")}
    return {name: f"{'impl' if name in impl else 'tests'}/{name}/any" for name in tests | impl}


def git(*words: str) -> list[str]:
    """Nothing, if git refuses."""
    done = subprocess.run(["git", *words], cwd=ROOT, capture_output=True, check=False)
    return [os.fsdecode(name) for name in done.stdout.split(b"\0") if name]


def changed_files() -> list[str]:
    untracked = git("ls-files", "-z", "--others", "--exclude-standard")
    tracked = git("ls-files", "-z")
    if not tracked:
        sys.exit("error: git does not know this folder; name what to check with ONLY=")
    if not PASSED.exists():
        unpushed = git("diff", "-z", "--name-only", "@{upstream}...")
        return untracked + unpushed + git("diff", "-z", "--name-only", "HEAD")
    since = PASSED.stat().st_mtime_ns
    return [
        name
        for name in tracked + untracked
        if not (ROOT / name).exists() or (ROOT / name).stat().st_ctime_ns >= since
    ]


def commands(selection: Selection, named: list[str]) -> list[list[str]]:
    cores = str(len(os.sched_getaffinity(0)))
    linters = ["lint-format", "lint-python", "lint-ansible"]
    steps = [["make", "--no-print-directory", *linters, "test-build"]]
    tidy = [f"tidy-{name}" for name in named if (ROOT / "impl" / name).is_dir()]
    if tidy or not named:
        steps.append(["cmake", "--build", BUILD, "--target", *(tidy or ["tidy"]), "--", "-k", "0"])
    if selection.ctest:
        names = f"^({'|'.join(sorted(selection.ctest))})$"
        ctest = ["ctest", "--test-dir", BUILD, "--output-on-failure", "--no-tests=error"]
        steps.append([*ctest, "--parallel", cores, "-R", names])
    if selection.traffic:
        steps.append([".venv/bin/reprise", "baseline"])
    if selection.pytest:
        pytest = [".venv/bin/pytest", "-n", cores, "-q", *(f"--deselect={t}" for t in TOO_SLOW)]
        steps.append([*pytest, *sorted(selection.pytest)])
    return steps


def main(named: list[str]) -> int:
    known = layers()
    for name in set(named) - known.keys():
        sys.exit(f"error: there is no layer {name!r}; ONLY takes {', '.join(sorted(known))}")
    STARTED.parent.mkdir(exist_ok=True)
    STARTED.touch()
    selection = select(map(known.__getitem__, named) if named else changed_files())
    for command in commands(selection, named):
        print(*command, flush=True)
        if status := subprocess.run(command, cwd=ROOT, check=False).returncode:
            return status
    if selection == Selection():
        print("No test ran, because nothing that has tests has changed.")
    if not named:
        STARTED.replace(PASSED)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
