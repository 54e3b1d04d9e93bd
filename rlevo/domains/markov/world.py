"""Tables as a walk in the compiled world of finite domains."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Play
from rlevo.domains import finite
from rlevo.domains.finite.world import Walk, new_now
from rlevo.domains.markov import Model


def new_walk(model: Model, max_steps: int) -> Walk:
    states, actions = model.rewards.shape
    # A row for the start, and then one for each state and action.
    chances = np.vstack((np.full(states, 1 / states), model.transitions.reshape(-1, states)))
    rows, following = chances.nonzero()
    outcomes = np.zeros(len(rows), finite.OUTCOME)
    outcomes["probability"] = chances[rows, following]
    outcomes["reward"] = np.append(0, model.rewards)[rows]
    outcomes["state"] = following
    listed = finite.Model(outcomes, np.bincount(rows).cumsum(), actions)
    observations = model.observations.astype(np.float32)
    return Walk(listed, observations, new_now(), max_steps, divisor=max_steps)


def actions_taken(model: Model, play: Play) -> NDArray[np.int64]:
    """What a policy does in each state: the score of one step whose reward is its action."""
    states, actions = model.rewards.shape
    quiz = replace(model, rewards=np.tile(np.arange(float(actions)), (states, 1)))
    return play(new_walk(quiz, 1)._replace(starts_in_turn=True), states).astype(np.int64)
