"""Where a metric moves to a new level."""

import itertools
import math
from collections.abc import Mapping, Sequence
from statistics import median

import numpy as np
import ruptures
from scipy.ndimage import median_filter
from scipy.sparse import dok_array
from scipy.sparse.linalg import lsqr

# A step must gain this many times the noise's variance, for each factor of e in the length.
_PENALTY = 5
# The median size of the difference between two draws from the standard normal distribution.
_MEDIAN_DIFFERENCE = 0.954
# The machine's own speed is taken to move between runs twice as far as a sample does within one.
_DRIFT = 2.0


def without_drift(points: Sequence[Mapping[str, Sequence[float]]]) -> list[float]:
    """Each point's level, from its positive samples by the sitting in which they were taken.

    Fits log(median) = level + the sitting's drift by least squares, with the drifts held near zero.
    Two versions that took turns share a sitting, and so keep their ratio whatever the machine did.
    """
    names = dict.fromkeys(name for point in points for name in point)
    column = {name: len(points) + place for place, name in enumerate(names)}
    groups = [(i, name, each) for i, point in enumerate(points) for name, each in point.items()]
    matrix = dok_array((len(groups) + len(names), len(points) + len(names)))
    wanted = np.zeros(len(groups) + len(names))
    for row, (index, name, samples) in enumerate(groups):
        matrix[row, index] = matrix[row, column[name]] = weight = math.sqrt(len(samples))
        wanted[row] = weight * math.log(median(samples))
    for row, place in enumerate(column.values(), start=len(groups)):
        matrix[row, place] = 1 / _DRIFT
    levels = lsqr(matrix.tocsr(), wanted, atol=1e-10, btol=1e-10)[0][: len(points)]
    return list(map(math.exp, levels))


def _borders(signal: Sequence[float], errors: Sequence[float]) -> list[int]:
    """By PELT: Killick, Fearnhead and Eckley, Optimal Detection of Changepoints With a Linear
    Computational Cost. The noise is that between commits, and at least that within one."""
    jumps = [abs(b - a) for a, b in itertools.pairwise(signal)]
    between = median(jumps) / _MEDIAN_DIFFERENCE if len(jumps) > 2 else 0
    penalty = _PENALTY * max(between, median(errors), 1e-6) ** 2 * math.log(len(signal) + 1)
    # One commit that stands out from both its neighbours met a busy machine.
    smooth = median_filter(np.array(signal), size=3, mode="nearest")
    # Each twice, since a segment needs two values, and the last commit may be one by itself.
    method = ruptures.Pelt(model="l2", min_size=2, jump=2).fit(np.repeat(smooth, 2))
    return [end // 2 for end in method.predict(pen=penalty)]


def noisy_steps(
    values: Sequence[float], errors: Sequence[float], threshold: float
) -> dict[int, tuple[float, float]]:
    """By the index of a new level's first value: the levels before and after.

    `errors` are the values' standard errors. A step is larger than the threshold.
    """
    if max(values) - min(values) <= threshold * min(map(abs, values)):
        return {}
    if min(values) > 0:
        shares = [error / value for error, value in zip(errors, values, strict=True)]
        ends = _borders(list(map(math.log, values)), shares)
    else:
        largest = max(map(abs, values))
        ends = _borders([each / largest for each in values], [each / largest for each in errors])
    levels = [median(values[start:end]) for start, end in itertools.pairwise([0, *ends])]
    return {
        index: (before, after)
        for index, (before, after) in zip(ends, itertools.pairwise(levels), strict=False)
        if abs(after - before) > threshold * min(abs(before), abs(after))
    }


def exact_steps(values: Sequence[float]) -> dict[int, tuple[float, float]]:
    pairs = enumerate(itertools.pairwise(values), start=1)
    return {index: (before, after) for index, (before, after) in pairs if before != after}
