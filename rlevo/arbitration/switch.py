"""Q-learning on the global reward, with a network per choice and experience replay (Lin 1993).

In hierarchical Q-learning a choice is an agent, which then acts. With no agents it is an action.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.arbitration.agents import Agents, look, prefer
from rlevo.arbitration.choosing import draw, or_random, write_thresholds
from rlevo.arbitration.estimators import Estimators, estimate, recall, show, teach
from rlevo.interface import Port, Step, begin, decide
from rlevo.jit import Record, fields, implements, kernel, record
from rlevo.td.journal import Journal, is_open, new_journal, note, open_episode

_RULE = fields(temperature=np.float64, epsilon=np.float64, choice=np.int64)


class Switch(NamedTuple):
    agents: Agents
    estimators: Estimators
    rule: Record
    # Per choice: how often it was made.
    wins: NDArray[np.int64]
    # The latest episode, if it is learning. An entry's action is the choice.
    journal: Journal

    def caption(self) -> str:
        names = self.agents.names
        return f"in control: {names[self.rule['choice']]}" if len(names) else ""


def new_switch(
    agents: Agents,
    estimators: Estimators,
    port: Port,
    temperature: float,
    epsilon: float,
    learns: bool = False,
) -> Switch:
    rule = record(_RULE)
    rule["temperature"], rule["epsilon"] = temperature, epsilon
    wins = np.zeros(len(estimators.bank.extents), np.int64)
    return Switch(agents, estimators, rule, wins, new_journal(port, int(learns)))


@implements(begin, Switch)
def _begin(switch: Switch, port: Port, member: int) -> None:
    switch.journal.state.length = switch.journal.state.episodes = 0
    open_episode(switch.journal)


@implements(decide, Switch)
def _decide(switch: Switch, seat: int, port: Port, last: Step) -> int:
    agents, rule = switch.agents, switch.rule
    values = switch.estimators.memo_values[recall(switch.estimators, port.observation)]
    write_thresholds(values, len(switch.wins), rule.temperature, agents.scratch)
    choice = draw(agents.scratch, 0, port.exploration)
    if len(agents.starts):
        look(agents, port.observation)
        action = or_random(prefer(agents, choice, port.exploration), rule.epsilon, port)
    else:
        action = choice = or_random(choice, rule.epsilon, port)
    rule.choice = choice
    switch.wins[choice] += 1
    if is_open(switch.journal):
        note(switch.journal, port.observation, port.mask, last, choice)
    return action


@kernel
def replay_trial(switch: Switch, gamma: float, alpha: float) -> None:
    """One pass backward through the latest episode, so that a reward reaches its causes at once."""
    estimators, journal = switch.estimators, switch.journal
    show(estimators, journal.observations[journal.state.length - 1])
    for index in range(journal.state.length - 1, 0, -1):
        best = -np.inf
        for choice in range(len(switch.wins)):
            best = max(best, estimate(estimators, choice))
        target = journal.entries[index].reward + gamma * best
        show(estimators, journal.observations[index - 1])
        teach(estimators, journal.entries[index - 1].action, target, alpha)
