"""What users stored with an earlier format still opens. Never regenerate these samples."""

import json
import os
import shutil
from pathlib import Path

import pytest

from reprise_analysis.models.run import Repetition, RunFolderError, load_run
from support.runs import assert_refused, rows, samples

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(SAMPLES / "run-v1", tmp_path / "run")


def test_a_version_1_run_is_reported_without_a_party(reprise, stored):
    assert reprise("report", stored, env={"REPRISE_PARTY": "absent"}).returncode == 0
    assert {row["n"] for row in samples(stored)} == {"2"}
    figure = next(row for row in rows(stored / "figures.csv") if row["id"] == "araki.t2.c1.aes")
    assert figure["basis"] == "measured"


def test_the_first_releases_reference_run_gives_the_values_that_it_gave_then(reprise, tmp_path):
    """The sample is eight of that run's cases, with the figures that the release made of them."""
    folder = shutil.copytree(SAMPLES / "reference-v1", tmp_path / "run")
    then = {row["id"]: float(row["measured"]) for row in rows(folder / "figures.csv")}
    (folder / "figures.csv").unlink()
    assert reprise("report", folder, env={"REPRISE_PARTY": "absent"}).returncode == 0
    now = [row for row in rows(folder / "figures.csv") if row["measured"]]
    assert len(then) == 6
    assert {row["id"]: float(row["measured"]) for row in now} == pytest.approx(then)


def test_a_torn_last_line_is_left_out(reprise, stored):
    records = stored / "records.jsonl"
    records.write_bytes(records.read_bytes()[:-50])
    done = reprise("report", stored)
    assert done.returncode == 0
    assert "unfinished, with 1 repetition to go" in done.stderr


@pytest.mark.parametrize("name", ["manifest.json", "plan.json", "records.jsonl"])
def test_a_newer_format_is_refused_by_name(reprise, stored, name):
    path = stored / name
    path.write_text('{"format": 2}\n')
    assert_refused(reprise("report", stored), name, "format 2 is newer")


def test_a_damaged_line_is_refused_by_number(reprise, stored):
    records = stored / "records.jsonl"
    records.write_bytes(records.read_bytes()[50:])
    assert_refused(reprise("report", stored), "records.jsonl:1")


def test_a_version_1_experiment_is_planned(reprise):
    done = reprise("run", SAMPLES / "experiment-v1.toml", "--dry-run")
    assert done.returncode == 0, done.stderr
    assert "experiment-v1[batch=256,blocks=1024,net=20ms,500Mbit]" in done.stdout
    assert "4 cases, 8 repetitions" in done.stdout


def test_a_record_that_appears_twice_is_one_sample(reprise, stored):
    records = stored / "records.jsonl"
    once, lines = load_run(stored), records.read_text()
    records.write_text(lines + "\n" + lines.replace("\n", "\r\n"))
    assert load_run(stored).repetitions == once.repetitions

    other = json.loads(lines.splitlines()[0]) | {"elapsed_seconds": 99}
    records.write_text(lines + json.dumps(other) + "\n")
    assert_refused(reprise("report", stored), "line 1 has another record of")


def test_a_loaded_record_is_all_that_was_stored_and_is_its_own(stored):
    lines = (stored / "records.jsonl").read_text().splitlines()
    loaded = load_run(stored).repetitions
    loaded[0].records[0].phases[0].rounds += 1
    plain = [Repetition.model_validate_json(line) for line in lines]
    assert [one == other for one, other in zip(loaded, plain, strict=True)][:2] == [False, True]
    assert [each.model_dump_json() for each in loaded[1:]] == [
        each.model_dump_json() for each in plain[1:]
    ]


@pytest.mark.parametrize("name", ["plan.json", "records.jsonl"])
def test_a_stored_file_past_the_limits_is_refused(stored, name, monkeypatch):
    (stored / name).write_text("[" * 200_000)
    with pytest.raises(RunFolderError, match=f"{name}.*nested deeper"):
        load_run(stored)
    monkeypatch.setattr("reprise_analysis.models.run.MAX_BYTES", 2**20)
    os.truncate(stored / name, 50 * 10**9)
    with pytest.raises(RunFolderError, match=f"{name}.*larger than the limit"):
        load_run(stored)
    (stored / name).unlink()
