"""`reprise history`, on fabricated runs."""

import random

import pytest

from reprise_analysis.history.series import gather
from reprise_analysis.history.steps import noisy_steps
from reprise_analysis.models.run import Repository, Run
from support.runs import assert_refused, rows


@pytest.fixture
def at(new_lab):
    def lab_at(depth, rate, **options):
        lab = new_lab()
        lab.manifest.commit = f"{97 - depth:02}" * 20
        lab.manifest.repositories = [Repository(name="r", commit=lab.manifest.commit, depth=depth)]
        lab.case([rate - 1, rate, rate + 1], options=options)
        return lab

    return lab_at


def lines(labs):
    history = gather((Run(lab.manifest, lab.plan, lab.repetitions) for lab in labs), 0.1)
    return [series for series in history.series if series.metric == "rate"]


def test_a_step_is_marked_at_its_commit_in_one_file(at, reprise, tmp_path):
    for depth in range(1, 9):
        (folder := tmp_path / f"runs/{depth * 5 % 8}").mkdir(parents=True)
        at(depth, 100 if depth < 6 else 80).save(folder)
    done = reprise("history", "runs", "--out", "out")
    assert done.stdout.startswith("9191919191: case-0 rate regressed (-20%)\nHistory: ")
    line = [row for row in rows(tmp_path / "out/history.csv") if row["metric"] == "rate"]
    assert [row["step"] for row in line] == [""] * 5 + ["regressed"] + [""] * 2
    assert all(float(row["ci_low"]) < float(row["mean"]) < float(row["ci_high"]) for row in line)
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"history.csv", "history.html"}
    assert_refused(reprise("history", "out"), "is not a run's folder")


def test_other_machines_and_other_options_are_other_lines(at):
    labs = [at(1, 100), at(2, 100), at(3, 50), at(4, 50), at(5, 20, batch=9), at(6, 20, batch=9)]
    for lab in labs[2:4]:
        lab.manifest.hosts[0].cpu = "Another CPU"
    found = lines(labs)
    assert [(each.case, len(each.points), each.steps) for each in found] == [
        ("case-0", 2, {}),
        ("case-0", 2, {}),
        ("case-0 batch=9", 2, {}),
    ]


def test_runs_of_one_commit_are_one_point_unless_it_was_changed(at):
    labs = [at(1, 100), at(1, 100), at(1, 50)]
    labs[2].manifest.dirty = True
    (line,) = lines(labs)
    assert [(each.n, each.mean) for each in line.estimates] == [(6, 100), (3, 50)]


def test_noise_makes_few_steps_and_hides_few():
    dice, alarms, hits = random.Random(1), 0, 0
    for _ in range(200):
        noise = [
            dice.lognormvariate(0, 0.04) * dice.choices([1, 1.5], [49, 1])[0] for _ in range(20)
        ]
        stepped = [each * (1.25 if index >= 13 else 1) for index, each in enumerate(noise)]
        alarms += bool(noisy_steps(noise, [0.02] * 20, 0.1))
        hits += 13 in noisy_steps(stepped, [0.02] * 20, 0.1)
    print(f"{alarms} alarms and {hits} hits in 200")
    assert alarms <= 16
    assert hits >= 185


def test_runs_that_took_turns_are_not_misled_by_a_machine_that_drifts(at):
    labs = []
    for depth in range(2, 9):
        speed = 1.25 if depth > 5 else 1  # The machine gains what commit 6 loses.
        for version in (depth - 1, depth):
            labs.append(at(version, speed * (100 if version < 6 else 80)))
            labs[-1].manifest.interleaved = f"pull request {depth}"
    assert {index: step.verdict for index, step in lines(labs)[0].steps.items()} == {5: "regressed"}
