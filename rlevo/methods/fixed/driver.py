"""A hand-coded racing driver. It sees what the networks see: the rangefinders and the speed."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Spaces
from rlevo.domains.racing import HALF_RANGE, TOP_WHEEL_SPEED, CarRacing, ray_angles
from rlevo.interface import Port, Step, begin, decide
from rlevo.jit import Record, as_record, implements, inline
from rlevo.methods.arena import Arena
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.racing import Driver, DriverFile

# Readings are taken to be at least this, so that every distance is finite.
_FAINTEST = 0.01
# Feet. With less room it would stop, which ends a trial.
_CRAWLING_ROOM = 10.0


class DriverPlayer(NamedTuple):
    # The `driver.*` settings.
    style: Record
    angles: NDArray[np.float64]


def run(domain: CarRacing, settings: Driver, seed: int, saved: None) -> Work[Outcome]:
    arena = Arena(domain, seed)
    policy = DriverFile(rays=domain.rays, irrelevant=domain.irrelevant, driver=settings.driver)
    metrics = yield from arena.test(frozen_player(policy, arena.port), settings.test.episodes)
    return Outcome(metrics, policy=policy)


def policy_spaces(file: DriverFile) -> Spaces:
    return CarRacing(rays=file.rays, irrelevant=file.irrelevant).spaces()


def frozen_player(file: DriverFile, port: Port) -> DriverPlayer:
    return DriverPlayer(as_record(file.driver), ray_angles(file.rays))


@inline
def _feet(reading: float) -> float:
    return HALF_RANGE / min(max(reading, _FAINTEST), 1 - _FAINTEST) - HALF_RANGE


@inline
def _wheel_angle(player: DriverPlayer, port: Port) -> float:
    """Toward the longest rays, and toward the shortest, which in a turn point at its inside."""
    style, rays = player.style, len(player.angles)
    openness = open_side = near_side = 0.0
    for ray in range(rays):
        reading = port.observation[ray]
        weight = min(_feet(reading), style.horizon) ** 4
        openness += weight
        open_side += weight * player.angles[ray]
        near_side += reading**4 * player.angles[ray]
    angle = style.pursuit * open_side / openness + style.hugging * near_side / rays
    return max(-style.max_angle, min(angle, style.max_angle))


@inline
def _wheel_speed(player: DriverPlayer, port: Port) -> float:
    """The speed from which it can slow down before the edge ahead, without locking the wheels."""
    style, rays = player.style, len(player.angles)
    ahead = _feet(max(port.observation[rays // 2], port.observation[(rays - 1) // 2]))
    faintest = port.observation[0]
    for ray in range(rays):
        faintest = min(faintest, port.observation[ray])
    longest = _feet(faintest)
    room = ahead + style.foresight * (longest - ahead) - style.margin
    wanted = math.sqrt(2 * style.braking * max(room, _CRAWLING_ROOM))
    speed = port.observation[rays] * TOP_WHEEL_SPEED
    return min(max(wanted, speed - style.brake_slip), TOP_WHEEL_SPEED)


@implements(begin, DriverPlayer)
def _begin(player: DriverPlayer, port: Port, member: int) -> None:
    for index in range(len(port.wanted)):
        port.wanted[index] = index <= len(player.angles)


@implements(decide, DriverPlayer)
def _decide(player: DriverPlayer, seat: int, port: Port, last: Step) -> int:
    port.controls[0] = _wheel_angle(player, port)
    port.controls[1] = _wheel_speed(player, port)
    return 0
