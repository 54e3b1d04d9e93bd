"""The ways of settling on an action that store nothing.

Agent i's loss if action a is taken is L_i(a) = r_i (Q_i(x, a_i) - Q_i(x, a)), where a_i is the
action that it prefers and r_i its entry in `scales`. Of equal agents or actions, the first wins.
"""

import numpy as np

from rlevo.arbitration.agents import Agents, best_q, preferred_q, q_of
from rlevo.jit import inline
from rlevo.lanes import Floats, at_least, find, highest, load, load_one, multiply_add, splat


@inline
def strongest(agents: Agents, scales: Floats) -> int:
    """W=Q: the agent that expects the most."""
    winner, top = 0, np.float32(-np.inf)
    for agent in range(len(agents.starts)):
        w = scales[agent] * best_q(agents, agent)
        winner = agent if w > top else winner
        top = max(top, w)
    return winner


@inline
def negotiate(agents: Agents, scales: Floats, leader: int) -> int:
    """Negotiated W: whoever loses most takes the lead, if that is more than the leader stood to.

    The leader's W rises with each change, among finitely many losses, so it always ends.
    """
    leading_w = np.float32(0)
    while True:
        action = agents.preferred[np.uint64(leader)]
        challenger, top = leader, leading_w
        for agent in range(len(agents.starts)):
            w = scales[agent] * (preferred_q(agents, agent) - q_of(agents, agent, action))
            challenger = agent if w > top else challenger
            top = max(top, w)
        if challenger == leader:
            return leader
        leader, leading_w = challenger, top


@inline
def happiest_action(agents: Agents, scales: Floats) -> int:
    """Collective happiness: the highest sum of Q, which is the lowest sum of losses."""
    sums = splat(0)
    for agent in range(len(agents.starts)):
        sums = multiply_add(load_one(scales, agent), load(agents.q, agents.starts[agent]), sums)
    return find(sums, highest(sums))


@inline
def least_worst_action(agents: Agents, scales: Floats) -> int:
    """The action whose largest loss is the lowest."""
    worst = splat(-np.inf)
    for agent in range(len(agents.starts)):
        losses = splat(preferred_q(agents, agent)) - load(agents.q, agents.starts[agent])
        worst = at_least(losses * load_one(scales, agent), worst)
    merits = splat(0) - worst
    return find(merits, highest(merits))
