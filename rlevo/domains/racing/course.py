"""Where on a track a point is."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.racing.tracks import WIDTH, Segment
from rlevo.jit import Record, fields, inline

# Feet by which pieces overlap, since a track's rounded numbers do not close it exactly.
OVERLAP = 0.01

# For a straight, (x, y) is its middle and `axis` its direction. For a turn, (x, y) is its centre,
# `axis` points from there to its middle, and `spread` is the cosine of half its angle.
# `middle` is the distance round the lap.
_PIECE = fields(
    x=np.float64,
    y=np.float64,
    axis_x=np.float64,
    axis_y=np.float64,
    radius=np.float64,
    spread=np.float64,
    half_length=np.float64,
    middle=np.float64,
)

Course = NDArray[Any]


def new_course(segments: list[Segment]) -> Course:
    pieces, passed = [], 0.0
    for segment in segments:
        half, radius = segment.length / 2, segment.radius
        origin, axis, spread = segment.point(half), segment.direction, 0.0
        if radius:
            origin, axis = segment.centre, (origin - segment.centre) / abs(radius)
            spread = math.cos((half + OVERLAP) / radius)
        place = (origin.real, origin.imag, axis.real, axis.imag)
        pieces.append((*place, radius, spread, half + OVERLAP, passed + half))
        passed += segment.length
    return np.array(pieces, _PIECE)


@inline
def _local(piece: Record, x: float, y: float) -> tuple[float, float]:
    """The point along the piece's axis, and to the left of it."""
    x, y = x - piece.x, y - piece.y
    return x * piece.axis_x + y * piece.axis_y, y * piece.axis_x - x * piece.axis_y


@inline
def _offset(piece: Record, x: float, y: float) -> float:
    """Feet from the centre line, or infinity if the point is not abreast of the piece."""
    along, left = _local(piece, x, y)
    if piece.radius == 0:
        return abs(left) if abs(along) <= piece.half_length else np.inf
    distance = math.sqrt(along * along + left * left)
    return abs(distance - abs(piece.radius)) if along >= distance * piece.spread else np.inf


@inline
def nearest_piece(course: Course, guess: int, x: float, y: float) -> tuple[int, float]:
    """The nearest piece, and the feet by which the point is off the track (0 or less: on it)."""
    nearest, least = guess, _offset(course[guess], x, y)
    if least > WIDTH / 2:
        for index in range(len(course)):
            offset = _offset(course[index], x, y)
            if offset < least:
                nearest, least = index, offset
    return nearest, least - WIDTH / 2


@inline
def lap_position(piece: Record, x: float, y: float) -> float:
    """Feet along the centre line, from the start of the first segment."""
    along, left = _local(piece, x, y)
    if piece.radius == 0:
        return piece.middle + along
    return piece.middle + piece.radius * math.atan2(left, along)
