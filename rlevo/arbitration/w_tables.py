"""W-learning in subspaces: each agent keeps a W for each state that it sees."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlevo.arbitration.agents import Agents, outcome, preferred_q
from rlevo.jit import Record, fields, inline
from rlevo.lanes import LANES, Floats

W_ENTRY = fields(w=np.float32, updates=np.uint32)
# Per agent, of the last step: its row, the Q that it wanted, and what it then lost, unscaled.
CLAIM = fields(row=np.uint64, wanted=np.float32, loss=np.float32)

WTable = NDArray[Any]
Claims = NDArray[Any]


def new_w_tables(members: int, agents: Agents, generator: np.random.Generator) -> WTable:
    """W starts random and negative, below that of any agent that has lost something."""
    entries = np.zeros((members, len(agents.q) // LANES), W_ENTRY)
    entries["w"] = generator.uniform(-1, 0, entries.shape)
    return entries


@inline
def highest_w(agents: Agents, table: WTable, sign: float) -> int:
    """The agent with the highest W, or with a sign of -1 the lowest."""
    winner, top = 0, np.float32(-np.inf)
    for agent in range(len(agents.starts)):
        w = np.float32(sign) * table[agents.starts[agent] // np.uint64(LANES)].w
        winner = agent if w > top else winner
        top = max(top, w)
    return winner


@inline
def stake_claims(agents: Agents, claims: Claims) -> None:
    """Before a step, when each agent has drawn its action."""
    for agent in range(len(claims)):
        claims[agent].row = agents.starts[agent] // np.uint64(LANES)
        claims[agent].wanted = preferred_q(agents, agent)


@inline
def settle_claims(agents: Agents, claims: Claims, rewards: Floats, rule: Record) -> None:
    """After it: the loss is Q_i(x, a_i) - (r_i + gamma max Q_i(y, .))."""
    for agent in range(len(claims)):
        claims[agent].loss = claims[agent].wanted - outcome(agents, agent, rewards, rule)


@inline
def _move(entry: Record, target: Any, moves: bool) -> None:
    # Who won cannot be predicted, so `moves` is a factor and not a branch.
    rate = np.float32(moves) / np.float32(entry.updates + 1)
    entry.w += rate * (target - entry.w)
    entry.updates += moves


@inline
def update_losers(table: WTable, claims: Claims, scales: Floats, winner: int) -> None:
    """W-learning: each agent that was not obeyed moves its W toward its loss."""
    for agent in range(len(claims)):
        _move(table[claims[agent].row], scales[agent] * claims[agent].loss, agent != winner)


@inline
def update_winner(table: WTable, claims: Claims, scales: Floats, winner: int) -> None:
    """Collective W-learning: the winner moves its W toward the loss that it caused the others."""
    caused = np.float32(0)
    for agent in range(len(claims)):
        caused += scales[agent] * claims[agent].loss * np.float32(agent != winner)
    _move(table[claims[winner].row], caused, True)
