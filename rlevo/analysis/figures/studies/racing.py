"""Feature selection: the inputs that networks use, and what more inputs do to each method."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from rlevo.analysis.conditions import sample
from rlevo.analysis.curves import has_column
from rlevo.analysis.figures.canvas import SMALL, Drawing, captioned, group_thousands, panels
from rlevo.analysis.figures.colours import colours
from rlevo.analysis.figures.lines import WIDTH, LinePanel, height_for
from rlevo.analysis.figures.series import Results, Series
from rlevo.analysis.statistics import mean
from rlevo.store.folders import StoredCondition

USED = {
    "real_inputs_used": "real inputs used",
    "irrelevant_inputs_used": "irrelevant inputs used",
    "links": "links",
}
_COUNTS = ("domain.rays", "domain.irrelevant")
_MARKERS = "osD^v"


def inputs_used(results: Results) -> Iterator[Drawing]:
    evolved = [
        series
        for series in results.series
        if any(has_column(curve, "real_inputs_used") for curve in series.finished)
    ]
    if not evolved:
        return
    figure, all_axes = panels(WIDTH, height_for(evolved, 2.2), rows=len(USED))
    for axes, (column, label) in zip(all_axes, USED.items(), strict=True):
        panel = LinePanel(axes, results.about.x_axis)
        for series in evolved:
            panel.add_runs(series, column)
        panel.keep_in_view([0])
        panel.finish(label)
    for axes in all_axes[:-1]:
        axes.set_xlabel("")
    caption = (
        "The mean network of each generation, less the parts that reach no output. "
        "Lines: the mean of n runs. Bands: its 95% t interval across runs."
    )
    yield captioned("inputs-used", figure, results.about.title, caption)


def by_input_count(results: Results) -> Iterator[Drawing]:
    families = _differing_in_inputs(results.series)
    if not families:
        return
    labels = {
        "test_score": f"test_score\n({results.about.score_unit})",
        "inputs_used": "inputs used",
        "links": "links",
    }
    colour_of = colours([members[0].manifest.base for members in families.values()])
    counts = sorted({_inputs(each) for members in families.values() for each in members})
    figure, all_axes = panels(WIDTH, 2.3, rows=len(labels))
    for axes, (metric, label) in zip(all_axes, labels.items(), strict=True):
        for index, (name, members) in enumerate(families.items()):
            colour, marker = colour_of[members[0].manifest.base], _MARKERS[index % len(_MARKERS)]
            _draw_family(axes, members, metric, color=colour, marker=marker, label=name)
        axes.set(xscale="log", ylabel=label)
        axes.set_xticks(counts, map(str, counts))
        axes.minorticks_off()
        axes.grid(axis="y")
        group_thousands(axes.yaxis)
    all_axes[0].legend(frameon=False, fontsize=SMALL, loc="upper left", bbox_to_anchor=(1, 1))
    all_axes[-1].set_xlabel("inputs offered, with the bias")
    caption = "Final policies. Dots: runs. Lines and bars: their mean and its 95% t interval."
    yield captioned("by-input-count", figure, results.about.title, caption)


def _inputs(condition: StoredCondition) -> int:
    """With the speed and the bias."""
    return 2 + sum(int(str(condition.manifest.settings[key])) for key in _COUNTS)


def _differing_in_inputs(all_series: list[Series]) -> dict[str, list[StoredCondition]]:
    """By a label: conditions that are alike in all but the number of inputs, fewest first."""
    alike = defaultdict(list)
    for series in all_series:
        manifest = series.condition.manifest
        if manifest.domain == "car-racing" and sample(series.condition, "test_score"):
            rest = sorted(item for item in manifest.settings.items() if item[0] not in _COUNTS)
            alike[manifest.base, repr((rest, sorted(manifest.revisions.items())))].append(series)
    groups = [group for group in alike.values() if len({_inputs(s.condition) for s in group}) > 1]
    bases = [group[0].condition.manifest.base for group in groups]
    return {
        base if bases.count(base) == 1 else f"like {group[0].label}": sorted(
            (series.condition for series in group), key=_inputs
        )
        for base, group in zip(bases, groups, strict=True)
    }


def _draw_family(axes: Axes, members: list[StoredCondition], metric: str, **style: str) -> None:
    points = []
    for condition in members:
        runs, x = sample(condition, metric), _inputs(condition)
        if estimate := mean(runs):
            axes.plot([x] * len(runs), list(runs.values()), ".", color=style["color"], alpha=0.3)
            half = estimate.high - estimate.value if estimate.is_bounded else 0
            points.append((x, estimate.value, half))
    if points:
        axes.errorbar(*np.array(points).T, lw=1.4, ms=4, capsize=3, **style)  # type: ignore[arg-type]


FIGURES = (inputs_used, by_input_count)
