"""runs.csv: an index of an experiment's finished runs, rebuilt from their records."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rlevo.store.curves import write_csv
from rlevo.store.folders import StoredCondition, lock, read_experiment
from rlevo.store.thinned import INDEX

METRICS = ("episodes", "steps", "train_score", "online_score", "test_score", "seconds")


def index_rows(conditions: Iterable[StoredCondition]) -> list[dict[str, Any]]:
    """A row per run, all with the same columns. None marks a column that does not apply."""
    runs = [(each, record) for each in conditions for record in each.records.values()]
    own_metrics = sorted({name for _, record in runs for name in record.metrics} - set(METRICS))
    return [
        {
            "method": condition.manifest.method,
            "condition": condition.folder.name,
            "preset": record.preset,
            "seed": record.seed,
            "status": record.status,
            **{name: record.metrics.get(name) for name in (*METRICS, *own_metrics)},
        }
        for condition, record in runs
    ]


def write_index(
    experiment_folder: Path, conditions: Iterable[StoredCondition], exact: bool = False
) -> None:
    if rows := index_rows(conditions):
        write_csv(experiment_folder / INDEX, rows[0], (row.values() for row in rows), exact)


def rebuild_index(experiment_folder: Path) -> None:
    with lock(experiment_folder, "index"):
        write_index(experiment_folder, read_experiment(experiment_folder))
