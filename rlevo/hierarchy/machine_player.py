"""SMDP Q-learning at the choice points of a controller: HAM-Q (Parr and Russell 1997).

With one choice point, among options, it is the learner of Sutton, Precup and Singh (1999).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.hierarchy.controller import START, Controller
from rlevo.hierarchy.settings import TabularSettings
from rlevo.hierarchy.situations import NONE, unpacked
from rlevo.interface import Port, Step, begin, decide, seat_of
from rlevo.jit import Record, as_record, fields, implements, inline, record
from rlevo.store.policies import Coding
from rlevo.td.exploration import CLOSED, cooled, explore, within_mask
from rlevo.td.journal import Journal, is_open, note, open_episode
from rlevo.td.rules import learning_rate
from rlevo.td.settings import TdSettings
from rlevo.td.table_player import Tiling, Values, new_tiling, tile_of

# The node that acted last; the last choice, if any; and the reward and discount since then.
_NOW = fields(node=np.int64, state=np.int64, branch=np.int64, reward=float, discount=float)


class MachinePlayer(NamedTuple):
    """It has one member, and serves one actor."""

    tiling: Tiling
    controller: Controller
    # By state and branch.
    values: Values
    # The `td.*` settings, and `goal_cooling`.
    rule: Record
    temperatures: Values
    ages: NDArray[np.int64]
    now: Record
    merits: Values
    journal: Journal

    def caption(self) -> str:
        """The innermost two machines, which is all that fits."""
        stack = unpacked(self.controller.names)[self.now["node"]].split(" > ")
        return " > ".join(stack[-2:])


def new_player(
    coding: Coding,
    controller: Controller,
    td: TdSettings,
    tabular: TabularSettings,
    journal: Journal,
) -> MachinePlayer:
    return MachinePlayer(
        tiling=new_tiling(coding),
        controller=controller,
        values=np.full(controller.targets.shape, tabular.initial, np.float64),
        rule=as_record(td, goal_cooling=tabular.cooling),
        temperatures=np.array([tabular.temperature], np.float64),
        ages=np.zeros(1, np.int64),
        now=record(_NOW),
        merits=np.zeros(controller.targets.shape[1]),
        journal=journal,
    )


@inline
def _learn(player: MachinePlayer, alpha: float, next_value: float) -> None:
    """Move the last choice's value toward r + gamma^k V', for the k steps that it lasted."""
    now = player.now
    if now.branch != NONE:
        error = now.reward + now.discount * next_value - player.values[now.state, now.branch]
        player.values[now.state, now.branch] += alpha * error


@inline
def _weigh(player: MachinePlayer, state: int, first: int, end: int) -> int:
    """Write the merits of these branches, and return the best."""
    best = NONE
    for branch in range(first, end):
        player.merits[branch] = CLOSED
        if player.controller.targets[state, branch] != NONE:
            player.merits[branch] = player.values[state, branch]
            if best == NONE or player.merits[branch] > player.merits[best]:
                best = branch
    return best


@inline
def _choose(player: MachinePlayer, alpha: float, port: Port, state: int, node: int) -> int:
    """Learn from the last choice, make the next, and return the node that it leads to."""
    now = player.now
    first = player.controller.first[node]
    end = player.controller.first[node + 1]
    best = _weigh(player, state, first, end)
    _learn(player, alpha, player.values[state, best])
    if now.state == state:
        # The update was to one of these very values.
        best = _weigh(player, state, first, end)
    merits, temperature = player.merits[first:end], player.temperatures[0]
    picked = explore(merits, best - first, player.rule.epsilon, temperature, port.exploration)
    now.state = state
    now.branch = first + picked
    now.reward = 0.0
    now.discount = 1.0
    return player.controller.targets[state, now.branch]


@inline
def _run_to_action(player: MachinePlayer, alpha: float, port: Port) -> int:
    controller = player.controller
    state = tile_of(player.tiling, port.observation, 0)
    node = controller.onward[state, player.now.node]
    while controller.actions[state, node] == NONE:
        if controller.onward[state, node] == NONE:
            node = _choose(player, alpha, port, state, node)
        else:
            node = controller.onward[state, node]
    player.now.node = node
    return controller.actions[state, node]


@implements(begin, MachinePlayer)
def _begin(player: MachinePlayer, port: Port, member: int) -> None:
    player.ages[member] += 1
    player.now.node = START
    player.now.branch = NONE
    open_episode(player.journal)


@implements(seat_of, MachinePlayer)
def _alpha(player: MachinePlayer, member: int) -> float:
    return learning_rate(player.rule, player.ages[member] - 1)


@implements(decide, MachinePlayer)
def _decide(player: MachinePlayer, alpha: float, port: Port, last: Step) -> int:
    now = player.now
    if now.branch != NONE:
        now.reward += now.discount * last.reward
        now.discount *= player.rule.gamma * last.discount
    action = 0
    if last.terminated:
        _learn(player, alpha, 0.0)
        player.temperatures[0] = cooled(player.temperatures[0], player.rule.goal_cooling)
    else:
        action = within_mask(_run_to_action(player, alpha, port), port)
    if is_open(player.journal):
        note(player.journal, port.observation, port.mask, last, action)
    return action
