"""Squares, directions and lines of sight.

A square is `row * WIDTH + column` of a grid whose margin is solid wall. Row 0 is the north.
"""

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.house import HERE, MAX_SIGHT, MAX_SIZE, MOVES, UNSEEN
from rlevo.jit import fields, inline

MARGIN = MAX_SIGHT
WIDTH = 32
assert WIDTH >= MAX_SIZE + 2 * MARGIN

# Bit k of `visible` and `dirt_near` stands for the square at NEAR[k] from this one, so the lowest
# bit that both have is the nearest dirt in sight.
SQUARE = fields(
    visible=np.uint64,
    dirt_near=np.uint64,
    wall=np.bool_,
    burning=np.bool_,
    wall_direction=np.uint8,
    # The next square on the way to each entrance.
    toward=(np.int16, 2),
)
Squares = NDArray[Any]

# By action.
MOVE = np.array([-WIDTH, 1 - WIDTH, 1, WIDTH + 1, WIDTH, WIDTH - 1, -1, -WIDTH - 1, 0])


def _sector(down: int, right: int) -> int:
    return (
        round(math.atan2(right, -down) / (2 * math.pi) * MOVES) % MOVES if down or right else HERE
    )


def _remoteness(offset: tuple[int, ...]) -> tuple[int, float, int]:
    return max(map(abs, offset)), math.hypot(*offset), _sector(*offset)


_IN_SIGHT = sorted(itertools.product(range(-MAX_SIGHT, MAX_SIGHT + 1), repeat=2), key=_remoteness)
# The offsets that can be in sight, nearest first, and the direction of each bit or of none.
NEAR = np.array([down * WIDTH + right for down, right in _IN_SIGHT])
NEAR_DIRECTION = np.array([_sector(*each) for each in _IN_SIGHT] + [UNSEEN] * (65 - len(NEAR)))


def _bearings() -> NDArray[np.uint8]:
    table = np.zeros((3, 2 * WIDTH, 2 * WIDTH), np.uint8)
    for offset in itertools.product(range(-WIDTH, WIDTH), repeat=2):
        distance = max(map(abs, offset))
        bit = _IN_SIGHT.index(offset) if distance <= MAX_SIGHT else 63
        table[:, WIDTH + offset[0], WIDTH + offset[1]] = _sector(*offset), distance, bit
    return table.reshape(3, -1)


_DIRECTION, _DISTANCE, _BIT = _bearings()


@inline
def square_at(row: int, column: int) -> int:
    """From a row and a column of the house itself."""
    return (row + MARGIN) * WIDTH + column + MARGIN


@inline
def _bearing(origin: int, target: int) -> Any:
    down = target // WIDTH - origin // WIDTH
    right = target % WIDTH - origin % WIDTH
    return np.uint64((WIDTH + down) * 2 * WIDTH + WIDTH + right)


@inline
def direction(origin: int, target: int) -> int:
    return _DIRECTION[_bearing(origin, target)]


@inline
def distance(origin: int, target: int) -> int:
    """In king's moves."""
    return _DISTANCE[_bearing(origin, target)]


@inline
def sees(squares: Squares, origin: int, target: int) -> bool:
    bit = np.uint64(_BIT[_bearing(origin, target)])
    return (squares[np.uint64(origin)].visible >> bit) & np.uint64(1) != 0


@inline
def is_hidden(squares: Squares, origin: int, target: int) -> bool:
    """Whether the straight line between two squares crosses a wall. Halves round to the origin."""
    down = target // WIDTH - origin // WIDTH
    right = target % WIDTH - origin % WIDTH
    length = max(abs(down), abs(right))
    for along in range(1, length):
        share = (along - 0.001) / length
        if squares[origin + round(share * down) * WIDTH + round(share * right)].wall:
            return True
    return False
