"""The curves of a condition's runs, summed up across runs at common points."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rlevo.analysis.statistics import half_width
from rlevo.store.curves import Curve

MAX_POINTS = 150


@dataclass(frozen=True)
class Band:
    """A mean with its t interval at each x. The interval is NaN where there is one run."""

    x: NDArray[np.float64]
    mean: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    runs_differ_in_length: bool


def has_column(curve: Curve, column: str) -> bool:
    return len(curve.get(column, ())) > 0


def band(curves: list[Curve], column: str, axis: str) -> Band:
    """Each point averages the runs that reach it. The band ends when under half of them do."""
    longest_first = sorted(curves, key=lambda curve: -curve[axis][-1])
    rows = np.unique(longest_first[(len(curves) - 1) // 2][axis])
    stride = -(-len(rows) // MAX_POINTS)
    x = rows[::-stride][::-1]
    values = np.array([_resampled(curve, column, axis, x) for curve in curves])
    mean, half = np.nanmean(values, axis=0), half_width(values)
    differ = longest_first[-1][axis][-1] < longest_first[0][axis][-1]
    return Band(x, mean, mean - half, mean + half, differ)


def _resampled(curve: Curve, column: str, axis: str, x: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean of `column` since the x before, or NaN once the run has ended."""
    edges = np.concatenate(([0.0], curve[axis]))
    totals = np.concatenate(([0.0], np.cumsum(curve[column] * np.diff(edges))))
    covered = np.minimum(np.concatenate(([0.0], x)), edges[-1])
    widths = np.diff(covered)
    means = np.full(len(x), np.nan)
    return np.divide(np.diff(np.interp(covered, edges, totals)), widths, means, where=widths > 0)
