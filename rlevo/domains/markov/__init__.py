"""Small domains that are given as tables, so that their true values can be computed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Domain, World
from rlevo.domains import finite
from rlevo.domains.finite.planning import optimal_q
from rlevo.settings import Count, setting

Values = NDArray[np.floating]


@dataclass(frozen=True)
class DenseModel:
    """A Markov decision process that never ends, and starts in any state with equal chance."""

    # By state, action and next state.
    transitions: Values
    # By state and action.
    rewards: Values
    # By state.
    observations: Values

    def values(self, policy: Values, gamma: float) -> Values:
        """Of `policy`, which is a chance by state and action."""
        transitions = np.einsum("sa,sat->st", policy, self.transitions)
        rewards = (policy * self.rewards).sum(1)
        return np.linalg.solve(np.eye(len(rewards)) - gamma * transitions, rewards)

    def action_values(self, actions: NDArray[np.int64], gamma: float) -> Values:
        """Q of the policy that takes `actions[state]`."""
        policy = np.eye(self.rewards.shape[1])[actions]
        return self.rewards + gamma * self.transitions @ self.values(policy, gamma)

    def optimal_action_values(self, gamma: float) -> Values:
        return self.action_values(optimal_q(self.listed(), gamma).argmax(axis=1), gamma)

    def listed(self) -> finite.Model:
        states, actions = self.rewards.shape
        # A row for the start, and then one for each state and action.
        chances = np.vstack((np.full(states, 1 / states), self.transitions.reshape(-1, states)))
        rows, following = chances.nonzero()
        outcomes = np.zeros(len(rows), finite.OUTCOME)
        outcomes["probability"] = chances[rows, following]
        outcomes["reward"] = np.append(0, self.rewards)[rows]
        outcomes["state"] = following
        return finite.Model(outcomes, np.bincount(rows).cumsum(), actions)


class MarkovDomain(Domain):
    """An episode's score is its mean reward per step."""

    max_steps: Count = setting(100, "the length of an episode", ge=1, le=10_000_000)

    def model(self) -> DenseModel:
        raise NotImplementedError

    def world(self) -> World:
        from rlevo.domains.markov.world import new_walk

        return new_walk(self.model(), self.max_steps)


class PredictionDomain(MarkovDomain):
    """The task is one policy's values, as a linear function of what is observed."""

    def target_policy(self) -> Values:
        """The policy to evaluate: a chance by state and action."""
        raise NotImplementedError

    def behaviour_policy(self) -> Values:
        """The policy that gives the experience. It must visit all states equally often."""
        raise NotImplementedError

    def first_weights(self) -> Values:
        raise NotImplementedError
