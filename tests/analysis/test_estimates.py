import math
import random

import pytest

from reprise_analysis import wording
from reprise_analysis.estimates import Estimate, estimate, quotient


def test_the_interval_is_students():
    value = estimate([1, 2, 3, 4, 5])
    assert value.mean == 3
    # Tables give t = 2.776 for four degrees of freedom.
    assert value.half_width == pytest.approx(2.776 * math.sqrt(2.5 / 5), rel=1e-3)


def test_the_interval_covers_the_true_mean_19_times_in_20():
    noise = random.Random(1)
    spans = [estimate([noise.gauss(10, 2) for _ in range(3)]).span for _ in range(2000)]
    assert 0.935 < sum(low <= 10 <= high for low, high in spans) / 2000 < 0.965


def test_a_times_interval_is_a_factor_to_either_side():
    value = estimate([1, 10, 100], logarithmic=True)
    # The logarithms deviate by one decade, and tables give t = 4.303 for two degrees of freedom.
    factor = 10 ** (4.303 / math.sqrt(3))
    assert value.span == pytest.approx((37 / factor, 37 * factor), rel=1e-3)
    assert estimate([1, 10, 100]).low == 0
    assert estimate([-1, 10, 100], logarithmic=True).low < 0


def test_a_times_interval_covers_the_true_mean_19_times_in_20():
    noise, truth = random.Random(1), math.exp(0.3**2 / 2)
    samples = [[noise.lognormvariate(0, 0.3) for _ in range(3)] for _ in range(2000)]
    spans = [estimate(each, logarithmic=True).span for each in samples]
    assert 0.935 < sum(low <= truth <= high for low, high in spans) / 2000 < 0.965


def test_an_uneven_interval_is_printed_as_its_ends():
    assert wording.mean_and_interval(Estimate(3, 2.5, 1.25, 5)) == "2.5 (1.25 to 5)"


def test_one_sample_has_no_interval_and_equal_samples_an_exact_one():
    assert estimate([7]) == Estimate(1, 7, None, None)
    assert estimate([0.1] * 3) == Estimate(3, 0.1, 0.1, 0.1)


def test_a_quotient_covers_both_intervals():
    assert quotient(Estimate(3, 10, 8, 12), Estimate(3, 3, 2, 4)).span == (2, 6)
    assert quotient(Estimate(3, 10, 8, 12), Estimate(3, 3, -1, 7)).high == math.inf


@pytest.mark.parametrize(
    ("mean", "half", "text"),
    [
        (412345.6, 9876, "412,300 ± 9,900"),
        (128.456, 2.14, "128.5 ± 2.1"),
        (2.134e9, 1.2e8, "2.13 ± 0.12 billion"),
        (5120, 0, "5,120"),
        (1.000061, 0, "1.00006"),
        (4.2, 900, "4.2 ± 900.0"),
        (0, 0, "0"),
    ],
)
def test_numbers_show_no_more_digits_than_their_interval_supports(mean, half, text):
    assert wording.mean_and_interval(Estimate(3, mean, mean - half, mean + half)) == text
