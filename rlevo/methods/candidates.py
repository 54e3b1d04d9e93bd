"""The networks from which a run's final policy is chosen."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.networks.links import LINK, Genomes, Links, joined
from rlevo.store.checkpoints import Snapshot


class Candidate(NamedTuple):
    fitness: float
    # The same links, with the weights at birth and after learning.
    born: Links
    learned: Links


class Candidates:
    """Half are the best of the last generation, and the rest the best of earlier champions."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._earlier: list[Candidate] = []

    def add_champion(self, champion: Candidate) -> None:
        # Of equals the later stays, as it has been selected for longer.
        ranked = sorted([champion, *self._earlier], key=lambda each: -each.fitness)
        self._earlier = ranked[: self._count // 2]

    def with_last(
        self, fitness: NDArray[np.float64], born: Genomes, learned: Genomes
    ) -> list[Candidate]:
        ranked = (-fitness).argsort(kind="stable")[: self._count - len(self._earlier)]
        ranked = ranked[np.isfinite(fitness[ranked])]
        return [candidate(member, fitness, born, learned) for member in ranked] + self._earlier

    def snapshot(self) -> Snapshot:
        lists = joined([links for each in self._earlier for links in (each.born, each.learned)])
        return {
            "champion_fitness": [each.fitness for each in self._earlier],
            "champion_links": lists.links,
            "champion_starts": lists.starts,
        }

    def restore(self, saved: Snapshot) -> None:
        lists = Genomes(saved["champion_links"].astype(LINK), saved["champion_starts"])
        self._earlier = [
            Candidate(fitness, lists.of(2 * index), lists.of(2 * index + 1))
            for index, fitness in enumerate(saved["champion_fitness"])
        ]


def candidate(
    member: int, fitness: NDArray[np.float64], born: Genomes, learned: Genomes
) -> Candidate:
    return Candidate(fitness[member], born.of(member).copy(), learned.of(member).copy())
