"""How time and memory grow with size. Here a ratio is the larger size's cost over the usual's."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import rlevo
from benchmarks.measuring import UNTESTED, Measured, Row, Speed, measure, rate, run_anew, training

_FIXED_TOPOLOGY = {"neat.add_node": 0, "neat.add_link": 0}
_SHORT = {"evolution.generations": 10, "evolution.population": 100, "evolution.episodes": 1000}
_PASSES = 2000


def _compared(what: str, unit: str, against: str, usual: Measured, large: Measured) -> Row:
    seconds = 1 / large.ours * (1e9 if unit.startswith("ns") else 1)
    ratios = usual.ours / large.ours, large.megabytes / usual.megabytes
    return Row(what, seconds, unit, large.megabytes, f"the time of {against}", *ratios)


def _pair(what: str, unit: str, against: str, speed: Callable[..., Speed], *sizes: Any) -> Row:
    return _compared(what, unit, against, *(measure(speed(size), repeats=2) for size in sizes))


def _trainings_per_second(settings: dict[str, Any]) -> float:
    settings = UNTESTED | _FIXED_TOPOLOGY | _SHORT | settings
    return 1 / run_anew("server-scheduling", "neat+q", settings=settings).seconds.sum()


def _schedule(settings: dict[str, Any]) -> Speed:
    return partial(_trainings_per_second, settings)


def _layered(hidden: int) -> Speed:
    return _schedule({"neat.wiring": "layered", "neat.hidden": hidden})


def _command(runs: int) -> int:
    run_anew("server-scheduling", "neat+q", runs, settings=UNTESTED | _FIXED_TOPOLOGY | _SHORT)
    return 1


def _race(method: str, rays_and_noise: tuple[int, int]) -> Speed:
    inputs = dict(zip(("domain.rays", "domain.irrelevant"), rays_and_noise, strict=True))
    settings = UNTESTED | _FIXED_TOPOLOGY | inputs | {"evolution.generations": 3}
    return training("car-racing", method, preset="quick", settings=settings)


def _evolve(wiring: str, inputs: int) -> int:
    population = rlevo.Population(inputs, 2, settings=_FIXED_TOPOLOGY | {"neat.wiring": wiring})
    rows = np.random.default_rng(0).uniform(-1, 1, (100, inputs))
    for _ in range(20):
        population.tell([network(rows).sum() for network in population.ask()])
    return 1


def ten_times() -> Iterator[Row]:
    usual, job = measure(_schedule({})), "neat+q on server-scheduling, ten times the"
    for what, settings in (
        ("population", {"evolution.population": 1000, "evolution.episodes": 10_000}),
        ("episodes", {"evolution.episodes": 10_000}),
        ("generations", {"evolution.generations": 100}),
    ):
        large = measure(_schedule(settings), repeats=2)
        yield _compared(f"{job} {what}", "s", "the usual size", usual, large)
    yield _pair(f"{job} runs", "s", "2 runs", partial(rate, _command), 2, 20)
    yield _pair(f"{job} hidden nodes", "s", "10 nodes", _layered, 10, 100)
    what = "neat on car-racing, ten times the inputs"
    yield _pair(what, "ns/step", "80 inputs", partial(_race, "neat"), (40, 40), (400, 400))
    what = "Population, ten times the inputs"
    yield _pair(what, "s", "30 inputs", partial(rate, _evolve, "full"), 30, 300)


def _pass_rows(inputs: int, read: int, hidden: int) -> int:
    """`read` inputs have a link each, to the output or else to a hidden node that feeds it."""
    from rlevo.networks.calling import single_network
    from rlevo.networks.links import Shape, first_hidden, new_links

    shape, output = Shape(inputs, 1, 4.9, False), inputs + 1
    nodes = list(range(first_hidden(shape), first_hidden(shape) + hidden))
    sources = [*range(0, inputs, inputs // read), *nodes]
    targets = [*np.resize(nodes or [output], read), *[output] * hidden]
    network = single_network(new_links(sources, targets, 0.1), shape)
    # Few rows, so that the time is the network's and not that of fetching them from memory.
    rows = np.ones((50, inputs))
    for _ in range(_PASSES):
        network(rows)
    return _PASSES * len(rows)


def _passes(sizes: tuple[int, int, int]) -> Speed:
    return rate(_pass_rows, *sizes)


def sparse() -> Iterator[Row]:
    for what, against, *sizes in (
        ("1,000 inputs, 20 links", "20 inputs, 20 links", (20, 20, 0), (1000, 20, 0)),
        ("1,000 inputs, 200 links", "1,000 inputs, 20 links", (1000, 20, 0), (1000, 200, 0)),
        ("200 hidden nodes, 400 links", "20 nodes, 40 links", (20, 20, 20), (200, 200, 200)),
    ):
        yield _pair(f"a network of {what}", "ns/row", against, _passes, *sizes)
    what = "Population of 1,000 inputs, one link each"
    yield _pair(what, "s", "10 inputs", partial(rate, _evolve, "single"), 10, 1000)
    what = "fs-neat on car-racing, 1,000 inputs"
    yield _pair(what, "ns/step", "100 inputs", partial(_race, "fs-neat"), (50, 50), (500, 500))
