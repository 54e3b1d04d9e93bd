from typing import get_args

import numpy as np
import pytest
from scipy import stats

from rlevo.domains.curve_fitting.problems import Name, cases
from rlevo.gp.bed import final_errors, new_bed
from rlevo.gp.evaluator import new_program
from rlevo.gp.flock import new_flock, topology
from rlevo.gp.settings import BedSettings
from rlevo.gp.trees import parse
from rlevo.networks.calling import networks
from rlevo.networks.links import Shape, joined

pytestmark = pytest.mark.kernels


def evolved(text, problem="quadratic", **changes):
    settings, (inputs, targets, is_series) = BedSettings(**changes), cases(problem)
    shape = Shape(inputs.shape[1], 1, settings.slope, is_series)
    flock = new_flock(shape, settings.hidden, inputs, targets)
    bed = new_bed(settings, len(flock.sources))
    return final_errors(bed, flock, new_program(parse(text)), 0, 0), bed, shape


@pytest.mark.parametrize("problem", get_args(Name))
def test_errors_are_those_of_the_projects_own_networks(problem):
    _, bed, shape = evolved("w + U", problem, runs=7, generations=3, hidden=3)
    inputs, targets, _ = cases(problem)
    links = topology(shape, 3)
    for genome, error in zip(bed.parents[-1], bed.parent_errors[-1], strict=True):
        links["weight"] = genome[: len(links)]
        (network,) = networks(joined([links]), shape)
        outputs = np.array([network(row)[0] for row in inputs])
        assert error == pytest.approx(((outputs - targets) ** 2).sum(), rel=1e-3)


def slow_run(random, sigma):
    """The whole lower tier for the quadratic, written plainly."""
    inputs, targets, _ = cases("quadratic")

    def errors(genomes):
        hidden = genomes[:, None, 0:8:2] * inputs + genomes[:, None, 1:8:2]
        sums = (genomes[:, None, 9:] / (1 + np.exp(-4.9 * hidden))).sum(2) + genomes[:, 8:9]
        return ((1 / (1 + np.exp(-4.9 * sums)) - targets) ** 2).mean(axis=1)

    population = random.uniform(-1, 1, (10, 13))
    for _ in range(50):
        first, second = population[random.integers(10, size=(2, 10))]
        is_swapped = (np.arange(13) >= random.integers(1, 13, (2, 10, 1))).sum(axis=0) % 2
        children = np.where(is_swapped & (random.random((10, 1)) < 0.5), second, first)
        children += (random.random((10, 13)) < 0.5) * random.normal(0, sigma, (10, 13))
        both = np.vstack((population, children.clip(-8, 8)))
        population = both[errors(both).argsort()[:10]]
    return errors(population).min()


def test_the_lower_tier_searches_as_well_as_its_slow_twin():
    random = np.random.default_rng(0)
    twin = [slow_run(random, 0.1) for _ in range(200)]
    assert stats.ks_2samp(evolved("w + 0.1 * N", runs=1000)[0], twin).pvalue > 0.01


def test_crossover_moves_stretches_of_weights_and_invents_none():
    _, bed, _ = evolved("w", runs=1, population=2, children=64, generations=1, crossover=1, cuts=3)
    changes = []
    for child in bed.children[:, :13]:
        is_as_first = child == bed.children[0, :13]
        changes.append(np.count_nonzero(np.diff(is_as_first)))
    assert all(len(set(column)) == 2 for column in bed.children[:, :13].T)
    assert 3 <= max(changes) <= 6


@pytest.mark.parametrize("per_weight", [True, False])
def test_the_operator_is_applied_at_its_rate_and_cut_off(per_weight):
    settings = {"runs": 400, "generations": 1, "mutation": 0.3, "per_weight": per_weight}
    _, bed, _ = evolved("100", "mackey-glass", **settings)
    is_mutated = bed.children[:4000, :40] == 8
    assert is_mutated.mean() == pytest.approx(0.3, abs=0.02)
    assert (set(is_mutated.mean(axis=1)) == {0, 1}) != per_weight


def test_an_operator_that_overflows_does_no_harm():
    huge = "(1e6 * 1e6 * 1e6 * 1e6 * 1e6 * 1e6 * 1e6)"
    errors, bed, _ = evolved(f"{huge} - {huge}", "waves")
    assert np.isfinite(bed.children).all()
    assert (errors <= evolved("w", "waves", generations=1, crossover=0)[0]).all()


@pytest.mark.parametrize(("population", "children"), [(1, 1), (3, 70), (70, 3)])
def test_more_generations_never_lose_the_best(population, children):
    sizes = {"runs": 5, "population": population, "children": children}
    early, late = (evolved("w + U", generations=count, **sizes)[0] for count in (2, 40))
    assert (late <= early).all()
    assert late.mean() < early.mean()
