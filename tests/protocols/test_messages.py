"""From fixed seeds, each role sends exactly what messages.txt has a hash of.

So a change that only moves code can show that it did. After a change that is meant to alter
messages, REPRISE_PIN=1 pytest -n0 tests/protocols/test_messages.py stores the new hashes.
"""

import os
from pathlib import Path

import pytest

from support import roles

PINS = Path(__file__).with_name("messages.txt")
ROOT = Path(__file__).parents[2]


def read_pins():
    rows = (line.rpartition(":") for line in PINS.read_text().splitlines())
    return {command: hashes.split() for command, _, hashes in rows}


def hashes_of(command, seed="{id}"):
    program, words = roles.built("reprise-test-party"), command.split()
    env = {"REPRISE_SEED": seed}
    endings = roles.run(program, *words, roles=roles.count(program, *words), env=env)
    assert not any(ending.kind for ending in endings), endings
    return [ending.stderr.split()[-1] for ending in endings]


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("command", read_pins())
def test_each_role_sends_what_is_pinned(command):
    hashes = hashes_of(command)
    if os.environ.get("REPRISE_PIN"):
        pins = read_pins() | {command: hashes}
        PINS.write_text("".join(f"{key}: {' '.join(pins[key])}\n" for key in pins))
    assert hashes == read_pins()[command]


def test_another_seed_changes_every_hash():
    command = next(iter(read_pins()))
    assert not set(hashes_of(command, "1{id}")) & set(read_pins()[command])
