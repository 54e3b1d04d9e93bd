"""Tables as a walk in the compiled world of finite domains."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Play
from rlevo.domains.finite.world import Walk, new_now
from rlevo.domains.markov import DenseModel


def new_walk(model: DenseModel, max_steps: int) -> Walk:
    observations = model.observations.astype(np.float32)
    return Walk(model.listed(), observations, new_now(), max_steps, divisor=max_steps)


def actions_taken(model: DenseModel, play: Play) -> NDArray[np.int64]:
    """What a policy does in each state: the score of one step whose reward is its action."""
    states, actions = model.rewards.shape
    quiz = replace(model, rewards=np.tile(np.arange(float(actions)), (states, 1)))
    return play(new_walk(quiz, 1)._replace(starts_in_turn=True), states).astype(np.int64)
