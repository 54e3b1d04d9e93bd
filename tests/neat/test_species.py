"""Distance, fitness sharing and stagnation."""

import numpy as np
import pytest

from rlevo.neat.settings import NeatSettings
from rlevo.neat.species import apportion
from rlevo.neat.species import distance as distance_in_python
from rlevo.networks.links import joined
from tests.neat.breeding import NO_MUTATION, genes, members, new_neat

pytestmark = pytest.mark.kernels


def distance(first, second, normalise):
    rules = NeatSettings(excess=100, disjoint=10, weight_distance=1, normalise_distance=normalise)
    there, back = (
        distance_in_python(rules, *(genes(each).view(np.recarray) for each in order))
        for order in ((first, second), (second, first))
    )
    assert there == back
    return there


@pytest.mark.parametrize("normalise", [False, True])
def test_distance_by_hand(normalise):
    # 0 and 3 match, 1, 2 and 4 are disjoint, and 6 and 7 are excess.
    first, second = {0: 1, 1: 0, 3: -1, 4: 0}, {0: 2, 2: 0, 3: 1, 6: 0, 7: 0}
    assert distance(first, second, normalise) == 2 * 100 + 3 * 10 + 1.5
    assert distance(first, first, normalise) == 0
    assert distance({0: 1}, {1: 5}, normalise) == 110


def test_distance_is_divided_by_the_length_from_20_genes_up():
    short, long = dict.fromkeys(range(18), 0), dict.fromkeys(range(20), 1)
    assert (distance(short, long, False), distance(short, long, True)) == (201, 11)


def test_apportioning_by_largest_remainder():
    assert apportion(np.array([4.7, 3.2, 1.6, 0.5, 0]), 10).tolist() == [5, 3, 2, 0, 0]
    assert apportion(np.ones(3), 100).tolist() == [34, 33, 33]


def with_species(sizes, **settings):
    """Species k is the genomes with the weight 100 k, and they breed true."""
    neat = new_neat(sum(sizes), 40, threshold=1e6, interspecies=0, **NO_MUTATION | settings)
    kinds = np.repeat(np.arange(len(sizes)), sizes)
    neat.restore(
        neat.snapshot()
        | {
            "links": joined([genes({0: 100 * kind}) for kind in kinds]).links,
            "starts": np.arange(len(kinds) + 1),
            "threshold": 1,
            "species": np.repeat(neat.species, len(sizes)),
            "species_of": kinds,
        }
    )
    return neat


def tell(neat, *fitness):
    """Gives each species one fitness, and returns the new sizes."""
    neat.tell(np.array(fitness, float)[(neat.genomes.links["weight"] / 100).astype(int)])
    kinds = (neat.genomes.links["weight"] / 100).astype(int)
    assert (
        len(neat.species) == len(set(kinds)) == len(set(zip(kinds, neat.species_of, strict=True)))
    )
    return np.bincount(kinds, minlength=len(fitness)).tolist()


def test_offspring_follow_mean_fitness_above_the_worst_whatever_the_size():
    assert tell(with_species([70, 20, 10]), -9, -7, -10) == [25, 75, 0]


@pytest.mark.parametrize(("share", "sizes"), [(0, [0, 100, 0]), (0.25, [20, 80, 0])])
def test_a_stagnant_species_loses_its_offspring(share, sizes):
    neat = with_species([40, 40, 20], stagnation=1, stagnant_share=share)
    neat.species["best"][0] = 1
    assert tell(neat, 1, 1 + 1e-6, 0) == sizes


def test_a_species_is_stagnant_after_so_many_generations():
    neat = with_species([50, 50], stagnation=3)
    assert [tell(neat, 1, 1) for _ in range(4)] == [[50, 50]] * 3 + [[100, 0]]


def test_the_champion_outlives_the_stagnation_of_its_species():
    neat = with_species([40, 40, 20], stagnation=1)
    neat.species["best"][0] = 5
    assert tell(neat, 5, 1, 0) == [1, 99, 0]


def test_only_the_best_two_species_breed_when_the_population_stagnates():
    neat = with_species([20, 20, 30, 30], population_stagnation=2)
    assert [tell(neat, 1, 1, 1, 1) for _ in range(3)][1:] == [[20, 20, 30, 30], [50, 50, 0, 0]]


def test_parents_are_the_best_of_their_species():
    neat = new_neat(100, threshold=1e6, mutate_only=1, survival=0.02, **NO_MUTATION)
    weights = {tuple(links["weight"]) for links in members(neat)[-3:]}
    neat.tell(np.arange(100.0))
    assert {tuple(links["weight"]) for links in members(neat)} == weights


def test_the_threshold_moves_toward_the_target_and_keeps_its_floor():
    crowded = new_neat(threshold=0.01, target_species=2, threshold_step=0.3)
    crowded.tell(np.arange(50.0))
    assert crowded.threshold == pytest.approx(0.31)
    lonely = new_neat(threshold=1, target_species=100, threshold_step=0.3)
    thresholds = []
    for _ in range(4):
        lonely.tell(np.arange(50.0))
        thresholds.append(lonely.threshold)
    assert thresholds == pytest.approx([0.7, 0.4, 0.3, 0.3])
