"""Sarsa and Q-learning on tables and CMACs."""

import numpy as np
import pytest

from rlevo.methods.arena import Arena
from rlevo.methods.casting import coding_for
from rlevo.store.policies import Coding, count_tiles
from rlevo.td.settings import TdSettings
from rlevo.td.table_player import find_tiles, new_player
from tests.toy import END, play, tabular_toy

pytestmark = pytest.mark.kernels

PLAIN = {"alpha": 0.5, "anneal": 0, "gamma": 0.9, "epsilon": 0, "trace_decay": 0}
CORRIDOR = [[1], [2], [END]], [[1], [2], [4]]


def learned(domain, episodes, first=0.0, on_policy=False, **td):
    arena = Arena(domain, 0)
    values = np.full((arena.spaces.levels[0], arena.spaces.actions), first, float)
    coding = coding_for(arena.spaces, 0)
    play(arena, new_player(coding, 1, values, TdSettings(**PLAIN | td), on_policy), episodes)
    return values.ravel()


@pytest.mark.parametrize("trace_decay", [0, 0.5])
def test_one_episode_by_hand(trace_decay):
    # The errors are 1 + 0.9 * 20 - 10 = 9, 2 + 0.9 * 30 - 20 = 9, and 4 - 30 = -26.
    back = 0.9 * trace_decay
    expected = [10 + (9 + back * 9 - back**2 * 26) / 2, 20 + (9 - back * 26) / 2, 17]
    values = learned(tabular_toy(*CORRIDOR), 1, [[10], [20], [30]], trace_decay=trace_decay)
    assert values == pytest.approx(expected)


def test_the_domains_discount_shrinks_targets_and_traces():
    # The errors are 1 + 0.45 * 20 - 10 = 0, 2 + 0.09 * 30 - 20 = -15.3, and -26.
    domain = tabular_toy(*CORRIDOR, discounts=[[0.5], [0.1], [1]])
    expected = [10 - 0.45 * (15.3 + 0.09 * 26) / 2, 20 - (15.3 + 0.09 * 26) / 2, 17]
    assert learned(domain, 1, [[10], [20], [30]], trace_decay=1) == pytest.approx(expected)


def test_traces_fade_along_an_episode_longer_than_their_ring():
    domain = tabular_toy([[state + 1] for state in range(29)] + [[END]], [[0]] * 29 + [[1]])
    traces = 0.5 ** np.arange(29, -1, -1)
    values = learned(domain, 1, alpha=1, gamma=1, trace_decay=0.5)
    assert values == pytest.approx(np.where(traces >= 0.01, traces, 0))


def test_truncation_is_not_termination():
    assert learned(tabular_toy([[0]], 1, max_steps=5), 200) == pytest.approx([10])


@pytest.mark.parametrize(("on_policy", "followed"), [(False, np.max), (True, np.mean)])
def test_values_match_dynamic_programming(on_policy, followed):
    """Under random actions Q-learning finds the best policy's values, and Sarsa its own."""
    following = np.array([[0, 1], [0, 2], [1, 3], [2, END]])
    rewards = np.array([[0.3, -1], [0, -1], [1, -1], [0, 10]])
    true = np.zeros((4, 2))
    for _ in range(300):
        true = rewards + 0.9 * np.where(following == END, 0, followed(true, axis=1)[following])
    domain = tabular_toy(following, rewards, max_steps=20)
    values = learned(domain, 50_000, 0, on_policy, alpha=0.01, anneal=50_000, epsilon=1)
    assert values == pytest.approx(true.ravel(), abs=0.1)


def test_masked_actions_are_neither_taken_nor_learned_from():
    domain = tabular_toy([[1, 1], [END, END]], 1, allowed=[0, 1])
    assert learned(domain, 100, [50, 0], epsilon=0.5) == pytest.approx([50, 1.9, 50, 1])


def test_near_points_share_more_tiles_and_tilings_share_none():
    coding = Coding(offset=[0, 0], scale=[4, 4], bins=[4, 4])
    tiling = new_player(coding, 8, np.zeros((1, 1)), TdSettings()).tiling

    def tiles(*point):
        found = np.zeros(8, np.int64)
        find_tiles(tiling, np.array(point), found)
        return found

    shared = [(tiles(0.26, 0.3) == tiles(0.26 + gap / 32, 0.3)).sum() for gap in range(9)]
    assert shared == list(range(8, -1, -1))
    for outside in (-1e30, 1e30, np.nan):
        assert (tiles(outside, outside) // count_tiles([5, 5], 1)).tolist() == list(range(8))
