"""The learners of arbitration, against slow twins."""

import numpy as np
import pytest

from rlevo import stepping
from rlevo.arbitration.agents import new_agents, read_agents, tables
from rlevo.arbitration.estimators import estimator_files, new_estimators
from rlevo.arbitration.explorer import new_explorer
from rlevo.arbitration.files import AgentFile
from rlevo.arbitration.losses import new_recorder, replay_losses
from rlevo.arbitration.settings import AgentSettings, ReplaySettings
from rlevo.arbitration.switch import new_trials, replay_trial
from rlevo.domains.house import GOALS, LEVELS, HouseRobot
from rlevo.interface import new_port

pytestmark = pytest.mark.kernels

NETWORKS = ReplaySettings(hidden=3, initial_sd=0.5)


def explored(scales):
    """The agents' Q after the same transitions, with these rewards; and the transitions."""
    domain = HouseRobot(fire_rate=0.1)
    house, port = domain.world(), new_port(domain.spaces())
    agents, rewards = new_agents(GOALS, LEVELS, 9), np.zeros(8, np.float32)
    # So hot that the actions do not depend on Q.
    settings = AgentSettings(first_temperature=1e6, temperature=1e6)
    explorer = new_explorer(agents, rewards, settings, 3000)
    stepping.start(house, port, 1, 0)
    transitions, action = [], stepping.act(explorer, port, 0)
    for _ in range(3000):
        before = port.observation.astype(int)
        stepping.advance(house, port, action)
        rewards[:] = house.rewards * scales
        transitions.append((before, action, rewards.copy(), port.observation.astype(int)))
        action = stepping.act(explorer, port, 0)
    return tables(agents, 9), transitions


def test_the_agents_learn_as_plain_q_learners_do():
    learned, transitions = explored(np.ones(8))
    for agent, sees in enumerate(map(list, GOALS.values())):
        q, visits = np.zeros((2, *np.array(LEVELS)[sees], 9))
        for before, action, rewards, after in transitions:
            taken = (*before[sees], action)
            visits[taken] += 1
            q[taken] += (rewards[agent] + 0.6 * q[*after[sees]].max() - q[taken]) / visits[taken]
        assert q.any()
        assert learned[agent] == pytest.approx(q.reshape(-1, 9), abs=1e-4)


def test_scaled_q_equals_q_learned_with_the_scaled_reward():
    scales = np.geomspace(0.001, 0.9, 8)
    (plain, first), (scaled, second) = explored(np.ones(8)), explored(scales)
    assert [each[1] for each in first] == [each[1] for each in second]
    for scale, unit_q, scaled_q in zip(scales, plain, scaled, strict=True):
        assert scaled_q == pytest.approx(scale * unit_q, rel=1e-4)


class SlowNetwork:
    """Over two observed values, with 2 and 3 levels."""

    def __init__(self, file):
        self.weights = np.zeros((10, 10))
        for source, target, weight in file.links:
            self.weights[source, target] = weight

    def run(self, observation):
        self.inputs = np.isin(range(6), [observation[0], 2 + observation[1], 5])
        self.hidden = 1 / (1 + np.exp(-(self.inputs @ self.weights[:6, 7:])))
        return self.weights[5, 6] + self.hidden @ self.weights[7:, 6]

    def teach(self, observation, target, alpha):
        step = alpha * (target - self.run(observation))
        blame = self.weights[7:, 6] * self.hidden * (1 - self.hidden)
        self.weights[:6, 7:] += step * np.outer(self.inputs, blame)
        self.weights[7:, 6] += step * self.hidden
        self.weights[5, 6] += step


def twins_of(estimators):
    return [SlowNetwork(file) for file in estimator_files(estimators, NETWORKS)]


def assert_same(estimators, twins):
    for learned, twin in zip(twins_of(estimators), twins, strict=True):
        assert learned.weights == pytest.approx(twin.weights, abs=1e-4)


def test_replay_agrees_with_its_twin():
    generator = np.random.default_rng(0)
    estimators, trials = new_estimators(3, (2, 3), NETWORKS, generator), new_trials(2, 50, 2)
    seen = trials.observations[1] = generator.integers((2, 3), size=(51, 2))
    choices = trials.choices[1] = generator.integers(3, size=51)
    rewards = trials.rewards[1] = generator.normal(size=51)
    twins = twins_of(estimators)
    replay_trial(estimators, trials, 1, 0.6, 0.1)
    for time in reversed(range(50)):
        target = rewards[time + 1] + 0.6 * max(twin.run(seen[time + 1]) for twin in twins)
        twins[choices[time]].teach(seen[time], target, 0.1)
    assert_same(estimators, twins)


def test_only_the_losers_learn_full_w_from_their_losses():
    q = np.array([[[1, 0], [2, 4]], [[0, 3], [5, 1]]], float)
    files = [AgentFile(name="agent", sees=(0,), q=each) for each in q.tolist()]
    generator, rewards = np.random.default_rng(0), np.zeros(2, np.float32)
    recorder = new_recorder(read_agents(files, (2, 3), 2, 1e-6), rewards, 0.5, 41)
    port = new_port(HouseRobot().spaces())
    seen, paid = generator.integers((2, 3), size=(41, 2)), generator.integers(2, size=(41, 2))
    for time in range(41):
        port.observation[:2], rewards[:] = seen[time], paid[time]
        action = stepping.act(recorder, port, 0)
        assert action == q[recorder.winners[time], seen[time, 0]].argmax()
    estimators = new_estimators(2, (2, 3), NETWORKS, generator)
    twins = twins_of(estimators)
    replay_losses(recorder, estimators, 0, 40, 0.1)
    for time in reversed(range(40)):
        loser = 1 - recorder.winners[time]
        wanted, left = q[loser, seen[time : time + 2, 0]].max(axis=1)
        twins[loser].teach(seen[time], wanted - (paid[time + 1, loser] + 0.5 * left), 0.1)
    assert_same(estimators, twins)
