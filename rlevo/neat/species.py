"""Speciation, fitness sharing and stagnation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import Record, allocating_kernel, fields, inline, kernel
from rlevo.networks.links import Genomes, Ints, Links, genome

# The best fitness so far, and the generations since it rose.
PROGRESS = fields(best=np.float64, idle=np.int64)

Progress = NDArray[Any]


def no_progress(count: int) -> Progress:
    progress = np.zeros(count, PROGRESS)
    progress["best"] = -np.inf
    return progress


@kernel
def note_progress(progress: Progress, best: Any, tolerance: float) -> None:
    for index in range(len(progress)):
        progress[index].idle += 1
        if best[index] > progress[index].best + tolerance:
            progress[index].best = best[index]
            progress[index].idle = 0


def apportion(shares: NDArray[np.float64], total: int) -> Ints:
    """Whole numbers in proportion to `shares` that add up to `total`, by largest remainder."""
    exact = shares * (total / shares.sum())
    counts = exact.astype(np.int64)
    counts[(counts - exact).argsort(kind="stable")[: total - counts.sum()]] += 1
    return counts


@inline
def distance(rules: Record, first: Links, second: Links) -> float:
    """Equation 1 of Stanley and Miikkulainen (2002)."""
    matching = 0
    difference = 0.0
    # Relatives start alike, and this loop is much quicker than the general one.
    for index in range(np.uint64(min(len(first), len(second)))):
        if first[index].innovation != second[index].innovation:
            break
        difference += abs(first[index].weight - second[index].weight)
        matching += 1
    left = right = matching
    while left < len(first) and right < len(second):
        if first[left].innovation == second[right].innovation:
            difference += abs(first[left].weight - second[right].weight)
            matching += 1
            left += 1
            right += 1
        elif first[left].innovation < second[right].innovation:
            left += 1
        else:
            right += 1
    excess = len(first) - left + len(second) - right
    structure = rules.excess * excess + rules.disjoint * (left + right - 2 * matching)
    longer = max(len(first), len(second))
    if rules.normalise_distance and longer >= 20:
        structure /= longer
    return structure + rules.weight_distance * difference / max(matching, 1)


@allocating_kernel
def speciate(
    rules: Record, threshold: float, parents: Genomes, representatives: Ints, children: Genomes
) -> Ints:
    """The species of each child: the first whose representative is near enough, or a new one."""
    size = len(children.starts) - 1
    species_of = np.empty(size, np.int64)
    founders = np.empty(size, np.int64)
    old = count = len(representatives)
    for member in range(size):
        child = genome(children, member)
        species = 0
        while species < count:
            if species < old:
                representative = genome(parents, representatives[species])
            else:
                representative = genome(children, founders[species - old])
            if distance(rules, child, representative) < threshold:
                break
            species += 1
        if species == count:
            founders[count - old] = member
            count += 1
        species_of[member] = species
    return species_of
