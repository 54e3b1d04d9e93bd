"""Between learned values and policy files."""

import numpy as np

from rlevo.hierarchy.controller import START, Controller, new_controller
from rlevo.hierarchy.decomposition import greedy_calls
from rlevo.hierarchy.files import DONE, ActingNode, CallingTask, MachineFile, TaskGraphFile
from rlevo.hierarchy.graph import Graph, blank_graph
from rlevo.hierarchy.situations import NONE, unpacked
from rlevo.store.policies import Coding
from rlevo.td.table_player import Values


def machine_file(tables: Controller, values: Values, coding: Coding, actions: int) -> MachineFile:
    """Only the nodes that act are kept."""
    acts, onward = tables.actions != NONE, tables.onward.copy()
    merits = np.where(tables.targets != NONE, values, -np.inf)
    for node in np.flatnonzero(onward[0] == NONE):
        first, end = tables.first[node : node + 2]
        best = first + merits[:, first:end].argmax(axis=1)
        onward[:, node] = tables.targets[np.arange(len(best)), best]
    while not (arrived := np.take_along_axis(acts, onward, axis=1)).all():
        onward = np.where(arrived, onward, np.take_along_axis(onward, onward, axis=1))
    then = (acts[0].cumsum() - 1)[onward]
    nodes = [
        ActingNode(
            name=unpacked(tables.names)[node],
            action=tables.actions[:, node].tolist(),
            then=then[:, node].tolist(),
        )
        for node in np.flatnonzero(acts[0])
    ]
    return MachineFile(coding=coding, actions=actions, start=then[:, START].tolist(), nodes=nodes)


def read_machine(file: MachineFile) -> Controller:
    onward = [file.start, *(node.then for node in file.nodes)]
    return new_controller(
        actions=[[NONE] * len(file.start), *(node.action for node in file.nodes)],
        onward=list(np.array(onward) + START + 1),
        names=["", *(node.name for node in file.nodes)],
        first=[0] * (len(onward) + 1),
        targets=[],
    )


def task_graph_file(
    graph: Graph, values: Values, coding: Coding, actions: int, interrupts: bool
) -> TaskGraphFile:
    is_task = graph.nodes["action"] == NONE
    numbers = np.where(is_task, actions + is_task.cumsum() - 1, graph.nodes["action"])
    calls = greedy_calls(graph, values)
    calls = np.where(calls == NONE, DONE, numbers[calls])
    tasks = [
        CallingTask(name=unpacked(graph.names)[node], calls=calls[node].tolist())
        for node in np.flatnonzero(is_task)
    ]
    return TaskGraphFile(coding=coding, actions=actions, tasks=tasks, interrupts=interrupts)


def read_task_graph(file: TaskGraphFile) -> Graph:
    """Each task has one edge, so nothing needs a value."""
    calls = np.array([task.calls for task in file.tasks]).T
    names = [task.name for task in file.tasks]
    graph = blank_graph(len(calls), list(range(file.actions)), [1] * len(names), names)
    graph.edges["child"] = calls
    graph.status["done"][:, file.actions :] = calls == DONE
    return graph
