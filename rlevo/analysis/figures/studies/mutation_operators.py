"""Figures of mutation operators: what they do to a weight, and their error on each problem."""

import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rlevo.analysis.conditions import sample
from rlevo.analysis.figures.canvas import FAINT, SMALL, Drawing, captioned, panels
from rlevo.analysis.figures.series import Results, Series
from rlevo.analysis.statistics import mean
from rlevo.store.files import read_json
from rlevo.store.operators import OperatorFile

PROBLEM = "mse_"
# Each step of a density spans this many quantiles.
STRIDE = 4
# An operator that gives one value has no width, and so no finite density.
NARROWEST = 1e-3


def _best_operator(series: Series) -> tuple[int, OperatorFile] | None:
    condition = series.condition
    scores = sample(condition, "test_score") if sample(condition, "nodes") else {}
    seeds = [seed for seed in scores if condition.files(seed).policy.exists()]
    if not seeds:
        return None
    files = condition.files(max(seeds, key=scores.__getitem__))
    return files.seed, read_json(files.policy, OperatorFile, files.way_on)


def _draw_density(axes: Axes, quantiles: list[float], series: Series) -> None:
    edges = np.array(quantiles[STRIDE // 4 :: STRIDE])
    density = STRIDE / len(quantiles) / np.maximum(np.diff(edges), NARROWEST)
    style = {"color": series.colour, "linestyle": series.dashes}
    axes.stairs(density, edges, baseline=1e-9, lw=1.3, label=series.label, **style)


def operators(results: Results) -> Iterator[Drawing]:
    best = [(series, *found) for series in results.series if (found := _best_operator(series))]
    if not best:
        return
    old_weights = best[0][2].old_weights
    figure, all_axes = panels(2.8, 2.8, columns=len(old_weights))
    for series, _, operator in best:
        for axes, quantiles in zip(all_axes, operator.quantiles, strict=False):
            _draw_density(axes, quantiles, series)
    for axes, old in zip(all_axes, old_weights, strict=True):
        axes.axvline(old, color=FAINT, lw=0.7, ls=":")
        axes.set(xlabel=f"new weight, from w = {old:g}", yscale="log")
        axes.set_xlim(min(old, 0) - 1.2, max(old, 0) + 1.2)
        axes.set_ylim(0.01, 30)
        axes.yaxis.set_major_formatter("{x:g}")
        axes.tick_params(labelleft=axes is all_axes[0])
    all_axes[0].set_ylabel("density")
    all_axes[-1].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=SMALL)
    formulas = " ".join(
        f"{series.label} (seed {seed}): w' = {textwrap.shorten(operator.formula, 1500)}."
        for series, seed, operator in best
    )
    caption = (
        f"The run with the best test_score of each method. {formulas} Each U is a new uniform "
        "draw between -1 and 1, N a normal one and C a Cauchy one. The outer 2% is left out."
    )
    yield captioned("operators", figure, "The best mutation operators", caption)


def problem_errors(results: Results) -> Iterator[Drawing]:
    drawn = [each for each in results.series if sample(each.condition, "mse")]
    records = [record for each in drawn for record in each.condition.records.values()]
    metrics = [*{name: 0 for each in records for name in each.metrics if name.startswith(PROBLEM)}]
    if not metrics:
        return
    figure, (axes,) = panels(5.6, 0.13 * (len(drawn) + 1) * max(len(metrics), 4))
    for number, series in enumerate(drawn):
        offset = (number + 1) / (len(drawn) + 1) - 0.5
        style: dict[str, Any] = {"color": series.colour, "marker": "osD^v"[number % 5]}
        axes.plot([], [], ls="", ms=4, label=series.label_with_runs, **style)
        for row, metric in enumerate(metrics):
            values = sample(series.condition, metric)
            axes.plot([*values.values()], [row + offset] * len(values), ls="", ms=3, **style)
            if estimate := mean(values):
                axes.plot(estimate.value, row + offset, "k|", ms=8)
    unseen = drawn[0].condition.manifest.settings.get("domain.unseen")
    names = [metric.removeprefix(PROBLEM) for metric in metrics]
    labels = [
        f"{name} (unseen)" if isinstance(unseen, list) and name in unseen else name
        for name in names
    ]
    axes.set_yticks(range(len(names)), labels)
    axes.hlines(
        np.arange(1, len(names)) - 0.5, 0, 1, "#e8e8e8", transform=axes.get_yaxis_transform()
    )
    axes.set(xlabel="mean squared error", xlim=(0, None), ylim=(len(names) - 0.5, -0.5))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=SMALL)
    caption = "Marks: each run's operator, on fresh seeds. Black: their mean."
    yield captioned("problem-errors", figure, "The error on each problem", caption)


FIGURES = (operators, problem_errors)
