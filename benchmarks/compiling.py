"""The first compile of each experiment, with an empty cache."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.experiments import quick_conditions
from benchmarks.measuring import UNTESTED, Row, cpu_seconds, isolated, peak_megabytes, run_anew
from rlevo.experiment.file import built_in

_SHOWN = 6
# Just enough to reach every kernel.
_TINY = UNTESTED | {
    "evolution.generations": 2,
    "evolution.population": 10,
    "evolution.episodes": 20,
    "budget.episodes": 50,
    "batch.samples": 500,
    "batch.iterations": 2,
    "agents.steps": 6000,
    "search.generations": 2,
    "search.population": 8,
    "replay.passes": 2,
    "gp.generations": 2,
    "gp.population": 10,
}


def first_compile() -> Iterator[Row]:
    names = distinct_experiments()
    # Two at a time, since this is the longest group, and CPU time is what is measured.
    with ThreadPoolExecutor(2) as threads:
        rows = sorted(threads.map(partial(isolated, _compile), names), key=lambda row: -row.ours)
    for place, row in enumerate(rows[:_SHOWN], 1):
        yield row._replace(what=f"first compile of {row.what}, place {place} of {len(rows)}")


def distinct_experiments() -> list[str]:
    """One is left out if another runs all its built-in methods on the same domain."""
    kinds = {
        name: {(each.domain.name, each.base) for each in quick_conditions(name)}
        for name in (*built_in(), "gym:CartPole-v1")
    }
    kept: list[str] = []
    for name in sorted(kinds, key=lambda name: (-len(kinds[name]), len(name))):
        if not any(kinds[name] <= kinds[other] for other in kept):
            kept.append(name)
    return kept


def _compile(name: str) -> Row:
    with tempfile.TemporaryDirectory() as cache:
        # Numba reads this when it is imported, which is yet to come.
        os.environ["NUMBA_CACHE_DIR"] = cache
        conditions = quick_conditions(name)
        tiny = {
            f"{each.method}:{key}": value
            for each in conditions
            for key, value in _TINY.items()
            if key in each.settings
        }
        first, second = (cpu_seconds(run_anew, name, preset="quick", settings=tiny) for _ in "12")
    return Row(name, first - second, "s", peak_megabytes())
