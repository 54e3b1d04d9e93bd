"""What differs in a thinned condition, of which the reference results are made.

To save space and files, its records are only in runs.csv, and many runs share one file of curves.
"""

import json
from pathlib import Path

import numpy as np

from rlevo.errors import RlevoError
from rlevo.store.curves import FIRST_COLUMNS, Curve, csv_lines, parse_columns, write_curve
from rlevo.store.records import Manifest, RunRecord

INDEX = "runs.csv"
CURVES = "curves.csv"
MAX_CURVE_FILES = 25
WAY_ON = "Restore it with git, or make it again with `make reference`."
_NAMING = ["method", "condition", "preset", "seed", "status"]


def read_records(folder: Path, manifest: Manifest) -> dict[int, RunRecord]:
    name = folder.resolve().name
    with csv_lines(folder.resolve().parent / INDEX, WAY_ON) as (header, *lines):
        if header[: len(_NAMING)] != _NAMING or any(len(line) != len(header) for line in lines):
            raise ValueError("it is cut off or edited")
        rows = [dict(zip(header, line, strict=True)) for line in lines]
        records = [_record(row, folder, manifest) for row in rows if row["condition"] == name]
        if not records:
            raise ValueError(f"it has no run of {name}")
    return {record.seed: record for record in records}


def _record(row: dict[str, str], folder: Path, manifest: Manifest) -> RunRecord:
    metrics = {key: json.loads(cell) for key, cell in row.items() if cell and key not in _NAMING}
    return RunRecord.model_validate(
        {
            "seed": int(row["seed"]),
            "preset": row["preset"],
            "status": row["status"],
            "metrics": metrics,
            "curve_rows": None,
            "curve_end": [],
            "has_policy": (folder / f"seed-{row['seed']}.json").exists(),
            "versions": manifest.versions,
        }
    )


def check_end(path: Path, curve: Curve, record: RunRecord) -> None:
    if curve["episodes"].max(initial=0) != record.metrics.get("episodes", 0):
        raise RlevoError(
            f"{path}: the curve of seed {record.seed} does not end where its run did: "
            f"it is cut off or edited. {WAY_ON}"
        )


def write_shared_curves(folder: Path, curves: dict[int, Curve]) -> None:
    parts = [
        {"seed": np.full(len(curve["score"]), float(seed)), **curve}
        for seed, curve in curves.items()
    ]
    # A curve with no rows may lack columns too.
    parts = [part for part in parts if len(part["seed"])] or parts
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    write_curve(folder / CURVES, joined)


def read_shared_curves(folder: Path, seeds: list[int]) -> dict[int, Curve]:
    with csv_lines(folder / CURVES, WAY_ON) as lines:
        columns = parse_columns(lines, ("seed", *FIRST_COLUMNS), None)
    owners = columns.pop("seed")
    return {
        seed: {name: column[owners == seed] for name, column in columns.items()} for seed in seeds
    }
