"""Baird's counterexample (1995), in the form of Sutton and Barto (2018, section 11.2).

Actions: to one of the six outer states at random, or to the hub. A state is observed as its
features. All rewards are 0, and so are all true values.
"""

import numpy as np

from rlevo.domain import Spaces
from rlevo.domains.markov import DenseModel, PredictionDomain, Values

OUTER = 6
HUB = OUTER
STATES = OUTER + 1
FEATURES = STATES + 1
SCATTER, GATHER = 0, 1


class Baird(PredictionDomain):
    name = "baird"
    revision = 1

    def spaces(self) -> Spaces:
        return Spaces((0,) * FEATURES, (2,) * FEATURES, (0.5,) * FEATURES, actions=2)

    def model(self) -> DenseModel:
        transitions = np.zeros((STATES, 2, STATES))
        transitions[:, SCATTER, :OUTER] = 1 / OUTER
        transitions[:, GATHER, HUB] = 1
        features = np.hstack((2 * np.eye(STATES), np.ones((STATES, 1))))
        features[HUB, -2:] = 1, 2
        return DenseModel(transitions, np.zeros((STATES, 2)), features)

    def target_policy(self) -> Values:
        return np.tile([0.0, 1.0], (STATES, 1))

    def behaviour_policy(self) -> Values:
        return np.tile([OUTER / STATES, 1 / STATES], (STATES, 1))

    def first_weights(self) -> Values:
        return np.array([1.0] * OUTER + [10.0, 1.0])
