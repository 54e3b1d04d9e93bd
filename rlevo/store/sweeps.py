"""Which conditions were compared in a grid, and on which seeds."""

import hashlib
from pathlib import Path

from rlevo.store.files import WRITE_AGAIN, Stored, read_json, write_json


class Sweep(Stored):
    keys: list[str]
    # The names of the conditions' folders.
    conditions: list[str]
    # Ranges, from first to last. The best cell's score on these seeds is optimistic.
    seeds: list[tuple[int, int]]

    @property
    def name(self) -> str:
        return "sweep-" + hashlib.sha256(repr(sorted(self.conditions)).encode()).hexdigest()[:10]

    def has_used(self, seed: int) -> bool:
        return any(first <= seed <= last for first, last in self.seeds)


def write_sweep(experiment_folder: Path, sweep: Sweep) -> None:
    path = experiment_folder / f"{sweep.name}.json"
    earlier = read_json(path, Sweep, WRITE_AGAIN).seeds if path.exists() else []
    write_json(path, sweep.model_copy(update={"seeds": sorted({*earlier, *sweep.seeds})}))


def read_sweeps(experiment_folder: Path) -> list[Sweep]:
    paths = sorted(experiment_folder.glob("sweep-*.json"))
    return [read_json(path, Sweep, WRITE_AGAIN) for path in paths]
