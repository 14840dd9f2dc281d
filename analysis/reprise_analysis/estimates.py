"""Means with 95% confidence intervals."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

CONFIDENCE = 0.95
_LARGEST_EXPONENT = 700


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean of `n` samples. One sample says nothing of the spread, so it has no interval."""

    n: int
    mean: float
    low: float | None = None
    high: float | None = None

    @property
    def span(self) -> tuple[float, float]:
        """The interval, or the mean twice when there is none."""
        if self.low is None or self.high is None:
            return self.mean, self.mean
        return self.low, self.high

    @property
    def half_width(self) -> float | None:
        return None if self.high is None else self.high - self.mean


@cache
def _students_t(freedom: int) -> float:
    # Loading SciPy takes longer than writing a report that has no interval.
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + CONFIDENCE) / 2))


def _deviation(samples: Sequence[float]) -> float:
    try:
        return statistics.stdev(samples)
    except OverflowError:
        return math.inf


def estimate(samples: Sequence[float], logarithmic: bool = False) -> Estimate:
    """The arithmetic mean, with Student's t interval.

    Noise multiplies a time or a rate, so its interval is `logarithmic`: a factor to either side.
    """
    n = len(samples)
    if min(samples) == max(samples):  # As most counts are, and the exact sums below are slow.
        value = float(samples[0])
        return Estimate(n, value) if n == 1 else Estimate(n, value, value, value)
    # Unlike fmean, this is exact, and cannot overflow.
    mean = float(statistics.mean(samples))
    reach = _students_t(n - 1) / math.sqrt(n)
    if logarithmic and min(samples) > 0:
        exponent = reach * _deviation([math.log(sample) for sample in samples])
        factor = math.exp(min(exponent, _LARGEST_EXPONENT))
        return Estimate(n, mean, mean / factor, mean * factor)
    half = reach * _deviation(samples)
    low = max(mean - half, 0.0) if min(samples) >= 0 else mean - half
    return Estimate(n, mean, low, mean + half)


def quotient(top: Estimate, bottom: Estimate) -> Estimate:
    """The ratio of two positive means. Its interval covers every ratio that theirs allow."""
    n, mean = min(top.n, bottom.n), top.mean / bottom.mean
    if n == 1:
        return Estimate(n, mean)
    (top_low, top_high), (bottom_low, bottom_high) = top.span, bottom.span
    high = top_high / bottom_low if bottom_low > 0 else math.inf
    return Estimate(n, mean, max(top_low, 0) / bottom_high, high)
