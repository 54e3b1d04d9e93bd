"""Clocks, a process for each measurement, and the shape of a result.

Every such process imports this module, so what it imports would count toward every peak.
"""

import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import rlevo

# Does some work, and returns how fast it went. It is sent to another process.
Speed = Callable[[], float]

# Loading compiled code takes less than this.
_COMPILED_SECONDS = 1.5


class Row(NamedTuple):
    what: str
    ours: float
    unit: str
    # The peak of the process that did our side, and nothing else.
    megabytes: float
    against: str = ""
    ratio: float | None = None
    memory_ratio: float | None = None


class Measured(NamedTuple):
    ours: float
    theirs: float
    megabytes: float

    def row(self, what: str, unit: str, against: str = "", theirs: float = 0) -> Row:
        theirs = theirs or self.theirs
        ratio = self.ours / theirs if theirs else None
        return Row(what, self.ours, unit, self.megabytes, against, ratio)


def isolated(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    # A spawned process would inherit this one's peak memory. The server of forks stays small.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(function, *arguments, **keywords).result()


def measure(ours: Speed, theirs: Speed | None = None, repeats: int = 3) -> Measured:
    """The best speed of each side. Ours goes first, and then the two take turns `repeats` times."""
    measured, compile_seconds = isolated(_take_turns, ours, theirs, repeats)
    if compile_seconds > _COMPILED_SECONDS:
        # That peak was the compiler's.
        measured, _ = isolated(_take_turns, ours, theirs, repeats)
    return measured


def _take_turns(ours: Speed, theirs: Speed | None, repeats: int) -> tuple[Measured, float]:
    from rlevo.jit import compiling

    our_best, their_best = ours(), 0.0
    megabytes = peak_megabytes()
    for _ in range(repeats):
        their_best = max(their_best, theirs() if theirs else 0)
        our_best = max(our_best, ours())
    return Measured(our_best, their_best, megabytes), compiling.seconds


def peak_megabytes(who: int = resource.RUSAGE_SELF) -> float:
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def per_cpu_second(work: Callable[..., float], *arguments: Any) -> float:
    """`work` returns how much it got done."""
    start = time.process_time()
    return work(*arguments) / (time.process_time() - start)


def rate(work: Callable[..., float], *arguments: Any) -> Speed:
    return partial(per_cpu_second, work, *arguments)


def run_anew(experiment: str, methods: Any = (), runs: int = 1, **options: Any) -> Any:
    """The table of `rlevo.run`, on one core, with no earlier results to reuse."""
    with tempfile.TemporaryDirectory() as out:
        options = {"jobs": 1, "out": out, "progress": False, "seed": 2_000_000} | options
        return rlevo.run(experiment, methods, runs=runs, **options)


def count_runs(experiment: str, method: str, options: dict[str, Any]) -> int:
    return len(run_anew(experiment, method, **options))


def training(*experiments: str, **options: Any) -> Speed:
    """Steps per second of whole runs in training, breeding included, as runs.csv has them."""
    return partial(_steps_per_second, experiments, options)


def _steps_per_second(experiments: tuple[str, ...], options: dict[str, Any]) -> float:
    tables = [run_anew(each, **options).dropna(subset=["steps", "seconds"]) for each in experiments]
    return sum(each.steps.sum() for each in tables) / sum(each.seconds.sum() for each in tables)


def command(what: str, *arguments: str, **options: Any) -> Row:
    """The wall time of `rlevo ARGUMENTS`, and the peak of its largest process."""
    return isolated(_command, what, arguments, options)


def _command(what: str, arguments: tuple[str, ...], options: dict[str, Any]) -> Row:
    start = time.perf_counter()
    line = [sys.executable, "-m", "rlevo", *arguments]
    subprocess.run(line, check=True, stdout=subprocess.DEVNULL, **options)
    return Row(what, time.perf_counter() - start, "s", peak_megabytes(resource.RUSAGE_CHILDREN))
