"""`rlevo.run`: the command of that name, from Python."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from rlevo.runner.plan import Plan
from rlevo.runner.pool import execute
from rlevo.settings import Preset
from rlevo.store.index import METRICS, index_rows


def run(
    experiment: str | os.PathLike[str],
    methods: str | Iterable[str] = (),
    *,
    preset: Preset = "standard",
    runs: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    out: str | os.PathLike[str] = "results",
    progress: bool = True,
) -> pd.DataFrame:
    """Compute the runs that are not in `out` yet, and return the rows of runs.csv for them all.

    `settings` is what `--set` takes: {"evolution.generations": 20, "neat+q:td.alpha": 0.05}.
    """
    chosen = [methods] if isinstance(methods, str) else methods
    options = {"preset": preset, "runs": runs, "seed": seed, "jobs": jobs, "out": out}
    plan = Plan(os.fspath(experiment), chosen, settings or {}, **options)
    execute(plan, progress)
    table = pd.DataFrame(index_rows(plan.results()))
    return table.astype({name: float for name in METRICS if table[name].isna().all()})
