"""MAXQ-Q (Dietterich 2000), with its call stack written out, so that it runs a step at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.hierarchy.decomposition import evaluate
from rlevo.hierarchy.graph import ZERO, Graph
from rlevo.hierarchy.settings import MaxqSettings, TabularSettings
from rlevo.hierarchy.situations import NONE, unpacked
from rlevo.interface import Port, Step, begin, decide, seat_of
from rlevo.jit import Record, as_record, fields, implements, inline, record
from rlevo.store.policies import Coding
from rlevo.td.exploration import cooled, explore, within_mask
from rlevo.td.journal import Journal, is_open, note, open_episode
from rlevo.td.rules import learning_rate
from rlevo.td.settings import TdSettings
from rlevo.td.table_player import Tiling, Values, new_tiling, tile_of

# Of the states that a child visited, at most this many of the latest are updated.
TRAIL = 1 << 14

_NOW = fields(depth=np.int64, steps=np.int64)
# A running task, the edge and node that it called, and the step at which it did.
_FRAME = fields(task=np.int64, edge=np.int64, child=np.int64, called_at=np.int64)
# A state, and the discount of the step out of it.
_VISIT = fields(state=np.int64, discount=np.float64)


class MaxqPlayer(NamedTuple):
    """It has one member, and serves one actor."""

    tiling: Tiling
    graph: Graph
    # By cell.
    values: Values
    # The `td.*` settings, `interrupt` and `hastening`.
    rule: Record
    # By task name.
    temperatures: Values
    coolings: Values
    ages: NDArray[np.int64]
    now: Record
    stack: NDArray[Any]
    trail: NDArray[Any]
    worth: Values
    merits: Values
    journal: Journal

    def caption(self) -> str:
        names = unpacked(self.graph.names)
        return " > ".join(names[task] for task in self.stack["task"][: self.now["depth"]])


def new_player(
    coding: Coding,
    graph: Graph,
    td: TdSettings,
    tabular: TabularSettings,
    maxq: MaxqSettings,
    task_names: Sequence[str],
    journal: Journal,
) -> MaxqPlayer:
    values = np.full(graph.cells, tabular.initial, np.float64)
    values[ZERO] = 0
    coolings = [dict(maxq.cooling).get(name, tabular.cooling) for name in task_names]
    return MaxqPlayer(
        tiling=new_tiling(coding),
        graph=graph,
        values=values,
        rule=as_record(td, interrupt=maxq.interrupt, hastening=maxq.hastening),
        temperatures=np.full(len(coolings), tabular.temperature, np.float64),
        coolings=np.array(coolings, np.float64),
        ages=np.zeros(1, np.int64),
        now=record(_NOW),
        stack=np.zeros(len(graph.nodes), _FRAME),
        trail=np.zeros(TRAIL, _VISIT),
        worth=np.zeros(len(graph.nodes)),
        merits=np.zeros(graph.edges.shape[1]),
        journal=journal,
    )


@inline
def _move_toward(values: Values, cell: int, target: float, alpha: float) -> None:
    if cell != ZERO:
        values[cell] += alpha * (target - values[cell])


@inline
def _complete(player: MaxqPlayer, frame: Record, state: int, is_over: bool, alpha: float) -> None:
    """The frame's child has ended in `state`: update C wherever it has been, newest first."""
    graph, values = player.graph, player.values
    target = 0.0
    inner_target = graph.status[state, frame.task].pseudo_reward
    if not is_over:
        best = evaluate(graph, values, player.worth, player.merits, frame.task, state)
        target = player.worth[frame.task]
        inner_target = player.merits[best]
    discount = 1.0
    for age in range(1, min(player.now.steps - frame.called_at, TRAIL) + 1):
        visit = player.trail[(player.now.steps - age) & (TRAIL - 1)]
        edge = graph.edges[visit.state, frame.edge]
        discount *= visit.discount
        # From where the edge would call another child, this outcome says nothing.
        if edge.child == frame.child:
            _move_toward(values, edge.cell, discount * target, alpha)
            if edge.inner_cell != edge.cell:
                _move_toward(values, edge.inner_cell, discount * inner_target, alpha)


@inline
def _unwind(player: MaxqPlayer, state: int, last: Step, alpha: float) -> int:
    """Learn from the last action and each task that it ended. Returns the level that goes on."""
    graph, stack, depth = player.graph, player.stack, player.now.depth
    visit = player.trail[(player.now.steps - 1) & (TRAIL - 1)]
    visit.discount = player.rule.gamma * last.discount
    reward_cell = graph.status[visit.state, stack[depth - 1].child].cell
    _move_toward(player.values, reward_cell, last.reward, alpha)
    # A task that is done takes all below it off the stack.
    resumes = 0
    while not (last.terminated or graph.status[state, stack[resumes].child].done):
        resumes += 1
    for level in range(depth - 1, resumes - 1, -1):
        frame = stack[level]
        status = graph.status[state, frame.task]
        is_over = last.terminated or status.done
        if alpha > 0 and (is_over or graph.status[state, frame.child].done):
            _complete(player, frame, state, is_over, alpha)
        if status.is_goal or (last.terminated and level == 0):
            name = graph.nodes[frame.task].temperature
            player.temperatures[name] = cooled(player.temperatures[name], player.coolings[name])
    return resumes


@inline
def _descend(player: MaxqPlayer, level: int, state: int, port: Port) -> int:
    """Let the task at `level` call a child, and so on down to an action."""
    graph, now = player.graph, player.now
    child = player.stack[level].task
    while graph.nodes[child].action == NONE:
        task = graph.nodes[child]
        best = evaluate(graph, player.values, player.worth, player.merits, child, state)
        picked = explore(
            player.merits[task.first_edge : task.end_edge],
            best - task.first_edge,
            player.rule.epsilon,
            player.temperatures[task.temperature],
            port.exploration,
        )
        frame = player.stack[level]
        frame.task = child
        frame.edge = task.first_edge + picked
        frame.child = graph.edges[state, frame.edge].child
        frame.called_at = now.steps
        child = frame.child
        level += 1
    player.trail[now.steps & (TRAIL - 1)].state = state
    now.steps += 1
    now.depth = level
    return graph.nodes[child].action


@implements(begin, MaxqPlayer)
def _begin(player: MaxqPlayer, port: Port, member: int) -> None:
    player.ages[member] += 1
    player.now.steps = 0
    player.stack[0].task = len(player.graph.nodes) - 1
    open_episode(player.journal)


@implements(seat_of, MaxqPlayer)
def _seat_of(player: MaxqPlayer, member: int) -> tuple[float, int]:
    """The learning rate, and the steps after which the root interrupts its child."""
    rule, played = player.rule, player.ages[member] - 1
    patience = max(rule.interrupt - rule.hastening * played, 1) if rule.interrupt else 2**62
    return learning_rate(rule, played), patience


@implements(decide, MaxqPlayer)
def _decide(player: MaxqPlayer, seat: tuple[float, int], port: Port, last: Step) -> int:
    alpha, patience = seat
    state = tile_of(player.tiling, port.observation, 0)
    level = _unwind(player, state, last, alpha) if player.now.steps > 0 else 0
    if player.now.steps - player.stack[0].called_at >= patience:
        level = 0
    action = 0 if last.terminated else within_mask(_descend(player, level, state, port), port)
    if is_open(player.journal):
        note(player.journal, port.observation, port.mask, last, action)
    return action
