"""One pole on a cart, with the dynamics of Gymnasium's CartPole-v1. Actions: left, right."""

import math
from typing import Any

from rlevo.domain import Domain, Spaces, World
from rlevo.settings import Count, setting

TRACK_END = 2.4
MAX_ANGLE = math.radians(12)


class CartPole(Domain):
    name = "cart-pole"
    revision = 2
    plays_in_pairs = True

    max_steps: Count = setting(500, "the time limit of an episode", ge=1, le=10_000_000)

    def spaces(self) -> Spaces:
        high = (TRACK_END, 3.0, MAX_ANGLE, 3.0)
        return Spaces.symmetric(
            high, scale=tuple(1 / each for each in high), actions=2, reward_unit=20
        )

    def world(self) -> World:
        from rlevo.domains.cart_pole.world import new_track

        return new_track(self)

    def draw(self, world: World, observation: Any, axes: Any) -> None:
        draw_cart(axes, observation[0], [(observation[2], 1.0)])


def draw_cart(axes: Any, x: float, poles: list[tuple[float, float]]) -> None:
    """`poles` has the angle and the length of each."""
    axes.plot([-TRACK_END, TRACK_END], [-0.1, -0.1], color="grey", marker="|")
    axes.fill_between([x - 0.25, x + 0.25], -0.1, 0, color="#0072B2")
    for (angle, length), colour in zip(poles, ("#D55E00", "black"), strict=False):
        tip = x + length * math.sin(angle), length * math.cos(angle)
        axes.plot([x, tip[0]], [0, tip[1]], color=colour, linewidth=3)
    axes.set(xlim=(-2.7, 2.7), ylim=(-0.6, 1.8), aspect="equal", xlabel="position (m)", yticks=[])
