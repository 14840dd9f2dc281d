"""The rates of false alarms and of catches, on seeded noise."""

import math
import random

import pytest
from scipy import stats

from reprise_analysis.regression.comparison import Rules, compare
from reprise_analysis.regression.samples import Samples
from reprise_analysis.regression.significance import LOOKS, shift


def noise(rng, count, spread, factor=1.0):
    """One repetition in twenty is stalled, and takes half as long again."""
    stalls = (1.5 if rng.random() < 0.05 else 1 for _ in range(count))
    return [factor * stall * rng.lognormvariate(0, spread) for stall in stalls]


def version(times):
    return {
        f"case-{number}": Samples(
            noisy={"seconds": each}, units={"seconds": "s"}, better={"seconds": "lower"}
        )
        for number, each in enumerate(times)
    }


def alarms(base, new, interleaved=False):
    return compare(version(base), version(new), Rules(interleaved=interleaved)).having("regressed")


@pytest.mark.parametrize("count", [5, 12])
def test_the_interval_is_scipys(count):
    rng = random.Random(count)
    base, new = noise(rng, count, 0.1), noise(rng, count + 3, 0.2)
    logs = [[math.log(value) for value in side] for side in (new, base)]
    theirs = stats.ttest_ind(*logs, equal_var=False, trim=0.2 if count >= 10 else 0)
    expected = [math.exp(end) for end in theirs.confidence_interval()]
    assert shift(base, new, paired=False).bounds() == pytest.approx(expected)


def test_the_paired_interval_is_scipys():
    rng = random.Random(1)
    base, new = noise(rng, 8, 0.1), noise(rng, 8, 0.1)
    theirs = stats.ttest_rel(*([math.log(value) for value in side] for side in (new, base)))
    expected = [math.exp(end) for end in theirs.confidence_interval()]
    assert shift(base, new, paired=True).bounds() == pytest.approx(expected)


@pytest.mark.parametrize(("cases", "count"), [(1, 3), (1, 10), (10, 5)])
def test_equal_versions_alarm_under_one_time_in_a_hundred(cases, count):
    rng, trials = random.Random(19), 1000

    def draw():
        return [noise(rng, count, 0.2) for _ in range(cases)]

    rate = sum(bool(alarms(draw(), draw())) for _ in range(trials)) / trials
    print(f"{cases} cases of {count} samples: {rate:.1%}")
    assert rate < 0.01


def test_looking_again_and_again_does_not_raise_the_rate():
    rng, trials, alarmed = random.Random(19), 1000, 0
    for _ in range(trials):
        base, new = noise(rng, LOOKS[5], 0.3), noise(rng, LOOKS[5], 0.3)
        alarmed += any(alarms([base[:n]], [new[:n]], interleaved=True) for n in LOOKS[:6])
    print(f"six looks: {alarmed / trials:.1%}")
    assert alarmed / trials < 0.01


def test_a_slowdown_of_a_quarter_is_caught_among_ten_cases():
    rng, trials, caught = random.Random(25), 200, 0
    for _ in range(trials):
        base = [noise(rng, 15, 0.05) for _ in range(10)]
        new = [noise(rng, 15, 0.05, 1.25 if case == 0 else 1) for case in range(10)]
        caught += "case-0" in [row.case for row in alarms(base, new)]
    print(f"caught: {caught / trials:.1%}")
    assert caught / trials > 0.95


def test_pairs_cancel_a_drifting_machine():
    drift = [1, 3, 2, 5, 1.5, 4, 2.5, 6]
    slower = [value * (1.25 + 0.01 * (index % 2)) for index, value in enumerate(drift)]
    assert alarms([drift], [slower], interleaved=True)
    assert not alarms([drift], [slower])
