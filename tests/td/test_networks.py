"""Q-learning on networks."""

import numpy as np
import pytest
from scipy.special import expit, softmax

from rlevo.methods.arena import Arena
from rlevo.methods.casting import Casting
from rlevo.methods.sections import NetworkSettings
from rlevo.networks.bank import with_learned_weights
from rlevo.networks.links import Shape, joined, layered, new_links
from rlevo.td.network_player import replay
from rlevo.td.settings import TdSettings
from tests.networks.twin import random_links
from tests.toy import END, play, toy

pytestmark = pytest.mark.kernels

PLAIN = {"alpha": 0.5, "anneal": 0, "gamma": 0.9, "epsilon": 0, "trace_decay": 0, "scale": 1}


class Learner:
    """By default its network has no bias, so on a toy its weights are a table of Q-values."""

    def __init__(self, domain, weights=0.0, output="linear", links=None, saved=0, **td):
        self.arena = Arena(domain, 0)
        network = NetworkSettings(slope=1, output=output)
        casting = Casting(self.arena, network, TdSettings(**PLAIN | td))
        if links is None:
            links = layered(casting.shape, 0, direct=True)[: -casting.shape.outputs]
            links["weight"] = np.ravel(weights)
        self.born = joined([links])
        self.player = casting.learner(self.born, saved)

    def play(self, episodes):
        self.scores = play(self.arena, self.player, episodes)
        return self.weights()

    def weights(self):
        return with_learned_weights(self.born, self.player.bank).links["weight"]


def corridor(**rest):
    return toy([[1], [2], [END]], [[1], [2], [4]], **rest)


def test_one_episode_by_hand():
    # The errors are 1 + 0.9 * 20 - 10 = 9, 2 + 0.9 * 30 - 20 = 9, and 4 - 30 = -26.
    assert Learner(corridor(), [10, 20, 30]).play(1) == pytest.approx([14.5, 24.5, 17])


def test_one_episode_with_traces_by_hand():
    # The same errors, each also passed back by gamma * lambda = 0.45 a step.
    expected = [10 + (9 + 0.45 * 9 - 0.45**2 * 26) / 2, 20 + (9 - 0.45 * 26) / 2, 17]
    assert Learner(corridor(), [10, 20, 30], trace_decay=0.5).play(1) == pytest.approx(expected)


def test_the_domains_discount_shrinks_targets_and_traces():
    # The errors are 1 + 0.45 * 20 - 10 = 0, 2 + 0.09 * 30 - 20 = -15.3, and -26.
    learner = Learner(corridor(discounts=[[0.5], [0.1], [1]]), [10, 20, 30], trace_decay=1)
    expected = [10 - 0.45 * (15.3 + 0.09 * 26) / 2, 20 - (15.3 + 0.09 * 26) / 2, 17]
    assert learner.play(1) == pytest.approx(expected)


@pytest.mark.parametrize("trace_decay", [0, 0.5])
def test_a_sigmoid_output_with_a_negative_scale_by_hand(trace_decay):
    domain = toy([[1, 1], [END, END]], [[-10, -20], [-30, -40]])
    learner = Learner(domain, [[1, -1], [0.5, 2]], "sigmoid", scale=-100, trace_decay=trace_decay)
    # The lowest outputs are the best: action 1, and then action 0.
    first, second = expit(-1), expit(0.5)
    errors = 0.2 + 0.9 * second - first, 0.3 - second
    first_change = first * (1 - first) * (errors[0] + 0.9 * trace_decay * errors[1]) / 2
    second_change = second * (1 - second) * errors[1] / 2
    assert learner.play(1) == pytest.approx([1, -1 + first_change, 0.5 + second_change, 2])
    assert learner.scores.tolist() == [-50]


def test_a_hidden_node_learns_by_hand():
    # Input 0 feeds node 3 by the weight 1, which feeds the output by 2.
    learner = Learner(toy([[END]], 5), links=new_links([0, 3], [3, 2], [1, 2]))
    hidden = expit(1)
    step = (5 - 2 * hidden) / 2
    expected = [1 + step * 2 * hidden * (1 - hidden), 2 + step * hidden]
    assert learner.play(1) == pytest.approx(expected, rel=1e-5)


def test_an_error_is_measured_on_the_pass_that_chose_the_action():
    """That pass precedes the update for the step before, which shows when a state repeats."""
    # Both errors are 1 - 0. A second pass would make the later one 1 - 0.5, and the value 0.75.
    assert Learner(toy([[0]], 1, max_steps=2), gamma=0).play(1).tolist() == [1]


def test_traces_do_not_reach_into_the_next_episode():
    once = Learner(corridor(), [10, 20, 30], trace_decay=1).play(1)
    twice = Learner(corridor(), [10, 20, 30], trace_decay=1).play(2)
    assert twice.tolist() == Learner(corridor(), once, trace_decay=1).play(1).tolist()


def test_alpha_falls_in_a_line_to_nothing():
    learner = Learner(toy([[END]], 8), anneal=2)
    assert [learner.play(1)[0] for _ in range(4)] == [4, 5, 5, 5]


@pytest.mark.parametrize("trace_decay", [0, 0.6])
def test_truncation_is_not_termination(trace_decay):
    learner = Learner(toy([[0]], 1, max_steps=5), alpha=0.1, trace_decay=trace_decay)
    assert learner.play(500) == pytest.approx([10], rel=1e-3)


def test_values_match_dynamic_programming():
    following = np.array([[0, 1], [0, 2], [1, 3], [2, END]])
    rewards = np.array([[0.3, -1], [0, -1], [1, -1], [0, 10]])
    best = np.zeros((4, 2))
    for _ in range(300):
        best = rewards + 0.9 * np.where(following == END, 0, best.max(axis=1)[following])
    learned = Learner(toy(following, rewards, max_steps=20), alpha=0.2, epsilon=1).play(2000)
    assert learned == pytest.approx(best.ravel(), abs=1e-3)


def test_each_actor_learns_from_its_own_rewards_and_is_paid_at_the_end():
    # Actors 0, 1, 0, 1 decide. A step's reward and discount belong to the actor who is next.
    domain = toy(
        [[1], [2], [3], [END]],
        [[0], [1], [2], [4]],
        discounts=[[1], [0.5], [0.25], [1]],
        actor=[0, 1, 0, 1],
        owed=[8, 100],
    )
    learner = Learner(domain, gamma=1)
    assert learner.play(100) == pytest.approx([1 + 0.5 * 8, 2 + 0.25 * 4, 8, 4])
    assert set(learner.scores) == {7}, "only the rewards of steps count in the score"


def test_actors_keep_their_own_traces():
    domain = toy([[1], [2], [3], [END]], [[0], [0], [0], [4]], actor=[0, 1, 0, 1], owed=[8, 0])
    assert Learner(domain, gamma=1, trace_decay=0.5).play(1) == pytest.approx([2, 1, 4, 2])


@pytest.mark.parametrize("exploring", [{}, {"epsilon": 0.5}, {"temperature": 1000}])
def test_masked_actions_are_neither_taken_nor_learned_from(exploring):
    # The best values belong to forbidden actions, in both blocks of 16.
    allowed = np.isin(np.arange(20), [3, 18])
    domain = toy([[1] * 20, [END] * 20], 1, allowed=allowed)
    learned = Learner(domain, [np.where(allowed, 0, 50)] * 2, **exploring).play(300)
    assert not domain.world().visits[:, ~allowed].any()
    assert learned[3] == pytest.approx(1.9)


def shares_of_actions(weights, allowed=1, **td):
    domain = toy([[0] * len(weights)], 0, allowed=allowed)
    Learner(domain, weights, alpha=0, **td).play(50)
    return domain.world().visits[0] / 50_000


def test_epsilon_spreads_over_the_allowed_actions():
    shares = shares_of_actions([0, 1, 0, 2], allowed=[1, 1, 1, 0], epsilon=0.3)
    assert shares == pytest.approx([0.1, 0.8, 0.1, 0], abs=0.01)


@pytest.mark.parametrize("scale", [1, -3])
def test_boltzmann_exploration_follows_the_values(scale):
    weights = np.array([0, 1, -1, 0.5])
    shares = shares_of_actions(weights, temperature=2, scale=scale)
    assert shares == pytest.approx(softmax(scale * weights / 2), abs=0.01)


def test_saturated_outputs_do_not_tie():
    assert shares_of_actions([50, 70, 60], output="sigmoid").tolist() == [0, 1, 0]


@pytest.mark.parametrize("trace_decay", [0, 0.7])
def test_replay_teaches_what_the_same_transitions_taught_on_line(trace_decay):
    random = np.random.default_rng(0)
    domain = toy(
        random.integers(END, 6, (6, 3)),
        random.random((6, 3)),
        discounts=random.uniform(0.5, 1, (6, 3)),
        allowed=np.arange(18).reshape(6, 3) % 4 > 0,
        actor=[0, 1] * 3,
        owed=[1, 2],
        max_steps=6,
    )
    links = random_links(random, Shape(6, 3, 1.0, False), 5, 50)
    same = {"output": "sigmoid", "links": links, "trace_decay": trace_decay, "scale": 5}
    live, pupil = Learner(domain, saved=30, epsilon=0.7, **same), Learner(domain, **same)
    taught = live.play(30)
    live.play(5)
    replay(pupil.player, live.player.journal, 0)
    assert (taught != links["weight"]).sum() > 10
    assert pupil.weights().tolist() == taught.tolist()
