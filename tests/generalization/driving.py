"""Runs a condition without the runner."""

import copy
import importlib

import numpy as np

from rlevo.experiment.experiment import Experiment
from rlevo.experiment.request import requested
from rlevo.store.checkpoints import read_snapshot, write_snapshot


def condition(experiment, method, settings=None, preset="standard"):
    (chosen,), _ = requested(Experiment(experiment), [method], preset, settings or {}, {})
    return chosen


def drained(work, snapshots=None):
    while True:
        try:
            progress = next(work)
        except StopIteration as stop:
            return stop.value
        if progress.snapshot and snapshots is not None:
            snapshots.append(copy.deepcopy(progress.snapshot()))


def outcome(chosen, seed=0, saved=None, snapshots=None):
    run = importlib.import_module(chosen.family.module).run
    return drained(run(chosen.domain, chosen.family, seed, saved), snapshots)


def assert_resumes(chosen, folder):
    snapshots = []
    whole = outcome(chosen, snapshots=snapshots)
    for snapshot in (snapshots[0], snapshots[len(snapshots) // 2], snapshots[-1]):
        write_snapshot(folder / "saved.npz", snapshot)
        resumed = outcome(chosen, saved=read_snapshot(folder / "saved.npz", ""))
        assert (resumed.metrics, resumed.policy) == (whole.metrics, whole.policy)
        np.testing.assert_equal(resumed.curve, whole.curve)
