"""The house robot (Humphrys 1997). The thesis's constants are lost, so these are assumed."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from rlevo.domain import Domain, Spaces, World
from rlevo.settings import Count, Real, probability, setting

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_SIZE = 24
MAX_SIGHT = 3
MAX_STEPS = 2_000_000

# Directions 0 to 7 go clockwise from north. As an action, HERE stays.
MOVES = 8
HERE = 8
UNSEEN = 9
UNIDENTIFIED, FAMILY, STRANGER = range(3)

# The observation, and how many values each sense has.
DIRT, FULL, PLUG, WALL, HUMAN, IDENTITY, SMOKE, SMOKE_HIDDEN = range(8)
LEVELS = (10, 2, 10, 10, 10, 3, 10, 2)

# What each agent sees. The world writes their rewards in this order.
GOALS = {
    "dirt": (DIRT, FULL),
    "plug": (PLUG,),
    "stranger": (HUMAN, IDENTITY),
    "family": (HUMAN, IDENTITY),
    "fire": (SMOKE, SMOKE_HIDDEN),
    "centre": (WALL,),
    "wall": (WALL,),
    "identify": (HUMAN, IDENTITY),
}


def _points(default: float, meaning: str) -> Any:
    return setting(default, f"points for {meaning}", ge=-1000, le=1000)


class HouseRobot(Domain):
    """An episode is one stretch in a new house. Its score is points per 100 steps."""

    name = "house-robot"
    revision = 1

    steps: Count = setting(20_000, "steps of a test", ge=1, le=MAX_STEPS)
    size: Count = setting(10, "squares along each side", ge=4, le=MAX_SIZE)
    walls: Count = setting(3, "inner walls", ge=0, le=100)
    wall_length: Count = setting(3, "squares in each", ge=1, le=MAX_SIZE)
    sight: Count = setting(2, "squares that the robot sees", ge=1, le=MAX_SIGHT)
    identification: Count = setting(1, "squares at which it identifies", ge=0, le=MAX_SIGHT)
    smell: Count = setting(5, "squares at which it senses smoke", ge=0, le=MAX_SIZE)
    bag: Count = setting(10, "pieces of dirt that the bag holds", ge=1, le=1_000_000)
    entry_rate: Real = probability(0.1, "chance per step that a human enters an empty house")
    stranger_share: Real = probability(0.25, "chance that the human is a stranger")
    dirt_rate: Real = probability(0.28, "chance per step that the human sheds dirt")
    fire_rate: Real = probability(0.003, "chance per step that a fire starts, if none burns")
    spread_rate: Real = probability(0.05, "chance per step that the fire gains a square")
    dying_rate: Real = probability(0.01, "chance per step that it dies by itself")
    large_fire: Count = setting(5, "squares at which a fire is large", ge=1, le=MAX_SIZE**2)
    dirt_points: Real = _points(1, "picking up dirt")
    quench_points: Real = _points(5, "putting out a fire's last square")
    plug_points: Real = _points(0.1, "arriving at the plug with dirt in the bag")
    family_points: Real = _points(-1, "a step on the same square as family")
    stranger_points: Real = _points(-0.1, "a step with a stranger in the house, unseen")
    fire_points: Real = _points(-0.1, "a step with a fire")
    large_fire_points: Real = _points(-0.5, "a step with a large fire, besides")

    @model_validator(mode="after")
    def _walls_fit(self) -> Self:
        if self.wall_length >= self.size or 4 * self.walls * self.wall_length > self.size**2:
            raise ValueError("a wall must be shorter than a side, and walls fill a quarter at most")
        return self

    def spaces(self) -> Spaces:
        return Spaces.discrete(LEVELS, actions=MOVES + 1)

    def world(self) -> World:
        return self.stretch(self.steps)

    def draw(self, world: World, observation: NDArray[np.float32], axes: "Axes") -> None:
        from rlevo.domains.house.drawing import draw_house

        draw_house(world, axes)

    def goals(self) -> dict[str, tuple[int, ...]]:
        return GOALS

    def stretch(self, steps: int, place: int | None = None) -> World:
        from rlevo.domains.house.world import new_house

        return new_house(self, steps, place)
