"""A hierarchy of machines as one table-driven controller.

Each call is replaced by a copy of the machine that it calls, so a node stands for a machine state
together with its call stack.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.descriptions import MAX_DEPTH, STOP, Act, Call, Choose, If, Machine, MachineState
from rlevo.errors import RlevoError, nearest
from rlevo.hierarchy.situations import NONE, Names, Situations, packed

MAX_NODES = 1000
# An episode starts as if this node had just acted.
START = 0

Nodes = NDArray[np.int32]
# The machine and state of each call, from the root; and last, those of the running machine.
Stack = tuple[tuple[Machine, str], ...]


class Controller(NamedTuple):
    # By state and node: the action, or NONE; and the next node, or NONE if the learner chooses.
    actions: Nodes
    onward: Nodes
    # The branches of node n are `first[n]` up to `first[n + 1]`.
    first: Nodes
    # By state and branch: the node that it leads to, or NONE where it may not be chosen.
    targets: Nodes
    names: Names


def controller(root: Machine, situations: Situations) -> Controller:
    nodes, states = _Nodes(root), len(situations)
    blank = np.full(states, NONE)
    actions, onward = [blank], [np.full(states, nodes.after((), root, None))]
    first, targets, names = [0, 0], [], [root.name]
    # The list grows while it is read.
    for *callers, (machine, name) in nodes.stacks:
        action = then = blank
        at = (tuple(callers), machine)
        match state := machine.states[name]:
            case Act():
                what = f"the action of {name!r} in the machine {machine.name!r}"
                action = situations.indices(state.action, situations.actions, what)
                then = np.full(states, nodes.after(*at, state.then))
            case If():
                ways = nodes.after(*at, state.then), nodes.after(*at, state.otherwise)
                then = np.where(situations.table(state.test), *ways)
            case Choose():
                for choice, test in state.states.items():
                    targets.append(np.where(situations.table(test), nodes.after(*at, choice), NONE))
        actions.append(action)
        onward.append(then)
        first.append(len(targets))
        names.append(" > ".join(each.name for each, _ in [*callers, (machine, name)]))
    tables = new_controller(actions, onward, names, first, targets)
    situations.refuse(_may_stall(tables), f"the machine {root.name!r} may never get to an action")
    return tables


def new_controller(
    actions: list, onward: list, names: list[str], first: list[int], targets: list
) -> Controller:
    """From a row of states for each node, or for each branch."""
    by_state = [
        np.array(rows, np.int32).reshape(len(rows), len(actions[0])).T.copy()
        for rows in (actions, onward, targets)
    ]
    first_branches = np.array(first, np.int32)
    return Controller(by_state[0], by_state[1], first_branches, by_state[2], packed(names))


class _Nodes:
    """Numbers the stacks as they are met."""

    def __init__(self, root: Machine) -> None:
        self.stacks: list[Stack] = []
        self._root = root
        self._numbers: dict[tuple[str, ...], int] = {}

    def after(self, callers: Stack, machine: Machine, name: str | None) -> int:
        """The node reached by going to `name`, or to the machine's start."""
        while name == STOP and callers:
            (machine, call), callers = callers[-1], callers[:-1]
            name = machine.states[call].then  # type: ignore[union-attr]
        if name is None or name == STOP:
            name = next(iter(machine.states), "")
        state = _state(machine, name)
        stack = (*callers, (machine, name))
        if len(stack) > MAX_DEPTH or len(self.stacks) >= MAX_NODES:
            raise RlevoError(
                f"the machine {self._root.name!r} calls itself, or passes the limit of "
                f"{MAX_NODES:,} states with its calls written out"
            )
        if isinstance(state, Call):
            return self.after(stack, state.machine, None)
        path = tuple(each for _, each in stack)
        if path not in self._numbers:
            self.stacks.append(stack)
            self._numbers[path] = len(self.stacks)
        return self._numbers[path]


def _state(machine: Machine, name: str) -> MachineState:
    if name not in machine.states:
        hint = nearest(name, [*machine.states, STOP])
        raise RlevoError(f"the machine {machine.name!r} has no state {name!r}. {hint}")
    return machine.states[name]


def _may_stall(tables: Controller) -> NDArray[np.bool_]:
    """By state: whether some node has a choice of nothing, or can go round without acting."""
    acts = tables.actions != NONE
    while True:
        gets_there = acts | np.take_along_axis(acts, tables.onward, axis=1)
        is_open = tables.targets != NONE
        is_safe = np.take_along_axis(acts, tables.targets, axis=1) | ~is_open
        for node in np.flatnonzero(tables.onward[0] == NONE):
            own = slice(tables.first[node], tables.first[node + 1])
            gets_there[:, node] = is_safe[:, own].all(axis=1) & is_open[:, own].any(axis=1)
        if (gets_there == acts).all():
            return ~acts.all(axis=1)
        acts = gets_there
