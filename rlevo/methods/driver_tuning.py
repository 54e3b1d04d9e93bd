"""Finds the hand-coded driver's defaults: `python -m rlevo.methods.driver_tuning`."""

from collections.abc import Sequence

from scipy.optimize import differential_evolution

from rlevo.domains.racing import CarRacing
from rlevo.methods.arena import Arena
from rlevo.methods.families.racing import DriverFile, DriverSettings
from rlevo.methods.fixed.driver import frozen_player

TUNING_SEED = 1_000_000
_FINAL_TRIALS_FACTOR = 20


def tuned(
    domain: CarRacing, generations: int = 100, trials: int = 16
) -> tuple[DriverSettings, float]:
    """The best settings that differential evolution finds, and their score."""
    arena = Arena(domain, TUNING_SEED)
    limits = DriverSettings.model_json_schema()["properties"]

    def settings(values: Sequence[float]) -> DriverSettings:
        return DriverSettings(**dict(zip(limits, values, strict=True)))

    def loss(values: Sequence[float], trials: int = trials) -> float:
        file = DriverFile(rays=domain.rays, irrelevant=domain.irrelevant, driver=settings(values))
        return -arena.test_scores(frozen_player(file, arena.port), arena.world, trials).mean()

    bounds = [(each["minimum"], each["maximum"]) for each in limits.values()]
    search = differential_evolution(
        loss, bounds, maxiter=generations, popsize=8, tol=0, polish=False, seed=TUNING_SEED
    )
    # The fastest settings crash now and then, which a few trials do not show.
    losses = [loss(values, _FINAL_TRIALS_FACTOR * trials) for values in search.population]
    return settings(search.population[losses.index(min(losses))]), -min(losses)


if __name__ == "__main__":
    print(*tuned(CarRacing()), sep="\n")
