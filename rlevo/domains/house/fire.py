"""The one fire. It starts at random, spreads by a random walk, and may die by itself."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.house import MAX_SIZE, MOVES
from rlevo.domains.house.grid import MOVE, Squares, distance
from rlevo.domains.house.plan import open_square
from rlevo.interface import Port
from rlevo.jit import Record, fields, inline, record
from rlevo.streams import below, chance

# A walk that finds nothing left to burn ends after so many moves.
LONGEST_WALK = 100


class Fire(NamedTuple):
    state: Record
    # The first `state.size` are burning, the oldest first.
    flames: NDArray[np.int64]


def new_fire() -> Fire:
    return Fire(record(fields(size=np.int64)), np.zeros(MAX_SIZE**2, np.int64))


@inline
def burn(fire: Fire, squares: Squares, rules: Record, port: Port) -> None:
    if fire.state.size:
        if chance(port.noise, rules.dying_rate):
            for index in range(fire.state.size):
                squares[fire.flames[index]].burning = False
            fire.state.size = 0
        elif chance(port.noise, rules.spread_rate):
            _spread(fire, squares, port)
    # Sparks are drawn even while a fire burns, so that every robot meets the same ones.
    if chance(port.events, rules.fire_rate):
        spark = open_square(squares, rules.size, port.events)
        if not fire.state.size:
            _light(fire, squares, spark)


@inline
def _light(fire: Fire, squares: Squares, square: int) -> None:
    squares[square].burning = True
    fire.flames[fire.state.size] = square
    fire.state.size += 1


@inline
def _spread(fire: Fire, squares: Squares, port: Port) -> None:
    square = fire.flames[fire.state.size - 1]
    for _ in range(LONGEST_WALK):
        neighbour = square + MOVE[below(port.noise, MOVES)]
        if not squares[neighbour].wall:
            square = neighbour
        if not squares[square].burning:
            _light(fire, squares, square)
            return


@inline
def put_out(fire: Fire, squares: Squares, square: int) -> None:
    """`square` is burning."""
    squares[square].burning = False
    kept = 0
    for index in range(fire.state.size):
        fire.flames[kept] = fire.flames[index]
        kept += fire.flames[index] != square
    fire.state.size = kept


@inline
def nearest_flame(fire: Fire, origin: int, reach: int) -> int:
    """The oldest of the nearest burning squares within `reach`, or 0."""
    nearest = 0
    for index in range(fire.state.size):
        if distance(origin, fire.flames[index]) <= reach:
            nearest = fire.flames[index]
            reach = distance(origin, nearest) - 1
    return nearest
