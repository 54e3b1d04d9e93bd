"""Clocks, and the shape of a result."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import rlevo


class Row(NamedTuple):
    what: str
    ours: float
    unit: str
    # What it is compared with, measured in the same process, and how many times better ours is.
    against: str = ""
    ratio: float | None = None


def rate(work: Callable[[], float], repeats: int = 3) -> float:
    """The best of a few measurements of how much `work` gets done per CPU second."""
    rates = []
    for _ in range(repeats):
        start = time.process_time()
        rates.append(work() / (time.process_time() - start))
    return max(rates)


def steps_per_second(
    experiment: str, method: str, runs: int = 1, repeats: int = 3, **options: Any
) -> float:
    """Of whole runs in training, breeding included, as runs.csv has them. The best of a few."""
    rates = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as out:
            options |= {"jobs": 1, "out": out, "progress": False, "seed": 2_000_000}
            table = rlevo.run(experiment, method, runs=runs, **options)
        rates.append(table.steps.sum() / table.seconds.sum())
    return max(rates)


def command_seconds(*arguments: str, **options: Any) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "rlevo", *arguments]
    subprocess.run(command, check=True, capture_output=True, **options)
    return time.perf_counter() - start
