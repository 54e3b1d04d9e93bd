"""The equations of motion (Gomez, Schmidhuber and Miikkulainen, JMLR 9, 2008). Units are SI."""

from typing import NamedTuple

from rlevo.angles import sine_and_cosine
from rlevo.jit import inline

GRAVITY = -9.8
CART_MASS = 1.0
LONG_MASS, LONG_HALF_LENGTH = 0.1, 0.5
SHORT_MASS, SHORT_HALF_LENGTH = 0.01, 0.05
HINGE_FRICTION = 2e-6
TIME_STEP = 0.01


class Motion(NamedTuple):
    """A state, or its rate of change."""

    x: float
    long_angle: float
    short_angle: float
    speed: float
    long_spin: float
    short_spin: float


@inline
def _pole(angle: float, spin: float, mass: float, half_length: float) -> tuple[float, ...]:
    """The pole's force on the cart, its effective mass, its own pull, and its cosine."""
    sine, cosine = sine_and_cosine(angle)
    pull = HINGE_FRICTION / (mass * half_length) * spin + GRAVITY * sine
    force = mass * half_length * spin * spin * sine + 0.75 * mass * cosine * pull
    return force, mass * (1 - 0.75 * cosine * cosine), pull, cosine


@inline
def _rate(now: Motion, force: float, friction: float) -> Motion:
    long_force, long_mass, long_pull, long_cosine = _pole(
        now.long_angle, now.long_spin, LONG_MASS, LONG_HALF_LENGTH
    )
    short_force, short_mass, short_pull, short_cosine = _pole(
        now.short_angle, now.short_spin, SHORT_MASS, SHORT_HALF_LENGTH
    )
    force -= friction * ((now.speed > 0) - (now.speed < 0))
    acceleration = (force + long_force + short_force) / (CART_MASS + long_mass + short_mass)
    return Motion(
        now.speed,
        now.long_spin,
        now.short_spin,
        acceleration,
        -0.75 / LONG_HALF_LENGTH * (acceleration * long_cosine + long_pull),
        -0.75 / SHORT_HALF_LENGTH * (acceleration * short_cosine + short_pull),
    )


@inline
def _moved(now: Motion, rate: Motion, seconds: float) -> Motion:
    return Motion(
        now.x + seconds * rate.x,
        now.long_angle + seconds * rate.long_angle,
        now.short_angle + seconds * rate.short_angle,
        now.speed + seconds * rate.speed,
        now.long_spin + seconds * rate.long_spin,
        now.short_spin + seconds * rate.short_spin,
    )


@inline
def advance(now: Motion, force: float, friction: float) -> Motion:
    """One step of fourth-order Runge-Kutta."""
    probe = result = now
    for weight, next_probe in ((1 / 6, 0.5), (1 / 3, 0.5), (1 / 3, 1.0), (1 / 6, 0.0)):
        rate = _rate(probe, force, friction)
        result = _moved(result, rate, weight * TIME_STEP)
        probe = _moved(now, rate, next_probe * TIME_STEP)
    return result
