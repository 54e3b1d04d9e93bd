"""Scores a saved policy."""

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Domain
from rlevo.methods.arena import Arena
from rlevo.playback.policy import Policy


def evaluate(
    policy: Policy, domain: Domain, episodes: int, seed: int
) -> tuple[NDArray[np.float64], dict[str, float]]:
    """The score of each of the test episodes of `seed`, and the domain's own metrics."""
    arena = Arena(domain, seed)
    player = policy.player(arena.port)
    return arena.test_scores(player, arena.world, episodes), arena.measure(player)
