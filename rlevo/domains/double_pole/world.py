import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.cart_pole import TRACK_END
from rlevo.domains.double_pole import ENDURANCE, MAX_ANGLE, DoublePole
from rlevo.domains.double_pole.physics import Motion, advance
from rlevo.interface import Port, Step, reset, score, solved, step
from rlevo.jit import Record, fields, implements, inline, record

# The varied starts: five points in the ranges of x, the long pole's angle and their velocities.
START_POINTS = (-0.9, -0.5, 0.0, 0.5, 0.9)
START_RANGES = (2.16, 0.0628, 1.35, 0.150)
JIGGLE_STEPS = 100


class Rig(NamedTuple):
    # The fields of a Motion.
    state: NDArray[np.float64]
    clock: Record
    # How far from rest the cart and the long pole were, in each of the last steps.
    jiggle: NDArray[np.float64]
    start_angle: float
    friction: float
    observed: int
    max_steps: int
    damping: bool
    varied: bool


def new_rig(
    settings: DoublePole, max_steps: int, damping: bool = False, varied: bool = False
) -> Rig:
    return Rig(
        state=np.zeros(len(Motion._fields)),
        clock=record(fields(steps=np.int64)),
        jiggle=np.zeros(JIGGLE_STEPS),
        start_angle=math.radians(settings.start_degrees),
        friction=settings.cart_friction,
        observed=len(settings.spaces().scale),
        max_steps=max_steps,
        damping=damping,
        varied=varied,
    )


@inline
def _set(rig: Rig, port: Port, motion: Motion) -> None:
    for index in range(len(motion)):
        rig.state[index] = motion[index]
    for index in range(rig.observed):
        port.observation[index] = rig.state[index]


@inline
def _start(slot: int, variable: int) -> float:
    digit = slot // len(START_POINTS) ** variable % len(START_POINTS)
    return START_POINTS[digit] * START_RANGES[variable]


@implements(reset, Rig)
def _reset(rig: Rig, port: Port, slot: int) -> int:
    rig.clock.steps = 0
    motion = Motion(0.0, rig.start_angle, 0.0, 0.0, 0.0, 0.0)
    if rig.varied:
        motion = Motion(
            _start(slot, 0), _start(slot, 1), 0.0, _start(slot, 2), _start(slot, 3), 0.0
        )
    _set(rig, port, motion)
    return 0


@implements(step, Rig)
def _step(rig: Rig, port: Port, action: int) -> Step:
    state = rig.state
    now = Motion(state[0], state[1], state[2], state[3], state[4], state[5])
    for _ in range(2):
        now = advance(now, float(port.controls[0]), rig.friction)
    _set(rig, port, now)
    if abs(now.x) > TRACK_END or max(abs(now.long_angle), abs(now.short_angle)) > MAX_ANGLE:
        return Step(0.0, 1.0, 0, True, False)
    jiggle = abs(now.x) + abs(now.speed) + abs(now.long_angle) + abs(now.long_spin)
    rig.jiggle[rig.clock.steps % JIGGLE_STEPS] = jiggle
    rig.clock.steps += 1
    return Step(1.0, 1.0, 0, False, rig.clock.steps == rig.max_steps)


@implements(score, Rig)
def _score(rig: Rig, steps_survived: float) -> float:
    """The steps survived, or the damping fitness of Gruau, Whitley and Pyeatt (1996)."""
    if not rig.damping:
        return steps_survived
    jiggle = 0.0
    for recent in rig.jiggle:
        jiggle += recent
    stillness = 0.75 / max(jiggle, 1e-9) if steps_survived >= JIGGLE_STEPS else 0.0
    return 0.1 * steps_survived / rig.max_steps + 0.9 * stillness


@implements(solved, Rig)
def _solved(rig: Rig) -> bool:
    return rig.clock.steps == ENDURANCE
