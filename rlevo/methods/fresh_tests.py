"""The final test where most of the noise lies between episodes, so that a mean says too little."""

import numpy as np

from rlevo.interface import Player
from rlevo.methods.arena import Arena, new_round
from rlevo.methods.contract import Progress, Work
from rlevo.methods.selection import new_selection
from rlevo.streams import Purpose, key


def fresh_tests(arena: Arena, player: Player, episodes: int) -> Work[dict[str, float]]:
    """The metrics of a frozen player with one member."""
    yield Progress(1.0)
    round_ = new_round(new_selection(1), episodes, key(arena.seed, Purpose.TEST))
    for _ in arena.play(player, round_):
        yield Progress(1.0, training=False)
    yield Progress(1.0, training=False)
    return {
        "test_score": float(round_.scores.mean()),
        "test_median": float(np.median(round_.scores)),
        "test_negative": float((round_.scores < 0).mean()),
        **arena.measure(player),
    }
