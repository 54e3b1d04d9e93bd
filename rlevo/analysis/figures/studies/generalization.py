"""Figures of linear prediction, and of fitted Q iteration."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rlevo.analysis.conditions import sample
from rlevo.analysis.curves import has_column
from rlevo.analysis.figures.canvas import SMALL, Drawing, captioned, group_thousands, panels
from rlevo.analysis.figures.series import Results, Series
from rlevo.analysis.statistics import mean
from rlevo.store.curves import Curve

FIT_COLOURS = {"averager": "#009E73", "regression": "#D55E00", "lstd": "#0072B2"}
MAX_PANELS = 6
# The close-up shows scores that are within this share of the best mean.
CLOSE = 0.3

Groups = dict[tuple[str, str], dict[int, Series]]


def _curves(series: Series, column: str) -> list[Curve]:
    return [curve for curve in series.finished + series.diverged if has_column(curve, column)]


def _legend(axes: Axes) -> None:
    axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5), frameon=False, fontsize=SMALL)


def _every_run(drawn: list[Series], column: str, sign: int, axes: Axes) -> None:
    for order, series in enumerate(drawn):
        for number, curve in enumerate(_curves(series, column)):
            label = series.label_with_runs if number == 0 else None
            style = {"color": series.colour, "linestyle": series.dashes, "label": label}
            axes.plot(
                curve["episodes"], sign * curve[column], lw=0.9, zorder=3 - order / 100, **style
            )
    axes.set(xscale="log", yscale="log")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,.9g}")
        axis.set_minor_formatter("")
    axes.grid(axis="y")
    _legend(axes)


def prediction_errors(results: Results) -> Iterator[Drawing]:
    if drawn := [each for each in results.series if _curves(each, "w1")]:
        figure, (axes,) = panels(5.6, 3.8)
        _every_run(drawn, "score", -1, axes)
        axes.set(xlabel="sweeps", ylabel="RMS error of the values")
        yield captioned("value-errors", figure, results.about.title, "A line for each run.")


def prediction_weights(results: Results) -> Iterator[Drawing]:
    drawn = [each for each in results.series if _curves(each, "w1")][:MAX_PANELS]
    if not drawn:
        return
    figure, all_axes = panels(5.6, 1.9, rows=len(drawn))
    for axes, series in zip(all_axes, drawn, strict=True):
        curve = _curves(series, "w1")[0]
        for column in (name for name in curve if re.fullmatch(r"w\d+", name)):
            axes.plot(curve["episodes"], curve[column], lw=1.1, label=column)
        axes.set_ylabel(series.label, fontsize=SMALL)
        axes.ticklabel_format(style="plain")
    _legend(all_axes[0])
    all_axes[-1].set_xlabel("sweeps")
    caption = "The weights in the first run of each method. Equal weights hide each other."
    yield captioned("weights", figure, results.about.title, caption)


def _by_fit(results: Results) -> Groups:
    """Conditions by their fit and kind of basis, and then by its size, where that size varies."""
    groups: Groups = defaultdict(dict)
    for series in results.series:
        settings = series.condition.manifest.settings
        if isinstance(size := settings.get("basis.size"), int):
            group = groups[str(settings["batch.fit"]), str(settings["basis.kind"])]
            # Conditions that differ in more than size are never joined by a line.
            if size in group:
                return {}
            group[size] = series
    return {key: dict(sorted(group.items())) for key, group in groups.items() if len(group) > 1}


def _style(fit: str) -> dict[str, Any]:
    return {"color": FIT_COLOURS.get(fit), "marker": "os"[fit != "averager"], "mfc": "none"}


def _draw_scores(axes: Axes, results: Results, groups: Groups) -> list[float]:
    """Returns the means."""
    all_means = []
    for (fit, kind), group in groups.items():
        means = []
        for size, series in group.items():
            values = sample(series.condition, "test_score")
            axes.plot([size] * len(values), [*values.values()], ".", c=FIT_COLOURS.get(fit), ms=4)
            means.append(estimate.value if (estimate := mean(values)) else np.nan)
        axes.plot([*group], means, label=f"{fit} ({kind})", **_style(fit))
        all_means += means
    for series in results.series:
        level = mean(sample(series.condition, "test_score"))
        if level and "basis.size" not in series.condition.manifest.settings:
            axes.axhline(level.value, color=series.colour, ls=":", label=series.label)
    axes.set_ylabel("test_score")
    group_thousands(axes.yaxis)
    return [each for each in all_means if np.isfinite(each)]


def anchors(results: Results) -> Iterator[Drawing]:
    groups = _by_fit(results)
    if not groups:
        return
    figure, (scores, close_up, diverged) = panels(5.6, 2.0, rows=3)
    _draw_scores(scores, results, groups)
    if best := max(_draw_scores(close_up, results, groups), default=0):
        close_up.set_ylim(best - CLOSE * abs(best), best + CLOSE / 4 * abs(best))
    close_up.set_ylabel("test_score, near the best")
    for (fit, _), group in groups.items():
        shares = [100 * len(each.diverged) / len(each.condition.records) for each in group.values()]
        diverged.plot([*group], shares, **_style(fit))
    diverged.set(xlabel="anchors along each observed value", ylabel="runs diverged (%)")
    diverged.set_ylim(-5, 105)
    sizes = sorted({size for group in groups.values() for size in group})
    for axes in figure.axes:
        axes.set(xscale="log", xlim=(sizes[0] / 1.15, sizes[-1] * 1.15))
        axes.set_xticks(sizes, [str(size) for size in sizes])
        axes.set_xticks([], minor=True)
    _legend(scores)
    caption = "Dots: the runs that did not diverge. Open marks: their mean."
    yield captioned("anchors", figure, results.about.title, caption)


def largest_values(results: Results) -> Iterator[Drawing]:
    drawn = [each for each in results.series if _curves(each, "largest_value")]
    if not any(each.diverged for each in drawn):
        return
    figure, (axes,) = panels(5.6, 3.8)
    _every_run(drawn, "largest_value", 1, axes)
    axes.set(xlabel="iterations", ylabel="largest size of a sample's Q-value")
    caption = (
        "A line for each run. A run is stopped as diverged at a thousand times "
        "what its rewards could add up to."
    )
    yield captioned("largest-values", figure, results.about.title, caption)


FIGURES = (prediction_errors, prediction_weights, anchors, largest_values)
