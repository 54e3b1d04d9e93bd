"""Curves with few rows, on which every claim comes out as on the full ones."""

import numpy as np
from numpy.typing import NDArray

from rlevo.analysis.conditions import about
from rlevo.store.curves import Curve
from rlevo.store.folders import StoredCondition
from rlevo.store.published import Claim

# The numbers that one experiment's curves may hold, unless that leaves a run too few rows.
CELLS = 9000
MIN_ROWS, MAX_ROWS = 12, 100
DIGITS = 4
TOTALS = ("episodes", "steps")


def thinned_curves(conditions: list[StoredCondition]) -> list[dict[int, Curve]]:
    """Of each condition of one experiment, by seed."""
    experiment = about(conditions)
    axis = experiment.x_axis
    full = [{seed: each.curve(seed) for seed in each.records} for each in conditions]
    width = sum(len(curve) for own in full for curve in own.values() if len(curve[axis]))
    rows = int(np.clip(CELLS // max(width, 1), MIN_ROWS, MAX_ROWS))
    thinned = []
    for condition, own in zip(conditions, full, strict=True):
        method = condition.manifest.method
        claims = [each for each in experiment.claims if method in (each.method, *each.versus)]
        # All runs are cut at the same points, spaced as the rows of the longest are.
        longest = max((curve[axis] for curve in own.values()), key=lambda x: x.max(initial=0))
        points = longest[:: -(-len(longest) // rows) or 1]
        thinned.append({seed: _thinned(curve, axis, points, claims) for seed, curve in own.items()})
    return thinned


def _thinned(curve: Curve, axis: str, points: NDArray[np.float64], claims: list[Claim]) -> Curve:
    x = curve[axis]
    if not len(x):
        return curve
    edges = [edge for claim in claims for edge in claim.window or ()]
    # A row that holds the edge of a window stays as it is, so the row before it ends a group too.
    at_edges = np.searchsorted(x, edges)
    wanted = np.concatenate([np.searchsorted(x, points), at_edges, at_edges - 1, [len(x) - 1]])
    last = np.unique(wanted.clip(0, len(x) - 1))
    first = np.concatenate(([0], last[:-1] + 1))
    # Weighted as windows and figures weigh rows. A row of no width is all that a group may have.
    widths = np.maximum(np.diff(x, prepend=0), 1e-12)
    claimed = {name for each in claims if each.window for name in (each.metric, each.versus_metric)}
    thinned = {}
    for name, column in curve.items():
        means = np.add.reduceat(column * widths, first) / np.add.reduceat(widths, first)
        if name in TOTALS:
            thinned[name] = column[last]
        else:
            thinned[name] = means if name in claimed else _rounded(means)
    return thinned


def _rounded(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.array([float(f"{value:.{DIGITS}g}") for value in values])
