"""A panel of lines that are named in the margin, so that colour is never the only cue."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import isotonic_regression

from rlevo.analysis.curves import Band, band, has_column
from rlevo.analysis.figures.canvas import INK, SMALL, group_thousands
from rlevo.analysis.figures.series import Series

WIDTH = 5.6
LINE_INCHES = 0.16


def height_for(series: list[Series], least: float) -> float:
    """Inches for a panel whose margin names all of `series`."""
    lines = sum(each.label_with_runs.count("\n") + 1 for each in series)
    return max(least, 1.2 * LINE_INCHES * lines)


@dataclass(frozen=True)
class _Name:
    text: str
    y: float
    style: dict[str, Any]


class LinePanel:
    def __init__(self, axes: Axes, x_axis: str) -> None:
        self.axes = axes
        self.x_axis = x_axis
        self.bands: list[Band] = []
        self._names: list[_Name] = []
        self._in_view: list[float] = []

    def add_runs(self, series: Series, column: str, name: str = "", dashes: Any = None) -> None:
        """The mean and interval of the finished runs, and each diverged run by itself."""
        style = {"color": series.colour, "linestyle": dashes or series.dashes}
        name = name or series.label_with_runs
        diverged = [curve for curve in series.diverged if has_column(curve, column)]
        for curve in diverged:
            alone = band([curve], column, self.x_axis)
            self.axes.plot(alone.x, alone.mean, lw=0.5, marker="x", markevery=[-1], **style)
        if finished := [curve for curve in series.finished if has_column(curve, column)]:
            summary = band(finished, column, self.x_axis)
            self.bands.append(summary)
            self.add_line(summary.x, summary.mean, name, style)
            self._add_interval(summary, series)
        elif diverged:
            self.keep_in_view([np.median(curve[column]) for curve in diverged])
            self._names.append(_Name(name, diverged[0][column][-1], style))

    def add_line(
        self, x: ArrayLike, y: NDArray[np.float64], name: str, style: dict[str, Any], **more: Any
    ) -> None:
        self.axes.plot(x, y, lw=1.4, marker=".", markevery=[-1], label=name, **style, **more)
        self.keep_in_view(y)
        self._names.append(_Name(name, y[-1], style))

    def add_level(self, series: Series, y: float) -> None:
        style: dict[str, Any] = {"color": series.colour, "linestyle": (0, (1, 1.5))}
        self.axes.axhline(y, lw=1.2, label=series.label_with_runs, **style)
        self.keep_in_view([y])
        self._names.append(_Name(series.label_with_runs, y, style))

    def _add_interval(self, summary: Band, series: Series) -> None:
        x, low, high = summary.x, summary.low, summary.high
        if len(x) == 1:
            self.axes.vlines(x, low, high, color=series.colour, alpha=0.4)
        else:
            self.axes.fill_between(
                x, low, high, color=series.colour, alpha=series.band_opacity, lw=0
            )
        # A few very wide intervals must not flatten the curves.
        if (known := np.isfinite(low)).any():
            self.keep_in_view([np.quantile(low[known], 0.1), np.quantile(high[known], 0.9)])

    def keep_in_view(self, y: ArrayLike) -> None:
        self._in_view.extend(np.asarray(y, dtype=float))

    def finish(self, y_label: str, floor: float = -np.inf) -> None:
        """What lies under `floor` is cut off, and named at the bottom."""
        low, high = max(min(self._in_view), floor), max(self._in_view)
        margin = 0.05 * (high - low if not np.isclose(low, high, atol=0) else abs(high) or 1)
        self.axes.set_xmargin(0.01)
        self.axes.set(xlim=(0, None), ylim=(max(low - margin, floor), high + margin))
        self.axes.set(xlabel=self.x_axis, ylabel=y_label)
        self.axes.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10], integer=True)
        self.axes.grid(axis="y")
        group_thousands(self.axes.xaxis)
        group_thousands(self.axes.yaxis)
        self._write_names()

    def _write_names(self) -> None:
        names = sorted(self._names, key=lambda name: name.y)
        ends = np.clip(np.interp([name.y for name in names], self.axes.get_ylim(), (0, 1)), 0, 1)
        line = LINE_INCHES * self.axes.figure.dpi / self.axes.bbox.height
        heights = np.array([line * (name.text.count("\n") + 1) for name in names])
        for name, end, y in zip(names, ends, _spread(ends, heights), strict=True):
            margin: dict[str, Any] = {"transform": self.axes.transAxes, "clip_on": False}
            leader = Line2D([1.005, 1.04, 1.09], [end, y, y], lw=1.2, **name.style, **margin)
            self.axes.add_artist(leader)
            self.axes.text(1.1, y, name.text, va="center", size=SMALL, color=INK, **margin)


def _spread(wanted: NDArray[np.float64], heights: NDArray[np.float64]) -> NDArray[np.float64]:
    """The centres in (0, 1) nearest to those `wanted`, in order, at which no labels overlap."""
    stacked = np.cumsum(heights) - heights / 2
    return stacked + np.clip(isotonic_regression(wanted - stacked).x, 0, 1 - heights.sum())
