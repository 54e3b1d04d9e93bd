"""The cost of waiting, whose rate is the sum of the squared waits of all who wait.

Between events that rate is a quadratic in time, so its discounted integral has a closed form.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import Record, fields, inline

# The number who wait at `time`, the sum of their waits, and that of their squared waits.
WAITS = fields(time=np.float64, count=np.int64, total=np.float64, squares=np.float64)
# Per car: the cost since it last decided, discounted to then, and the discount from then to now.
ACCOUNT = fields(cost=np.float64, discount=np.float64)
# Under this exponent the closed form loses more digits than a short series does.
_SMALL = 0.002


@inline
def moments(exponent: float, decay: float) -> tuple[float, float, float]:
    """The integrals of u^k exp(-exponent u) from 0 to 1, for k = 0, 1, 2, given exp(-exponent)."""
    if exponent < _SMALL:
        second = 1 / 3 - exponent * (1 / 4 - exponent / 10)
        first = (exponent * second + decay) / 2
        return exponent * first + decay, first, second
    inverse = 1 / exponent
    zeroth = (1 - decay) * inverse
    first = (zeroth - decay) * inverse
    return zeroth, first, (2 * first - decay) * inverse


@inline
def accrue(waits: Record, accounts: NDArray[Any], beta: float, now: float) -> None:
    """Charge every car for the time up to `now`, in which nobody arrived or boarded."""
    span = now - waits.time
    decay = math.exp(-beta * span)
    zeroth, first, second = moments(beta * span, decay)
    linear = 2 * waits.total * span
    quadratic = waits.count * span * span
    cost = span * (waits.squares * zeroth + linear * first + quadratic * second)
    for car in range(len(accounts)):
        accounts[car].cost += accounts[car].discount * cost
        accounts[car].discount *= decay
    waits.squares += linear + quadratic
    waits.total += waits.count * span
    waits.time = now


@inline
def end_wait(waits: Record, wait: float) -> None:
    waits.count -= 1
    waits.total -= wait
    waits.squares -= wait * wait
    # Rounding would otherwise leave a cost when nobody waits.
    if waits.count == 0:
        waits.total = waits.squares = 0.0


@inline
def open_account(account: Record) -> None:
    account.cost = 0.0
    account.discount = 1.0
