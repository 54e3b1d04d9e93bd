"""Plays greedily by linear Q-values."""

from typing import NamedTuple

import numpy as np

from rlevo.interface import Port, Step, decide
from rlevo.jit import implements
from rlevo.linear.basis import Basis, Values, expand


class LinearPlayer(NamedTuple):
    basis: Basis
    # By action and feature.
    weights: Values


@implements(decide, LinearPlayer)
def _decide(player: LinearPlayer, seat: int, port: Port, last: Step) -> int:
    basis = player.basis
    expand(basis, port.observation)
    best = 0
    best_value = -np.inf
    for action in range(len(player.weights)):
        value = 0.0
        for active in range(len(basis.values)):
            value += basis.values[active] * player.weights[action, basis.indices[active]]
        if port.mask[action] > 0 and value > best_value:
            best = action
            best_value = value
    return best
