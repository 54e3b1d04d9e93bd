"""The command line, by wall time. Memory is the peak of a command's largest process."""

import functools
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Row, isolated, peak_megabytes

MAIN_JOB = ("run", "server-scheduling", "--method", "neat+q")


def _command(what: str, *arguments: str) -> Row:
    return isolated(_timed, what, arguments)


def _timed(what: str, arguments: tuple[str, ...]) -> Row:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "rlevo", *arguments], capture_output=True)
    if done.returncode:
        raise RuntimeError(f"rlevo {' '.join(arguments)} failed:\n{done.stderr.decode()}")
    return Row(what, time.perf_counter() - start, "s", peak_megabytes(resource.RUSAGE_CHILDREN))


def _main_job(what: str, *options: str) -> Row:
    with tempfile.TemporaryDirectory() as out:
        return _command(what, *MAIN_JOB, *options, "--out", out)


def _quick_job() -> Row:
    return _main_job("the main job, quick, warm cache", "--preset", "quick")


def _best(rows: Iterator[Row]) -> Row:
    return min(rows, key=lambda row: row.ours)


def start_up() -> Iterator[Row]:
    for name in ("--help", "list"):
        yield _best(_command(f"rlevo {name}", name) for _ in range(3))
    yield _best(_quick_job() for _ in range(3))


def two_cores() -> Iterator[Row]:
    # Fills the cache.
    _quick_job()
    yield _on_two_cores("1 run", "--runs", "1")
    shorter = "--set", "evolution.generations=25"
    yield _on_two_cores("8 runs of 25 generations", "--runs", "8", *shorter)


def _on_two_cores(what: str, *options: str) -> Row:
    """The best of three turns each, as the same code is up to 15% slower in some processes."""
    job = functools.partial(_main_job, f"the main job, {what}, 2 jobs", *options, "--jobs")
    turns = [(job("1"), job("2")) for _ in range(3)]
    one, two = (min(rows, key=lambda row: row.ours) for rows in zip(*turns, strict=True))
    memory_ratio = two.megabytes / one.megabytes
    return two._replace(against="1 job", ratio=one.ours / two.ours, memory_ratio=memory_ratio)


def analysis(results: Path) -> Iterator[Row]:
    runs = sum(len(index.read_bytes().splitlines()[1:]) for index in results.rglob("runs.csv"))
    if not runs:
        print(f"Left out: plot and report, since {results} holds no runs.", file=sys.stderr)
        return
    for name in ("plot", "report"):
        # On a copy, so that nothing is written to the results.
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(results, Path(folder, "results"))
            yield _command(f"rlevo {name} of {runs:,} runs", name, str(copy))
