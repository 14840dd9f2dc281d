"""Writes experiments, and reads runs' folders without the product's own readers."""

import csv
import json
import sys
from pathlib import Path

TOY_PARTY = Path(__file__).with_name("toy_party.py")
TALKER = Path(__file__).with_name("talker.py")
TOY = f'task = "toy.sum"\ncommand = {json.dumps([sys.executable, "-S", str(TOY_PARTY)])}\n'
TINY_AES = 'task = "araki.aes"\noptions.blocks = 128\n'
# Far longer than any test waits.
ENDLESS_AES = 'task = "araki.aes"\noptions.blocks = 1000000000\n'


def experiment(folder, text, name="mine"):
    path = folder / f"{name}.toml"
    path.write_text(text)
    return path


def python_command(script, *arguments):
    return f"command = {json.dumps([sys.executable, '-S', '-c', script, *arguments])}\n"


def talking(kind="tcp", size=100_000, parties=2):
    words = [sys.executable, "-S", str(TALKER), kind, "{id}", "{host0}", str(size)]
    return f"command = {json.dumps(words)}\nparties = {parties}\nrepetitions = 1\n"


def means(folder, metric):
    return [float(row["mean"]) for row in samples(folder) if row["metric"] == metric]


def repetitions(folder):
    path = folder / "records.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines]


def document(path):
    return json.loads(path.read_text())


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def samples(folder):
    """The rows of results.csv that rest on at least one repetition."""
    return [row for row in rows(folder / "results.csv") if int(row["n"] or 0)]


def assert_refused(done, *phrases):
    assert done.returncode == 2, done.stderr
    for phrase in phrases:
        assert phrase in done.stderr
