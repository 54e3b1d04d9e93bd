import math

import numpy as np
import pytest
from scipy import stats

from rlevo.analysis.curves import MAX_POINTS, band
from rlevo.analysis.statistics import difference, mean, ratio
from tests.analysis.made_up import NOISE, curve


def by_seed(values):
    return dict(enumerate(values))


def t_interval(values):
    return tuple(stats.ttest_1samp(values, 0).confidence_interval(0.95))


@pytest.mark.parametrize("n", [2, 5, 120])
def test_the_interval_of_a_mean_is_scipys(n):
    values = np.random.default_rng(n).normal(-11_000, 300, n)
    estimate = mean(by_seed(values))
    assert (estimate.low, estimate.high) == pytest.approx(t_interval(values))
    assert (estimate.value, estimate.n) == (pytest.approx(values.mean()), n)


def test_differences_are_paired_by_seed_and_not_by_position():
    first, second = np.random.default_rng(0).normal(size=(2, 8))
    estimate = difference(by_seed(first), {seed: second[seed] for seed in range(7, 1, -1)})
    expected = stats.ttest_rel(first[2:], second[2:]).confidence_interval(0.95)
    assert (estimate.low, estimate.high, estimate.n) == pytest.approx((*expected, 6))


@pytest.mark.parametrize("below", [10, -10])
def test_a_t_test_only_just_accepts_each_end_of_a_ratio(below):
    first, second = np.random.default_rng(1).normal([[25], [below]], 2, (2, 6))
    estimate = ratio(by_seed(first), by_seed(second))
    assert estimate.low < estimate.value < estimate.high
    assert estimate.value == pytest.approx(first.mean() / second.mean())
    for end in (estimate.low, estimate.high):
        assert stats.ttest_1samp(first - end * second, 0).pvalue == pytest.approx(0.05)


@pytest.mark.parametrize("below", [NOISE, NOISE + 0.1, np.zeros(6)])
def test_a_ratio_is_unbounded_if_its_divisor_may_be_zero(below):
    assert not ratio(by_seed(NOISE + 5), by_seed(below)).is_bounded


def test_runs_without_variance_give_a_point():
    estimate = mean(by_seed([0.1] * 6))
    assert (estimate.low, estimate.high) == (0.1, 0.1)
    estimate = ratio(by_seed([3] * 6), by_seed([2] * 6))
    assert (estimate.low, estimate.high) == (1.5, 1.5)


def test_one_run_has_no_interval_and_no_run_has_no_estimate():
    assert mean({0: 3.0}).low == -math.inf
    assert not ratio({0: 3.0}, {0: 2.0}).is_bounded
    assert [mean({}), difference({0: 1}, {1: 1}), ratio({0: 1}, {1: 1})] == [None] * 3


def test_five_constant_runs_give_an_interval_across_runs():
    levels = [1, 2, 4, 8, 16]
    summary = band([curve([level] * 1000) for level in levels], "score", "episodes")
    low, high = t_interval(levels)
    assert summary.low == pytest.approx(low)
    assert summary.high == pytest.approx(high)
    assert len(summary.x) <= MAX_POINTS
    assert summary.x[-1] == 100_000


def test_a_row_counts_for_the_episodes_that_it_sums_up():
    coarse, fine = curve([0, 10], spacing=300), curve([1, 2, 6, 4, 4, 10])
    summary = band([coarse, fine], "score", "episodes")
    assert summary.x.tolist() == [300, 600]
    assert summary.mean == pytest.approx([(0 + 3) / 2, (10 + 6) / 2])


def test_a_band_averages_the_runs_still_going_until_under_half_are():
    runs = [curve([1]), curve([2] * 2), curve([6] * 9)]
    summary = band(runs, "score", "episodes")
    assert summary.mean == pytest.approx([3, 4])
    assert (summary.low[1], summary.high[1]) == pytest.approx(t_interval([2, 6]))
    assert summary.runs_differ_in_length
