"""Sampled failure rates, against Section 4.3's formulas."""

import pytest


@pytest.mark.parametrize(("base", "pattern"), [(4, 10), (16, 13)])
def test_a_digit_fails_in_proportion_to_its_mean(role, base, pattern):
    """A distinguished point comes every 2^(d+1) steps, and fails a payload z that spans it."""
    options = ["--base", base, "--pattern", pattern, "--count", 4000]
    rate = role("convert", *options)["digit_failure_rate"]
    assert rate == pytest.approx((base - 1) / 2 / 2 ** (pattern + 1), rel=0.15)
    assert role("convert", *options, "--method", "earlier")["digit_failure_rate"] > rate * 0.9


def test_a_pattern_too_short_for_the_digits_is_refused(role):
    role("convert", "--base", 16, "--pattern", 5, refused="--pattern is too short")
