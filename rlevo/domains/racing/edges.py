"""Where 16 rays at a time meet the edges of a track, in single precision."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.racing.course import Course
from rlevo.domains.racing.tracks import WIDTH
from rlevo.jit import Record, fields, inline
from rlevo.lanes import Lanes, at_most, multiply_add, splat, square_root, where_positive

# A piece of the course, and the two edges beside it.
_EDGES = fields(
    x=np.float32,
    y=np.float32,
    axis_x=np.float32,
    axis_y=np.float32,
    radius=np.float32,
    spread=np.float32,
    half_length=np.float32,
)
_HALF_WIDTH = np.float32(WIDTH / 2)

Edges = NDArray[Any]


class Rays(NamedTuple):
    """16 unit directions from one point."""

    x: np.float32
    y: np.float32
    east: Lanes
    north: Lanes


def new_edges(course: Course) -> Edges:
    edges = course[list(_EDGES.names or ())].astype(_EDGES)
    edges["radius"] = abs(edges["radius"])
    return edges


@inline
def _component(rays: Rays, x: float, y: float) -> Lanes:
    return multiply_add(rays.east, splat(x), rays.north * splat(y))


@inline
def _hit(distance: Lanes, margin: Lanes) -> Lanes:
    """`distance` where it and `margin` are positive, and so not NaN. Elsewhere infinity."""
    missed = splat(np.inf)
    return where_positive(margin, where_positive(distance, distance, missed), missed)


@inline
def _to_straight(straight: Record, rays: Rays) -> Lanes:
    x, y = rays.x - straight.x, rays.y - straight.y
    along = splat(x * straight.axis_x + y * straight.axis_y)
    left = y * straight.axis_x - x * straight.axis_y
    along_per_foot = _component(rays, straight.axis_x, straight.axis_y)
    feet_per_left = splat(1) / _component(rays, -straight.axis_y, straight.axis_x)
    limit = splat(straight.half_length * straight.half_length)
    nearest = splat(np.inf)
    for wall in (-_HALF_WIDTH, _HALF_WIDTH):
        distance = splat(wall - left) * feet_per_left
        reached = multiply_add(distance, along_per_foot, along)
        nearest = at_most(_hit(distance, limit - reached * reached), nearest)
    return nearest


@inline
def _to_turn(turn: Record, rays: Rays, is_off_track: bool) -> Lanes:
    x, y = turn.x - rays.x, turn.y - rays.y
    # Where each ray is closest to the centre, and the square of the gap there.
    closest = _component(rays, x, y)
    gap = _component(rays, y, -x)
    squared_gap = gap * gap
    along = -(x * turn.axis_x + y * turn.axis_y)
    along_per_foot = _component(rays, turn.axis_x, turn.axis_y)
    nearest = splat(np.inf)
    # From the track, a ray can only enter the inner circle or leave the outer one.
    for radius, side in ((turn.radius - _HALF_WIDTH, -1), (turn.radius + _HALF_WIDTH, 1)):
        half_chord = square_root(splat(radius * radius) - squared_gap) * splat(side)
        margin = splat(along - radius * turn.spread)
        distance = closest + half_chord
        nearest = at_most(_hit(distance, multiply_add(distance, along_per_foot, margin)), nearest)
        if is_off_track:
            distance = closest - half_chord
            hit = _hit(distance, multiply_add(distance, along_per_foot, margin))
            nearest = at_most(hit, nearest)
    return nearest


@inline
def distances(edges: Edges, in_sight: int, rays: Rays, is_off_track: bool) -> Lanes:
    """Feet to the nearest edge of the pieces whose bit is set, or infinity."""
    nearest = splat(np.inf)
    for index in range(len(edges)):
        if in_sight >> index & 1:
            piece = edges[index]
            if piece.radius == 0:
                nearest = at_most(_to_straight(piece, rays), nearest)
            else:
                nearest = at_most(_to_turn(piece, rays, is_off_track), nearest)
    return nearest
