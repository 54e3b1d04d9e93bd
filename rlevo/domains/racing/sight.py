"""Which segments can be seen from where, so that rays are tested against those alone."""

import functools

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.racing.tracks import WIDTH, TrackName, centre_line

# A lap is cut into this many cells of equal length, by gates across the track.
CELLS = 128
EVERYTHING = -1

_NORMALS = np.exp(2j * np.pi * np.arange(720) / 720)
# Feet. A line whose normal falls between two of those is off by less than this in 2,000 ft.
_SLACK = 10.0


@functools.cache
def segments_in_sight(name: TrackName) -> NDArray[np.int64]:
    """Per cell: a bit for each segment that a ray from the road there might reach."""
    segments = centre_line(name)
    starts = np.cumsum([0, *(segment.length for segment in segments)])
    positions = np.linspace(0, starts[-1], CELLS, endpoint=False)
    owners = np.searchsorted(starts, positions, side="right") - 1
    gates = [
        [segments[owner].point(position - starts[owner], side * WIDTH / 2) for side in (1, -1)]
        for owner, position in zip(owners, positions, strict=True)
    ]
    posts = (np.array(gates)[..., None] / _NORMALS).real
    sight = np.zeros(CELLS, np.int64)
    for cell in range(CELLS):
        behind = _first_hidden((cell - np.arange(CELLS)) % CELLS, posts)
        ahead = _first_hidden((cell + 1 + np.arange(CELLS)) % CELLS, posts)
        count = (owners[ahead] - owners[behind]) % len(segments) + 1
        sight[cell] = sum(1 << (owners[behind] + k) % len(segments) for k in range(count))
    return sight


def _first_hidden(gates: NDArray[np.int64], posts: NDArray[np.float64]) -> int:
    """The first of these gates that no straight line through all the earlier ones can pass.

    `posts` is by gate, side and normal: how far along the normal the gate's end lies.
    """
    left, right = np.inf, -np.inf
    for gate in gates:
        left, right = np.minimum(left, posts[gate, 0]), np.maximum(right, posts[gate, 1])
        if np.max(left - right) < -_SLACK:
            break
    return int(gate)
