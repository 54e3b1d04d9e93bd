"""The circuits as RARS writes them, and their centre lines."""

import math
from typing import Literal, NamedTuple

TrackName = Literal["clkwis", "elbow"]

WIDTH = 100.0
# The start and finish line is this far along the first segment.
FINISH = 0.8

# Per segment: the radius of the right wall, and the length. Radius 0 is a straight, in feet.
# Otherwise the length is in radians, and a negative radius turns right.
TRACKS: dict[TrackName, tuple[tuple[float, float], ...]] = {
    "clkwis": (
        (0, 750),
        (-200, 2.70526),
        (0, 1103.3779),
        (-200, 2.007129),
        (0, 216.3077),
        (-150, 1.570796),
        (150, 1.570796),
        (-150, 1.570796),
    ),
    # Our own. It runs the other way round, so a driver that only knows right turns fails here.
    "elbow": (
        (0, 850),
        (300, math.pi),
        (0, 200),
        (-100, math.pi / 2),
        (0, 200),
        (200, math.pi / 2),
        (0, 250),
        (350, math.pi / 2),
        (0, 500),
        (250, math.pi / 2),
    ),
}


class Segment(NamedTuple):
    """A piece of the centre line. Points and unit directions are complex numbers."""

    start: complex
    direction: complex
    length: float
    # 0 for a straight, and negative for a right turn.
    radius: float

    @property
    def centre(self) -> complex:
        return self.start + 1j * self.direction * self.radius

    def direction_at(self, along: float) -> complex:
        turn = along / self.radius if self.radius else 0
        return self.direction * complex(math.cos(turn), math.sin(turn))

    def point(self, along: float, left: float = 0) -> complex:
        """`along` feet down the centre line, and `left` feet to the left of it."""
        if self.radius:
            return self.centre + 1j * self.direction_at(along) * (left - self.radius)
        return self.start + self.direction * complex(along, left)


def centre_line(name: TrackName) -> list[Segment]:
    segments = []
    start, direction = 0j, 1 + 0j
    for right_radius, size in TRACKS[name]:
        radius = right_radius - WIDTH / 2 if right_radius else 0.0
        segment = Segment(start, direction, size * (abs(radius) or 1), radius)
        segments.append(segment)
        start, direction = segment.point(segment.length), segment.direction_at(segment.length)
    return segments
