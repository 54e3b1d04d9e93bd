"""A tiny run of every family and domain, recorded.

Output must not change unless a revision or a setting does: stored runs are taken for finished on
that promise. To record again, from the project's folder:

    python -m tests.test_recorded

The last bits of a weight depend on the processor and the libraries, so bytes are compared only
where those are as recorded. Metrics are compared everywhere: the runs are too short for rounding
to change an action.
"""

import hashlib
import json
import platform
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import numba
import numpy as np
import pytest
from llvmlite import binding

import rlevo
from rlevo.domains import DOMAINS
from rlevo.experiment.experiment import Experiment
from rlevo.methods.catalog import METHODS

RECORDED = Path(__file__).with_name("recorded.json")

EVOLUTION = {"evolution.population": 12, "evolution.generations": 5, "test.validation": 1}
GROWING = EVOLUTION | {"evolution.episodes": 24, "neat.add_node": 0.3, "neat.add_link": 0.3}
BRIEF = EVOLUTION | {"evolution.generations": 2, "evolution.episodes": 12}
AGENTS = {"agents.steps": 6000, "domain.steps": 300}
SEARCH = AGENTS | {"search.population": 4, "search.generations": 2}
LEARNING_W = SEARCH | {"arbitration.w_steps": 500}
TRIALS = {"trials.count": 3, "trials.steps": 100, "replay.passes": 2, "domain.steps": 300}
TAXI = {"budget.steps": 30_000}
ROOMS = {"budget.episodes": 40}
HOURS = {"domain.measured_hours": 1}
BED = {"bed.runs": 2, "bed.generations": 5, "test.validation": 1}
RUNS = {
    "xor neat": EVOLUTION | {"evolution.generations": 20},
    "server-scheduling softmax-neat": GROWING,
    "server-scheduling lamarckian-neat+q": GROWING | {"domain.empty_cell": "mask"},
    "server-scheduling replay-neat+q": GROWING | {"domain.empty_cell": "oldest"},
    "server-scheduling q-learning": {"budget.episodes": 10},
    "server-scheduling random": {},
    "server-scheduling insertion": {},
    "mountain-car sarsa-cmac": {"budget.episodes": 10, "domain.max_steps": 200},
    "server-scheduling-continual annealed": GROWING | {"budget.episodes": 10},
    "cart-pole neat": BRIEF,
    "double-pole neat": BRIEF,
    "double-pole-no-velocity neat": BRIEF,
    "house-robot hand-coded": {"domain.steps": 2000},
    "house-robot q-learning": TRIALS,
    "house-robot hierarchical-q": TRIALS | AGENTS,
    "house-robot w-learning": LEARNING_W,
    "house-robot w-learning-full": LEARNING_W | {"replay.passes": 2},
    "house-robot collective-w": LEARNING_W,
    "house-robot w=q": SEARCH,
    "house-robot negotiated-w": SEARCH | {"search.finalists": 2, "search.final_tests": 2},
    "house-robot collective-happiness": SEARCH,
    "house-robot least-worst-unhappiness": SEARCH,
    "car-racing fs-neat": BRIEF,
    "car-racing hand-coded": {},
    "elevator-control neat+q": BRIEF | HOURS,
    "elevator-control q-learning": HOURS | {"budget.episodes": 10},
    "elevator-control sector": HOURS,
    "elevator-control huff": HOURS,
    "elevator-control lqf": HOURS,
    "taxi q-learning": TAXI,
    "taxi maxq": TAXI,
    "taxi maxq-greedy": TAXI,
    "taxi options": TAXI,
    "taxi ham-q": TAXI,
    "taxi path-clustering": TAXI,
    "taxi maxq-options": TAXI,
    "taxi optimal": {},
    "four-rooms q-learning": ROOMS,
    "four-rooms options": ROOMS,
    "four-rooms ham-q": ROOMS,
    "four-rooms maxq": ROOMS,
    "baird td": {"linear.sweeps": 50},
    "baird sampled-residual-gradient": {"linear.sweeps": 50},
    "baird averager": {"linear.sweeps": 50},
    "chain-walk lspi": {"batch.samples": 500},
    "chain-walk-50 gaussian-lspi": {"batch.samples": 500},
    "mountain-car-fitted-q averager-8": {"batch.samples": 500, "batch.iterations": 5},
    "mountain-car-fitted-q regression-8": {"batch.samples": 500, "batch.iterations": 5},
    "mutation-operators gp": BED | {"gp.population": 10, "gp.generations": 2},
    "mutation-operators gaussian": BED | {"operator.trials": 3},
    "mutation-operators uniform": BED,
}


def machine():
    processor = numba.config.CPU_NAME or binding.get_host_cpu_name()
    libraries = [f"{name} {version(name)}" for name in ("numba", "llvmlite", "numpy")]
    return ", ".join([processor, "".join(platform.libc_ver()), *libraries])


def numpy_draws():
    """NumPy does not promise the same draws in later versions. First weights come from it."""
    random = np.random.default_rng(0)
    return [round(each, 9) for each in (random.uniform(), random.normal())]


def compute(name, out):
    # Prediction has no episodes to test on.
    settings = RUNS[name] | ({} if "linear.sweeps" in RUNS[name] else {"test.episodes": 2})
    table = rlevo.run(*name.split(), runs=1, jobs=1, settings=settings, out=out, progress=False)
    (condition,) = table["condition"]
    files = sorted(Path(out).glob(f"*/{condition}/seed-0.*"))
    metrics = table.select_dtypes("number").drop(columns=["seed", "seconds"])
    return {
        # It holds a hash of the settings and the revisions.
        "condition": condition,
        "metrics": metrics.iloc[0].dropna().to_dict(),
        "machine": machine(),
        "numpy_draws": numpy_draws(),
        "bytes": hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16],
    }


def is_same(new, old):
    if new["machine"] == old["machine"] and new["bytes"] != old["bytes"]:
        return False
    return new["metrics"] == pytest.approx(old["metrics"], rel=1e-4)


def test_every_family_and_domain_is_recorded():
    conditions = [
        Experiment(experiment).condition(method, "standard")
        for experiment, method in map(str.split, RUNS)
    ]
    assert {type(each.family) for each in conditions} == {each.family for each in METHODS.values()}
    assert {each.domain.name for each in conditions} == set(DOMAINS)


@pytest.mark.parametrize("name", RUNS)
def test_output_is_as_recorded(name, tmp_path):
    old = json.loads(RECORDED.read_text(encoding="utf-8"))[name]
    if old["numpy_draws"] != numpy_draws():
        pytest.skip("this NumPy draws other numbers")
    new = compute(name, tmp_path)
    again = "run: python -m tests.test_recorded"
    assert new["condition"] == old["condition"], f"Stored runs are orphaned. If meant, {again}"
    assert is_same(new, old), f"If meant, raise the family's or the domain's revision, and {again}"


def record():
    recorded = json.loads(RECORDED.read_text(encoding="utf-8")) if RECORDED.exists() else {}
    with tempfile.TemporaryDirectory() as out:
        computed = {name: compute(name, out) for name in RUNS}
    for name in computed.keys() & recorded.keys():
        new, old = computed[name], recorded[name]
        is_comparable = all(new[key] == old[key] for key in ("condition", "numpy_draws"))
        if is_comparable and not is_same(new, old):
            sys.exit(f"{name} has changed. Raise its revision, or else delete {RECORDED} first.")
    RECORDED.write_text(json.dumps(computed, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record()
