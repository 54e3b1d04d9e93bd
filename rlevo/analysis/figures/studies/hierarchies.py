"""Taxi and four rooms. Their first episodes are so bad that plain curves hide all the rest."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rlevo.analysis.conditions import sample
from rlevo.analysis.curves import band
from rlevo.analysis.figures.canvas import Drawing, captioned, panels
from rlevo.analysis.figures.lines import WIDTH, LinePanel, height_for
from rlevo.analysis.figures.series import Results, Series
from rlevo.analysis.statistics import mean

HEIGHT = 3.8
# How far a close-up reaches below the best final score.
CLOSE_UP = 20
BANDS = "Lines: the mean of n runs. Bands: its 95% t interval."


def close_up(results: Results) -> Iterator[Drawing]:
    learners = _learners(results, "taxi")
    if len(set(map(_size, learners))) != 1:
        return
    bands = [band(each.finished, "score", results.about.x_axis) for each in learners]
    floor = max(each.mean[-1] for each in bands) - CLOSE_UP
    figure, (axes,) = panels(WIDTH, height_for(results.series, HEIGHT))
    panel = LinePanel(axes, results.about.x_axis)
    for series, runs in zip(learners, bands, strict=True):
        panel.add_line(runs.x, runs.mean.clip(floor), series.label_with_runs, _style(series))
        axes.fill_between(runs.x, runs.low, runs.high, **_shade(series))
    for series, score in _controllers(results):
        panel.add_level(series, score)
    panel.finish(results.about.score_unit, floor + 0.1)
    caption = f"{BANDS} Dotted: fixed controllers. Lower scores are cut off."
    yield captioned("close-up", figure, results.about.title, caption)


def steps_per_episode(results: Results) -> Iterator[Drawing]:
    learners = _learners(results, "four-rooms")
    if not learners:
        return
    figure, (axes,) = panels(WIDTH, height_for(results.series, HEIGHT))
    panel = LinePanel(axes, "episodes")
    for series in learners:
        runs = band(series.finished, "score", "episodes")
        x, low, high = np.log10([runs.x, np.maximum(-runs.high, 1), -runs.low])
        panel.add_line(x, np.log10(-runs.mean), series.label_with_runs, _style(series))
        axes.fill_between(x, low, high, **_shade(series))
    for series, score in _controllers(results):
        panel.add_level(series, np.log10(-score))
    panel.finish("steps per episode")
    _label_logarithms(axes.xaxis, (1,))
    _label_logarithms(axes.yaxis, (1, 2, 5))
    caption = f"{BANDS} Dotted: fixed controllers. Both axes are logarithmic."
    yield captioned("steps-per-episode", figure, results.about.title, caption)


def scaling(results: Results) -> Iterator[Drawing]:
    by_base: dict[str, list[Series]] = {}
    for series in _learners(results, "taxi"):
        if sample(series.condition, "steps_to_level"):
            by_base.setdefault(series.condition.manifest.base, []).append(series)
    # A line joins conditions that differ in size, so it needs exactly one of each size.
    lines = [
        sorted(line, key=_size)
        for line in by_base.values()
        if len(set(map(_size, line))) == len(line) > 1
    ]
    if not lines:
        return
    figure, (axes,) = panels(WIDTH, HEIGHT)
    panel = LinePanel(axes, "squares in the grid")
    for line in lines:
        x = [_size(each) ** 2 for each in line]
        estimates: list[Any] = [mean(sample(each.condition, "steps_to_level")) for each in line]
        y = np.log10([each.value for each in estimates])
        panel.add_line(x, y, line[0].label_with_runs, _style(line[0]))
        axes.plot(x, y, "o", ms=4, color=line[0].colour)
        for squares, each in zip(x, estimates, strict=True):
            if each.is_bounded:
                axes.vlines(squares, *np.log10([max(each.low, 1), each.high]), color=line[0].colour)
    panel.finish("steps to the level")
    _label_logarithms(axes.yaxis, (1, 2, 5))
    caption = (
        "The mean of n runs and its 95% t interval. The y axis is logarithmic, so lines that "
        "part show a growing ratio."
    )
    yield captioned("scaling", figure, results.about.title, caption)


def _learners(results: Results, domain: str) -> list[Series]:
    return [
        each
        for each in results.series
        if each.condition.manifest.domain == domain
        and each.condition.manifest.learns
        and each.finished
    ]


def _controllers(results: Results) -> Iterator[tuple[Series, float]]:
    for series in results.series:
        score = mean(sample(series.condition, "test_score"))
        if score and not series.condition.manifest.learns:
            yield series, score.value


def _size(series: Series) -> Any:
    return series.condition.manifest.settings["domain.size"]


def _style(series: Series) -> dict[str, Any]:
    return {"color": series.colour, "linestyle": series.dashes}


def _shade(series: Series) -> dict[str, Any]:
    return {"color": series.colour, "alpha": series.band_opacity, "lw": 0}


def _label_logarithms(axis: Any, digits: tuple[int, ...]) -> None:
    """The panel names its lines on linear axes, so these hold base-10 logarithms."""
    low, high = axis.get_view_interval()
    values = [digit * 10**power for power in range(int(high) + 1) for digit in digits]
    values = [value for value in values if low <= np.log10(value) <= high]
    axis.set_ticks(np.log10(values), [f"{value:,}" for value in values])


FIGURES = (close_up, steps_per_episode, scaling)
