"""The building as a discrete-event simulation. A step runs it until some car has a choice."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.elevators import HOUR, LOBBY, STOP, UP, Elevators
from rlevo.domains.elevators.cars import (
    CAR,
    FLOOR,
    VISIT,
    brake,
    may_stop,
    must_stop,
    note_stop,
    pass_floor,
    serve,
)
from rlevo.domains.elevators.cost import ACCOUNT, WAITS, accrue, open_account
from rlevo.domains.elevators.measures import TOTALS, add_hour
from rlevo.domains.elevators.traffic import NOBODY, draw_passengers, new_passengers
from rlevo.domains.elevators.views import show_features, show_state
from rlevo.interface import Port, Step, reset, score, step, unpaid
from rlevo.jit import Record, as_record, fields, implements, inline, record

# The passengers who have arrived so far, the car that is deciding, and the last hour's score.
_HOUR = fields(arrived=np.int64, decider=np.int64, is_over=np.bool_, score=np.float64)


class Building(NamedTuple):
    # The `domain.*` settings.
    rules: Record
    hour: Record
    passengers: NDArray[Any]
    floors: NDArray[Any]
    cars: NDArray[Any]
    # By car and floor: the first of the riders who get out there.
    alighting: NDArray[np.int32]
    # By car: its stops in this hour.
    visits: NDArray[Any]
    waits: Record
    accounts: NDArray[Any]
    # Over all the hours that have ended.
    totals: Record


def new_building(settings: Elevators) -> Building:
    most_stops = int(HOUR / (settings.floor_time + settings.stop_time)) + 3
    return Building(
        rules=as_record(settings, shows_state=settings.view == "state"),
        hour=record(_HOUR),
        passengers=new_passengers(settings),
        floors=np.zeros(settings.floors, FLOOR),
        cars=np.zeros(settings.cars, CAR),
        alighting=np.zeros((settings.cars, settings.floors), np.int32),
        visits=np.zeros((settings.cars, most_stops), VISIT),
        waits=record(WAITS),
        accounts=np.zeros(settings.cars, ACCOUNT),
        totals=record(TOTALS),
    )


@inline
def _admit_until(building: Building, time: float) -> None:
    hour = building.hour
    while building.passengers[hour.arrived].arrived <= time:
        passenger = building.passengers[hour.arrived]
        accrue(building.waits, building.accounts, building.rules.beta, passenger.arrived)
        building.waits.count += 1
        queue = building.floors[passenger.origin]
        if queue.first == NOBODY:
            queue.first = hour.arrived
        else:
            building.passengers[queue.last].behind = hour.arrived
        queue.last = hour.arrived
        hour.arrived += 1


@inline
def _next_car(building: Building) -> int:
    first = 0
    earliest = np.inf
    for index in range(len(building.cars)):
        due = building.cars[index].due
        first = index if due < earliest else first
        earliest = min(earliest, due)
    return first


@inline
def _run(building: Building) -> float:
    """Go on to the next decision, or to the end of the hour. Returns the time."""
    while True:
        index = _next_car(building)
        time = min(building.cars[index].due, HOUR)
        _admit_until(building, time)
        if time == HOUR:
            return time
        if building.cars[index].is_stopping:
            serve(building, index)
        elif must_stop(building, index):
            brake(building, index)
        elif may_stop(building, index):
            building.hour.decider = index
            return time
        else:
            pass_floor(building, index)


@inline
def _advance(building: Building, port: Port) -> None:
    hour = building.hour
    time = _run(building)
    accrue(building.waits, building.accounts, building.rules.beta, time)
    hour.is_over = time == HOUR
    if hour.is_over:
        hour.score = -add_hour(building.totals, building.passengers[: hour.arrived])
    elif building.rules.shows_state:
        show_state(building, hour.decider, port.observation)
    else:
        show_features(building, hour.decider, port.observation)


@inline
def _start_car(building: Building, index: int) -> None:
    """Cars start at rest and spread over the floors, or they would travel as one."""
    car = building.cars[index]
    car.due = 0.0
    car.floor = LOBBY + index * building.rules.floors // len(building.cars)
    car.direction = car.heading = UP
    car.riders = car.stops = 0
    car.is_stopping = True
    note_stop(building, index)
    open_account(building.accounts[index])
    for floor in range(building.rules.floors):
        building.alighting[index, floor] = NOBODY


@implements(reset, Building)
def _reset(building: Building, port: Port, slot: int) -> int:
    draw_passengers(building.rules, building.passengers, port.events)
    building.hour.arrived = building.hour.decider = building.waits.count = 0
    building.waits.time = building.waits.total = building.waits.squares = 0.0
    for floor in range(building.rules.floors):
        building.floors[floor].first = building.floors[floor].answered_by = NOBODY
    for index in range(len(building.cars)):
        _start_car(building, index)
    # If no car ever has a choice, this is what is observed.
    for index in range(len(port.observation)):
        port.observation[index] = 0
    _advance(building, port)
    return building.hour.decider


@implements(step, Building)
def _step(building: Building, port: Port, action: int) -> Step:
    hour = building.hour
    if not hour.is_over:
        if action == STOP:
            brake(building, hour.decider)
        else:
            pass_floor(building, hour.decider)
        open_account(building.accounts[hour.decider])
        _advance(building, port)
    discount = building.accounts[hour.decider].discount
    return Step(_reward(building, hour.decider), discount, hour.decider, hour.is_over, False)


@implements(unpaid, Building)
@inline
def _reward(building: Building, actor: int) -> float:
    return -building.rules.cost_scale * building.accounts[actor].cost


@implements(score, Building)
def _score(building: Building, total_reward: float) -> float:
    return building.hour.score
