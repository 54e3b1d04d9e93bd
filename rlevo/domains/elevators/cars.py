"""How a car moves and loads, and the rules of the building.

A car chooses half a floor before it would pass a floor. If it stops, half of the stop time comes
before the first passenger moves, and half after the last.
"""

from typing import TYPE_CHECKING

import numpy as np

from rlevo.domains.elevators import DOWN, LOBBY, UP
from rlevo.domains.elevators.cost import accrue, end_wait
from rlevo.domains.elevators.traffic import NOBODY
from rlevo.jit import fields, inline

if TYPE_CHECKING:
    from rlevo.domains.elevators.world import Building

# `floor` is the floor that the car is nearing, or that it stops at if `is_stopping`.
# `heading` is the way that its riders go, which becomes its `direction` when it sets off.
# `due` is the time of its next event, and `stops` counts its stops in this hour.
CAR = fields(
    due=np.float64,
    floor=np.int64,
    direction=np.int64,
    heading=np.int64,
    riders=np.int64,
    stops=np.int64,
    is_stopping=np.bool_,
)
# The ends of a floor's queue, which goes up in the lobby and down elsewhere, and the one car
# that picks up there.
FLOOR = fields(first=np.int64, last=np.int64, answered_by=np.int64)
# A stop: when the car comes to rest, and when it sets off, which is infinite until it does.
VISIT = fields(floor=np.int64, reached=np.float64, left=np.float64)


@inline
def is_lit(building: "Building", floor: int) -> bool:
    """Whether people wait there whom no car is stopping for."""
    queue = building.floors[floor]
    return (queue.first != NOBODY) & (queue.answered_by == NOBODY)


@inline
def _can_pick_up(building: "Building", index: int) -> bool:
    """Whether the car has room, and can go the way of its floor's queue without reversing."""
    car = building.cars[index]
    goes_their_way = car.heading == DOWN or car.floor == LOBBY or car.riders == 0
    return goes_their_way and car.riders < building.rules.capacity


@inline
def must_stop(building: "Building", index: int) -> bool:
    """At the ends of the shaft, and at a rider's floor."""
    floor = building.cars[index].floor
    is_an_end = floor == LOBBY or floor == building.rules.floors - 1
    return is_an_end or building.alighting[index, floor] != NOBODY


@inline
def may_stop(building: "Building", index: int) -> bool:
    return is_lit(building, building.cars[index].floor) and _can_pick_up(building, index)


@inline
def pass_floor(building: "Building", index: int) -> None:
    car = building.cars[index]
    car.floor += car.direction
    car.due += building.rules.floor_time


@inline
def brake(building: "Building", index: int) -> None:
    car = building.cars[index]
    car.is_stopping = True
    car.due += (building.rules.floor_time + building.rules.stop_time) / 2
    _answer(building, index)
    note_stop(building, index)


@inline
def note_stop(building: "Building", index: int) -> None:
    car = building.cars[index]
    visit = building.visits[index, car.stops]
    visit.floor = car.floor
    visit.reached = car.due
    visit.left = np.inf
    car.stops += 1


@inline
def _answer(building: "Building", index: int) -> None:
    queue = building.floors[building.cars[index].floor]
    if queue.answered_by == NOBODY and _can_pick_up(building, index):
        queue.answered_by = index


@inline
def serve(building: "Building", index: int) -> None:
    """The next thing that a car at rest does: let one out, or else let one in, or else leave."""
    car = building.cars[index]
    if building.alighting[index, car.floor] != NOBODY:
        _let_out(building, index)
        return
    _answer(building, index)
    queue = building.floors[car.floor]
    if queue.answered_by == index:
        if queue.first != NOBODY and car.riders < building.rules.capacity:
            _let_in(building, index)
            return
        queue.answered_by = NOBODY
    _leave(building, index)


@inline
def _let_out(building: "Building", index: int) -> None:
    car = building.cars[index]
    passenger = building.passengers[building.alighting[index, car.floor]]
    building.alighting[index, car.floor] = passenger.behind
    car.riders -= 1
    car.due += passenger.time_out
    passenger.delivered = car.due


@inline
def _let_in(building: "Building", index: int) -> None:
    car = building.cars[index]
    queue = building.floors[car.floor]
    number = queue.first
    passenger = building.passengers[number]
    queue.first = passenger.behind
    passenger.behind = building.alighting[index, passenger.destination]
    building.alighting[index, passenger.destination] = number
    passenger.car = index
    passenger.boarded = car.due
    accrue(building.waits, building.accounts, building.rules.beta, car.due)
    end_wait(building.waits, car.due - passenger.arrived)
    car.riders += 1
    car.due += passenger.time_in
    car.heading = UP if car.floor == LOBBY else DOWN


@inline
def _leave(building: "Building", index: int) -> None:
    car = building.cars[index]
    if car.riders == 0:
        car.heading = DOWN if car.floor == building.rules.floors - 1 else UP
    if car.direction != car.heading:
        car.direction = car.heading
        car.due += building.rules.turn_time
    building.visits[index, car.stops - 1].left = car.due
    car.is_stopping = False
    car.floor += car.direction
    car.due += (building.rules.floor_time + building.rules.stop_time) / 2
