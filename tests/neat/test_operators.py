"""Wirings, mutations and crossover."""

import graphlib

import numpy as np
import pytest

from rlevo.networks.links import joined
from tests.neat.breeding import NO_MUTATION, genes, members, new_neat, pairs

pytestmark = pytest.mark.kernels

ONE_SPECIES = {"threshold": 1e6, "survival": 1}


def has_cycle(links):
    sorter = graphlib.TopologicalSorter()
    for source, target in pairs(links):
        sorter.add(target, source)
    try:
        sorter.prepare()
    except graphlib.CycleError:
        return True
    return False


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("wiring", ["full", "single", "layered", "random"])
def test_genomes_stay_sound_through_thousands_of_changes(wiring, recurrent):
    rates = {"add_node": 0.2, "add_link": 0.7, "interspecies": 0.3, "stay_disabled": 0.3}
    neat = new_neat(
        50, 3, 2, recurrent, wiring=wiring, hidden=3, bias_new_nodes=recurrent, cycle=0.3, **rates
    )
    random = np.random.default_rng(0)
    meanings, cycles = {}, 0
    for _ in range(60):
        # Few levels of fitness make ties, in which a child takes links from both parents.
        neat.tell(random.integers(2, size=50).astype(float))
        assert len(members(neat)) == 50
        for links in members(neat):
            assert (np.diff(links["innovation"]) > 0).all()
            assert len(set(pairs(links))) == len(links)
            assert (links["target"] > 3).all()
            assert (abs(links["weight"]) <= 8).all()
            cycles += has_cycle(links)
            for innovation, pair in zip(links["innovation"].tolist(), pairs(links), strict=True):
                assert meanings.setdefault(innovation, pair) == pair
    assert len(meanings) > 500
    assert bool(cycles) == recurrent


def test_full_and_layered_wirings():
    direct = {(source, target) for source in (0, 1, 2) for target in (3, 4)}
    layer = {(source, 5) for source in (0, 1, 2)} | {(5, 3), (5, 4)}
    for wiring, expected in {"full": direct, "layered": direct | layer}.items():
        neat = new_neat(outputs=2, wiring=wiring, hidden=1, initial_weight=3)
        assert all(set(pairs(links)) == expected for links in members(neat))
        assert 2.9 < abs(neat.genomes.links["weight"]).max() <= 3


def test_a_single_link_joins_any_input_to_any_output():
    found = {tuple(pairs(links)) for links in members(new_neat(outputs=2, wiring="single"))}
    assert found == {((0, 3),), ((0, 4),), ((1, 3),), ((1, 4),)}


def test_random_wirings_have_up_to_so_many_hidden_nodes():
    neat = new_neat(200, inputs=20, wiring="random", hidden=4)
    assert {len(set(links["target"])) - 1 for links in members(neat)} == {1, 2, 3, 4}


def test_a_new_node_never_takes_the_number_of_one_that_nothing_feeds():
    for seed in range(100):
        neat = new_neat(2, 1, seed=seed, wiring="random", hidden=2, add_node=1, mutate_only=1)
        before = neat.genomes.links
        neat.tell(np.array([1.0, 0.0]))
        new_node = neat.genomes.of(1)["source"][-1]
        assert new_node > max(before["source"].max(), before["target"].max())


@pytest.mark.parametrize("change", ["add_node", "add_link"])
def test_the_same_change_gets_the_same_numbers_within_a_generation(change):
    neat = new_neat(100, outputs=2, mutate_only=1, **NO_MUTATION | {change: 1})
    neat.tell(np.arange(100.0))
    grown = [links for links in members(neat) if len(links) > 6]
    numbers = {}
    for links in grown:
        made = links[6]["source"], links[-1]["target"]
        numbers.setdefault(made, set()).add(tuple(links[6:][["innovation", "target"]].tolist()))
    assert len(grown) > 90
    assert len(numbers) > 1
    assert all(len(each) == 1 for each in numbers.values())
    assert len(set.union(*numbers.values())) == len(numbers)


def test_a_new_node_has_weight_1_in_and_the_old_weight_out():
    neat = new_neat(add_node=1, mutate_only=1, **ONE_SPECIES)
    neat.tell(np.arange(50.0))
    for links in members(neat)[1:]:
        (old,), (into, out) = links[~links["enabled"]], links[-2:]
        assert (into["source"], into["weight"]) == (old["source"], 1)
        assert into["target"] == out["source"]
        assert (out["target"], out["weight"]) == (old["target"], old["weight"])


def children_of(fitter, other, tied=False, **settings):
    neat = new_neat(2000, 40, **NO_MUTATION | ONE_SPECIES | {"mutate_only": 0} | settings)
    neat.genomes = joined([fitter, other] * 1000)
    neat.tell(np.array([1.0, tied] * 1000))
    return members(neat)[1:]


@pytest.mark.parametrize(
    ("scheme", "moved", "redrawn"),
    [
        ("paper", [0.9] * 10, [0.1] * 10),
        ("stanley-code", [0.85] * 8 + [0.6] * 2, [0.1] * 8 + [0.2] * 2),
    ],
)
def test_shares_of_weights_that_are_moved_and_redrawn(scheme, moved, redrawn):
    parent = genes(dict.fromkeys(range(10), 5))
    settings = {"mutate_only": 1, "mutate_weights": 1, "weight_power": 1, "weight_scheme": scheme}
    weights = np.array([links["weight"] for links in children_of(parent, parent, **settings)])
    assert ((abs(weights - 5) <= 1) & (weights != 5)).mean(axis=0) == pytest.approx(moved, abs=0.04)
    assert (abs(weights) <= 1).mean(axis=0) == pytest.approx(redrawn, abs=0.04)


def test_unmatched_genes_come_from_the_fitter_parent():
    fitter, other = genes({0: 1, 1: 1, 3: 1}), genes({0: 3, 1: 3, 2: 3, 4: 3})

    def kinds(averaging):
        children = children_of(fitter, other, averaging=averaging)
        return {tuple(links["weight"]) for links in children if 2 not in links["innovation"]}

    assert kinds(averaging=0) == {(1, 1, 1), (1, 3, 1), (3, 1, 1), (3, 3, 1)}
    assert kinds(averaging=1) == {(1, 1, 1), (2, 2, 1)}


def test_tied_parents_both_give_unmatched_genes():
    children = children_of(genes({0: 1, 2: 1}), genes({0: 1, 1: 1}), tied=True)
    assert {tuple(links["innovation"]) for links in children} == {(0,), (0, 1), (0, 2), (0, 1, 2)}


def test_a_gene_disabled_in_a_parent_mostly_stays_so():
    parent = genes({0: 1, 1: 1})
    parent["enabled"][0] = False
    enabled = np.mean([links["enabled"] for links in children_of(parent, parent)], axis=0)
    assert enabled == pytest.approx([0.25, 1], abs=0.04)
