"""The figure of final scores: every run, and the mean with its interval."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from rlevo.analysis.conditions import SCORES, sample, shown_metrics
from rlevo.analysis.figures.canvas import INK, Drawing, captioned, group_thousands, panels
from rlevo.analysis.figures.series import Results, Series, published_note
from rlevo.analysis.statistics import mean
from rlevo.store.published import Published

ROW_INCHES = 0.32
GOLDEN_RATIO = (1 + 5**0.5) / 2


def final_scores(results: Results) -> Iterator[Drawing]:
    about, rows = results.about, results.series
    metrics = shown_metrics([series.condition for series in rows]) or [about.metric]
    labels = [series.label_with_runs for series in rows]
    lines = max(label.count("\n") for label in labels) + 1
    height = max(ROW_INCHES, 0.17 * lines) * (len(rows) + 1)
    figure, all_axes = panels(max(2.7, 5 / len(metrics)), height, columns=len(metrics))
    published: list[Published] = []
    for axes, metric in zip(all_axes, metrics, strict=True):
        for y, series in enumerate(rows):
            _draw_row(axes, y, series, metric)
        if metric == "test_score":
            published = _draw_published(axes, rows, about.published)
        unit = about.score_unit if metric in SCORES and metric != about.metric else about.unit
        axes.set(xlabel=f"{metric}\n{unit}", ylim=(len(rows) - 0.4, -0.6))
        axes.set_yticks(range(len(rows)), labels if axes is all_axes[0] else [""] * len(rows))
        axes.locator_params(axis="x", nbins=4 if len(metrics) > 1 else 6)
        axes.grid(axis="y")
        group_thousands(axes.xaxis)
    caption = "Dots: runs. Black: their mean and its 95% t interval."
    if any(0 in sample(series.condition, "solved").values() for series in rows):
        caption += " Crosses: unsolved runs, which are in the mean."
    caption += published_note("Diamonds", published)
    yield captioned("final-scores", figure, about.title, caption)


def _draw_row(axes: Axes, y: int, series: Series, metric: str) -> None:
    values = sample(series.condition, metric)
    estimate = mean(values)
    if estimate is None:
        return
    solved = sample(series.condition, "solved")
    unsolved = np.array([solved.get(seed) == 0 for seed in values])
    x = np.array(list(values.values()))
    # Even and repeatable, unlike random jitter.
    heights = y + 0.56 * ((np.arange(len(x)) * GOLDEN_RATIO + 0.5) % 1 - 0.5)
    size = 4.5 if len(x) < 30 else 2.5
    axes.plot(x[~unsolved], heights[~unsolved], "o", color=series.colour, ms=size, mew=0, alpha=0.8)
    axes.plot(x[unsolved], heights[unsolved], "x", color=series.colour, ms=5)
    axes.plot(estimate.value, y, "|", color=INK, ms=11, mew=1.4)
    if estimate.is_bounded:
        axes.plot([estimate.low, estimate.high], [y, y], color=INK, lw=1)


def _draw_published(
    axes: Axes, rows: list[Series], published: dict[str, Published]
) -> list[Published]:
    shown = []
    for y, series in enumerate(rows):
        theirs = published.get(series.method)
        if theirs and theirs.test_score is not None:
            axes.plot(theirs.test_score, y, "D", ms=5.5, mfc="none", color=series.colour)
            shown.append(theirs)
    return shown
