"""Figures of what changes during training."""

from collections.abc import Iterator

import numpy as np

from rlevo.analysis.conditions import sample
from rlevo.analysis.curves import has_column
from rlevo.analysis.figures.canvas import Drawing, captioned, panels
from rlevo.analysis.figures.lines import WIDTH, LinePanel, height_for
from rlevo.analysis.figures.series import Results, Series, published_note
from rlevo.analysis.statistics import mean
from rlevo.store.published import Published

HEIGHT = 3.8
SIZES = {"hidden_nodes": "hidden nodes", "links": "links", "species": "species"}


def learning_curves(results: Results) -> Iterator[Drawing]:
    about, learners = results.about, _having(results, "score")
    if not learners:
        return
    figure, (axes,) = panels(WIDTH, height_for(results.series, HEIGHT))
    panel = LinePanel(axes, about.x_axis)
    for series in learners:
        panel.add_runs(series, "score")
    caption = _lines_note(panel, learners)
    controllers = [each for each in results.series if not each.condition.manifest.learns]
    for series in controllers:
        if level := mean(sample(series.condition, "test_score")):
            panel.add_level(series, level.value)
    if controllers:
        caption += " Dotted: fixed controllers."
    caption += published_note("Circles", _add_published(panel, learners, about.published))
    panel.finish(about.score_unit)
    yield captioned("learning-curves", figure, about.title, caption)


def _add_published(
    panel: LinePanel, learners: list[Series], published: dict[str, Published]
) -> list[Published]:
    shown = []
    for method, colour in {each.method: each.colour for each in learners}.items():
        if method not in published:
            continue
        own = [each for each in learners if each.method == method]
        curves = [curve for each in own for curve in each.finished + each.diverged]
        end = max(curve[panel.x_axis].max(initial=0) for curve in curves)
        x, score = np.array(published[method].x), np.array(published[method].score)
        if (reached := x <= end).any():
            panel.axes.plot(x[reached], score[reached], "o", ms=5, mfc="white", color=colour)
            panel.keep_in_view(score[reached])
            shown.append(published[method])
    return shown


def network_size(results: Results) -> Iterator[Drawing]:
    columns = [column for column in SIZES if _having(results, column)]
    if not columns:
        return
    evolved = _having(results, *columns)
    figure, all_axes = panels(WIDTH, height_for(evolved, 2.2), rows=len(columns))
    for axes, column in zip(all_axes, columns, strict=True):
        panel = LinePanel(axes, results.about.x_axis)
        for series in evolved:
            panel.add_runs(series, column)
        panel.finish(SIZES[column])
    for axes in all_axes[:-1]:
        axes.set_xlabel("")
    title = f"{results.about.title}: network size and species"
    yield captioned("network-size", figure, title, _lines_note(panel, evolved))


def birth_scores(results: Results) -> Iterator[Drawing]:
    learners = _having(results, "birth_score", "learned_score")
    if not learners:
        return
    figure, (axes,) = panels(WIDTH, height_for(2 * learners, HEIGHT))
    panel = LinePanel(axes, results.about.x_axis)
    for series in learners:
        name = series.label_with_runs
        panel.add_runs(series, "learned_score", f"{name}: after learning")
        panel.add_runs(series, "birth_score", f"{name}: at birth", dashes=(0, (1, 1)))
    panel.finish(results.about.score_unit)
    title = f"{results.about.title}: the population at birth and after learning"
    yield captioned("birth-and-learned-scores", figure, title, _lines_note(panel, learners))


def solved(results: Results) -> Iterator[Drawing]:
    axis = results.about.x_axis
    solvers = [
        each
        for each in results.series
        if sample(each.condition, "solved") and sample(each.condition, axis)
    ]
    if not solvers:
        return
    figure, (axes,) = panels(WIDTH, height_for(solvers, HEIGHT))
    panel = LinePanel(axes, axis)
    for series in solvers:
        condition = series.condition
        length, is_solved = sample(condition, axis), sample(condition, "solved")
        seeds = sorted(length, key=length.__getitem__)
        share = np.cumsum([0, *(is_solved.get(seed, 0) for seed in seeds)]) / len(condition.records)
        x = [0, *(length[seed] for seed in seeds)]
        style = {"color": series.colour, "linestyle": series.dashes}
        panel.add_line(x, 100 * share, series.label_with_runs, style, drawstyle="steps-post")
    panel.keep_in_view([0, 100])
    panel.finish("runs solved (%)")
    caption = "The share of all runs, diverged ones included, that had solved the task."
    yield captioned("solved", figure, results.about.title, caption)


def _having(results: Results, *columns: str) -> list[Series]:
    """The series with any of these columns in a curve."""
    return [
        each
        for each in results.series
        if any(has_column(run, name) for run in each.finished + each.diverged for name in columns)
    ]


def _lines_note(panel: LinePanel, drawn: list[Series]) -> str:
    note = "Lines: the mean of n runs. Bands: its 95% t interval across runs."
    if any(band.runs_differ_in_length for band in panel.bands):
        note += " Runs differ in length: a line averages those still going, while half or more are."
    if any(each.diverged for each in drawn):
        note += " Thin lines that end in a cross: diverged runs, not in the mean."
    return note
