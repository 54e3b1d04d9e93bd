"""Networks as lists of links: the form in which they are bred and saved.

Nodes are numbered: the inputs from 0, then the bias, the outputs, and hidden nodes.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import fields, inline, view

# `innovation` is the historical mark by which NEAT aligns the links of two genomes.
LINK = fields(
    source=np.int32, target=np.int32, weight=np.float32, innovation=np.int32, enabled=np.bool_
)

Links = NDArray[Any]
Ints = NDArray[np.int64]


class Shape(NamedTuple):
    """What all the networks of a population have in common."""

    inputs: int
    outputs: int
    slope: float
    recurrent: bool


class Genomes(NamedTuple):
    """Many lists of links, end to end. List k is links[starts[k] : starts[k + 1]]."""

    links: Links
    starts: Ints

    def of(self, member: int) -> Links:
        return genome.py_func(self, member)  # type: ignore[attr-defined]


def new_links(sources: Any, targets: Any, weights: Any) -> Links:
    links = np.zeros(len(sources), LINK)
    links["source"] = sources
    links["target"] = targets
    links["weight"] = weights
    links["innovation"] = np.arange(len(links))
    links["enabled"] = True
    return links


def joined(lists: Sequence[Links]) -> Genomes:
    starts = np.cumsum([0, *map(len, lists)])
    return Genomes(np.concatenate([np.zeros(0, LINK), *lists], dtype=LINK), starts)


def layered(shape: Shape, hidden: int, direct: bool) -> Links:
    """One fully connected hidden layer, with weights of 0. `direct` adds links past it."""
    inputs_and_bias = range(shape.inputs + 1)
    outputs = range(shape.inputs + 1, first_hidden(shape))
    layer = range(outputs.stop, outputs.stop + hidden)
    feeds_outputs = [*(inputs_and_bias if direct else [shape.inputs]), *layer]
    pairs = [(source, target) for source in feeds_outputs for target in outputs]
    pairs += [(source, target) for source in inputs_and_bias for target in layer]
    sources, targets = np.array(pairs).T
    return new_links(sources, targets, 0)


@view
def genome(genomes: Genomes, member: int) -> Links:
    return genomes.links[genomes.starts[member] : genomes.starts[member + 1]]


@inline
def first_hidden(shape: Shape) -> int:
    return shape.inputs + 1 + shape.outputs


@inline
def number_nodes(links: Links, shape: Shape, numbers: Ints, nodes: Ints) -> int:
    """Number a network's outputs and hidden nodes from 0 without gaps, and count them.

    Fills numbers[node], and its inverse nodes[number]. Neither needs clearing between networks.
    Inputs and the bias get -1.
    """
    count = shape.outputs
    for output in range(count):
        nodes[output] = shape.inputs + 1 + output
        numbers[shape.inputs + 1 + output] = output
    for link in links:
        for node in (link.source, link.target):
            if node <= shape.inputs:
                numbers[node] = -1
            elif not (0 <= numbers[node] < count and nodes[numbers[node]] == node):
                numbers[node] = count
                nodes[count] = node
                count += 1
    return count
