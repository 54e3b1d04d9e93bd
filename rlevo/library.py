"""`rlevo.run`: the command of that name, from Python."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rlevo.domain import Domain
from rlevo.errors import RlevoError
from rlevo.experiment.keys import flatten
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
    chosen = [methods] if isinstance(methods, str) else list(methods or ())
    fixed = {key: _plain(value) for key, value in flatten(settings).items()}
    grid = {key: _swept(key, values) for key, values in flatten(sweep).items()}
    options = {"preset": preset, "runs": runs, "seed": seed, "jobs": jobs, "out": out}
    plan = Plan(_name(experiment), chosen, fixed, grid, cluster=cluster, **options)
    execute([plan], progress)
    table = pd.DataFrame(index_rows(plan.results()))
    for key in plan.swept:
        values = {each.folder: each.settings.get(key) for each in plan.conditions}
        table[key] = table["condition"].map(values)
    return table.astype({name: float for name in METRICS if table[name].isna().all()})


def _name(experiment: Any) -> str:
    if isinstance(experiment, str | os.PathLike):
        return os.fspath(experiment)
    if isinstance(experiment, type) and issubclass(experiment, Domain):
        if name := getattr(experiment, "name", ""):
            return name
        raise RlevoError(f"decorate {experiment.__name__} with `rlevo.compiled.register`")
    raise RlevoError(
        f"an experiment is a name, a path or a domain's class, not {experiment!r:.60}. "
        'For an environment, call `gymnasium.register`, and run "gym:ID".'
    )


def _swept(key: str, values: Any) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise RlevoError(f"sweep: {key} needs a list of values, not {values!r}")
    return [_plain(value) for value in values]


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, and tuples, as a TOML file would give them."""
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
