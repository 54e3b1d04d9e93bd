"""Barto, Sutton and Anderson (1983), without friction, by Euler's method. Units are SI."""

from typing import NamedTuple

import numpy as np

from rlevo.angles import sine_and_cosine
from rlevo.domains.cart_pole import MAX_ANGLE, TRACK_END, CartPole
from rlevo.interface import Port, Step, reset, step
from rlevo.jit import Record, fields, implements, inline, record
from rlevo.lanes import packed, store
from rlevo.streams import between

GRAVITY = 9.8
POLE_MASS = 0.1
TOTAL_MASS = 1.1
HALF_LENGTH = 0.5
FORCE = 10.0
TIME_STEP = 0.02
# Per unit of the total mass.
POLE_MOMENT = POLE_MASS * HALF_LENGTH / TOTAL_MASS

_CART = fields(x=float, speed=float, angle=float, spin=float, steps=np.int64)


class Track(NamedTuple):
    cart: Record
    max_steps: int


def new_track(settings: CartPole) -> Track:
    return Track(record(_CART), settings.max_steps)


@inline
def _show(cart: Record, port: Port) -> None:
    store(port.observation, 0, packed((cart.x, cart.speed, cart.angle, cart.spin)))


@implements(reset, Track)
def _reset(track: Track, port: Port, slot: int) -> int:
    cart = track.cart
    cart.x = between(port.events, -0.05, 0.05)
    cart.speed = between(port.events, -0.05, 0.05)
    cart.angle = between(port.events, -0.05, 0.05)
    cart.spin = between(port.events, -0.05, 0.05)
    cart.steps = 0
    _show(cart, port)
    return 0


@implements(step, Track)
def _step(track: Track, port: Port, action: int) -> Step:
    cart = track.cart
    sine, cosine = sine_and_cosine(cart.angle)
    # No division waits for the action.
    swing = POLE_MOMENT * cart.spin * cart.spin * sine
    mobility = 1 / (HALF_LENGTH * 4 / 3 - POLE_MOMENT * cosine * cosine)
    push = swing + FORCE / TOTAL_MASS * (2 * action - 1)
    spin_rate = (GRAVITY * sine - cosine * push) * mobility
    acceleration = push - POLE_MOMENT * cosine * spin_rate
    cart.x += TIME_STEP * cart.speed
    cart.speed += TIME_STEP * acceleration
    cart.angle += TIME_STEP * cart.spin
    cart.spin += TIME_STEP * spin_rate
    cart.steps += 1
    _show(cart, port)
    failed = abs(cart.x) > TRACK_END or abs(cart.angle) > MAX_ANGLE
    return Step(1.0, 1.0, 0, failed, not failed and cart.steps == track.max_steps)
