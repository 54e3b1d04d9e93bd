from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Play
from rlevo.domains.markov import Model, Values
from rlevo.interface import Port, Step, reset, score, step
from rlevo.jit import Record, fields, implements, inline, record
from rlevo.streams import below, uniform


class Walk(NamedTuple):
    walker: Record
    # By state and action: the chance that the next state is this one or an earlier one.
    cumulative: Values
    rewards: Values
    observations: Values
    max_steps: int
    # Episode k starts in state k, and not at random.
    starts_in_turn: bool


def new_walk(model: Model, max_steps: int, starts_in_turn: bool = False) -> Walk:
    cumulative = model.transitions.cumsum(axis=2)
    cumulative /= cumulative[:, :, -1:]
    walker = record(fields(state=np.int64, steps=np.int64))
    return Walk(walker, cumulative, model.rewards, model.observations, max_steps, starts_in_turn)


def actions_taken(model: Model, play: Play) -> NDArray[np.int64]:
    """What a policy does in each state: the score of one step whose reward is its action."""
    states, actions = model.rewards.shape
    quiz = replace(model, rewards=np.tile(np.arange(float(actions)), (states, 1)))
    return play(new_walk(quiz, 1, starts_in_turn=True), states).astype(np.int64)


@inline
def _enter(walk: Walk, port: Port, state: int) -> None:
    walk.walker.state = state
    for index in range(walk.observations.shape[1]):
        port.observation[index] = walk.observations[state, index]


@implements(reset, Walk)
def _reset(walk: Walk, port: Port, slot: int) -> int:
    states = len(walk.rewards)
    walk.walker.steps = 0
    _enter(walk, port, slot % states if walk.starts_in_turn else below(port.events, states))
    return 0


@implements(step, Walk)
def _step(walk: Walk, port: Port, action: int) -> Step:
    state = walk.walker.state
    draw = uniform(port.noise)
    following = 0
    for candidate in range(len(walk.rewards)):
        following += walk.cumulative[state, action, candidate] <= draw
    _enter(walk, port, following)
    walk.walker.steps += 1
    return Step(walk.rewards[state, action], 1.0, 0, False, walk.walker.steps == walk.max_steps)


@implements(score, Walk)
def _score(walk: Walk, total_reward: float) -> float:
    return total_reward / walk.max_steps
