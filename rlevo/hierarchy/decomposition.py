"""The MAXQ value function: Q(task, s, child) = V(child, s) + C(task, s, child)."""

import numpy as np
from numpy.typing import NDArray

from rlevo.hierarchy.graph import Graph
from rlevo.hierarchy.situations import NONE
from rlevo.jit import inline, kernel
from rlevo.td.exploration import CLOSED
from rlevo.td.table_player import Values


@inline
def _weigh(
    graph: Graph, values: Values, worth: Values, merits: Values, task: int, state: int
) -> int:
    best = NONE
    for index in range(graph.nodes[task].first_edge, graph.nodes[task].end_edge):
        edge = graph.edges[state, index]
        merits[index] = CLOSED
        if edge.child != NONE:
            merits[index] = worth[edge.child] + values[edge.inner_cell]
            if best == NONE or merits[index] > merits[best]:
                best = index
    edge = graph.edges[state, best]
    worth[task] = worth[edge.child] + values[edge.cell]
    return best


@inline
def evaluate(
    graph: Graph, values: Values, worth: Values, merits: Values, task: int, state: int
) -> int:
    """The best edge of a task that is not done, by the values that count its pseudo-rewards.

    For it and all below it, `worth` gets V by node, and `merits` gets those values by edge.
    """
    for node in range(task):
        if not graph.below[task, node]:
            continue
        if graph.nodes[node].action != NONE:
            worth[node] = values[graph.status[state, node].cell]
        elif not graph.status[state, node].done:
            _weigh(graph, values, worth, merits, node, state)
    return _weigh(graph, values, worth, merits, task, state)


def greedy_calls(graph: Graph, values: Values) -> NDArray[np.int64]:
    """By node and state: the node that it calls, or NONE where it is done."""
    calls = np.full(graph.status.shape[::-1], NONE)
    _write_calls(graph, values, np.zeros(len(graph.nodes)), np.zeros(graph.edges.shape[1]), calls)
    return calls


@kernel
def _write_calls(
    graph: Graph, values: Values, worth: Values, merits: Values, calls: NDArray[np.int64]
) -> None:
    for state in range(len(graph.status)):
        for node in range(len(graph.nodes)):
            if not graph.status[state, node].done:
                best = evaluate(graph, values, worth, merits, node, state)
                calls[node, state] = graph.edges[state, best].child
