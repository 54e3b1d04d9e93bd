"""Random choices among up to 16 values.

Frozen agents choose from the same rows millions of times, so a row's Boltzmann chances are stored,
and a draw is one vector comparison. `rlevo.td.exploration` works them out at each draw.
"""

import math

from rlevo.interface import Port
from rlevo.jit import inline
from rlevo.lanes import LANES, Floats, find, load, splat, where_positive
from rlevo.streams import Stream, below, chance, uniform

# Under 1 as a float32 too, so that the last choice's threshold is always above the draw.
_ALMOST_ONE = 1 - 2.0**-23


@inline
def write_thresholds(values: Floats, count: int, temperature: float, thresholds: Floats) -> None:
    """Per choice: the Boltzmann chance of it or an earlier one."""
    best = values[0]
    for choice in range(1, count):
        best = max(best, values[choice])
    total = 0.0
    for choice in range(count):
        total += math.exp((values[choice] - best) / temperature)
        thresholds[choice] = total
    # Values that have overflowed must still give a choice that exists.
    for choice in range(LANES):
        thresholds[choice] = thresholds[choice] / total if choice < count - 1 else 1


@inline
def draw(thresholds: Floats, start: int, stream: Stream) -> int:
    """The first choice, of the thresholds from `start`, that is above a random number."""
    margins = load(thresholds, start) - splat(uniform(stream) * _ALMOST_ONE)
    return find(where_positive(margins, splat(1), splat(0)), 1)


@inline
def or_random(action: int, epsilon: float, port: Port) -> int:
    """Without some chance, a policy that has no memory gets stuck."""
    other = below(port.exploration, port.actions)
    return other if chance(port.exploration, epsilon) else action


@inline
def annealed(first: float, last: float, share: float) -> float:
    """A temperature that falls by the same factor in equal times."""
    return first * (last / first) ** share
