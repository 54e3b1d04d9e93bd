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
from rlevo.jit import Record, fields, implements, inline, kernel, record
from rlevo.lanes import Floats
from rlevo.td.exploration import within_mask

_RULE = fields(
    temperature=np.float64, epsilon=np.float64, choice=np.int64, trial=np.int64, time=np.int64
)


class Trials(NamedTuple):
    """By trial and time: the reward just paid, what was then observed, and the choice made."""

    rewards: Floats
    observations: Floats
    choices: NDArray[np.uint8]


def new_trials(count: int, steps: int, observed: int) -> Trials:
    shape = (count, steps + 1)
    observations = np.zeros((*shape, observed), np.float32)
    return Trials(np.zeros(shape, np.float32), observations, np.zeros(shape, np.uint8))


class Switch(NamedTuple):
    agents: Agents
    estimators: Estimators
    rule: Record
    # Per choice: how often it was made.
    wins: NDArray[np.int64]
    # If there is room for any, each episode is saved as number `rule.trial`.
    trials: Trials

    def caption(self) -> str:
        names = self.agents.names
        return f"in control: {names[self.rule['choice']]}" if len(names) else ""


def new_switch(
    agents: Agents,
    estimators: Estimators,
    temperature: float,
    epsilon: float,
    trials: Trials | None = None,
) -> Switch:
    rule = record(_RULE)
    rule["temperature"], rule["epsilon"] = temperature, epsilon
    wins = np.zeros(len(estimators.bank.extents), np.int64)
    return Switch(agents, estimators, rule, wins, trials or new_trials(0, 0, 0))


@implements(begin, Switch)
def _begin(switch: Switch, port: Port, member: int) -> None:
    switch.rule.time = 0


@inline
def _save(switch: Switch, reward: float, observation: Floats) -> None:
    trials, rule = switch.trials, switch.rule
    trials.rewards[rule.trial, rule.time] = reward
    trials.choices[rule.trial, rule.time] = rule.choice
    for index in range(trials.observations.shape[2]):
        trials.observations[rule.trial, rule.time, index] = observation[index]
    rule.time += 1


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
    if len(switch.trials.rewards):
        _save(switch, last.reward, port.observation)
    return within_mask(action, port)


@kernel
def replay_trial(
    estimators: Estimators, trials: Trials, trial: int, gamma: float, alpha: float
) -> None:
    """One pass backward through a trial, so that a reward reaches its causes at once."""
    observations = trials.observations[trial]
    show(estimators, observations[-1])
    for time in range(len(observations) - 1, 0, -1):
        best = -np.inf
        for choice in range(len(estimators.bank.extents)):
            best = max(best, estimate(estimators, choice))
        target = trials.rewards[trial, time] + gamma * best
        show(estimators, observations[time - 1])
        teach(estimators, trials.choices[trial, time - 1], target, alpha)
