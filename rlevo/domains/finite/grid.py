"""Moves on a grid of squares. A square is (row, column), from the top left."""

Square = tuple[int, int]

# In Gymnasium's order.
MOVES = SOUTH, NORTH, EAST, WEST = range(4)
_STEPS = {SOUTH: (1, 0), NORTH: (-1, 0), EAST: (0, 1), WEST: (0, -1)}
SIDEWAYS = {SOUTH: (EAST, WEST), NORTH: (EAST, WEST), EAST: (SOUTH, NORTH), WEST: (SOUTH, NORTH)}


def beside(square: Square, move: int) -> Square:
    return square[0] + _STEPS[move][0], square[1] + _STEPS[move][1]
