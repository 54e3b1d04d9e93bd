"""One pole on a cart, with the dynamics of Gymnasium's CartPole-v1. Actions: left, right."""

import math

from rlevo.domain import Domain, Spaces, World
from rlevo.settings import Count, setting

TRACK_END = 2.4
MAX_ANGLE = math.radians(12)


class CartPole(Domain):
    name = "cart-pole"
    revision = 1

    max_steps: Count = setting(500, "the time limit of an episode", ge=1, le=10_000_000)

    def spaces(self) -> Spaces:
        high = (TRACK_END, 3.0, MAX_ANGLE, 3.0)
        return Spaces.symmetric(
            high, scale=tuple(1 / each for each in high), actions=2, reward_unit=20
        )

    def world(self) -> World:
        from rlevo.domains.cart_pole.world import new_track

        return new_track(self)
