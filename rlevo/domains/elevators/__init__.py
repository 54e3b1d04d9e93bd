"""A group of elevators in the down-peak hour (Crites and Barto 1995 and 1998)."""

from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Domain, Play, Spaces, World
from rlevo.settings import Count, Real, probability, setting

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Times are in seconds. Floors count from the lobby, which is 0.
HOUR = 3600.0
LOBBY = 0
UP, DOWN = 1, -1
CONTINUE, STOP = 0, 1
# The mean number who arrive at each upper floor in each five minutes.
DOWN_PEAK = (1, 2, 4, 4, 18, 12, 8, 7, 18, 5, 3, 2)
LONG_WAIT = 60.0
# In the view "state": the age of a button that is not lit, and the values that describe a car.
UNLIT = -1.0
CAR_VALUES = 4


class Elevators(Domain):
    """The actors are the cars. An episode is an hour, scored by minus the mean squared wait."""

    name = "elevator-control"
    revision = 1

    floors: Count = setting(10, "floors, with the lobby", ge=3, le=100)
    cars: Count = setting(4, "cars", ge=1, le=32)
    capacity: Count = setting(20, "passengers that a car holds", ge=1, le=1000)
    floor_time: Real = setting(1.45, "seconds per floor at full speed", ge=0.1, le=60)
    stop_time: Real = setting(7.19, "seconds to brake, work the doors and speed up", ge=0.1, le=60)
    turn_time: Real = setting(1.0, "seconds for a stopped car to reverse", ge=0, le=60)
    load_time: Real = setting(1.0, "mean seconds for a passenger to get in or out", ge=0, le=60)

    down_traffic: Real = setting(1.0, "multiple of the down-peak hour's arrivals", ge=0, le=100)
    up_traffic: Real = setting(0.0, "passengers a minute who go up from the lobby", ge=0, le=1000)
    interfloor: Real = probability(0.1, "largest share of those going down who stop short")

    beta: Real = setting(0.01, "rate of discount per second", ge=0, le=10)
    cost_scale: Real = setting(1e-6, "cost per second and squared second of wait", gt=0, le=1e6)
    view: Literal["features", "state"] = setting(
        "features", "a car observes Crites and Barto's inputs, or every button and car as it is"
    )
    wait_unit: Real = setting(100.0, "seconds of wait that make an input 1", ge=0.1, le=1e6)
    measured_hours: Count = setting(30, "test hours for `mean_wait` and the like", ge=1, le=10_000)

    def spaces(self) -> Spaces:
        # Per observed value: its least, its most, and its scale.
        ranges: list[tuple[float, float, float]]
        if self.view == "state":
            ranges = [(0, self.cars, 1 / self.cars)]
            ranges += [(UNLIT, HOUR, 1 / self.wait_unit)] * self.floors
            floor, riders = (0, self.floors, 1 / self.floors), (0, self.capacity, 1 / self.capacity)
            ranges += [floor, (DOWN, UP, 1), riders, (0, 1, 1)] * self.cars
        else:
            ranges = [(0, HOUR, 1 / self.wait_unit), (0, 1, 1)] * (self.floors - 1)
            ranges += [(0, 1, 1)] * 2 * (self.floors - 2)
            ranges += [(0, self.cars, 1)] * self.floors + [(0, 1, 1)] * 2
        low, high, scale = zip(*ranges, strict=True)
        return Spaces(low, high, scale, actions=2, actors=self.cars)

    def world(self) -> World:
        from rlevo.domains.elevators.world import new_building

        return new_building(self)

    def draw(self, world: World, observation: NDArray[np.float32], axes: "Axes") -> None:
        from rlevo.domains.elevators.drawing import draw_building

        draw_building(self, world, axes)

    def measure(self, play: Play) -> dict[str, float]:
        """Means over all the passengers of the measured hours."""
        building = self.world()
        play(building, self.measured_hours)
        totals = building.totals
        passengers = max(totals["passengers"], 1)
        return {
            "mean_wait": float(totals["wait"] / passengers),
            "mean_squared_wait": float(totals["squared_wait"] / passengers),
            "system_time": float(totals["system_time"] / passengers),
            "percent_over_60": float(100 * totals["long_waits"] / passengers),
        }
