"""The car's rangefinders. Only those that the player reads are cast."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.racing import HALF_RANGE, ray_angles
from rlevo.domains.racing.course import Course
from rlevo.domains.racing.edges import Edges, Rays, distances, new_edges
from rlevo.interface import Port
from rlevo.jit import Record, fields, inline, record
from rlevo.lanes import (
    LANES,
    Floats,
    aligned_zeros,
    load,
    padded,
    splat,
    store,
)


class Rangefinders(NamedTuple):
    edges: Edges
    # Per rangefinder: its direction, ahead of the car and to its left.
    directions: Floats
    # The `in_use.count` rangefinders that are read, packed: number, direction and reading.
    in_use: Record
    numbers: NDArray[np.uint32]
    ahead: Floats
    left: Floats
    readings: Floats


def new_rangefinders(course: Course, rays: int) -> Rangefinders:
    angles = ray_angles(rays)
    return Rangefinders(
        new_edges(course),
        np.column_stack((np.cos(angles), np.sin(angles))).astype(np.float32),
        record(fields(count=np.int64)),
        np.zeros(rays, np.uint32),
        *aligned_zeros(3, padded(rays)),
    )


@inline
def choose_rays(finders: Rangefinders, port: Port) -> None:
    count = 0
    for ray in range(len(finders.numbers)):
        if port.wanted[ray]:
            finders.numbers[count] = ray
            finders.ahead[count] = finders.directions[ray, 0]
            finders.left[count] = finders.directions[ray, 1]
            count += 1
    finders.in_use.count = count


@inline
def cast(
    finders: Rangefinders, car: Record, in_sight: int, is_off_track: bool, observation: Floats
) -> None:
    """Write the readings that are in use. A ray that meets no edge reads 0."""
    east, north = splat(car.heading_x), splat(car.heading_y)
    for block in range(0, finders.in_use.count, LANES):
        ahead, left = load(finders.ahead, block), load(finders.left, block)
        rays = Rays(
            np.float32(car.x),
            np.float32(car.y),
            ahead * east - left * north,
            ahead * north + left * east,
        )
        nearest = distances(finders.edges, in_sight, rays, is_off_track)
        store(finders.readings, block, splat(HALF_RANGE) / (splat(HALF_RANGE) + nearest))
    for index in range(np.uint64(finders.in_use.count)):
        observation[finders.numbers[index]] = finders.readings[index]
