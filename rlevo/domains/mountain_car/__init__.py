"""Mountain car (Whiteson and Stone 2006, section 4.1). Actions: back, coast, forward."""

from typing import Any

import numpy as np

from rlevo.domain import Domain, Spaces, World
from rlevo.settings import Count, setting

LEFT_WALL = -1.2
GOAL = 0.5
TOP_SPEED = 0.07


class MountainCar(Domain):
    name = "mountain-car"
    revision = 1

    max_steps: Count = setting(2500, "the time limit of an episode", ge=1, le=10_000_000)
    wall_stops: bool = setting(True, "the left wall takes the car's speed away")

    def spaces(self) -> Spaces:
        return Spaces((LEFT_WALL, -TOP_SPEED), (GOAL, TOP_SPEED), (1, 1 / TOP_SPEED), actions=3)

    def world(self) -> World:
        from rlevo.domains.mountain_car.world import new_valley

        return new_valley(self)

    def draw(self, world: World, observation: Any, axes: Any) -> None:
        road = np.linspace(LEFT_WALL, GOAL, 100)
        axes.plot(road, np.sin(3 * road), color="grey")
        axes.plot(GOAL, np.sin(3 * GOAL), "*", color="#E69F00", markersize=16)
        axes.plot(observation[0], np.sin(3 * observation[0]), "o", color="#0072B2", markersize=14)
        axes.set(xlabel="position", yticks=[])
