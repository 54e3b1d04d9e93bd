"""Small domains that are given as tables, so that their true values can be computed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Domain, World
from rlevo.settings import Count, setting

Values = NDArray[np.floating]


@dataclass(frozen=True)
class Model:
    """A Markov decision process that never ends, and starts in any state with equal chance."""

    # By state, action and next state.
    transitions: Values
    # By state and action.
    rewards: Values
    # By state.
    observations: Values

    def following(self, policy: Values) -> tuple[Values, Values]:
        """The transitions and rewards under `policy`, which is a chance by state and action."""
        return np.einsum("sa,sat->st", policy, self.transitions), (policy * self.rewards).sum(1)

    def values(self, policy: Values, gamma: float) -> Values:
        transitions, rewards = self.following(policy)
        return np.linalg.solve(np.eye(len(rewards)) - gamma * transitions, rewards)

    def action_values(self, actions: NDArray[np.int64], gamma: float) -> Values:
        """Q of the policy that takes `actions[state]`."""
        policy = np.eye(self.rewards.shape[1])[actions]
        return self.rewards + gamma * self.transitions @ self.values(policy, gamma)

    def optimal_action_values(self, gamma: float) -> Values:
        """By policy iteration."""
        states = np.arange(len(self.rewards))
        actions = np.zeros_like(states)
        while True:
            values = self.action_values(actions, gamma)
            # Rounding must not make tied actions take turns for ever.
            improves = values.max(axis=1) - values[states, actions] > 1e-12 * abs(values).max()
            if not improves.any():
                return values
            actions = np.where(improves, values.argmax(axis=1), actions)


class MarkovDomain(Domain):
    """An episode's score is its mean reward per step."""

    max_steps: Count = setting(100, "the length of an episode", ge=1, le=10_000_000)

    def model(self) -> Model:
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
