"""The agents: a table of Q each, over the part of the observation that it sees.

Q is for a reward of 1. For a reward of r it is r times that, so it is learned only once.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.arbitration.choosing import draw, write_thresholds
from rlevo.arbitration.files import AgentFile
from rlevo.jit import Record, inline, kernel
from rlevo.lanes import LANES, Floats, aligned_zeros, highest, load, load_one, multiply_add, store
from rlevo.streams import Stream

Indices = NDArray[np.uint64]
# In the lanes of a row that are no action.
_NO_VALUE = -1e35


class Agents(NamedTuple):
    names: NDArray[np.str_]
    # An agent's row is its lane of `first_rows`, plus each observed value times its stride.
    first_rows: Floats
    strides: Floats
    # Per row of all agents in turn, and action: Q, and the thresholds of its Boltzmann choice.
    q: Floats
    thresholds: Floats
    # Per agent, now: where its row starts in `q`, and the action that it prefers.
    starts: Indices
    preferred: Indices
    scratch: Floats


def new_agents(goals: Mapping[str, Sequence[int]], levels: Sequence[int], actions: int) -> Agents:
    first_rows, strides = aligned_zeros(LANES), aligned_zeros(len(levels), LANES)
    rows = 0
    for agent, sees in enumerate(goals.values()):
        first_rows[agent] = rows
        for position, observed in enumerate(sees):
            strides[observed, agent] += math.prod(levels[each] for each in sees[position + 1 :])
        rows += math.prod(levels[each] for each in sees)
    q, thresholds = aligned_zeros(2, rows * LANES)
    q.reshape(rows, LANES)[:, actions:] = _NO_VALUE
    starts, preferred = np.zeros((2, len(goals)), np.uint64)
    names = np.array(list(goals), "U40")
    return Agents(
        names, first_rows, strides.ravel(), q, thresholds, starts, preferred, aligned_zeros(LANES)
    )


def tables(agents: Agents, actions: int) -> list[Floats]:
    """Per agent: a view of its Q, by row and action."""
    count = len(agents.names)
    rows = agents.q.reshape(-1, LANES)[:, :actions]
    return np.split(rows, agents.first_rows[1:count].astype(int))[:count]


def agent_files(agents: Agents, goals: Mapping[str, Any], actions: int) -> list[AgentFile]:
    return [
        AgentFile(name=name, sees=sees, q=q.tolist())
        for (name, sees), q in zip(goals.items(), tables(agents, actions), strict=False)
    ]


def read_agents(
    files: list[AgentFile], levels: Sequence[int], actions: int, temperature: float
) -> Agents:
    # A file may give two agents one name.
    agents = new_agents({str(at): file.sees for at, file in enumerate(files)}, levels, actions)
    agents.names[:] = [file.name for file in files]
    for table, file in zip(tables(agents, actions), files, strict=True):
        table[:] = file.q
    freeze(agents, actions, temperature)
    return agents


@kernel
def freeze(agents: Agents, actions: int, temperature: float) -> None:
    """Once Q is learned: work out each row's Boltzmann choice, for `prefer`."""
    for start in range(0, len(agents.q), LANES):
        write_thresholds(agents.q[start:], actions, temperature, agents.thresholds[start:])


@inline
def look(agents: Agents, observation: Floats) -> None:
    """Find each agent's row."""
    rows = load(agents.first_rows, 0)
    for observed in range(len(agents.strides) // LANES):
        stride = load(agents.strides, observed * LANES)
        rows = multiply_add(load_one(observation, observed), stride, rows)
    store(agents.scratch, 0, rows)
    last_row = np.uint64(len(agents.q) // LANES - 1)
    for agent in range(len(agents.starts)):
        # A caller's observation may be out of range.
        row = min(np.uint64(np.int64(agents.scratch[agent])), last_row)
        agents.starts[agent] = row * np.uint64(LANES)


@inline
def prefer(agents: Agents, agent: int, stream: Stream) -> int:
    """Draw the action that an agent wants."""
    action = draw(agents.thresholds, agents.starts[np.uint64(agent)], stream)
    agents.preferred[np.uint64(agent)] = action
    return action


@inline
def prefer_all(agents: Agents, stream: Stream) -> None:
    for agent in range(len(agents.starts)):
        prefer(agents, agent, stream)


@inline
def q_of(agents: Agents, agent: int, action: Any) -> Any:
    return agents.q[agents.starts[np.uint64(agent)] + np.uint64(action)]


@inline
def preferred_q(agents: Agents, agent: int) -> Any:
    return q_of(agents, agent, agents.preferred[np.uint64(agent)])


@inline
def best_q(agents: Agents, agent: int) -> Any:
    return highest(load(agents.q, agents.starts[np.uint64(agent)]))


@inline
def outcome(agents: Agents, agent: int, rewards: Floats, rule: Record) -> float:
    """What the step that has just ended was worth to an agent: r + gamma max Q(y, .)."""
    return rewards[agent] + rule.gamma * best_q(agents, agent)
