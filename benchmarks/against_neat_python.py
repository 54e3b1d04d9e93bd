"""rlevo and neat-python on the same work, at population 150 unless said."""

import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gymnasium
import neat
import numpy as np

import rlevo
from benchmarks.measuring import Row, rate, steps_per_second
from benchmarks.peer import neat_python_config

PEER = "neat-python"
CART_POLE = {"evolution.population": 150, "test.episodes": 1, "test.validation": 1}


def _peer(inputs: int, outputs: int, size: int) -> neat.Population:
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        return neat.Population(neat_python_config(Path(folder), inputs, outputs, size))


def _evolve_peer(population: neat.Population, fitness: Callable[[Any], float], count: int) -> int:
    def evaluate(genomes: list[Any], config: neat.Config) -> None:
        for _, genome in genomes:
            genome.fitness = fitness(neat.nn.FeedForwardNetwork.create(genome, config).activate)

    population.run(evaluate, count)
    return count


def _evolve(population: rlevo.Population, fitness: Callable[[Any], float], count: int) -> int:
    for _ in range(count):
        population.tell([fitness(network) for network in population.ask()])
    return count


def whole_loop() -> Iterator[Row]:
    environment = gymnasium.make("CartPole-v1")
    lengths: list[int] = []

    def balance(activate: Any) -> float:
        observation, steps, is_over = environment.reset()[0], 0, False
        while not is_over:
            left, right = activate(observation.tolist())
            observation, _, terminated, truncated, _ = environment.step(int(right > left))
            steps, is_over = steps + 1, terminated or truncated
        lengths.append(steps)
        return steps

    def evolve() -> int:
        environment.reset(seed=0)
        lengths.clear()
        _evolve_peer(_peer(4, 2, 150), balance, 20)
        return sum(lengths)

    peer = rate(evolve)
    settings = CART_POLE | {"evolution.generations": 20, "budget.steps": 0}
    for name, runs in (("cart-pole", 20), ("gym:CartPole-v1", 1)):
        ours = steps_per_second(name, "neat", runs, settings=settings)
        yield Row(f"NEAT on {name}, 20 generations", ours, "steps/s", PEER, ours / peer)


def breeding() -> Iterator[Row]:
    """Fitness is random. neat-python builds no networks here, and `ask` builds them all."""
    generator = np.random.default_rng(0)

    def assign(genomes: list[Any], _: neat.Config) -> None:
        for _key, genome in genomes:
            genome.fitness = random.random()

    def breed(size: int, count: int) -> int:
        population = rlevo.Population(4, 2, size)
        for _ in range(count):
            population.tell(generator.random(len(population.ask())))
        return count

    for size, count in ((150, 20), (1000, 10), (10_000, 3)):
        peer = rate(lambda s=size, n=count: _peer(4, 2, s).run(assign, n) and n, 1)
        ours = rate(lambda s=size, n=count: breed(s, n))
        yield Row(f"ask and tell, population {size:,}", ours, "generations/s", PEER, ours / peer)


def python_fitness() -> Iterator[Row]:
    """A regression, with a call of the network for each case."""
    for inputs, cases, count in ((2, 4, 20), (4, 200, 10), (40, 200, 3)):
        rows = np.random.default_rng(0).uniform(-1, 1, (cases, inputs)).tolist()

        def fitness(network: Any, rows: list[list[float]] = rows) -> float:
            return -sum((network(row)[0] - (row[0] * row[1] > 0)) ** 2 for row in rows)

        peer = rate(lambda i=inputs, n=count: _evolve_peer(_peer(i, 1, 150), fitness, n), 1)
        ours = rate(lambda i=inputs, n=count: _evolve(rlevo.Population(i, 1), fitness, n))
        what = f"Python fitness, {inputs} inputs, {cases} calls"
        yield Row(what, ours, "generations/s", PEER, ours / peer)
