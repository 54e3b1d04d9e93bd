"""Estimates with 95% intervals. The run is the unit: every sample holds one value per run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

CONFIDENCE = 0.95

# A value for each seed.
Sample = Mapping[int, float]


@dataclass(frozen=True)
class Estimate:
    """The interval is unbounded when the runs cannot limit it, as when there is only one."""

    value: float
    n: int
    low: float = -math.inf
    high: float = math.inf

    @property
    def is_bounded(self) -> bool:
        return math.isfinite(self.low) and math.isfinite(self.high)


def t_quantile(n: ArrayLike) -> NDArray[np.float64]:
    """Standard errors from the mean of `n` runs to either end of its interval."""
    return stdtrit(np.asarray(n) - 1, (1 + CONFIDENCE) / 2)


def half_width(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Half the t interval of the mean along axis 0. NaN marks an absent run."""
    n = np.isfinite(values).sum(axis=0)
    squares = np.nansum((values - np.nanmean(values, axis=0)) ** 2, axis=0)
    return t_quantile(n) * np.sqrt(squares / np.maximum(n * (n - 1), 1))


def mean(sample: Sample) -> Estimate | None:
    """The mean with its t interval, or None if there are no runs."""
    values = np.array(list(sample.values()), dtype=float)
    if len(values) < 2:
        return Estimate(float(values[0]), 1) if sample else None
    # Summing equal values can round, and so step over a claim's bound.
    if values.min() == values.max():
        value, half = float(values[0]), 0.0
    else:
        value, half = float(values.mean()), float(half_width(values))
    return Estimate(value, len(values), value - half, value + half)


def shared_seeds(first: Sample, second: Sample) -> list[int]:
    return sorted(first.keys() & second.keys())


def difference(first: Sample, second: Sample) -> Estimate | None:
    """The mean of `first` less `second`, paired by seed."""
    return mean({seed: first[seed] - second[seed] for seed in shared_seeds(first, second)})


def ratio(first: Sample, second: Sample) -> Estimate | None:
    """The mean of `first` over that of `second`, paired by seed, with Fieller's interval.

    The interval holds each r for which a t test accepts that `first - r * second` has mean 0.
    """
    seeds = shared_seeds(first, second)
    if not seeds:
        return None
    n = len(seeds)
    above, below = np.array([(first[seed], second[seed]) for seed in seeds], dtype=float).T
    if below.mean() == 0:
        return Estimate(math.nan, n)
    value = float(above.mean() / below.mean())
    if n == 1:
        return Estimate(value, n)
    # Solving for r - value keeps the square root real when the runs are nearly proportional.
    spread = np.cov(above - value * below, below) * t_quantile(n) ** 2 / n
    curvature = below.mean() ** 2 - spread[1, 1]
    if curvature <= 0:
        return Estimate(value, n)
    centre = value - spread[0, 1] / curvature
    half = math.sqrt(spread[0, 1] ** 2 + curvature * spread[0, 0]) / curvature
    return Estimate(value, n, float(centre - half), float(centre + half))
