"""The force that the tyres give, within the engine's power. Feet, slugs and seconds.

Slip is the tread's velocity over the ground: `spin` along the wheels, and `skid` across them.
The force lies along the slip. `rolling` is the wheel speed at which there is no spin.
"""

import math

import numpy as np

from rlevo.angles import sine_and_cosine
from rlevo.domains.racing import TOP_WHEEL_SPEED
from rlevo.jit import inline
from rlevo.lanes import (
    LANES,
    Floats,
    Lanes,
    aligned_zeros,
    find,
    load,
    multiply_add,
    sigmoid,
    splat,
    square_root,
    store,
    where_positive,
)

MASS = 75.0
WEIGHT = MASS * 32.2
MAX_GRIP = 1.05 * WEIGHT
MAX_POWER = 1e5
LIMITED_POWER = 0.9975 * MAX_POWER
_NO_SLIP = 1e-4

# Where the rows of a workspace start.
_LADDER, _FRACTIONS, _POWERS = range(0, 3 * LANES, LANES)


def new_workspace() -> Floats:
    workspace = aligned_zeros(3 * LANES)
    # Even at top speed, the lowest of these spins takes under half the power.
    workspace[_LADDER:_FRACTIONS] = np.geomspace(0.1, TOP_WHEEL_SPEED, LANES)
    workspace[_FRACTIONS:_POWERS] = np.linspace(0, 1, LANES)
    return workspace


@inline
def _rung_below_limit(
    spins: Lanes, rolling: float, skid: float, softness: float, workspace: Floats
) -> int:
    """The last of 16 rising spins that the engine can keep up. Leaves the power of each."""
    slips = square_root(multiply_add(spins, spins, splat(skid * skid)))
    # 1 - exp(-x) is (2 sigmoid(x) - 1) / sigmoid(x).
    logistic = sigmoid(slips, 1 / softness)
    grip = multiply_add(logistic, splat(2 * MAX_GRIP), splat(-MAX_GRIP))
    powers = (splat(rolling) + spins) * spins * grip / (slips * logistic)
    store(workspace, _POWERS, powers)
    first_over = find(where_positive(powers - splat(LIMITED_POWER), splat(1), splat(0)), 1)
    return min(max(first_over, 1), LANES - 1) - 1


@inline
def _limited_spin(rolling: float, skid: float, softness: float, workspace: Floats) -> float:
    """The spin that takes LIMITED_POWER: two rounds of 16 guesses, then a straight line."""
    rung = _rung_below_limit(load(workspace, _LADDER), rolling, skid, softness, workspace)
    low = workspace[np.uint64(_LADDER + rung)]
    span = workspace[np.uint64(_LADDER + rung + 1)] - low
    spins = multiply_add(load(workspace, _FRACTIONS), splat(span), splat(low))
    rung = _rung_below_limit(spins, rolling, skid, softness, workspace)
    under, over = workspace[np.uint64(_POWERS + rung)], workspace[np.uint64(_POWERS + rung + 1)]
    return low + span * (1 / (LANES - 1)) * (rung + (LIMITED_POWER - under) / (over - under))


@inline
def traction(
    speed: float, angle: float, wheel_speed: float, softness: float, workspace: Floats
) -> tuple[float, float]:
    """Pounds of force along the path and to its left, with the wheels at `angle` to the path.

    `softness` is the slip at which the tyres give 63% of their grip.
    """
    sine, cosine = sine_and_cosine(angle)
    rolling, skid = speed * cosine, speed * sine
    spin = wheel_speed - rolling
    slip = math.sqrt(spin * spin + skid * skid)
    if slip < _NO_SLIP:
        return 0.0, 0.0
    force_per_slip = MAX_GRIP * (1 - math.exp(-slip / softness)) / slip
    if wheel_speed * spin * force_per_slip > MAX_POWER:
        spin = _limited_spin(rolling, skid, softness, workspace)
        wheel_speed = rolling + spin
        force_per_slip = LIMITED_POWER / (wheel_speed * spin)
    return force_per_slip * (wheel_speed * cosine - speed), force_per_slip * wheel_speed * sine
