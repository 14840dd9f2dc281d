"""Means with 95% confidence intervals."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

CONFIDENCE = 0.95


@dataclass(frozen=True)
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


def estimate(samples: Sequence[float]) -> Estimate:
    """The arithmetic mean, with Student's t interval."""
    n = len(samples)
    # Unlike fmean, this is exact, so equal samples give back their own value.
    mean = float(statistics.mean(samples))
    if n == 1:
        return Estimate(n, mean)
    # Loading SciPy takes longer than writing a report that has no interval.
    from scipy.special import stdtrit

    half = float(stdtrit(n - 1, (1 + CONFIDENCE) / 2)) * statistics.stdev(samples) / math.sqrt(n)
    return Estimate(n, mean, mean - half, mean + half)


def quotient(top: Estimate, bottom: Estimate) -> Estimate:
    """The ratio of two positive means. Its interval covers every ratio that theirs allow."""
    n, mean = min(top.n, bottom.n), top.mean / bottom.mean
    if n == 1:
        return Estimate(n, mean)
    (top_low, top_high), (bottom_low, bottom_high) = top.span, bottom.span
    high = top_high / bottom_low if bottom_low > 0 else math.inf
    return Estimate(n, mean, max(top_low, 0) / bottom_high, high)
