"""rlevo and neat-python on the same work, at population 150 unless said."""

import functools
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import neat
import numpy as np

import rlevo
from benchmarks.measuring import UNTESTED, Measured, Row, Speed, measure, rate, training
from benchmarks.peer import neat_python_config

PEER = "neat-python"
USUAL_CART_POLE = 150, 20
# No default or kernel has been tuned on this size.
OTHER_CART_POLE = 500, 7
FORMS = {"list": list, "tuple": tuple, "array": np.array}

Fitness = Callable[[Any], float]


def _peer(inputs: int, outputs: int, size: int) -> neat.Population:
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        return neat.Population(neat_python_config(Path(folder), inputs, outputs, size))


def _evolve_peer(population: neat.Population, fitness: Fitness, generations: int) -> None:
    def evaluate(genomes: list[Any], config: neat.Config) -> None:
        for _, genome in genomes:
            genome.fitness = fitness(neat.nn.FeedForwardNetwork.create(genome, config).activate)

    population.run(evaluate, generations)


def _balance_peer(size: int, generations: int) -> int:
    import gymnasium

    # Without the checker, as rlevo makes it.
    environment = gymnasium.make("CartPole-v1", disable_env_checker=True)
    environment.reset(seed=0)
    lengths: list[int] = []

    def balance(activate: Any) -> float:
        observation, steps, is_over = environment.reset()[0], 0, False
        while not is_over:
            left, right = activate(observation.tolist())
            observation, _, terminated, truncated, _ = environment.step(int(right > left))
            steps, is_over = steps + 1, terminated or truncated
        lengths.append(steps)
        return steps

    _evolve_peer(_peer(4, 2, size), balance, generations)
    return sum(lengths)


def _balance(experiment: str, runs: int, size: int, generations: int) -> Speed:
    sizes = {"evolution.population": size, "evolution.generations": generations, "budget.steps": 0}
    return training(experiment, "neat", runs=runs, settings=UNTESTED | sizes)


@functools.cache
def cart_pole(size: int, generations: int) -> Measured:
    ours = _balance("cart-pole", 10, size, generations)
    return measure(ours, rate(_balance_peer, size, generations))


def whole_loop() -> Iterator[Row]:
    for size, generations in (USUAL_CART_POLE, OTHER_CART_POLE):
        compiled = cart_pole(size, generations)
        in_python = measure(_balance("gym:CartPole-v1", 1, size, generations))
        for name, measured in (("cart-pole", compiled), ("gym:CartPole-v1", in_python)):
            what = f"NEAT on {name}, population {size}, {generations} generations"
            yield measured._replace(theirs=compiled.theirs).row(what, "steps/s", PEER)


def _breed(size: int, generations: int) -> int:
    population, generator = rlevo.Population(4, 2, size), np.random.default_rng(0)
    for _ in range(generations):
        population.tell(generator.random(len(population.ask())))
    return generations


def _breed_peer(size: int, generations: int) -> int:
    def assign(genomes: list[Any], _: neat.Config) -> None:
        for _key, genome in genomes:
            genome.fitness = random.random()

    _peer(4, 2, size).run(assign, generations)
    return generations


def breeding() -> Iterator[Row]:
    """Fitness is random. neat-python builds no networks here, and `ask` builds them all."""
    for size, generations, repeats in ((150, 20, 5), (1000, 10, 2), (10_000, 3, 1)):
        ours, theirs = (rate(each, size, generations) for each in (_breed, _breed_peer))
        what = f"ask and tell, population {size:,}"
        yield measure(ours, theirs, repeats).row(what, "generations/s", PEER)


def _regression(inputs: int, calls: int, form: str, needs_list: bool = False) -> Fitness:
    rows = np.random.default_rng(0).uniform(-1, 1, (calls, inputs)).tolist()
    cases = [(FORMS[form](row), row) for row in rows]
    if needs_list:
        return lambda f: -sum((f(x.tolist())[0] - (row[0] * row[1] > 0)) ** 2 for x, row in cases)
    return lambda f: -sum((f(x)[0] - (row[0] * row[1] > 0)) ** 2 for x, row in cases)


def _fit(inputs: int, calls: int, form: str, generations: int) -> int:
    population, fitness = rlevo.Population(inputs, 1), _regression(inputs, calls, form)
    for _ in range(generations):
        population.tell([fitness(network) for network in population.ask()])
    return generations


def _fit_peer(inputs: int, calls: int, form: str, generations: int) -> int:
    # neat-python is quicker if an array is made a list first.
    fitness = _regression(inputs, calls, form, needs_list=form == "array")
    _evolve_peer(_peer(inputs, 1, 150), fitness, generations)
    return generations


def python_fitness() -> Iterator[Row]:
    """A regression, with a call of the network for each case."""
    for inputs, calls, generations in ((2, 4, 20), (2, 200, 10), (4, 200, 10), (40, 200, 3)):
        rows = []
        for form in FORMS:
            ours, theirs = (rate(f, inputs, calls, form, generations) for f in (_fit, _fit_peer))
            what = f"Python fitness, {inputs} inputs, {calls} calls; worst with {form}s"
            rows.append(measure(ours, theirs, 2).row(what, "generations/s", PEER))
        yield min(rows, key=lambda row: row.ratio)
