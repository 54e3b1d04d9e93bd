"""Taxi (Dietterich 2000). Actions: south, north, east, west, pick up, put down."""

import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.descriptions import Machine, Option, Task
from rlevo.domain import Spaces, World
from rlevo.domains.finite import FiniteDomain, Outcome
from rlevo.domains.finite.grid import SIDEWAYS, Square, beside
from rlevo.settings import Count, Real, probability, setting

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PICK_UP, PUT_DOWN = 4, 5
STANDS = "RGYB"
# The passenger is at one of the stands, or here.
ABOARD = len(STANDS)
ILLEGAL = -10


class Seen(NamedTuple):
    row: int
    column: int
    passenger: int
    destination: int

    @property
    def square(self) -> Square:
        return self.row, self.column


class State(NamedTuple):
    square: Square
    passenger: int
    destination: int
    # Not observed: the passenger has yet to have the one chance to change destination.
    undecided: bool


class Taxi(FiniteDomain):
    name = "taxi"
    revision = 1

    size: Count = setting(5, "squares along a side: a multiple of 5", ge=5, le=25, multiple_of=5)
    slip: Real = probability(0.0, "chance that a move goes to one side or the other")
    fickle: Real = probability(0.0, "chance of a new destination on the first move after pick-up")
    rules: Literal["dietterich", "gymnasium"] = setting(
        "dietterich",
        "Gymnasium's pay 20 for a delivery and not 19, never start the passenger at the "
        "destination, and let the passenger out at any stand",
    )

    def spaces(self) -> Spaces:
        return Spaces.discrete((self.size, self.size, ABOARD + 1, len(STANDS)), actions=6)

    def stands(self) -> tuple[Square, ...]:
        last = self.size - 1
        return (0, 0), (0, last), (last, 0), (last, 3 * self.size // 5)

    def walls(self) -> tuple[tuple[range, int], ...]:
        """The rows along which each runs, and the column to its east."""
        fifth = self.size // 5
        top, bottom = range(2 * fifth), range(3 * fifth, self.size)
        return (top, 2 * fifth), (bottom, fifth), (bottom, 3 * fifth)

    def moves(self, square: Square, move: int) -> Iterator[tuple[Square, float]]:
        """Where a move may end, and how likely each is."""
        yield self._neighbour(square, move), 1 - self.slip
        for side in SIDEWAYS[move]:
            yield self._neighbour(square, side), self.slip / 2

    def _neighbour(self, square: Square, move: int) -> Square:
        row, column = after = beside(square, move)
        is_walled = column != square[1] and any(
            row in rows and max(column, square[1]) == east for rows, east in self.walls()
        )
        return square if is_walled or min(after) < 0 or max(after) == self.size else after

    def starts(self) -> dict[State, float]:
        states = [
            State(square, source, destination, self.fickle > 0)
            for square in itertools.product(range(self.size), range(self.size))
            for source, destination in itertools.product(range(len(STANDS)), repeat=2)
            if source != destination or self.rules == "dietterich"
        ]
        return dict.fromkeys(states, 1 / len(states))

    def outcomes(self, state: State, action: int) -> Iterator[Outcome]:
        if action in (PICK_UP, PUT_DOWN):
            yield self._serve(state, action)
            return
        for square, chance in self.moves(state.square, action):
            if not (state.undecided and state.passenger == ABOARD and square != state.square):
                yield Outcome(chance, -1, state._replace(square=square))
                continue
            for stand in range(len(STANDS)):
                is_kept = stand == state.destination
                share = 1 - self.fickle if is_kept else self.fickle / (len(STANDS) - 1)
                yield Outcome(chance * share, -1, State(square, ABOARD, stand, False))

    def _serve(self, state: State, action: int) -> Outcome:
        stands = self.stands()
        stand = stands.index(state.square) if state.square in stands else None
        if action == PICK_UP and stand == state.passenger:
            return Outcome(1, -1, state._replace(passenger=ABOARD))
        if action == PUT_DOWN and stand is not None and state.passenger == ABOARD:
            let_out = state._replace(passenger=stand)
            if stand == state.destination:
                return Outcome(1, 20 if self.rules == "gymnasium" else 19, let_out, ends=True)
            if self.rules == "gymnasium":
                return Outcome(1, -1, let_out)
        return Outcome(1, ILLEGAL, state)

    def observe(self, state: State) -> Seen:
        return Seen(*state.square, state.passenger, state.destination)

    def seen(self, values: tuple[int, ...]) -> Seen:
        return Seen(*values)

    def options(self) -> Sequence[Option]:
        from rlevo.domains.taxi.hierarchies import drives

        return drives(self)

    def machine(self) -> Machine:
        from rlevo.domains.taxi.hierarchies import errand

        return errand(self)

    def task_graph(self) -> Task:
        from rlevo.domains.taxi.hierarchies import root_task

        return root_task(self)

    def draw(self, world: World, observation: NDArray[np.float32], axes: "Axes") -> None:
        from rlevo.domains.taxi.drawing import draw

        draw(self, Seen(*map(int, observation)), axes)
