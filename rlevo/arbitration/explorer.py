"""The player with which the agents learn Q: a random one wins each step, and all learn from it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.arbitration.agents import Agents, Indices, look, outcome
from rlevo.arbitration.choosing import annealed, draw, write_thresholds
from rlevo.arbitration.settings import AgentSettings
from rlevo.interface import Port, Step, begin, decide
from rlevo.jit import Record, as_record, implements, inline
from rlevo.lanes import Floats
from rlevo.streams import below
from rlevo.td.exploration import within_mask


class Explorer(NamedTuple):
    agents: Agents
    # The world's array of what each goal is paid.
    rewards: Floats
    # The `agents.*` settings, and the steps taken so far.
    rule: Record
    # Per value of `agents.q`: its updates so far. Per agent: the value of the last action.
    visits: NDArray[np.int64]
    taken: Indices


def new_explorer(agents: Agents, rewards: Floats, settings: AgentSettings, steps: int) -> Explorer:
    """Its temperature falls over `steps`."""
    rule = as_record(settings, steps=steps, time=0, has_acted=False)
    return Explorer(agents, rewards, rule, np.zeros(len(agents.q), np.int64), agents.starts.copy())


@inline
def _learn(explorer: Explorer) -> None:
    agents = explorer.agents
    for agent in range(len(agents.starts)):
        taken = explorer.taken[agent]
        explorer.visits[taken] += 1
        target = outcome(agents, agent, explorer.rewards, explorer.rule)
        agents.q[taken] += (target - agents.q[taken]) / explorer.visits[taken]


@implements(begin, Explorer)
def _begin(explorer: Explorer, port: Port, member: int) -> None:
    explorer.rule.has_acted = False


@implements(decide, Explorer)
def _decide(explorer: Explorer, seat: int, port: Port, last: Step) -> int:
    agents, rule = explorer.agents, explorer.rule
    look(agents, port.observation)
    if rule.has_acted:
        _learn(explorer)
    start = agents.starts[below(port.exploration, len(agents.starts))]
    temperature = annealed(rule.first_temperature, rule.temperature, rule.time / rule.steps)
    write_thresholds(agents.q[start:], port.actions, temperature, agents.scratch)
    action = draw(agents.scratch, 0, port.exploration)
    for agent in range(len(agents.starts)):
        explorer.taken[agent] = agents.starts[agent] + np.uint64(action)
    rule.has_acted = True
    rule.time += not last.truncated
    return within_mask(action, port)
