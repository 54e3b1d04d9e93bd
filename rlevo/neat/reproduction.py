"""Breeds the next generation, species by species."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import inline, kernel
from rlevo.neat.crossover import cross
from rlevo.neat.mutation import Breeder, mutate
from rlevo.networks.links import Genomes, Ints, Links, genome
from rlevo.streams import below, chance, restart


class Plan(NamedTuple):
    """Who may breed. Species s is ranking[starts[s] : starts[s + 1]], best first."""

    fitness: NDArray[np.float64]
    ranking: Ints
    starts: Ints
    offspring: Ints
    # The species whose best is copied however few its offspring, so that it is never lost.
    leader: int


@kernel
def reproduce(
    breeder: Breeder, parents: Genomes, plan: Plan, key: int, children: Genomes, born: int
) -> int:
    """Fill `children` from number `born` on, until done or out of room. Returns their count."""
    longest = 0
    for member in range(len(plan.fitness)):
        longest = max(longest, len(genome(parents, member)))
    first = 0
    for species in range(len(plan.offspring)):
        count = plan.offspring[species]
        keeps_best = count > breeder.rules.elite_above or species == plan.leader
        while born < first + count:
            child = children.links[children.starts[born] :]
            if len(child) < 2 * longest + 3:
                return born
            if keeps_best and born == first:
                length = _copy(genome(parents, plan.ranking[plan.starts[species]]), child)
            else:
                restart(breeder.stream, key, born)
                length = _breed(breeder, parents, plan, species, child)
            children.starts[born + 1] = children.starts[born] + length
            born += 1
        first += count
    return born


@inline
def _copy(links: Links, child: Links) -> int:
    for index in range(len(links)):
        child[index] = links[index]
    return len(links)


@inline
def _parent(breeder: Breeder, plan: Plan, species: int) -> int:
    size = plan.starts[species + 1] - plan.starts[species]
    survivors = min(int(breeder.rules.survival * size + 1), size)
    return plan.ranking[plan.starts[species] + below(breeder.stream, survivors)]


@inline
def _breed(breeder: Breeder, parents: Genomes, plan: Plan, species: int, child: Links) -> int:
    rules, stream = breeder.rules, breeder.stream
    mother = father = _parent(breeder, plan, species)
    if not chance(stream, rules.mutate_only):
        others = len(plan.offspring) - 1
        if others and chance(stream, rules.interspecies):
            species = (species + 1 + below(stream, others)) % len(plan.offspring)
        father = _parent(breeder, plan, species)
    if mother == father:
        length = _copy(genome(parents, mother), child)
    else:
        if plan.fitness[father] > plan.fitness[mother]:
            mother, father = father, mother
        tied = plan.fitness[father] == plan.fitness[mother]
        length = cross(breeder, genome(parents, mother), genome(parents, father), tied, child)
        if chance(stream, rules.mate_only):
            return length
    return mutate(breeder, child, length)
