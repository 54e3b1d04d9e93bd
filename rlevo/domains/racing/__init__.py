"""Car racing, after the Robot Auto Racing Simulator (Whiteson et al. 2005). Feet and seconds."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Domain, Play, Spaces, World
from rlevo.domains.racing.tracks import TRACKS, TrackName
from rlevo.settings import Count, setting

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TOP_WHEEL_SPEED = 300.0
# A rangefinder reads HALF_RANGE / (HALF_RANGE + distance).
HALF_RANGE = 50.0
MEASURED_TRIALS = 20


def ray_angles(rays: int) -> NDArray[np.float64]:
    """Radians from the heading, from the right of the car to its left."""
    return np.linspace(-math.pi / 2, math.pi / 2, rays) if rays > 1 else np.zeros(1)


class CarRacing(Domain):
    """Observed: rangefinders, speed, irrelevant inputs. Controls: wheel angle, wheel speed."""

    name = "car-racing"
    revision = 1

    track: TrackName = setting("clkwis", "the circuit; final policies also drive the other one")
    rays: Count = setting(80, "rangefinders, over the forward 180 degrees", ge=1, le=2000)
    irrelevant: Count = setting(80, "inputs that are only noise", ge=0, le=2000)
    max_steps: Count = setting(2000, "steps of 0.0549 s in a trial", ge=1, le=100_000)

    def spaces(self) -> Spaces:
        observed = self.rays + 1 + self.irrelevant
        controls = ((-math.pi / 2, math.pi / 2), (0.0, TOP_WHEEL_SPEED))
        return Spaces((0,) * observed, (1,) * observed, (1,) * observed, controls=controls)

    def world(self) -> World:
        from rlevo.domains.racing.world import new_race

        return new_race(self)

    def draw(self, world: World, observation: NDArray[np.float32], axes: "Axes") -> None:
        from rlevo.domains.racing.drawing import draw_race

        draw_race(world, observation, axes)

    def input_groups(self) -> dict[str, range]:
        real = self.rays + 1
        return {
            **super().input_groups(),
            "real_inputs_used": range(real),
            "irrelevant_inputs_used": range(real, real + self.irrelevant),
        }

    def measure(self, play: Play) -> dict[str, float]:
        other = next(name for name in TRACKS if name != self.track)
        home, away = self.world(), self.model_copy(update={"track": other}).world()
        play(home, MEASURED_TRIALS)
        return {
            "other_track_score": float(play(away, MEASURED_TRIALS).mean()),
            "other_track_laps": float(away.totals["laps"]) / MEASURED_TRIALS,
            "laps": float(home.totals["laps"]) / MEASURED_TRIALS,
            "damage": float(home.totals["damage"]) / MEASURED_TRIALS,
        }
