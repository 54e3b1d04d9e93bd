"""What the runs of all tabular learners share: training, the measure of pace, and the test."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from rlevo.interface import Player, Port
from rlevo.methods.arena import Arena
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.tabular import Hierarchy, PaceSettings, TabularQ
from rlevo.methods.log import Log
from rlevo.methods.sections import BudgetSettings
from rlevo.methods.training import train
from rlevo.store.checkpoints import Snapshot
from rlevo.store.curves import Curve
from rlevo.store.policies import PolicyFile
from rlevo.streams import Purpose, key

# Each row of a curve holds this share of the episodes before it.
GROWTH = 0.04

File = TypeVar("File", bound=PolicyFile)


def practise(
    arena: Arena, player: Player, budget: BudgetSettings, saved: Snapshot | None
) -> Work[Log]:
    temperatures = player.temperatures
    if saved:
        temperatures[:] = saved["temperatures"]
    episodes = key(arena.seed, Purpose.TRAINING)
    return train(
        arena, player, player.values, budget, episodes, saved, GROWTH, temperatures=temperatures
    )


def learn(
    arena: Arena,
    player: Player,
    settings: Hierarchy | TabularQ,
    saved: Snapshot | None,
    freeze: Callable[[], File],
    thaw: Callable[[File, Port], Player],
    **metrics: float,
) -> Work[Outcome]:
    """Train `player`, and test the policy file that `freeze` makes of it."""
    log = yield from practise(arena, player, settings.budget, saved)
    if not np.isfinite(player.values).all():
        return log.diverged()
    policy, curve = freeze(), log.curve()
    tested = yield from arena.test(thaw(policy, arena.port), settings.test.episodes)
    return Outcome(log.metrics() | tested | pace(curve, settings.pace) | metrics, curve, policy)


def pace(curve: Curve, settings: PaceSettings) -> dict[str, float]:
    """The steps until the mean of the latest episodes is at the level; or all steps, if never."""
    if not settings.episodes:
        return {}
    edges = np.concatenate(([0], curve["episodes"]))
    totals = np.concatenate(([0], np.cumsum(curve["score"] * np.diff(edges))))
    latest = totals - np.interp(edges - settings.episodes, edges, totals)
    is_there = ((edges >= settings.episodes) & (latest >= settings.level * settings.episodes))[1:]
    steps = curve["steps"][is_there.argmax() if is_there.any() else -1]
    return {"steps_to_level": int(steps), "reached_level": int(is_there.any())}
