"""The passengers of an hour. All are drawn at its start, so every controller meets the same."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.elevators import DOWN_PEAK, HOUR, LOBBY, Elevators
from rlevo.jit import Record, fields, inline
from rlevo.streams import Stream, below, chance, uniform

NOBODY = -1
# A load time is Erlang of this order, cut to these multiples of its mean.
ERLANG_ORDER = 20
QUICKEST, SLOWEST = 0.6, 6.0

# `boarded` is when the passenger starts to get in, and `delivered` when they are out. Both are
# infinite until then. `behind` is the next in their floor's queue, or in their car for their floor.
_PASSENGER = fields(
    arrived=np.float64,
    boarded=np.float64,
    delivered=np.float64,
    time_in=np.float64,
    time_out=np.float64,
    origin=np.int32,
    destination=np.int32,
    car=np.int32,
    behind=np.int32,
)


def new_passengers(settings: Elevators) -> NDArray[Any]:
    """Room for ten standard deviations more than are expected."""
    going_down = sum(DOWN_PEAK) * settings.down_traffic * (settings.floors - 1)
    expected = going_down + settings.up_traffic * HOUR / 60
    return np.zeros(int(expected + 10 * math.sqrt(expected)) + 50, _PASSENGER)


@inline
def draw_passengers(rules: Record, passengers: NDArray[Any], events: Stream) -> None:
    """Fill in the passengers in order of arrival. After them comes one who never arrives."""
    span = HOUR / len(DOWN_PEAK)
    up_rate = rules.up_traffic / 60
    count = 0
    for period in range(len(DOWN_PEAK)):
        rate = up_rate + DOWN_PEAK[period] * rules.down_traffic * (rules.floors - 1) / span
        stop_short = rules.interfloor * uniform(events)
        time = period * span + _gap(events, rate)
        while time < (period + 1) * span and count < len(passengers) - 1:
            passenger = passengers[count]
            passenger.arrived = time
            passenger.boarded = passenger.delivered = np.inf
            passenger.car = passenger.behind = NOBODY
            passenger.time_in = rules.load_time * _load_factor(events)
            passenger.time_out = rules.load_time * _load_factor(events)
            _draw_journey(passenger, events, rules.floors, up_rate / rate, stop_short)
            count += 1
            time += _gap(events, rate)
    passengers[count].arrived = np.inf


@inline
def _gap(events: Stream, rate: float) -> float:
    return -math.log(1 - uniform(events)) / rate if rate > 0 else np.inf


@inline
def _load_factor(events: Stream) -> float:
    while True:
        # The sum of exponential variates, with one logarithm.
        product = 1.0
        for _ in range(ERLANG_ORDER):
            product *= uniform(events)
        factor = -math.log(product) / ERLANG_ORDER
        if QUICKEST <= factor <= SLOWEST:
            return factor


@inline
def _draw_journey(
    passenger: Record, events: Stream, floors: int, go_up: float, stop_short: float
) -> None:
    floor = 1 + below(events, floors - 1)
    if chance(events, go_up):
        passenger.origin = LOBBY
        passenger.destination = floor
        return
    passenger.origin = floor
    passenger.destination = LOBBY
    if floor > 1 and chance(events, stop_short):
        passenger.destination = 1 + below(events, floor - 1)
