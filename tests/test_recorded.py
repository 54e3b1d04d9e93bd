"""A few tiny runs, recorded. Output must not change unless a revision or a setting does.

Stored runs are taken for finished on that promise. To record again, from the project's folder:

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

RECORDED = Path(__file__).with_name("recorded.json")

EVOLUTION = {"evolution.population": 12, "evolution.generations": 5, "test.validation": 1}
GROWING = EVOLUTION | {"evolution.episodes": 24, "neat.add_node": 0.3, "neat.add_link": 0.3}
RUNS = {
    "xor neat": EVOLUTION | {"evolution.generations": 20},
    "server-scheduling softmax-neat": GROWING,
    "server-scheduling lamarckian-neat+q": GROWING | {"domain.empty_cell": "mask"},
    "server-scheduling replay-neat+q": GROWING | {"domain.empty_cell": "oldest"},
    "server-scheduling q-learning": {"budget.episodes": 10},
    "server-scheduling random": {},
    "server-scheduling insertion": {},
    "mountain-car sarsa-cmac": {"budget.episodes": 10, "domain.max_steps": 200},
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
    settings = RUNS[name] | {"test.episodes": 2}
    table = rlevo.run(*name.split(), runs=1, jobs=1, settings=settings, out=out, progress=False)
    (condition,) = table["condition"]
    files = sorted(Path(out).glob(f"*/{condition}/seed-0.*"))
    metrics = table[["episodes", "steps", "train_score", "online_score", "test_score"]]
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


@pytest.mark.parametrize("name", RUNS)
def test_output_is_as_recorded(name, tmp_path):
    old = json.loads(RECORDED.read_text(encoding="utf-8"))[name]
    if old["numpy_draws"] != numpy_draws():
        pytest.skip("this NumPy draws other numbers")
    new = compute(name, tmp_path)
    first = "raise the method's or the domain's revision, and " * (
        new["condition"] == old["condition"]
    )
    assert is_same(new, old), f"If the change is meant, {first}run: python -m tests.test_recorded"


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
