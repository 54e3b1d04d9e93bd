"""A fixed set of steps, taken with random actions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import World
from rlevo.interface import Port, random_action, start_episode, step
from rlevo.jit import Record, fields, inline, kernel, record
from rlevo.lanes import Floats


class Samples(NamedTuple):
    """A row per step."""

    observations: Floats
    actions: NDArray[np.int64]
    rewards: NDArray[np.float64]
    # 0 after termination, though not after a time limit.
    discounts: NDArray[np.float64]
    next_observations: Floats
    next_masks: Floats
    # The rows filled, the episodes begun, and the steps taken in one that is under way.
    counts: Record


def new_samples(count: int, observed: int, actions: int) -> Samples:
    return Samples(
        np.zeros((count, observed), np.float32),
        np.zeros(count, np.int64),
        np.zeros(count),
        np.zeros(count),
        np.zeros((count, observed), np.float32),
        np.zeros((count, actions), np.float32),
        record(fields(filled=np.int64, episodes=np.int64, steps=np.int64)),
    )


@inline
def _copy(source: Floats, row: Floats) -> None:
    for index in range(len(row)):
        row[index] = source[index]


@kernel
def collect(world: World, port: Port, samples: Samples, key: int, horizon: int, more: int) -> None:
    """Take up to `more` steps, starting afresh after `horizon` of them unless that is 0."""
    counts = samples.counts
    for row in range(counts.filled, min(counts.filled + more, len(samples.actions))):
        if counts.steps == 0:
            start_episode(world, port, key, counts.episodes)
            counts.episodes += 1
        _copy(port.observation, samples.observations[row])
        samples.actions[row] = random_action(port)
        last = step(world, port, samples.actions[row])
        samples.rewards[row] = last.reward
        samples.discounts[row] = 0.0 if last.terminated else last.discount
        _copy(port.observation, samples.next_observations[row])
        _copy(port.mask, samples.next_masks[row])
        counts.filled += 1
        counts.steps += 1
        if last.terminated or last.truncated or counts.steps == horizon:
            counts.steps = 0
        # A world that has failed must not be stepped again.
        if not np.isfinite(last.reward):
            return
