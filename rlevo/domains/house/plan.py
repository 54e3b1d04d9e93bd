"""Draws a house: its entrances and walls, the humans' routes, and the view from each square."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.house import MOVES, UNSEEN
from rlevo.domains.house.grid import (
    MOVE,
    NEAR,
    NEAR_DIRECTION,
    SQUARE,
    WIDTH,
    Squares,
    is_hidden,
    square_at,
)
from rlevo.jit import Record, inline
from rlevo.streams import Stream, below, new_stream

# A wall that finds no place in so many tries is left out.
_TRIES = 1000
# A route takes a straight move where it is as short as a diagonal one.
_STRAIGHT_FIRST = (0, 2, 4, 6, 1, 3, 5, 7)


class Plan(NamedTuple):
    squares: Squares
    entrances: NDArray[np.int64]
    stream: Stream
    # Scratch for a breadth-first search.
    queue: NDArray[np.int64]


def new_plan() -> Plan:
    squares = np.zeros(WIDTH * WIDTH, SQUARE)
    squares["wall"] = True
    return Plan(squares, np.zeros(2, np.int64), new_stream(), np.zeros(len(squares), np.int64))


@inline
def open_square(squares: Squares, size: int, stream: Stream) -> int:
    while True:
        square = square_at(below(stream, size), below(stream, size))
        if not squares[square].wall:
            return square


@inline
def draw_plan(plan: Plan, rules: Record) -> None:
    for row in range(rules.size):
        for square in range(square_at(row, 0), square_at(row, rules.size)):
            plan.squares[square].wall = False
            plan.squares[square].burning = False
            plan.squares[square].dirt_near = 0
    _place_entrances(plan, rules.size)
    floor = rules.size**2
    for _ in range(rules.walls):
        for _ in range(_TRIES):
            if _try_wall(plan, rules, floor):
                floor -= rules.wall_length
                break
    for entrance in range(2):
        _find_routes(plan, rules.size, entrance)
    for index in range(floor):
        _look_around(plan.squares, plan.queue[index], rules.sight)


@inline
def _place_entrances(plan: Plan, size: int) -> None:
    """On opposite sides."""
    is_across = below(plan.stream, 2)
    for entrance in range(2):
        side, along = entrance * (size - 1), below(plan.stream, size)
        plan.entrances[entrance] = square_at(along, side) if is_across else square_at(side, along)


@inline
def _try_wall(plan: Plan, rules: Record, floor: int) -> bool:
    """Build a wall at random, unless it covers another or an entrance, or cuts off a square."""
    stride = WIDTH if below(plan.stream, 2) else 1
    first = open_square(plan.squares, rules.size, plan.stream)
    end = first + stride * rules.wall_length
    for square in range(first, end, stride):
        if plan.squares[square].wall or square in (plan.entrances[0], plan.entrances[1]):
            return False
    for square in range(first, end, stride):
        plan.squares[square].wall = True
    fits = _find_routes(plan, rules.size, 0) == floor - rules.wall_length
    for square in range(first, end, stride):
        plan.squares[square].wall = fits
    return fits


@inline
def _find_routes(plan: Plan, size: int, entrance: int) -> int:
    """Fill in `toward`. Counts the squares that reach the entrance, and leaves them in `queue`."""
    squares, queue = plan.squares, plan.queue
    for square in range(square_at(0, 0), square_at(size, 0)):
        squares[square].toward[entrance] = 0
    queue[0] = plan.entrances[entrance]
    squares[queue[0]].toward[entrance] = queue[0]
    visited, found = 0, 1
    while visited < found:
        for move in range(MOVES):
            neighbour = queue[visited] + MOVE[_STRAIGHT_FIRST[move]]
            if not (squares[neighbour].wall or squares[neighbour].toward[entrance]):
                squares[neighbour].toward[entrance] = queue[visited]
                queue[found] = neighbour
                found += 1
        visited += 1
    return found


@inline
def _look_around(squares: Squares, origin: int, sight: int) -> None:
    here = squares[origin]
    here.visible = 0
    here.wall_direction = UNSEEN
    for bit in range((2 * sight + 1) ** 2 - 1, -1, -1):
        if not is_hidden(squares, origin, origin + NEAR[bit]):
            here.visible |= np.uint64(1) << np.uint64(bit)
            if squares[origin + NEAR[bit]].wall:
                here.wall_direction = NEAR_DIRECTION[bit]
