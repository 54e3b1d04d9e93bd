"""The one compiled world of all finite domains: a walk through a table of outcomes."""

from typing import NamedTuple

import numpy as np

from rlevo.domains.finite import FiniteDomain, Model, tabulated
from rlevo.interface import Port, Step, reset, score, step
from rlevo.jit import Record, fields, implements, inline, record
from rlevo.lanes import Floats
from rlevo.streams import Stream, uniform


class Walk(NamedTuple):
    model: Model
    # By state and observed value.
    observations: Floats
    now: Record
    max_steps: int
    # An episode scores minus its steps; or else the sum of its rewards, over this divisor.
    scores_steps: bool = False
    divisor: int = 1
    # Episode k has the kth start, and not a random one.
    starts_in_turn: bool = False


def new_now() -> Record:
    return record(fields(state=np.int64, steps=np.int64))


def new_walk(domain: FiniteDomain, observations: Floats) -> Walk:
    model = tabulated(domain)[0]
    return Walk(model, observations, new_now(), domain.max_steps, domain.scores_steps)


@inline
def _move(walk: Walk, port: Port, first: int, end: int, stream: Stream) -> Record:
    """Draw one of these rows of outcomes, and go to its state."""
    left = uniform(stream)
    row = first
    while row < end - 1 and left >= walk.model.outcomes[row].probability:
        left -= walk.model.outcomes[row].probability
        row += 1
    outcome = walk.model.outcomes[row]
    walk.now.state = outcome.state
    for index in range(walk.observations.shape[1]):
        port.observation[index] = walk.observations[outcome.state, index]
    return outcome


@implements(reset, Walk)
def _reset(walk: Walk, port: Port, slot: int) -> int:
    walk.now.steps = 0
    first = 0
    end = walk.model.first[0]
    if walk.starts_in_turn:
        first = slot % end
        end = first + 1
    _move(walk, port, first, end, port.events)
    return 0


@implements(step, Walk)
def _step(walk: Walk, port: Port, action: int) -> Step:
    pair = walk.now.state * walk.model.actions + action
    outcome = _move(walk, port, walk.model.first[pair], walk.model.first[pair + 1], port.noise)
    walk.now.steps += 1
    is_late = not outcome.ends and walk.now.steps == walk.max_steps
    return Step(outcome.reward, 1.0, 0, outcome.ends, is_late)


@implements(score, Walk)
def _score(walk: Walk, total_reward: float) -> float:
    return -float(walk.now.steps) if walk.scores_steps else total_reward / walk.divisor
