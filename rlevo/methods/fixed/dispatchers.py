"""SECTOR, HUFF and LQF. They have the learners' choice, stop or continue, and their test hours.

Each picks the call at which an empty car that is going up turns round. On the way down a car stops
for every call that it may, and under SECTOR for those in its own zone.
"""

from typing import NamedTuple, get_args

from rlevo.domain import Spaces
from rlevo.domains.elevators import CAR_VALUES, CONTINUE, DOWN, STOP, UNLIT, UP, Elevators
from rlevo.interface import Port, Step, decide
from rlevo.jit import implements, inline
from rlevo.lanes import Floats
from rlevo.methods.arena import Arena
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.dispatchers import DispatcherFile, Dispatching, Rule

SECTOR, HUFF, LQF = range(3)


class Dispatcher(NamedTuple):
    rule: int
    floors: int
    cars: int


class Car(NamedTuple):
    """One car of the view "state"."""

    floor: int
    direction: int
    riders: int
    is_stopping: bool


def run(domain: Elevators, settings: Dispatching, seed: int, saved: None) -> Work[Outcome]:
    arena = Arena(domain, seed)
    file = DispatcherFile(rule=settings.dispatcher.rule, floors=domain.floors, cars=domain.cars)
    metrics = yield from arena.test(frozen_player(file, arena.port), settings.test.episodes)
    return Outcome(metrics, policy=file)


def frozen_player(file: DispatcherFile, port: Port) -> Dispatcher:
    return Dispatcher(get_args(Rule).index(file.rule), file.floors, file.cars)


def policy_spaces(file: DispatcherFile) -> Spaces:
    return Spaces.unbounded(1 + file.floors + CAR_VALUES * file.cars, actions=2)


@inline
def _clamped(value: float, count: int) -> int:
    """An index, even if the observation is a user's own."""
    return int(min(max(value, 0), count - 1))


@inline
def _car(dispatcher: Dispatcher, observation: Floats, index: int) -> Car:
    start = 1 + dispatcher.floors + CAR_VALUES * index
    return Car(
        _clamped(observation[start], dispatcher.floors),
        UP if observation[start + 1] > 0 else DOWN,
        int(observation[start + 2]),
        observation[start + 3] > 0,
    )


@inline
def _in_zone(dispatcher: Dispatcher, index: int, floor: int) -> bool:
    """A run of floors per car, from the top down. The lower, nearer zones take any odd floors."""
    upper = dispatcher.floors - 1
    start = index * upper // dispatcher.cars
    # With more cars than floors, cars share a floor.
    end = max((index + 1) * upper // dispatcher.cars, start + 1)
    return start <= upper - floor < end


@inline
def _sector_stops(dispatcher: Dispatcher, ages: Floats, index: int, car: Car) -> bool:
    if car.direction == UP:
        for floor in range(car.floor + 1, dispatcher.floors):
            if ages[floor] != UNLIT and _in_zone(dispatcher, index, floor):
                return False
    return _in_zone(dispatcher, index, car.floor)


@inline
def _empty_cars_ahead(dispatcher: Dispatcher, observation: Floats, floor: int) -> int:
    count = 0
    for index in range(dispatcher.cars):
        car = _car(dispatcher, observation, index)
        is_free = car.direction == UP and car.riders == 0 and not car.is_stopping
        count += is_free and car.floor > floor
    return count


@inline
def _better_calls_above(dispatcher: Dispatcher, ages: Floats, floor: int) -> int:
    to_beat = ages[floor] if dispatcher.rule == LQF else UNLIT
    count = 0
    for above in range(floor + 1, dispatcher.floors):
        count += ages[above] > to_beat
    return count


@implements(decide, Dispatcher)
def _decide(dispatcher: Dispatcher, seat: int, port: Port, last: Step) -> int:
    index = _clamped(port.observation[0], dispatcher.cars)
    car = _car(dispatcher, port.observation, index)
    ages = port.observation[1 : 1 + dispatcher.floors]
    if dispatcher.rule == SECTOR:
        stops = _sector_stops(dispatcher, ages, index, car)
    elif car.direction == DOWN:
        stops = True
    else:
        # Each empty car that is further up answers one of the better calls.
        answered = _empty_cars_ahead(dispatcher, port.observation, car.floor)
        stops = _better_calls_above(dispatcher, ages, car.floor) <= answered
    is_allowed = port.mask[STOP if stops else CONTINUE] > 0
    return STOP if stops == is_allowed else CONTINUE
