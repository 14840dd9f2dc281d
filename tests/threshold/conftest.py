import random

import pytest

from reprise.program import installed_party
from threshold import committee


@pytest.fixture
def rng():
    return random.Random(1)


@pytest.fixture(scope="session")
def keys(tmp_path_factory):
    """A three-party key set of each kind. Tests that change one copy it first."""
    (party,), folder = installed_party().command, tmp_path_factory.mktemp("keys")
    for variant in ("paper", "best"):
        committee.succeed(party, "elgamal-keygen", "--variant", variant, "--keys", folder / variant)
    committee.succeed(party, "lwe-keygen", "--keys", folder / "lwe")
    return folder


@pytest.fixture
def through(party, tmp_path):
    """Runs a task from text to text."""

    def run(task, keys, text, *options):
        (tmp_path / "in").write_text(text)
        files = ["--keys", keys, "--input", tmp_path / "in", "--output", tmp_path / "out"]
        alone = task.endswith(("encrypt", "add"))
        committee.succeed(party, task, *files, *options, parties=1 if alone else 3)
        return (tmp_path / "out").read_text()

    return run
