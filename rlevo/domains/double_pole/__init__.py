"""Two poles on a cart (Stanley and Miikkulainen 2002, section 4.3). The control is a force."""

import math
from typing import Any

from rlevo.domain import Domain, Play, Spaces, World
from rlevo.domains.cart_pole import TRACK_END, draw_cart
from rlevo.settings import Real, setting

MAX_ANGLE = math.radians(36)
MAX_FORCE = 10.0
ENDURANCE = 100_000
SHORT_TRIAL = 1000
STARTS = 625
STARTS_NEEDED = 200


class DoublePole(Domain):
    name = "double-pole"
    revision = 1

    velocities: bool = setting(True, "velocities are observed; if not, fitness rewards stillness")
    start_degrees: Real = setting(1.0, "the long pole's angle at the start", gt=-36, lt=36)
    cart_friction: Real = setting(5e-4, "between cart and track", ge=0, le=10)

    def spaces(self) -> Spaces:
        """Observed: the cart's position and both angles, and then perhaps their velocities."""
        count = 6 if self.velocities else 3
        high = (TRACK_END, MAX_ANGLE, MAX_ANGLE, 5, 5, 20)[:count]
        scale = (1 / 4.8, 1 / 0.52, 1 / 0.52, 0.5, 0.5, 0.5)[:count]
        return Spaces.symmetric(high, scale=scale, controls=((-MAX_FORCE, MAX_FORCE),))

    def world(self) -> World:
        from rlevo.domains.double_pole.world import new_rig

        if self.velocities:
            return new_rig(self, ENDURANCE)
        return new_rig(self, SHORT_TRIAL, damping=True)

    def can_be_solved(self) -> bool:
        return True

    def examines(self) -> bool:
        return not self.velocities

    def measure(self, play: Play) -> dict[str, float]:
        """Without velocities: does the policy endure, and from how many starts does it balance?"""
        from rlevo.domains.double_pole.world import new_rig

        if self.velocities:
            return {}
        if play(new_rig(self, ENDURANCE), 1)[0] < ENDURANCE:
            return {"solved": 0}
        starts = (play(new_rig(self, SHORT_TRIAL, varied=True), STARTS) == SHORT_TRIAL).sum()
        return {"solved": int(starts >= STARTS_NEEDED), "starts_balanced": int(starts)}

    def draw(self, world: World, observation: Any, axes: Any) -> None:
        draw_cart(axes, observation[0], [(observation[1], 1.0), (observation[2], 0.1)])
