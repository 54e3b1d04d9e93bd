"""A run that goes on from any of its snapshots ends with the same bytes."""

import pytest

from rlevo.domains.mountain_car import MountainCar
from rlevo.domains.scheduling import ServerScheduling
from rlevo.store.checkpoints import read_snapshot, write_snapshot
from tests.runs import as_bytes
from tests.toy import outcome, start

SETTINGS = {
    "evolution.population": 12,
    "evolution.generations": 6,
    "evolution.episodes": 36,
    "evolution.temperature": 500,
    "neat.add_node": 0.2,
    "neat.add_link": 0.3,
    "neat.target_species": 3,
    "neat.stagnation": 2,
    "neat.population_stagnation": 3,
    "budget.episodes": 6,
    "td.alpha": 0.1,
    "td.anneal": 5,
    "td.epsilon": 0.1,
    "td.scale": -1000,
    "td.trace_decay": 0.5,
    "test.episodes": 2,
    "test.validation": 2,
}
VARIATIONS = [
    ("neat", {}),
    ("neat", {"neat.add_node": 1}),
    ("neat", {"network.recurrent": True, "evolution.draw": "shared"}),
    ("neat", {"budget.steps": 30_100, "test.candidates": 1}),
    ("fs-neat", {"evolution.draw": "fixed"}),
    ("epsilon-greedy-neat", {}),
    ("interval-neat", {}),
    ("neat+q", {"evolution.probe": 1}),
    ("softmax-neat+q", {}),
    ("lamarckian-neat+q", {}),
    ("replay-neat+q", {}),
    ("q-learning", {"td.temperature": 20}),
    ("q-learning", {"budget.episodes": 100, "budget.steps": 1100}),
    ("q-learning", {"test.copies": 3, "td.max_error": 0.1, "td.normalise": True}),
    ("evolved-q-learning", {"evolution.replay": 2}),
    ("sarsa-cmac", {}),
    ("tabular-q", {}),
]


@pytest.mark.parametrize(("method", "changes"), VARIATIONS, ids=str)
def test_resuming_gives_the_same_bytes(tmp_path, method, changes):
    is_table = method in ("sarsa-cmac", "tabular-q")
    domain = MountainCar(max_steps=200) if is_table else ServerScheduling()
    settings, paths = SETTINGS | changes, []
    for progress in start(domain, method, settings, seed=3):
        if progress.snapshot:
            paths.append(tmp_path / str(len(paths)))
            write_snapshot(paths[-1], progress.snapshot())
    assert len(paths) >= 4
    whole = as_bytes(outcome(domain, method, settings, seed=3))
    assert whole != as_bytes(outcome(domain, method, settings, seed=4))
    for path in paths:
        assert as_bytes(outcome(domain, method, settings, 3, read_snapshot(path, ""))) == whole
