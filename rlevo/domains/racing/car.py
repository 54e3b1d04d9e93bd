"""The car of RARS 0.91: a point mass that heads where it moves. Feet, slugs and seconds."""

import math

import numpy as np

from rlevo.domains.racing import TOP_WHEEL_SPEED
from rlevo.domains.racing.tracks import WIDTH
from rlevo.domains.racing.tyres import MASS, WEIGHT, traction
from rlevo.jit import Record, fields, inline, record
from rlevo.lanes import Floats

STEP_SECONDS = 0.0549
STARTING_SPEED = 20.0
MAX_ANGLE = 1.0
MAX_ANGLE_CHANGE = 3.2 * STEP_SECONDS
MAX_DAMAGE = 30_000

_CAR = fields(
    x=np.float64,
    y=np.float64,
    speed=np.float64,
    heading_x=np.float64,
    heading_y=np.float64,
    # Of the wheels to the path, in radians to the left.
    angle=np.float64,
    damage=np.float64,
    has_stopped=bool,
    # The rates of the step before.
    last_velocity_x=np.float64,
    last_velocity_y=np.float64,
    last_acceleration_x=np.float64,
    last_acceleration_y=np.float64,
)


def new_car() -> Record:
    return record(_CAR)


@inline
def line_up(car: Record, x: float) -> None:
    """On the x axis, rolling along it."""
    car.x = x
    car.speed = car.last_velocity_x = STARTING_SPEED
    car.heading_x = 1.0
    car.y = car.heading_y = car.angle = car.damage = car.last_velocity_y = 0.0
    car.last_acceleration_x = car.last_acceleration_y = 0.0
    car.has_stopped = False


@inline
def _within(value: float, low: float, high: float) -> float:
    """NaN gives `low`."""
    return min(value, high) if value > low else low


@inline
def _drag(car: Record, feet_off: float) -> float:
    drag = 0.0065 * car.speed * car.speed * (1 + car.damage * (2 / MAX_DAMAGE))
    if feet_off > 0:
        drag += (0.6 + 0.008 * car.speed) * WEIGHT
    if feet_off > WIDTH:
        drag += 1.7 * WEIGHT
    return drag


@inline
def _change(rate: float, last_rate: float) -> float:
    """Over one step, by the Adams-Bashforth rule."""
    return (1.5 * STEP_SECONDS) * rate - (0.5 * STEP_SECONDS) * last_rate


@inline
def _advance(car: Record, forward: float, leftward: float) -> None:
    """Move for a step, with these accelerations."""
    velocity_x, velocity_y = car.speed * car.heading_x, car.speed * car.heading_y
    acceleration_x = forward * car.heading_x - leftward * car.heading_y
    acceleration_y = forward * car.heading_y + leftward * car.heading_x
    car.x += _change(velocity_x, car.last_velocity_x)
    car.y += _change(velocity_y, car.last_velocity_y)
    car.last_velocity_x, car.last_velocity_y = velocity_x, velocity_y
    velocity_x += _change(acceleration_x, car.last_acceleration_x)
    velocity_y += _change(acceleration_y, car.last_acceleration_y)
    car.last_acceleration_x, car.last_acceleration_y = acceleration_x, acceleration_y
    # Friction can stop a car, but cannot turn it round.
    if velocity_x * car.heading_x + velocity_y * car.heading_y <= 0:
        car.has_stopped = True
        car.speed = 0.0
        return
    car.speed = math.sqrt(velocity_x * velocity_x + velocity_y * velocity_y)
    car.heading_x, car.heading_y = velocity_x / car.speed, velocity_y / car.speed


@inline
def drive(
    car: Record, controls: Floats, softness: float, feet_off: float, workspace: Floats
) -> float:
    """One step, `feet_off` the track. Returns the damage that it did."""
    lowest = max(car.angle - MAX_ANGLE_CHANGE, -MAX_ANGLE)
    car.angle = _within(controls[0], lowest, min(car.angle + MAX_ANGLE_CHANGE, MAX_ANGLE))
    wheel_speed = _within(controls[1], 0.0, TOP_WHEEL_SPEED)
    thrust, side_force = traction(car.speed, car.angle, wheel_speed, softness, workspace)
    forward = (thrust - _drag(car, feet_off)) * (1 / MASS)
    leftward = side_force * (1 / MASS)
    _advance(car, forward, leftward)
    if feet_off <= 0:
        return 0.0
    damage = np.floor((forward * forward + leftward * leftward) / 50)
    car.damage += damage
    return damage
