"""Pairs and threads must give what one arena gives, which plays an episode at a time."""

from contextvars import ContextVar

import pytest

import rlevo
from rlevo.methods import crew, evolution
from tests.runs import as_bytes, condition, outcome

GROWING = {
    "evolution.population": 7,
    "evolution.generations": 6,
    "evolution.episodes": 17,
    "neat.add_node": 0.5,
    "neat.add_link": 0.5,
    "test.episodes": 2,
    "test.validation": 1,
}
IN_PAIRS = {
    "learning": ("server-scheduling", "lamarckian-neat+q", {}),
    "the fewest networks": ("server-scheduling", "neat+q", {"evolution.population": 2}),
    "a budget that ends mid-round": ("server-scheduling", "neat+q", {"budget.steps": 9000}),
    "a budget that ends at once": ("server-scheduling", "neat+q", {"budget.steps": 1100}),
    "episodes of unequal length": ("cart-pole", "neat", {}),
    "learning up to a fall": ("cart-pole", "neat+q", {"evolution.draw": "fresh"}),
    "masks": ("server-scheduling-masked", "neat+q", {"evolution.draw": "shared"}),
}
SINGLY = {
    "traces": ("server-scheduling", "lamarckian-neat+q", {"td.trace_decay": 0.5}),
    "memory": ("server-scheduling", "neat", {"network.recurrent": True}),
    "a temperature": ("server-scheduling", "neat+q", {"td.temperature": 50}),
    "bins and a time limit": ("mountain-car", "neat+q", {"domain.max_steps": 60}),
    "several actors": ("elevator-control", "neat+q", {"domain.measured_hours": 1}),
    "inputs that are skipped": ("car-racing", "fs-neat", {"domain.max_steps": 300}),
    "a world that is redrawn": ("house-robot", "neat", {"domain.steps": 200}),
}


def calls_of(name, monkeypatch):
    calls, function = [], getattr(crew, name)
    monkeypatch.setattr(crew, name, lambda *given: calls.append(given) or function(*given))
    return calls


@pytest.mark.kernels
@pytest.mark.parametrize(
    ("case", "cores"), [(case, 1) for case in IN_PAIRS] + [(case, 3) for case in IN_PAIRS | SINGLY]
)
def test_a_crew_gives_the_bytes_of_one_arena(case, cores, monkeypatch):
    experiment, method, settings = (IN_PAIRS | SINGLY)[case]
    chosen = condition(experiment, method, GROWING | settings)
    with monkeypatch.context() as patch:
        patch.setattr(evolution, "Crew", lambda *_: None)
        alone = as_bytes(outcome(chosen))
    monkeypatch.setattr(crew, "_LEAST_SECONDS", 0)
    monkeypatch.setattr(evolution, "cores", ContextVar("cores", default=cores))
    parts, pairs = calls_of("part_of", monkeypatch), calls_of("play_pair", monkeypatch)
    assert as_bytes(outcome(chosen)) == alone
    assert bool(parts) == (cores > 1)
    assert bool(pairs) == (case in IN_PAIRS)


def test_a_single_run_is_shared_among_the_jobs(tmp_path, monkeypatch):
    monkeypatch.setattr(crew, "_LEAST_SECONDS", 0)
    parts = calls_of("part_of", monkeypatch)
    written = []
    for jobs in (1, 3):
        out = tmp_path / str(jobs)
        options = {"preset": "quick", "runs": 1, "jobs": jobs, "out": out, "progress": False}
        rlevo.run("server-scheduling", "neat+q", settings=GROWING, **options)
        written.append([path.read_bytes() for path in sorted(out.rglob("seed-0.*"))])
        assert bool(parts) == (jobs > 1)
    assert len(written[0]) == 2
    assert written[0] == written[1]
