"""W-learning in the full space: random agents win, and the others' losses train their networks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.arbitration.agents import Agents, look, prefer_all
from rlevo.arbitration.estimators import Estimators, show, teach
from rlevo.arbitration.w_tables import CLAIM, Claims, settle_claims, stake_claims
from rlevo.interface import Port, Step, decide
from rlevo.jit import Record, fields, implements, kernel, record
from rlevo.lanes import Floats
from rlevo.streams import below
from rlevo.td.exploration import within_mask

_STATE = fields(gamma=np.float64, length=np.int64, has_acted=bool)


class LossRecorder(NamedTuple):
    agents: Agents
    # The world's array of what each goal is paid.
    rewards: Floats
    state: Record
    claims: Claims
    # Per step: the observation, who won, and each agent's loss for a reward of 1.
    observations: Floats
    winners: NDArray[np.int64]
    losses: Floats


def new_recorder(agents: Agents, rewards: Floats, gamma: float, steps: int) -> LossRecorder:
    """It must not play more than `steps`."""
    state, count = record(_STATE), len(agents.names)
    state["gamma"] = gamma
    observed = len(agents.strides) // len(agents.first_rows)
    return LossRecorder(
        agents,
        rewards,
        state,
        np.zeros(count, CLAIM),
        np.zeros((steps, observed), np.float32),
        np.zeros(steps, np.int64),
        np.zeros((steps, count), np.float32),
    )


@implements(decide, LossRecorder)
def _decide(recorder: LossRecorder, seat: int, port: Port, last: Step) -> int:
    agents, state = recorder.agents, recorder.state
    look(agents, port.observation)
    if state.has_acted:
        settle_claims(agents, recorder.claims, recorder.rewards, state)
        for agent in range(len(agents.starts)):
            recorder.losses[state.length, agent] = recorder.claims[agent].loss
        state.length += 1
    state.has_acted = not last.truncated
    if last.truncated:
        return 0
    prefer_all(agents, port.exploration)
    stake_claims(agents, recorder.claims)
    winner = below(port.exploration, len(agents.starts))
    recorder.winners[state.length] = winner
    for index in range(recorder.observations.shape[1]):
        recorder.observations[state.length, index] = port.observation[index]
    return within_mask(int(np.int64(agents.preferred[winner])), port)


@kernel
def replay_losses(
    recorder: LossRecorder, estimators: Estimators, first: int, end: int, alpha: float
) -> None:
    """Backward through these steps, each agent learns W from those that it lost."""
    for index in range(end - 1, first - 1, -1):
        show(estimators, recorder.observations[index])
        for agent in range(recorder.losses.shape[1]):
            if agent != recorder.winners[index]:
                teach(estimators, agent, recorder.losses[index, agent], alpha)
