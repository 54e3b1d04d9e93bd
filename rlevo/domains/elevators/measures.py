"""What passengers went through. Those not yet served at the hour's end count as far as then."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.elevators import HOUR, LONG_WAIT
from rlevo.jit import Record, fields, inline

TOTALS = fields(
    passengers=np.int64,
    wait=np.float64,
    squared_wait=np.float64,
    system_time=np.float64,
    long_waits=np.int64,
)


@inline
def add_hour(totals: Record, passengers: NDArray[Any]) -> float:
    """Add an hour's passengers to `totals`, and return their mean squared wait."""
    squared_wait = 0.0
    for number in range(len(passengers)):
        passenger = passengers[number]
        wait = min(passenger.boarded, HOUR) - passenger.arrived
        squared_wait += wait * wait
        totals.wait += wait
        totals.long_waits += wait > LONG_WAIT
        totals.system_time += min(passenger.delivered, HOUR) - passenger.arrived
    totals.passengers += len(passengers)
    totals.squared_wait += squared_wait
    return squared_wait / max(len(passengers), 1)
