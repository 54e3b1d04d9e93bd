"""The player whose members are sets of reward scales, under one rule of the W-learning family."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.arbitration import rules, w_tables
from rlevo.arbitration.agents import Agents, look, prefer, prefer_all
from rlevo.arbitration.choosing import or_random
from rlevo.arbitration.estimators import Estimators, recall
from rlevo.arbitration.settings import RULES, Rule
from rlevo.arbitration.w_tables import CLAIM, Claims, WTable
from rlevo.interface import Port, Step, begin, decide
from rlevo.jit import Record, fields, implements, inline, record
from rlevo.lanes import Floats
from rlevo.streams import Stream, below
from rlevo.td.exploration import within_mask

W_EQUALS_Q, NEGOTIATED, HAPPINESS, LEAST_WORST, W_LEARNING, COLLECTIVE_W, FULL_W = range(len(RULES))
# The collective rules choose an action, and not an agent.
NOBODY = -1

_RULE = fields(kind=np.int64, epsilon=np.float64, gamma=np.float64, learns=bool, winner=np.int64)


class Arbiter(NamedTuple):
    agents: Agents
    rule: Record
    # By member, and agent or row.
    scales: Floats
    w: WTable
    # Each agent's W over the whole state, for a reward of 1.
    estimators: Estimators
    # Per agent, and last for NOBODY: the steps that it has won.
    wins: NDArray[np.int64]
    # For learning W: the world's array of what each goal is paid.
    rewards: Floats
    claims: Claims

    def caption(self) -> str:
        return f"in control: {[*self.agents.names, 'all agents'][self.rule['winner']]}"


def new_arbiter(
    agents: Agents, kind: Rule, epsilon: float, scales: Floats, w: WTable, estimators: Estimators
) -> Arbiter:
    """It is frozen."""
    rule, count = record(_RULE), len(agents.names)
    rule["kind"], rule["epsilon"] = RULES.index(kind), epsilon
    wins, rewards = np.zeros(count + 1, np.int64), np.zeros(count, np.float32)
    return Arbiter(agents, rule, scales, w, estimators, wins, rewards, np.zeros(count, CLAIM))


def learning_w(arbiter: Arbiter, rewards: Floats, gamma: float) -> Arbiter:
    """A twin that shares its tables of W, and learns them."""
    rule = arbiter.rule.copy()
    rule["learns"], rule["gamma"] = True, gamma
    return arbiter._replace(rule=rule, rewards=rewards)


@inline
def _learn(arbiter: Arbiter, member: int) -> None:
    rule, claims = arbiter.rule, arbiter.claims
    w_tables.settle_claims(arbiter.agents, claims, arbiter.rewards, rule)
    if rule.kind == W_LEARNING:
        w_tables.update_losers(arbiter.w[member], claims, arbiter.scales[member], rule.winner)
    else:
        w_tables.update_winner(arbiter.w[member], claims, arbiter.scales[member], rule.winner)


@inline
def _highest_full_w(estimators: Estimators, scales: Floats, observation: Floats) -> int:
    slot = recall(estimators, observation)
    winner, top = 0, np.float32(-np.inf)
    for agent in range(len(scales)):
        w = scales[agent] * estimators.memo_values[slot, agent]
        winner = agent if w > top else winner
        top = max(top, w)
    return winner


@inline
def _settle(arbiter: Arbiter, member: int, observation: Floats, stream: Stream) -> tuple[int, int]:
    """The winner and the action. Only the preferences that matter are drawn."""
    agents, kind, scales = arbiter.agents, arbiter.rule.kind, arbiter.scales[member]
    has_all = kind in (NEGOTIATED, LEAST_WORST) or arbiter.rule.learns
    if has_all:
        prefer_all(agents, stream)
    if kind == HAPPINESS:
        return NOBODY, rules.happiest_action(agents, scales)
    if kind == LEAST_WORST:
        return NOBODY, rules.least_worst_action(agents, scales)
    if kind == NEGOTIATED:
        winner = rules.negotiate(agents, scales, below(stream, len(scales)))
    elif kind == W_EQUALS_Q:
        winner = rules.strongest(agents, scales)
    elif kind == FULL_W:
        winner = _highest_full_w(arbiter.estimators, scales, observation)
    else:
        winner = w_tables.highest_w(agents, arbiter.w[member], 1 if kind == W_LEARNING else -1)
    if not has_all:
        return winner, prefer(agents, winner, stream)
    return winner, int(np.int64(agents.preferred[winner]))


@implements(begin, Arbiter)
def _begin(arbiter: Arbiter, port: Port, member: int) -> None:
    arbiter.rule.winner = NOBODY


@implements(decide, Arbiter)
def _decide(arbiter: Arbiter, member: int, port: Port, last: Step) -> int:
    rule = arbiter.rule
    look(arbiter.agents, port.observation)
    if rule.learns and rule.winner != NOBODY:
        _learn(arbiter, member)
    winner, action = _settle(arbiter, member, port.observation, port.exploration)
    if rule.learns:
        w_tables.stake_claims(arbiter.agents, arbiter.claims)
    rule.winner = winner
    arbiter.wins[winner] += 1
    return within_mask(or_random(action, rule.epsilon, port), port)
