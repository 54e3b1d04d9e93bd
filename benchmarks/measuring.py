"""Clocks, a process for each measurement, and the shape of a result.

Every such process imports this module, so what it imports would count toward every peak.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

import rlevo

# Does some work, and returns how fast it went. It is sent to another process.
Speed = Callable[[], float]

# So that the time goes into training.
UNTESTED = {"test.episodes": 1, "test.validation": 1}


class Row(NamedTuple):
    what: str
    ours: float
    unit: str
    # The peak of a process that did our side, and nothing else.
    megabytes: float
    against: str = ""
    ratio: float | None = None
    memory_ratio: float | None = None


class Measured(NamedTuple):
    ours: float
    theirs: float
    megabytes: float

    def row(self, what: str, unit: str, against: str = "") -> Row:
        ratio = self.ours / self.theirs if against else None
        return Row(what, self.ours, unit, self.megabytes, against, ratio)


def isolated(function: Callable[..., Any], *arguments: Any) -> Any:
    # A spawned process would inherit this one's peak memory. The server of forks stays small.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(function, *arguments).result()


def warm(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The result, and the peak megabytes of a process that found its kernels in the cache."""
    result, megabytes, has_compiled = isolated(_watched, function, arguments)
    if has_compiled:
        result, megabytes, _ = isolated(_watched, function, arguments)
    return result, megabytes


def _watched(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, float, bool]:
    from numba.core.event import install_recorder

    with install_recorder("numba:compile") as compilations:
        return function(*arguments), peak_megabytes(), bool(compilations.buffer)


def measure(ours: Speed, theirs: Speed | None = None, repeats: int = 3) -> Measured:
    """The best speed of each side, as they take turns in one process."""
    return warm(_take_turns, ours, theirs, repeats)[0]


def _take_turns(ours: Speed, theirs: Speed | None, repeats: int) -> Measured:
    # This turn loads the kernels, and shows our memory before theirs is added.
    ours()
    megabytes = peak_megabytes()
    turns = [(ours(), theirs() if theirs else 0) for _ in range(repeats)]
    return Measured(*map(max, zip(*turns, strict=True)), megabytes)


def peak_megabytes(who: int = resource.RUSAGE_SELF) -> float:
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def cpu_seconds(work: Callable[..., Any], *arguments: Any, **keywords: Any) -> float:
    start = time.process_time()
    work(*arguments, **keywords)
    return time.process_time() - start


def per_cpu_second(work: Callable[..., float], *arguments: Any) -> float:
    """`work` returns how much it got done."""
    start = time.process_time()
    return work(*arguments) / (time.process_time() - start)


def rate(work: Callable[..., float], *arguments: Any) -> Speed:
    return partial(per_cpu_second, work, *arguments)


def run_anew(experiment: str, methods: Any = (), runs: int = 1, **options: Any) -> Any:
    """The table of `rlevo.run`, on one core, with no earlier results to reuse."""
    # Its `seconds` are then CPU time, like those of whatever it is compared with.
    with tempfile.TemporaryDirectory() as out, patch("time.perf_counter", time.process_time):
        options |= {"jobs": 1, "out": out, "progress": False, "seed": 2_000_000}
        return rlevo.run(experiment, methods, runs=runs, **options)


def training(experiment: str, method: str, **options: Any) -> Speed:
    """Steps per second of whole runs in training, breeding included, as runs.csv has them."""
    return partial(_steps_per_second, experiment, method, options)


def _steps_per_second(experiment: str, method: str, options: dict[str, Any]) -> float:
    table = run_anew(experiment, method, **options)
    return table.steps.sum() / table.seconds.sum()


def rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.10g}"
