"""The genetic algorithm over reward scales. Scales matter by their ratios, so it works in logs."""

import numpy as np
from numpy.typing import NDArray

from rlevo.arbitration.settings import SearchSettings
from rlevo.lanes import Floats


def first_generation(agents: int, search: SearchSettings, generator: np.random.Generator) -> Floats:
    """Scales by member and agent."""
    return (search.smallest ** generator.random((search.population, agents))).astype(np.float32)


def ranking(fitness: NDArray[np.float64]) -> NDArray[np.intp]:
    """The members, the fittest first."""
    return np.argsort(-fitness, kind="stable")


def next_generation(
    scales: Floats,
    fitness: NDArray[np.float64],
    search: SearchSettings,
    generator: np.random.Generator,
) -> Floats:
    ranked, members = scales[ranking(fitness)], len(scales)
    mothers, fathers = ranked[
        generator.integers(members, size=(search.tournament, 2, members)).min(0)
    ]
    is_crossed = generator.random((members, 1)) < search.crossover
    children = np.where(is_crossed & (generator.random(scales.shape) < 0.5), fathers, mothers)
    is_mutated = generator.random(scales.shape) < search.mutation
    factors = np.exp(is_mutated * generator.normal(0, search.mutation_sd, scales.shape))
    children = np.clip(children * factors, search.smallest, 1).astype(np.float32)
    children[: search.elite] = ranked[: search.elite]
    return children
