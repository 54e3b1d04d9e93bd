"""Four rooms (Sutton, Precup and Singh 1999). Actions: south, north, east, west."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from rlevo.descriptions import Machine, Option, Task
from rlevo.domain import Spaces, World
from rlevo.domains.finite import FiniteDomain, Outcome
from rlevo.domains.finite.grid import MOVES, Square, beside
from rlevo.settings import Real, probability, setting

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A letter is a square of that room, and "+" is a hallway.
PLAN = (
    "#############",
    "#aaaaa#bbbbb#",
    "#aaaaa#bbbbb#",
    "#aaaaa+bbbbb#",
    "#aaaaa#bbbbb#",
    "#aaaaa#bbbbb#",
    "##+####bbbbb#",
    "#ccccc###+###",
    "#ccccc#ddddd#",
    "#ccccc#ddddd#",
    "#ccccc+ddddd#",
    "#ccccc#ddddd#",
    "#############",
)
MARKS = {
    (row, column): mark
    for row, line in enumerate(PLAN)
    for column, mark in enumerate(line)
    if mark != "#"
}
# What is observed is an index into this.
SQUARES = tuple(MARKS)
START = (1, 1)
GOALS = {"hallway": (7, 9), "room": (9, 9)}


class FourRooms(FiniteDomain):
    name = "four-rooms"
    revision = 1
    scores_steps = True

    goal: Literal["hallway", "room"] = setting(
        "hallway", "the east hallway (G1), or two squares south of it (G2)"
    )
    slip: Real = probability(1 / 3, "chance that a move goes one of the other three ways")

    def spaces(self) -> Spaces:
        return Spaces.discrete((len(SQUARES),), actions=len(MOVES))

    def moves(self, square: Square, meant: int) -> Iterator[tuple[Square, float]]:
        """Where a move may end, and how likely each is."""
        for move in MOVES:
            after = beside(square, move)
            chance = 1 - self.slip if move == meant else self.slip / 3
            yield after if after in MARKS else square, chance

    def starts(self) -> dict[Square, float]:
        return {START: 1}

    def outcomes(self, state: Square, action: int) -> list[Outcome]:
        if state == GOALS[self.goal]:
            return [Outcome(1, 1, state, ends=True)]
        return [Outcome(chance, 0, after) for after, chance in self.moves(state, action)]

    def observe(self, state: Square) -> tuple[int]:
        return (SQUARES.index(state),)

    def seen(self, values: tuple[int, ...]) -> Square:
        return SQUARES[values[0]]

    def options(self) -> Sequence[Option]:
        from rlevo.domains.four_rooms.hierarchies import hallway_options

        return hallway_options(self)

    def machine(self) -> Machine:
        from rlevo.domains.four_rooms.hierarchies import room_by_room

        return room_by_room(self)

    def task_graph(self) -> Task:
        from rlevo.domains.four_rooms.hierarchies import root_task

        return root_task()

    def draw(self, world: World, observation: NDArray[np.float32], axes: "Axes") -> None:
        from rlevo.domains.four_rooms.drawing import draw

        draw(SQUARES[int(observation[0])], GOALS[self.goal], axes)
