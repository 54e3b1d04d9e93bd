"""Finds the hand-coded driver's defaults: `python -m rlevo.methods.driver_tuning`."""

from collections.abc import Sequence

from scipy.optimize import differential_evolution

from rlevo.domains.racing import CarRacing
from rlevo.methods.arena import Arena
from rlevo.methods.driver import frozen_player
from rlevo.methods.families.racing import DriverFile, DriverSettings

TUNING_SEED = 1_000_000


def tuned(
    domain: CarRacing, generations: int = 200, trials: int = 4
) -> tuple[DriverSettings, float]:
    """The best settings that differential evolution finds, and their score on its own trials."""
    arena = Arena(domain, TUNING_SEED)
    limits = DriverSettings.model_json_schema()["properties"]

    def settings(values: Sequence[float]) -> DriverSettings:
        return DriverSettings(**dict(zip(limits, values, strict=True)))

    def loss(values: Sequence[float]) -> float:
        file = DriverFile(rays=domain.rays, irrelevant=domain.irrelevant, driver=settings(values))
        return -arena.test_scores(frozen_player(file, arena.port), arena.world, trials).mean()

    bounds = [(each["minimum"], each["maximum"]) for each in limits.values()]
    best = differential_evolution(
        loss, bounds, maxiter=generations, popsize=8, tol=0, polish=False, seed=TUNING_SEED
    )
    return settings(best.x), -best.fun


if __name__ == "__main__":
    print(*tuned(CarRacing()), sep="\n")
