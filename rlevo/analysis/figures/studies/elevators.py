"""Figures of elevator control: the four measures, and learning on a logarithmic axis."""

from collections.abc import Iterator
from typing import Any

from matplotlib.ticker import LogLocator

from rlevo.analysis.conditions import sample
from rlevo.analysis.curves import band
from rlevo.analysis.figures.canvas import INK, SMALL, Drawing, captioned, group_thousands, panels
from rlevo.analysis.figures.lines import WIDTH
from rlevo.analysis.figures.series import Results, Series
from rlevo.analysis.statistics import mean
from rlevo.analysis.text import plus_minus

MEASURES = {
    "mean_wait": "mean wait (s)",
    "mean_squared_wait": "mean squared wait (s²)",
    "system_time": "wait and ride (s)",
    "percent_over_60": "waits over 60 s (%)",
}


def _measured(results: Results) -> list[Series]:
    return [
        each
        for each in results.series
        if all(sample(each.condition, metric) for metric in MEASURES)
    ]


def measures(results: Results) -> Iterator[Drawing]:
    rows = _measured(results)
    if not rows:
        return
    figure, all_axes = panels(2.0, 0.32 * (len(rows) + 1), columns=len(MEASURES))
    for axes, (metric, label) in zip(all_axes, MEASURES.items(), strict=True):
        for y, series in enumerate(rows):
            if estimate := mean(sample(series.condition, metric)):
                axes.barh(y, estimate.value, color=series.colour, alpha=0.35)
                place = axes.get_yaxis_transform()
                axes.text(0.03, y, plus_minus(estimate), va="center", color=INK, transform=place)
        axes.set(xlabel=label, ylim=(len(rows) - 0.4, -0.6), xlim=(0, None), yticks=[])
        axes.locator_params(axis="x", nbins=4)
    all_axes[0].set_yticks(range(len(rows)), [series.label_with_runs for series in rows])
    caption = "Final policies on fresh hours: the mean of n runs ± its 95% t interval."
    yield captioned("waits", figure, results.about.title, f"{caption} Lower is better.")


def waits_while_learning(results: Results) -> Iterator[Drawing]:
    rows = [each for each in _measured(results) if _test_cost(each) > 0]
    if not any(each.condition.manifest.learns for each in rows):
        return
    figure, (axes,) = panels(WIDTH, 3.8)
    for series in rows:
        style: dict[str, Any] = {"color": series.colour, "label": series.label_with_runs}
        if series.condition.manifest.learns:
            line = band(series.finished, "score", "episodes")
            axes.plot(line.x, -line.mean, lw=1.4, linestyle=series.dashes, **style)
        else:
            axes.axhline(_test_cost(series), lw=1.2, linestyle=(0, (1, 1.5)), **style)
    axes.set(xlabel="simulated hours", ylabel=MEASURES["mean_squared_wait"], yscale="log")
    axes.set_xlim(0, None)
    axes.grid(axis="y")
    group_thousands(axes.xaxis)
    group_thousands(axes.yaxis)
    axes.yaxis.set_minor_formatter("")
    low, high = axes.get_ylim()
    if high < 100 * low:
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=SMALL)
    caption = "All the hours of training, as the mean of n runs. Dotted: fixed controllers."
    yield captioned("waits-while-learning", figure, results.about.title, caption)


def _test_cost(series: Series) -> float:
    estimate = mean(sample(series.condition, "mean_squared_wait"))
    return estimate.value if estimate else 0.0


FIGURES = (measures, waits_while_learning)
