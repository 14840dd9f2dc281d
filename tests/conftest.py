import pickle
import signal
from pathlib import Path

import pytest
from filelock import FileLock

from reprise import isolation
from reprise.cluster import netns
from reprise.program import installed_party
from support import roles
from support.command_line import CommandLine

ROOT = Path(__file__).resolve().parent.parent


def pytest_addoption(parser):
    parser.addoption("--sanitized", action="store_true", help="test the program of build/sanitize")


def pytest_configure():
    # A suite that was started in the background would pass on an ignored SIGINT to its programs.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def reprise(tmp_path):
    """Runs the command line, in the test's temporary folder unless `cwd` says otherwise."""
    command_line = CommandLine(tmp_path)
    yield command_line
    for process in command_line.started:
        with process:
            process.kill()


@pytest.fixture(autouse=True)
def sanitized(request, monkeypatch):
    """With --sanitized, changes the program that a test runs. Fixtures that outlast a test come
    first, so the plain program still makes their keys."""
    if request.config.getoption("--sanitized"):
        path = ROOT / "build/sanitize/bin/reprise-party"
        assert path.exists(), "`make test` builds it"
        monkeypatch.setenv("REPRISE_PARTY", str(path))
        for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
            monkeypatch.setenv(name, "abort_on_error=1")


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """`once(name, make)` is `make(a new folder)`, called once for all of pytest's processes."""
    own = tmp_path_factory.getbasetemp()
    common = own if worker_id == "master" else own.parent

    def made(name, make):
        result = common / f"{name}.pickle"
        with FileLock(common / f"{name}.lock"):
            if not result.exists():
                result.write_bytes(pickle.dumps(make(tmp_path_factory.mktemp(name))))
        return pickle.loads(result.read_bytes())

    return made


@pytest.fixture(scope="session")
def local_smoke(once):
    """The one local run of the smoke profile: how it ended, and its folder."""

    def run(folder):
        done = CommandLine(folder)("run", "--profile", "smoke", timeout=900)
        assert done.returncode == 0, done.stderr
        (out,) = (folder / "results").iterdir()
        return done, out

    return once("smoke", run)


@pytest.fixture(scope="session")
def namespaces():
    """Makes hosts: `with namespaces(3) as hosts`."""
    if problem := netns.obstacle():
        pytest.skip(problem)
    return netns.hosts


@pytest.fixture(scope="session")
def switch():
    if problem := isolation.obstacle():
        pytest.skip(problem)


@pytest.fixture
def party(sanitized):
    return Path(installed_party().command[0])


@pytest.fixture(scope="session")
def cheating_party():
    """reprise-party with an adversary: see impl/testing/test_party.cc."""
    return roles.built("reprise-test-party")


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the public test files in ../shared are absent")
    return folder
