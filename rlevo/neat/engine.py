"""A population of genomes, and the step from one generation to the next."""

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import as_record, record
from rlevo.neat import innovations
from rlevo.neat.mutation import Breeder
from rlevo.neat.reproduction import Plan, reproduce
from rlevo.neat.settings import NeatSettings
from rlevo.neat.species import apportion, no_progress, note_progress, speciate
from rlevo.neat.wiring import first_genomes
from rlevo.networks.links import LINK, Genomes, Ints, Shape, first_hidden
from rlevo.store.checkpoints import Snapshot
from rlevo.streams import Purpose, generator, key, new_stream

Fitness = NDArray[np.float64]

# Differences of fitness below this share of their spread are taken for rounding.
_RESOLUTION = 1e-9


class Neat:
    """Read `genomes`, judge them, and `tell` their fitness."""

    def __init__(self, settings: NeatSettings, shape: Shape, size: int, seed: int) -> None:
        self.settings = settings
        self.shape = shape
        self.size = size
        self.seed = seed
        self.generation = 0
        self.threshold = settings.threshold
        self._rules = as_record(settings, stanley_code=settings.weight_scheme == "stanley-code")
        self._stream = new_stream()
        self.genomes = first_genomes(settings, shape, size, generator(seed, Purpose.BIRTH))
        self._unused = record(innovations.COUNTERS)
        self._unused["innovation"] = self.genomes.links["innovation"].max() + 1
        last_node = max(self.genomes.links[end].max() for end in ("source", "target"))
        self._unused["node"] = max(last_node + 1, first_hidden(shape))
        self._overall = no_progress(1)
        self.species = no_progress(0)
        self._speciate(self.genomes, np.zeros(0, np.int64))

    def tell(self, fitness: Fitness) -> int:
        """Replace the genomes by their offspring. `fitness` is finite, and higher is better.

        Returns the fittest genome among the species that have just improved, or -1.
        """
        merit, tolerance = _merit(fitness)
        ranking = np.lexsort((-merit, self.species_of))
        sizes = np.bincount(self.species_of)
        starts = np.zeros(len(sizes) + 1, np.int64)
        sizes.cumsum(out=starts[1:])
        champions = ranking[starts[:-1]]
        leader = int(merit[champions].argmax())
        note_progress(self.species, fitness[champions], tolerance)
        note_progress(self._overall, fitness[champions[leader : leader + 1]], tolerance)
        improved = champions[self.species["idle"] == 0]
        offspring = self._offspring(merit, sizes, champions, leader)
        children = self._reproduce(Plan(merit, ranking, starts, offspring, leader))
        self._move_threshold()
        # The last born of a species is as good as a random member.
        representatives = np.empty(len(sizes), np.int64)
        representatives[self.species_of] = np.arange(self.size)
        self._speciate(children, representatives)
        self.generation += 1
        return int(improved[merit[improved].argmax()]) if len(improved) else -1

    def _offspring(self, merit: Fitness, sizes: Ints, champions: Ints, leader: int) -> Ints:
        # The summed shared fitness of a species is its mean fitness.
        shares = np.bincount(self.species_of, merit) / sizes if merit.any() else sizes / 1
        if self._overall["idle"][0] >= self.settings.population_stagnation:
            self._overall["idle"] = 0
            best_two = (-merit[champions]).argsort(kind="stable")[:2]
            self.species["idle"][best_two] = 0
            shares = np.bincount(best_two, minlength=len(sizes)) / 1
        shares[self.species["idle"] >= self.settings.stagnation] *= self.settings.stagnant_share
        if not shares.any():
            shares[leader] = 1
        offspring = apportion(shares, self.size)
        if not offspring[leader]:
            offspring[offspring.argmax()] -= 1
            offspring[leader] = 1
        return offspring

    def _reproduce(self, plan: Plan) -> Genomes:
        breeder = Breeder(
            self._rules,
            self.shape,
            self._stream,
            innovations.new_generation(self._unused, self.size),
            *np.empty((3, self._unused["node"]), np.int64),
        )
        generation_key = key(self.seed, Purpose.BREEDING, self.generation)
        room = 2 * len(self.genomes.links) + 16
        children = Genomes(np.zeros(room, LINK), np.zeros(self.size + 1, np.int64))
        born = 0
        while (
            born := reproduce(breeder, self.genomes, plan, generation_key, children, born)
        ) < self.size:
            children = Genomes(np.resize(children.links, 2 * len(children.links)), children.starts)
        return Genomes(children.links[: children.starts[-1]], children.starts)

    def _move_threshold(self) -> None:
        if self.settings.target_species:
            step = self.settings.threshold_step
            surplus = len(self.species) - self.settings.target_species
            direction = (surplus > 0) - (surplus < 0)
            self.threshold = max(self.threshold + direction * step, step)

    def _speciate(self, children: Genomes, representatives: Ints) -> None:
        found = speciate(self._rules, self.threshold, self.genomes, representatives, children)
        alive = np.bincount(found, minlength=len(self.species)).nonzero()[0]
        species = no_progress(max(alive[-1] + 1, len(self.species)))
        species[: len(self.species)] = self.species
        self.species = species.take(alive)
        self.species_of = alive.searchsorted(found)
        self.genomes = children

    def snapshot(self) -> Snapshot:
        return {
            "generation": self.generation,
            "threshold": self.threshold,
            "links": self.genomes.links,
            "starts": self.genomes.starts,
            "unused": self._unused.tolist(),
            "overall": self._overall,
            "species": self.species,
            "species_of": self.species_of,
        }

    def restore(self, saved: Snapshot) -> None:
        self.generation = int(saved["generation"])
        self.threshold = float(saved["threshold"])
        self.genomes = Genomes(saved["links"].astype(LINK), saved["starts"])
        self._unused["innovation"], self._unused["node"] = saved["unused"]
        self._overall = saved["overall"]
        self.species = saved["species"]
        self.species_of = saved["species_of"]


def _merit(fitness: Fitness) -> tuple[Fitness, float]:
    """Fitness above the worst, in whole steps, and the size of a step.

    Adding a constant to every fitness changes how they round, but not this.
    """
    ordered = np.sort(fitness)
    # Halves, so that differences between the largest numbers do not overflow.
    top, middle, bottom = ordered[-1] / 2, ordered[len(ordered) // 2] / 2, ordered[0] / 2
    step = max((top - middle or top - bottom or 1.0) * _RESOLUTION, 1e-300)
    with np.errstate(over="ignore"):
        merit = np.maximum(((fitness / 2 - top) / step).round(), -1e18)
    return merit - merit.min(), 2 * step
