"""Runs a condition without the runner."""

import copy
import importlib

from rlevo.experiment.experiment import Experiment
from rlevo.experiment.request import requested
from rlevo.store.checkpoints import read_snapshot, write_snapshot


def condition(experiment, method, settings=None, preset="standard", **more):
    """In `more`, `td__alpha` stands for the key `td.alpha`."""
    dotted = {key.replace("__", "."): value for key, value in more.items()}
    (chosen,), _ = requested(
        Experiment(experiment), [method], preset, (settings or {}) | dotted, {}
    )
    return chosen


def finish(work, snapshots=None):
    """What a generator returns. A run's snapshots are added to `snapshots`, if that is given."""
    while True:
        try:
            progress = next(work)
        except StopIteration as stop:
            return stop.value
        if snapshots is not None and progress.snapshot:
            snapshots.append(copy.deepcopy(progress.snapshot()))


def outcome(chosen, seed=0, saved=None, snapshots=None):
    run = importlib.import_module(chosen.family.module).run
    return finish(run(chosen.domain, chosen.family, seed, saved), snapshots)


def as_bytes(result):
    """All of an outcome that is written to files."""
    curve = {name: column.tobytes() for name, column in result.curve.items()}
    return result.status, result.metrics, curve, result.policy and result.policy.model_dump_json()


def assert_resumes(chosen, folder):
    snapshots = []
    whole = as_bytes(outcome(chosen, snapshots=snapshots))
    for snapshot in (snapshots[0], snapshots[len(snapshots) // 2], snapshots[-1]):
        write_snapshot(folder / "saved.npz", snapshot)
        assert as_bytes(outcome(chosen, saved=read_snapshot(folder / "saved.npz", ""))) == whole
