"""The policy files of hierarchies. Every choice in them is made, so they hold no values.

Each list of numbers has one for every state: every observation, the last value changing fastest.
"""

import math
from typing import Literal, Self

from pydantic import Field, model_validator

from rlevo.settings import Table
from rlevo.store.policies import Coding, PolicyFile

DONE = -1
MAX_ACTIONS = 500


class HierarchyFile(PolicyFile):
    coding: Coding
    actions: int = Field(ge=1, le=MAX_ACTIONS)

    def check(self, numbers: list[int], low: int, end: int, what: str) -> None:
        if not self.coding.bins:
            raise ValueError("the coding needs 'bins'")
        states = math.prod(self.coding.bins)
        if len(numbers) != states or min(numbers) < low or max(numbers) >= end:
            raise ValueError(f"{what} must be {states} numbers from {low} to {end - 1}")


class ActingNode(Table):
    name: str
    action: list[int]
    # The node that acts next, by the state that the action led to.
    then: list[int]


class MachineFile(HierarchyFile):
    kind: Literal["machine"] = "machine"
    start: list[int]
    nodes: list[ActingNode]

    @model_validator(mode="after")
    def _is_a_machine(self) -> Self:
        self.check(self.start, 0, len(self.nodes), "'start'")
        for node in self.nodes:
            self.check(node.action, 0, self.actions, f"'action' of {node.name!r}")
            self.check(node.then, 0, len(self.nodes), f"'then' of {node.name!r}")
        return self


class CallingTask(Table):
    name: str
    # An action; or an earlier task, numbered on from the actions; or -1 where this one is done.
    calls: list[int]


class TaskGraphFile(HierarchyFile):
    kind: Literal["task-graph"] = "task-graph"
    # The root is last.
    tasks: list[CallingTask] = Field(min_length=1)
    # Whether the root chooses again at every step.
    interrupts: bool

    @model_validator(mode="after")
    def _is_a_graph(self) -> Self:
        for number, task in enumerate(self.tasks, self.actions):
            lowest = 0 if task is self.tasks[-1] else DONE
            self.check(task.calls, lowest, number, f"'calls' of {task.name!r}")
            for state, call in enumerate(task.calls):
                if call >= self.actions and self.tasks[call - self.actions].calls[state] == DONE:
                    raise ValueError(f"{task.name!r} calls a task that is done, in state {state}")
        return self
