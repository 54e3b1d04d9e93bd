"""Where the files of experiments, conditions and runs are, and reading them back."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from rlevo.errors import RlevoError
from rlevo.store import thinned
from rlevo.store.curves import Curve, read_curve, write_curve
from rlevo.store.destinations import is_reference
from rlevo.store.files import WRITE_AGAIN, read_json, write_json
from rlevo.store.policies import AnyPolicy, PolicyFile
from rlevo.store.records import Manifest, RunRecord

MANIFEST = "manifest.json"


def lock(folder: Path, name: str) -> FileLock:
    """A lock between commands, which the system frees if its holder is killed."""
    return FileLock(folder / ".locks" / name)


@dataclass(frozen=True)
class RunFiles:
    """The files of one run, in the folder of its condition."""

    folder: Path
    seed: int

    @property
    def curve(self) -> Path:
        return self.folder / f"seed-{self.seed}.csv"

    @property
    def policy(self) -> Path:
        return self.folder / f"seed-{self.seed}.json"

    @property
    def record(self) -> Path:
        return self.folder / f"run-{self.seed}.json"

    @property
    def checkpoint(self) -> Path:
        return self.folder / f"checkpoint-{self.seed}.npz"

    @property
    def way_on(self) -> str:
        return "To compute the run again, delete this file and repeat its `rlevo run` command."

    def lock(self) -> FileLock:
        return lock(self.folder, f"seed-{self.seed}")

    def read_record(self) -> RunRecord:
        return read_json(self.record, RunRecord, self.way_on)

    def read_curve(self, record: RunRecord) -> Curve:
        return read_curve(self.curve, record.curve_rows, record.curve_end, self.way_on)

    def is_finished(self) -> bool:
        """Whether every file of the run is there. One that is there but damaged is an error."""
        if not (self.record.exists() and self.curve.exists()):
            return False
        record = self.read_record()
        self.read_curve(record)
        if record.has_policy and self.policy.exists():
            read_json(self.policy, AnyPolicy, self.way_on)
        return self.policy.exists() or not record.has_policy

    def write(self, record: RunRecord, curve: Curve, policy: PolicyFile | None) -> None:
        write_curve(self.curve, curve)
        if policy:
            write_json(self.policy, policy)
        write_json(self.record, record)
        self.checkpoint.unlink(missing_ok=True)
        for left_by_a_kill in self.folder.glob(f".*-{self.seed}.*.partial"):
            left_by_a_kill.unlink()


@dataclass(frozen=True)
class StoredCondition:
    folder: Path
    manifest: Manifest
    records: dict[int, RunRecord]

    def files(self, seed: int) -> RunFiles:
        return RunFiles(self.folder, seed)

    def curve(self, seed: int) -> Curve:
        if not self.manifest.thinned:
            return self.files(seed).read_curve(self.records[seed])
        if len(self.records) > thinned.MAX_CURVE_FILES:
            path, curve = self.folder / thinned.CURVES, self._shared_curves[seed]
        else:
            path = self.files(seed).curve
            curve = read_curve(path, None, [], thinned.WAY_ON)
        thinned.check_end(path, curve, self.records[seed])
        return curve

    @cached_property
    def _shared_curves(self) -> dict[int, Curve]:
        return thinned.read_shared_curves(self.folder, list(self.records))


def read_manifest(folder: Path) -> Manifest:
    way_on = thinned.WAY_ON if is_reference(folder) else WRITE_AGAIN
    return read_json(folder / MANIFEST, Manifest, way_on)


def read_condition(folder: Path) -> StoredCondition:
    manifest = read_manifest(folder)
    if manifest.thinned:
        return StoredCondition(folder, manifest, thinned.read_records(folder, manifest))
    names = (re.fullmatch(r"run-(\d+)\.json", path.name) for path in folder.iterdir())
    seeds = sorted(int(name[1]) for name in names if name)
    records = {seed: RunFiles(folder, seed).read_record() for seed in seeds}
    return StoredCondition(folder, manifest, records)


def _condition_folders(root: Path, pattern: str) -> list[Path]:
    # The name keeps other programs' manifests, and copies of a folder, from counting as runs.
    folders = (path.parent for path in sorted(root.glob(f"{pattern}/{MANIFEST}")))
    return [path for path in folders if re.fullmatch(r".+-[0-9a-f]{10}", path.resolve().name)]


def read_experiment(folder: Path) -> list[StoredCondition]:
    """Every condition in the folder of an experiment, with finished runs or without."""
    return [read_condition(path) for path in _condition_folders(folder, "*")]


def is_thinned(experiment_folder: Path) -> bool:
    for folder in _condition_folders(experiment_folder, "*"):
        # A damaged manifest is written again by the command that asks.
        with suppress(RlevoError):
            if read_manifest(folder).thinned:
                return True
    return False


def find_experiments(root: Path, with_reference: bool = True) -> dict[Path, list[StoredCondition]]:
    """The conditions at or below `root` that have finished runs, by experiment folder."""
    if not root.is_dir():
        raise RlevoError(f"{root} is not a folder. `rlevo run` writes its results to results/.")
    found: dict[Path, list[StoredCondition]] = {}
    for folder in _condition_folders(root, "**"):
        if not with_reference and is_reference(folder):
            continue
        condition = read_condition(folder)
        if condition.records:
            parent = folder.resolve().parent if folder == root else folder.parent
            found.setdefault(parent, []).append(condition)
    if not found:
        raise RlevoError(f"there are no finished runs in {root}. Make some with `rlevo run`.")
    return found
