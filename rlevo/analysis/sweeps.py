"""Grids of conditions. The best of many cells owes part of its score to luck."""

from collections.abc import Iterator
from dataclasses import dataclass

from rlevo.analysis.conditions import about, sample
from rlevo.analysis.statistics import Estimate, mean
from rlevo.analysis.text import TextTable, plus_minus
from rlevo.store.folders import StoredCondition
from rlevo.store.sweeps import Sweep, read_sweeps

# The one main metric of which less is better.
COST = "episodes"


@dataclass(frozen=True)
class Cell:
    method: str
    values: dict[str, object]
    # On the seeds of the sweep, and on all others.
    swept: Estimate
    fresh: Estimate | None


def grids(conditions: list[StoredCondition]) -> Iterator[tuple[Sweep, list[Cell]]]:
    """Each sweep of one experiment, with the cells that have runs."""
    metric = about(conditions).metric
    for sweep in read_sweeps(conditions[0].folder.resolve().parent):
        cells = []
        # In one order for every caller, so that tables and figures break a tie alike.
        for each in sorted(conditions, key=lambda each: each.folder.resolve().name):
            scores, settings = sample(each, metric), each.manifest.settings
            swept = mean({seed: x for seed, x in scores.items() if sweep.has_used(seed)})
            fresh = mean({seed: x for seed, x in scores.items() if not sweep.has_used(seed)})
            values = {key: _plain(settings[key]) for key in sweep.keys if key in settings}
            if each.folder.resolve().name in sweep.conditions and swept and values:
                cells.append(Cell(each.manifest.method, values, swept, fresh))
        if cells:
            yield sweep, cells


def _plain(value: object) -> object:
    """A number or text, which can be sorted and put on an axis."""
    return value if isinstance(value, int | float | str) else str(value)


def best_cells(cells: list[Cell], metric: str) -> list[Cell]:
    """Of each method that has several."""
    sign = -1 if metric == COST else 1
    methods = dict.fromkeys(cell.method for cell in cells)
    groups = [[cell for cell in cells if cell.method == method] for method in methods]
    return [max(group, key=lambda cell: sign * cell.swept.value) for group in groups if group[1:]]


def best_cells_table(conditions: list[StoredCondition]) -> TextTable | None:
    metric = about(conditions).metric
    rows = [
        [
            f"{cell.method}: {', '.join(f'{key}={value}' for key, value in cell.values.items())}",
            f"{plus_minus(cell.swept)} (optimistic)",
            f"{plus_minus(cell.fresh)}, n = {cell.fresh.n}"
            if cell.fresh
            else f"run it with --set and --seed {max(last for _, last in sweep.seeds) + 1}",
        ]
        for sweep, cells in grids(conditions)
        for cell in best_cells(cells, metric)
    ]
    header = ["best cell of a sweep", f"{metric} in the sweep", "on fresh seeds"]
    note = "The best of several cells was chosen partly for its luck. Quote it on fresh seeds."
    return TextTable(header, rows, note) if rows else None
