"""Every method of every experiment, in short runs."""

from collections.abc import Iterator
from typing import Any

from benchmarks.against_neat_python import PEER, USUAL_CART_POLE, cart_pole
from benchmarks.measuring import Row, cpu_seconds, rounded, run_anew, training, warm
from rlevo.experiment.condition import Condition
from rlevo.experiment.experiment import Experiment
from rlevo.experiment.file import built_in

_SHORT_SECONDS = 0.3
_ENOUGH_SECONDS = 0.1
# runs.csv rounds to this.
_TICK_SECONDS = 1e-4

Rates = dict[str, float]


def quick_conditions(name: str) -> list[Condition]:
    experiment = Experiment(name)
    return [experiment.condition(method, "quick") for method in experiment.methods]


def main_job() -> Iterator[Row]:
    speed, megabytes = warm(training("server-scheduling", "neat+q"))
    yield Row("neat+q on server-scheduling, published length", speed, "steps/s", megabytes)


def learners() -> Iterator[Row]:
    peer = cart_pole(*USUAL_CART_POLE).theirs
    for name in built_in():
        if methods := [each.method for each in quick_conditions(name) if each.family.learns]:
            row = _slowest(name, "steps/s", *warm(_training_rates, name, methods))
            yield row._replace(against=f"{PEER} on CartPole-v1", ratio=row.ours / peer)


def _training_rates(name: str, methods: list[str]) -> Rates:
    table = run_anew(name, methods, preset="quick")
    rates = _rates(table)
    # The first calls of a process would be much of such a run.
    if short := list(table.method[table.seconds < _SHORT_SECONDS]):
        rates |= _rates(run_anew(name, short, preset="quick"))
    return rates


def _rates(table: Any) -> Rates:
    return dict(zip(table.method, table.steps / table.seconds.clip(_TICK_SECONDS), strict=True))


def baselines() -> Iterator[Row]:
    """Methods that do not learn count no steps. Each is timed once on each domain."""
    seen = set()
    # The shortest name is the parent of the side studies.
    for name in sorted(built_in(), key=len):
        fixed = {
            (each.domain.name, each.base): each.method
            for each in quick_conditions(name)
            if not each.family.learns
        }
        if methods := [method for kind, method in fixed.items() if kind not in seen]:
            yield _slowest(name, "episodes/s", *warm(_test_rates, name, methods))
        seen.update(fixed)


def _test_rates(name: str, methods: list[str]) -> Rates:
    return {method: _test_rate(name, method) for method in methods}


def _test_rate(name: str, method: str) -> float:
    def seconds(episodes: int) -> float:
        settings = {"test.episodes": episodes}
        return cpu_seconds(run_anew, name, method, preset="quick", settings=settings)

    overhead, episodes = min(seconds(1), seconds(1)), 10
    while (more := seconds(1 + episodes) - overhead) < max(_ENOUGH_SECONDS, overhead):
        episodes *= 5
    return episodes / more


def _slowest(name: str, unit: str, rates: Rates, megabytes: float) -> Row:
    slowest, *others = sorted(rates, key=rates.__getitem__)
    what = f"{name}: {slowest}"
    if others:
        what += f", slowest of {len(rates)} (fastest: {others[-1]}, {rounded(rates[others[-1]])})"
    return Row(what, rates[slowest], unit, megabytes)
