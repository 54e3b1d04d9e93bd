"""`rlevo.run`: the command of that name, from Python."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from rlevo.domain import Domain
from rlevo.runner.plan import Plan
from rlevo.runner.pool import execute
from rlevo.settings import Preset
from rlevo.store.index import METRICS, index_rows


def run(
    experiment: str | os.PathLike[str] | type[Domain],
    methods: str | Iterable[str] = (),
    *,
    preset: Preset = "standard",
    runs: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    out: str | os.PathLike[str] = "results",
    progress: bool = True,
) -> pd.DataFrame:
    """Compute the runs that are not in `out` yet, and return the rows of runs.csv for them all.

    `settings` is what `--set` takes: {"evolution.generations": 20, "neat+q:td.alpha": 0.05}.
    `sweep` has a list of values for each key, and the table then has a column for each.
    """
    chosen = [methods] if isinstance(methods, str) else list(methods)
    grid = {key: list(values) for key, values in (sweep or {}).items()}
    name = experiment.name if isinstance(experiment, type) else os.fspath(experiment)
    options = {"preset": preset, "runs": runs, "seed": seed, "jobs": jobs, "out": out}
    plan = Plan(name, chosen, settings or {}, grid, cluster=cluster, **options)
    execute(plan, progress)
    table = pd.DataFrame(index_rows(plan.results()))
    for key in plan.swept:
        values = {each.folder: each.settings.get(key) for each in plan.conditions}
        table[key] = table["condition"].map(values)
    return table.astype({name: float for name in METRICS if table[name].isna().all()})
