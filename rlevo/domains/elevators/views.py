"""What the car that decides observes."""

from typing import TYPE_CHECKING

from rlevo.domains.elevators import CAR_VALUES, DOWN, UNLIT
from rlevo.domains.elevators.cars import is_lit
from rlevo.jit import inline
from rlevo.lanes import LANES, Floats, splat, store

if TYPE_CHECKING:
    from rlevo.domains.elevators.world import Building

# What a moving car adds to the floors that it is nearing, the next first.
FOOTPRINT = (0.6, 0.3, 0.1)


@inline
def _age(building: "Building", floor: int) -> float:
    """Seconds that the first in the floor's queue has waited, if its button is lit."""
    # Read even for an empty queue, since a branch on it cannot be predicted.
    age = building.waits.time - building.passengers[building.floors[floor].first].arrived
    return age if is_lit(building, floor) else UNLIT


@inline
def show_features(building: "Building", index: int, observation: Floats) -> None:
    """Per down button: its age, and whether it is unlit. The car's floor and direction, one-hot.
    The other cars' footprints. Whether the car nears the highest call, and the oldest."""
    floors, car = building.rules.floors, building.cars[index]
    place_at = 2 * (floors - 1)
    footprints_at = place_at + 2 * (floors - 2)
    flags_at = footprints_at + floors
    for block in range(0, len(observation), LANES):
        store(observation, block, splat(0))
    highest = 0
    oldest = UNLIT
    for floor in range(1, floors):
        age = _age(building, floor)
        observation[2 * floor - 2] = max(age, 0.0)
        observation[2 * floor - 1] = age == UNLIT
        highest = highest if age == UNLIT else floor
        oldest = max(oldest, age)
    observation[place_at + 2 * (car.floor - 1) + (car.direction == DOWN)] = 1
    for other in range(len(building.cars)):
        if other != index:
            _add_footprint(building, other, observation[footprints_at:flags_at])
    observation[flags_at] = car.floor == highest
    observation[flags_at + 1] = _age(building, car.floor) == oldest


@inline
def _add_footprint(building: "Building", index: int, footprints: Floats) -> None:
    car = building.cars[index]
    reach = 0 if car.is_stopping else car.direction
    for ahead in range(len(FOOTPRINT)):
        # No car goes past the end of the shaft, so the rest of its footprint gathers there.
        footprints[min(max(car.floor + ahead * reach, 0), len(footprints) - 1)] += FOOTPRINT[ahead]


@inline
def show_state(building: "Building", index: int, observation: Floats) -> None:
    """The car's number. Per floor: its button's age. Per car: the floor that it nears or stops at,
    its direction, its riders, and whether it is stopping."""
    observation[0] = index
    for floor in range(building.rules.floors):
        observation[1 + floor] = _age(building, floor)
    for other in range(len(building.cars)):
        car = building.cars[other]
        start = 1 + building.rules.floors + CAR_VALUES * other
        observation[start] = car.floor
        observation[start + 1] = car.direction
        observation[start + 2] = car.riders
        observation[start + 3] = car.is_stopping
