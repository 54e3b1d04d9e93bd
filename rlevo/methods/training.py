"""The training loop of a single TD learner."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rlevo.interface import Player
from rlevo.methods.arena import UNLIMITED, Arena, mean_score, new_round
from rlevo.methods.contract import Progress, Work
from rlevo.methods.log import Log
from rlevo.methods.sections import MAX_EPISODES, BudgetSettings
from rlevo.methods.selection import new_selection
from rlevo.store.checkpoints import Snapshot
from rlevo.store.curves import MAX_ROWS


def train(
    arena: Arena,
    player: Player,
    weights: NDArray[np.floating],
    budget: BudgetSettings,
    key: int,
    saved: Snapshot | None,
    growth: float = 0.0,
    after_row: Callable[[float], None] = lambda done: None,
    **also_saved: object,
) -> Work[Log]:
    """Train until the budget is spent, or `weights`, which the player changes, overflow.

    With `growth`, the curve's first rows are single episodes, and each later one holds that share
    of the episodes before it. Few rows save time, where a whole run takes milliseconds.
    """
    log = Log()
    if saved:
        log.restore(saved)
        weights[:] = saved["weights"]
        player.ages[0] = log.episodes
    max_steps = budget.steps or UNLIMITED
    # Under a limit of steps the number of episodes is unknown, so rows start small and grow.
    unit = 1 if budget.steps else -(-budget.episodes // MAX_ROWS)
    while log.episodes < budget.episodes and log.steps < max_steps and np.isfinite(weights).all():
        row = int(growth * log.episodes) + 1 if growth else max(unit, log.episodes // MAX_ROWS)
        episodes = min(row, budget.episodes - log.episodes, MAX_EPISODES)
        round_ = new_round(
            new_selection(1), episodes, key, log.episodes, max_steps=max_steps - log.steps
        )
        done = max(log.episodes / budget.episodes, log.steps / max_steps)
        for _ in arena.play(player, round_):
            yield Progress(done)
        score = mean_score(round_)
        log.add(int(round_.state["played"]), int(round_.state["steps"]), score=score)
        after_row(done)
        yield Progress(
            done, score, snapshot=lambda: {**log.snapshot(), **also_saved, "weights": weights}
        )
    return log
