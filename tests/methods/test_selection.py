"""Which network plays next."""

import numpy as np
import pytest
from scipy.special import softmax

from rlevo.jit import kernel
from rlevo.methods.sections import EvolutionSettings
from rlevo.methods.selection import new_selection, next_member, tally

pytestmark = pytest.mark.kernels


@kernel
def _choose(selection, scores, chosen):
    for episode in range(len(chosen)):
        member = chosen[episode] = next_member(selection, episode, len(chosen))
        tally(selection, member, scores[episode, member])


def choices(scores, episodes=50_000, **settings):
    """`scores` is by member, or by episode and member."""
    members = np.shape(scores)[-1]
    chosen = np.zeros(episodes, np.int64)
    selection = new_selection(members, EvolutionSettings(**settings), 1)
    _choose(selection, np.full((episodes, members), scores, float), chosen)
    return chosen


def shares(scores, **settings):
    chosen = choices(scores, **settings)
    assert chosen[: len(scores)].tolist() == list(range(len(scores))), "each plays once first"
    return np.bincount(chosen) / len(chosen)


def test_off_line_shares_episodes_equally():
    assert np.bincount(choices([5, 1, 9], 300, selection="off-line")).tolist() == [100] * 3
    assert sorted(np.bincount(choices([5, 1, 9], 11, selection="off-line"))) == [3, 4, 4]


def test_epsilon_greedy():
    found = shares([-5, -1, -9, -2, -3], selection="epsilon-greedy", epsilon=0.25)
    assert found == pytest.approx([0.05, 0.8, 0.05, 0.05, 0.05], abs=0.01)


@pytest.mark.parametrize("shift", [0, -1e6, 1e6])
@pytest.mark.parametrize("members", [2, 5, 8])
def test_softmax_follows_the_means_however_large(members, shift):
    means = np.random.default_rng(0).normal(0, 60, members)
    found = shares(means + shift, selection="softmax", temperature=50)
    assert found == pytest.approx(softmax(means / 50), abs=0.01)


def test_interval_estimation_takes_the_highest_upper_bound():
    scores = np.random.default_rng(0).normal(0, [1, 5, 2, 9, 3], (300, 5))
    chosen = choices(scores, 300, selection="interval", confidence=1.28)
    assert np.bincount(chosen[:10]).tolist() == [2] * 5, "a spread needs two scores"
    for episode in range(10, 300):
        seen = [scores[:episode][chosen[:episode] == member, member] for member in range(5)]
        bounds = [each.mean() + 1.28 * each.std(ddof=1) / len(each) ** 0.5 for each in seen]
        assert chosen[episode] == np.argmax(bounds)
