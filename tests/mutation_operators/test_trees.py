import numpy as np
import pytest
from scipy import stats

from rlevo.gp.breeding import Breeder, repaired
from rlevo.gp.evaluator import ROW, TINY, apply, new_program
from rlevo.gp.settings import GpSettings
from rlevo.gp.trees import FUNCTIONS, MAX_DEPTH, formula, levels, parse, subtree_end
from rlevo.streams import new_stream

pytestmark = pytest.mark.kernels


def breeder(**settings):
    return Breeder(GpSettings(**settings), np.random.default_rng(0))


def applied(tree, weights):
    rows = np.array(weights, np.float32).reshape(-1, ROW)
    apply(new_program(tree), rows, new_stream(1))
    return rows.ravel()


def slowly(nodes, weights):
    node = next(nodes)
    if node not in FUNCTIONS:
        return weights if node == "w" else np.full_like(weights, node)
    left, right = slowly(nodes, weights), slowly(nodes, weights)
    with np.errstate(all="ignore"):
        quotient = np.where(abs(right) > TINY, left / right, np.float32(1))
        return {"+": left + right, "-": left - right, "*": left * right, "/": quotient}[node]


def test_the_evaluator_matches_a_recursive_one():
    weights = np.append(np.random.default_rng(0).normal(size=2 * ROW - 1), 0).astype(np.float32)
    growing = breeder()
    for _ in range(300):
        tree = tuple("w" if node == "U" else node for node in growing.grow(8))
        np.testing.assert_array_equal(applied(tree, weights), slowly(iter(tree), weights))


def test_the_deepest_tree_fits_the_stack():
    assert set(applied(parse("+".join("w" * MAX_DEPTH)), np.ones(ROW))) == {MAX_DEPTH}


@pytest.mark.parametrize(
    ("text", "law"),
    [
        ("U", stats.uniform(-1, 2)),
        # Two leaves are two draws.
        ("U - U", stats.triang(0.5, -2, 4)),
        ("w + 0.5 * N", stats.norm(3, 0.5)),
        ("C", stats.cauchy()),
    ],
)
def test_draws_are_independent_and_follow_their_laws(text, law):
    draws = applied(parse(text), np.full(100 * ROW, 3))
    assert stats.kstest(draws, law.cdf).pvalue > 0.01
    for lag in (1, 2, 16, ROW):
        assert abs(stats.spearmanr(draws[lag:], draws[:-lag]).statistic) < 0.015


def test_children_are_valid_trees_that_survive_printing():
    breeding = breeder(depth=5)
    trees = [breeding.grow(5) for _ in range(50)]
    for index in range(3000):
        tree = trees[index % 50] = breeding.child(trees)
        assert subtree_end(tree, 0) == len(tree)
        assert max(levels(tree)) <= 5
        assert parse(formula(tree)) == tree


def test_growing_reaches_the_limit_and_no_further():
    growing = breeder()
    assert {max(levels(growing.grow(8))) for _ in range(2000)} == set(range(1, 9))


def test_repair_keeps_the_first_leaf_of_what_is_too_deep():
    assert formula(repaired(parse("w + (U * 2 - 3) * (4 / w)"), 3)) == "w + U * 4.0"


def test_four_parents_in_five_come_from_the_top_32_percent():
    choosing, ranked = breeder(), [(float(rank),) for rank in range(100)]
    ranks = np.array([choosing.parent(ranked)[0] for _ in range(10_000)])
    assert (ranks < 32).mean() == pytest.approx(0.8, abs=0.015)
    assert len(set(ranks)) == 100


@pytest.mark.parametrize(
    "text", ["", "w +", "x", "w ** 2", "abs(w)", "-w", "True", "1e999", "'w'", "w" + "+w" * 5000]
)
def test_other_text_is_no_formula(text):
    with pytest.raises(ValueError, match="formula"):
        parse(text)
