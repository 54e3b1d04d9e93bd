"""A task graph as tables. Its nodes are the primitives, and then the tasks, children first."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.descriptions import Child, Sees, Task
from rlevo.errors import RlevoError
from rlevo.hierarchy.situations import NONE, Names, Situations, packed
from rlevo.jit import fields

# The cell of every value that is not stored. It stays 0.
ZERO = 0

# A task has no action. Tasks of one name have one `temperature`, which is an index.
NODE = fields(action=np.int32, first_edge=np.int32, end_edge=np.int32, temperature=np.int32)
# A primitive is always done, and has the `cell` of its mean reward.
STATUS = fields(pseudo_reward=np.float64, cell=np.int32, done=np.bool_, is_goal=np.bool_)
# The node called, or NONE if that is done already; the cell of the completion value C; and that
# of the one which counts pseudo-rewards, which is the same cell if the task has none.
EDGE = fields(child=np.int32, cell=np.int32, inner_cell=np.int32)


class Graph(NamedTuple):
    nodes: NDArray[Any]
    # By state and node, and by state and edge.
    status: NDArray[Any]
    edges: NDArray[Any]
    # By task and node: whether the task can lead to it.
    below: NDArray[np.bool_]
    names: Names
    # How many there are, with ZERO.
    cells: int


def blank_graph(states: int, actions: list[int], edge_counts: list[int], names: list[str]) -> Graph:
    """Primitives with these actions, and tasks with so many edges, that call and store nothing."""
    leaves = len(actions)
    nodes = np.zeros(leaves + len(edge_counts), NODE)
    nodes["action"] = actions + [NONE] * len(edge_counts)
    nodes["end_edge"][leaves:] = np.cumsum(edge_counts)
    nodes["first_edge"][leaves:] = nodes["end_edge"][leaves:] - edge_counts
    status = np.zeros((states, len(nodes)), STATUS)
    status["done"][:, :leaves] = True
    edges = np.zeros((states, sum(edge_counts)), EDGE)
    below = np.zeros((len(nodes), len(nodes)), np.bool_)
    return Graph(nodes, status, edges, below, packed([""] * leaves + names), ZERO + 1)


def graph(root: Task, situations: Situations, abstraction: bool) -> Graph:
    return _Builder(root, situations, abstraction).build()


class _Builder:
    def __init__(self, root: Task, situations: Situations, abstraction: bool) -> None:
        self.situations = situations
        self.abstraction = abstraction
        self.leaves, self.tasks = root.parts()
        self.names = root.task_names()
        self.numbers = {node: number for number, node in enumerate([*self.leaves, *self.tasks])}
        self.cells = ZERO + 1
        self.graph = blank_graph(
            len(situations),
            [leaf.action for leaf in self.leaves],
            [len(task.children) for task in self.tasks],
            [f"{task.name} {task.argument}".strip() for task in self.tasks],
        )

    def build(self) -> Graph:
        for leaf in self.leaves:
            self.situations.indices(leaf.action, self.situations.actions, "a primitive's action")
            self.graph.status["cell"][:, self.numbers[leaf]] = self._new_cells(leaf.sees)
        for task in self.tasks:
            self.graph.nodes["temperature"][self.numbers[task]] = self.names.index(task.name)
            self._add_ending(task)
            self._add_children(task)
        self.situations.refuse(self.graph.status["done"][:, -1], "the root task is done")
        return self.graph._replace(cells=self.cells)

    def _new_cells(self, sees: Sees | None) -> NDArray[np.int64]:
        if not self.abstraction:
            groups = np.arange(len(self.situations))
        elif sees is None:
            return np.full(len(self.situations), ZERO)
        else:
            groups = self.situations.groups(sees)
        first, self.cells = self.cells, self.cells + int(groups.max()) + 1
        return first + groups

    def _add_ending(self, task: Task) -> None:
        status = self.graph.status[:, self.numbers[task]]
        done = status["done"] = self.situations.table(task.done)
        if task.pseudo_reward:
            status["pseudo_reward"] = np.where(
                done, self.situations.table(task.pseudo_reward, float), 0
            )
        rewards = status["pseudo_reward"]
        self.situations.refuse(~np.isfinite(rewards), f"{task.name!r} has no finite pseudo-reward")
        status["is_goal"] = done & (rewards == rewards[done].max(initial=-np.inf))

    def _add_children(self, task: Task) -> None:
        number = self.numbers[task]
        node = self.graph.nodes[number]
        edges = self.graph.edges[:, node["first_edge"] : node["end_edge"]]
        for child, edge in zip(task.children, edges.T, strict=True):
            edge["child"] = self._called(task, child)
            edge["cell"] = edge["inner_cell"] = self._new_cells(child.sees)
            if task.pseudo_reward and child.sees is None:
                raise RlevoError(f"{task.name!r} has pseudo-rewards, so each child needs `sees`")
            if task.pseudo_reward:
                edge["inner_cell"] = self._new_cells(child.sees)
            for called in map(self.numbers.__getitem__, child.nodes):
                self.graph.below[number] |= self.graph.below[called]
                self.graph.below[number, called] = True
        is_stuck = (edges["child"] == NONE).all(axis=1) & ~self.graph.status["done"][:, number]
        self.situations.refuse(is_stuck, f"{task.name!r} is not done, and has no child to call")

    def _called(self, task: Task, child: Child) -> NDArray[np.int64]:
        picks = self.situations.indices(child.pick, len(child.nodes), f"a pick of {task.name!r}")
        called = np.array([self.numbers[each] for each in child.nodes])[picks]
        is_done = self.graph.status["done"][np.arange(len(called)), called]
        return np.where(is_done & (called >= len(self.leaves)), NONE, called)
