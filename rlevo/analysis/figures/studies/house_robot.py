"""Figures of arbitration: the search and its bias, reward scales, who wins, and memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rlevo.analysis.conditions import sample
from rlevo.analysis.curves import has_column
from rlevo.analysis.figures.canvas import INK, SMALL, Drawing, captioned, group_thousands, panels
from rlevo.analysis.figures.lines import WIDTH, LinePanel, height_for
from rlevo.analysis.figures.series import Results, Series, published_note
from rlevo.analysis.statistics import mean

ROW_INCHES = 0.32
DOTTED = (0, (1, 1))
MARKERS = "osD^vP<X>*"


def search_progress(results: Results) -> Iterator[Drawing]:
    searches = [each for each in results.series if _has_curve(each, "best_test")]
    if not searches:
        return
    figure, all_axes = panels(WIDTH, height_for(searches, 2.6), rows=2)
    labels = {"best_test": "best test so far", "score": "mean test of a generation"}
    for axes, (column, label) in zip(all_axes, labels.items(), strict=True):
        panel = LinePanel(axes, "episodes")
        for series in searches:
            panel.add_runs(series, column)
        panel.finish(f"{label}\n{results.about.score_unit}")
    all_axes[0].set_xlabel("")
    caption = "Lines: the mean of n runs. Bands: its 95% t interval across runs."
    yield captioned("search-progress", figure, "The search over reward scales", caption)


def selection_bias(results: Results) -> Iterator[Drawing]:
    rows = _measuring(results, "best_test")
    if not rows:
        return
    figure, (axes,) = panels(WIDTH, ROW_INCHES * (len(rows) + 1))
    shown = []
    for y, series in enumerate(rows):
        fresh = _draw_mean(axes, series, "test_score", y, mfc=series.colour)
        best = _draw_mean(axes, series, "best_test", y, mfc="white")
        axes.plot([fresh, best], [y, y], color=series.colour, lw=0.8, ls=DOTTED, zorder=1)
        theirs = results.about.published.get(series.method)
        if theirs and theirs.test_score is not None:
            axes.plot(theirs.test_score, y, "D", ms=5.5, mfc="none", color=series.colour)
            shown.append(theirs)
    _name_rows(axes, rows)
    axes.set_xlabel(results.about.score_unit)
    caption = (
        "Open circles: the best single test that the search saw. Filled: its winner on fresh "
        f"episodes. Bars: 95% t intervals across runs.{published_note('Diamonds', shown)}"
    )
    yield captioned("selection-bias", figure, "How much of a best test is luck", caption)


def reward_scales(results: Results) -> Iterator[Drawing]:
    rows, agents = _per_agent(results, "scale_")
    if not rows:
        return
    figure, all_axes = panels(0.95, ROW_INCHES * (len(rows) + 1), columns=len(agents))
    for axes, agent in zip(all_axes, agents, strict=True):
        for y, series in enumerate(rows):
            if scales := list(sample(series.condition, f"scale_{agent}").values()):
                heights = y + np.linspace(-0.3, 0.3, len(scales) + 2)[1:-1]
                axes.plot(scales, heights, "o", color=series.colour, ms=3.5, mew=0, alpha=0.8)
                axes.plot(np.median(scales), y, "|", color=INK, ms=11, mew=1.4)
        _name_rows(axes, rows, named=axes is all_axes[0])
        axes.set(xscale="log", xlabel=agent)
        axes.set_xticks([0.001, 0.01, 0.1, 1], ["", "0.01", "", "1"])
        axes.set_xlim(min(axes.get_xlim()[0], 0.0005), 2)
        axes.minorticks_off()
    caption = "Dots: each run's winning reward for the agent, on a log scale. Black: the median."
    yield captioned("reward-scales", figure, "The evolved rewards", caption)


def wins(results: Results) -> Iterator[Drawing]:
    rows, agents = _per_agent(results, "wins_")
    if not rows:
        return
    figure, (axes,) = panels(0.7 * len(agents), ROW_INCHES * len(rows))
    percent = np.full((len(rows), len(agents)), np.nan)
    for y, x in np.ndindex(percent.shape):
        if share := mean(sample(rows[y].condition, f"wins_{agents[x]}")):
            percent[y, x] = 100 * share.value
            ink = "white" if share.value > 0.55 else INK
            axes.text(x, y, f"{percent[y, x]:.1f}", ha="center", va="center", color=ink)
    axes.imshow(percent, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    axes.set_xticks(range(len(agents)), agents)
    axes.set_yticks(range(len(rows)), [each.label_with_runs for each in rows])
    caption = "Percent of test steps, averaged over runs. Blank: the method has no such agent."
    yield captioned("wins", figure, "How often each agent wins", caption)


def memory(results: Results) -> Iterator[Drawing]:
    rows = _measuring(results, "memory")
    if not rows:
        return
    figure, (axes,) = panels(WIDTH, height_for(rows, 3.4))
    for index, series in enumerate(rows):
        size, score = (mean(sample(series.condition, each)) for each in ("memory", "test_score"))
        if size and score:
            bar = score.high - score.value if score.is_bounded else None
            style: dict[str, Any] = {
                "color": series.colour,
                "marker": MARKERS[index % 10],
                "ls": "",
            }
            axes.errorbar(size.value, score.value, bar, label=series.label_with_runs, **style)
    axes.set(xlim=(0, None), xlabel="numbers stored by the policy", ylabel=results.about.score_unit)
    axes.grid(axis="y")
    group_thousands(axes.xaxis)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=SMALL)
    caption = "Q, W, reward scales and weights, against test_score with its 95% t interval."
    yield captioned("memory", figure, "Memory against score", caption)


def _has_curve(series: Series, column: str) -> bool:
    return any(has_column(curve, column) for curve in series.finished)


def _measuring(results: Results, metric: str) -> list[Series]:
    return [each for each in results.series if sample(each.condition, metric)]


def _per_agent(results: Results, prefix: str) -> tuple[list[Series], list[str]]:
    """The series that have a metric per agent with this prefix, and the agents' names."""
    found = [
        (series, metric.removeprefix(prefix))
        for series in results.series
        for record in series.condition.records.values()
        for metric in record.metrics
        if metric.startswith(prefix)
    ]
    rows = {series.label: series for series, _ in found}
    return list(rows.values()), list(dict.fromkeys(agent for _, agent in found))


def _draw_mean(axes: Axes, series: Series, metric: str, y: int, mfc: str) -> float:
    estimate = mean(sample(series.condition, metric))
    if estimate is None:
        return np.nan
    bar = estimate.high - estimate.value if estimate.is_bounded else None
    axes.errorbar(estimate.value, y, xerr=bar, marker="o", color=series.colour, mfc=mfc)
    return estimate.value


def _name_rows(axes: Axes, rows: list[Series], named: bool = True) -> None:
    axes.set_yticks(range(len(rows)), [each.label_with_runs if named else "" for each in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)


FIGURES = (search_progress, selection_bias, reward_scales, wins, memory)
