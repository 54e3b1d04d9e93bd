"""The main metric against a swept setting."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from matplotlib.axes import Axes

from rlevo.analysis.figures.canvas import INK, SMALL, Drawing, captioned, group_thousands, panels
from rlevo.analysis.figures.series import DASHES, Results
from rlevo.analysis.sweeps import Cell, best_cells, grids
from rlevo.analysis.text import one_line

MAX_NAMED_LINES = 20
CAPTION = (
    "Mean and 95% t interval across runs. Rings: each method's best cell, which is optimistic. "
    "Squares: that cell on fresh seeds, if it has been run on any."
)


def sweeps(results: Results) -> Iterator[Drawing]:
    about = results.about
    colours = {series.method: series.colour for series in results.series}
    for sweep, cells in grids([series.condition for series in results.series]):
        keys = [
            key for key in dict.fromkeys(sweep.keys) if any(key in each.values for each in cells)
        ]
        figure, all_axes = panels(5, 3.2, rows=len(keys))
        # Each panel has an x label of its own.
        for axes in all_axes[:-1]:
            box = axes.get_position()
            axes.set_position(box.shrunk(1, 0.9).anchored("N", box))
        for axes, key in zip(all_axes, keys, strict=True):
            having = [cell for cell in cells if key in cell.values]
            places = _places({cell.values[key] for cell in having})
            _draw_lines(axes, key, having, places, colours)
            for cell in best_cells(cells, about.metric):
                if key in cell.values:
                    _mark_best(axes, places[cell.values[key]], cell, colours[cell.method])
            axes.set_xticks(list(places.values()), [one_line(str(value)) for value in places])
            axes.set(
                xlabel=key, ylabel=f"{about.metric}\n{about.unit}", xlim=(-0.4, len(places) - 0.6)
            )
            group_thousands(axes.yaxis)
        yield captioned(sweep.name, figure, about.title, CAPTION)


def _places(values: set[Any]) -> dict[Any, int]:
    """Evenly spaced, since a grid is as often geometric as linear, or no numbers at all."""
    ordered = sorted(values, key=lambda value: (isinstance(value, str), value))
    return {value: place for place, value in enumerate(ordered)}


def _draw_lines(
    axes: Axes, key: str, cells: list[Cell], places: dict[Any, int], colours: dict[str, str]
) -> None:
    """A line per method and value of the other keys."""
    lines = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: places[cell.values[key]]):
        others = [f"{other}={value}" for other, value in cell.values.items() if other != key]
        lines[cell.method, ", ".join([cell.method, *others])].append(cell)
    used: dict[str, int] = defaultdict(int)
    for (method, label), line in sorted(lines.items()):
        axes.errorbar(
            [places[cell.values[key]] for cell in line],
            [cell.swept.value for cell in line],
            [cell.swept.high - cell.swept.value if cell.swept.is_bounded else 0 for cell in line],
            color=colours[method],
            linestyle=DASHES[used[method] % len(DASHES)],
            marker="o",
            markersize=3.5,
            elinewidth=0.8,
            label=one_line(label),
        )
        used[method] += 1
    if len(lines) <= MAX_NAMED_LINES:
        axes.legend(
            loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=SMALL, handlelength=4
        )


def _mark_best(axes: Axes, x: int, cell: Cell, colour: str) -> None:
    axes.plot(x, cell.swept.value, "o", markersize=11, markerfacecolor="none", color=INK)
    if cell.fresh:
        axes.plot(x + 0.1, cell.fresh.value, "s", color=colour)
