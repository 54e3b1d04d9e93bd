"""How a table picks among values: Boltzmann exploration, cooled at each goal.

Tables often tie, so this splits ties evenly even at a temperature of 0. A network has no row of
merits to overwrite, and draws in one pass over its outputs: see `rlevo.td.boltzmann`.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rlevo.interface import Port, random_action
from rlevo.jit import inline
from rlevo.streams import Stream, below, chance, uniform

# The merit of what may not be picked.
CLOSED = -np.inf
# Further than this many temperatures below the best, a chance is under 1e-13.
_HOPELESS = 30.0
# Below this a temperature becomes 0, before it gets into the slow subnormal numbers.
_FROZEN = 1e-100

Merits = NDArray[np.float64]


@inline
def cooled(temperature: float, cooling: float) -> float:
    return temperature * cooling if temperature > _FROZEN else 0.0


@inline
def draw(merits: Merits, best: int, temperature: float, stream: Stream) -> int:
    """An index, with a chance in proportion to exp(merit / temperature). At 0, any of the best.

    It overwrites `merits`, of which the highest is at `best`.
    """
    highest = merits[best]
    total = 0.0
    for index in range(len(merits)):
        shortfall = highest - merits[index]
        if shortfall == 0:
            total += 1
        elif shortfall < _HOPELESS * temperature:
            total += math.exp(-shortfall / temperature)
        merits[index] = total
    if total > 1:
        point = total * uniform(stream)
        for index in range(len(merits)):
            if point < merits[index]:
                return index
    return best


@inline
def explore(merits: Merits, best: int, epsilon: float, temperature: float, stream: Stream) -> int:
    """As `draw`, but with chance `epsilon` any index that is not closed."""
    if epsilon == 0 or not chance(stream, epsilon):
        return draw(merits, best, temperature, stream)
    candidates = 0
    for merit in merits:
        candidates += merit > CLOSED
    to_skip = below(stream, candidates)
    for index in range(len(merits)):
        to_skip -= merits[index] > CLOSED
        if to_skip < 0:
            return index
    return best


@inline
def within_mask(action: int, port: Port) -> int:
    """For a player with no second choice: a random allowed action replaces a masked one.

    A learner credits what it chose, so to it the replacement is part of the world.
    """
    return action if port.mask[action] > 0 else random_action(port)
