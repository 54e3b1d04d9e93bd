import math
from typing import NamedTuple

import numpy as np

from rlevo.domains.mountain_car import GOAL, LEFT_WALL, TOP_SPEED, MountainCar
from rlevo.interface import Port, Step, reset, step
from rlevo.jit import Record, fields, implements, inline, record
from rlevo.streams import between


class Valley(NamedTuple):
    car: Record
    max_steps: int
    wall_stops: bool


def new_valley(settings: MountainCar) -> Valley:
    car = record(fields(position=np.float64, velocity=np.float64, steps=np.int64))
    return Valley(car, settings.max_steps, settings.wall_stops)


@inline
def _show(car: Record, port: Port) -> None:
    port.observation[0] = car.position
    port.observation[1] = car.velocity


@implements(reset, Valley)
def _reset(valley: Valley, port: Port, slot: int) -> int:
    valley.car.position = between(port.events, LEFT_WALL, GOAL)
    valley.car.velocity = between(port.events, -TOP_SPEED, TOP_SPEED)
    valley.car.steps = 0
    _show(valley.car, port)
    return 0


@implements(step, Valley)
def _step(valley: Valley, port: Port, action: int) -> Step:
    car = valley.car
    velocity = car.velocity - 0.0025 * math.cos(3 * car.position) + 0.001 * (action - 1)
    car.velocity = max(-TOP_SPEED, min(velocity, TOP_SPEED))
    car.position = max(LEFT_WALL, min(car.position + car.velocity, GOAL))
    if valley.wall_stops and car.position == LEFT_WALL:
        car.velocity = 0.0
    car.steps += 1
    _show(car, port)
    arrived = car.position == GOAL
    return Step(-1.0, 1.0, 0, arrived, not arrived and car.steps == valley.max_steps)
