"""The errors of many networks that differ only in their weights.

They are the networks of `rlevo.networks`, whose own pass gives a vector lane to each node. These
have five nodes or so, and there are hundreds, so here each network gets a lane.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import inline
from rlevo.lanes import (
    LANES,
    Floats,
    Lanes,
    aligned_zeros,
    load,
    multiply_add,
    sigmoid,
    splat,
    store,
)
from rlevo.networks.links import Links, Shape, first_hidden, layered, new_links

# Networks that are run together: enough to keep the processor busy while each waits for itself.
GROUP = 4 * LANES


class Flock(NamedTuple):
    shape: Shape
    # By case.
    inputs: Floats
    targets: Floats
    # Per hidden node, and then for the output: where its links start. Per link: its source's row.
    starts: NDArray[np.int64]
    sources: NDArray[np.int64]
    # Scratch, in rows of GROUP: per link; and per input, bias, output and hidden node.
    weights: Floats
    values: Floats
    next_values: Floats


def topology(shape: Shape, hidden: int) -> Links:
    """One hidden layer and one output. The links into each node lie together, the output's last.

    In a recurrent network the hidden nodes also feed each other. Their links take a step, so the
    inputs feed the output directly as well.
    """
    links = layered(shape, hidden, direct=shape.recurrent)
    pairs = list(zip(links["target"].tolist(), links["source"].tolist(), strict=True))
    layer = range(first_hidden(shape), first_hidden(shape) + hidden)
    pairs += [(target, source) for target in layer for source in layer if shape.recurrent]
    targets, sources = np.array(sorted(pairs, key=lambda pair: (-pair[0], pair[1]))).T
    return new_links(sources, targets, 0)


def new_flock(
    shape: Shape, hidden: int, inputs: NDArray[np.floating], targets: NDArray[np.floating]
) -> Flock:
    links = topology(shape, hidden)
    values, next_values = aligned_zeros(2, (first_hidden(shape) + hidden) * GROUP)
    values[shape.inputs * GROUP :][:GROUP] = 1
    return Flock(
        shape,
        inputs.astype(np.float32),
        targets.astype(np.float32),
        np.flatnonzero(np.diff(links["target"], prepend=-1, append=-1)),
        links["source"].astype(np.int64) * GROUP,
        aligned_zeros(len(links) * GROUP),
        values,
        next_values,
    )


@inline
def _forward(flock: Flock, into: Floats) -> None:
    row = len(flock.values)
    for node in range(len(flock.starts) - 1):
        row -= GROUP
        # A sum for each vector of the group, so that none waits for another.
        first = second = third = fourth = splat(0)
        for link in range(np.uint64(flock.starts[node]), np.uint64(flock.starts[node + 1])):
            first = _add_link(flock, link, 0, first)
            second = _add_link(flock, link, LANES, second)
            third = _add_link(flock, link, 2 * LANES, third)
            fourth = _add_link(flock, link, 3 * LANES, fourth)
        store(into, row, sigmoid(first, flock.shape.slope))
        store(into, row + LANES, sigmoid(second, flock.shape.slope))
        store(into, row + 2 * LANES, sigmoid(third, flock.shape.slope))
        store(into, row + 3 * LANES, sigmoid(fourth, flock.shape.slope))


@inline
def _add_link(flock: Flock, link: int, lane: int, sums: Lanes) -> Lanes:
    source = load(flock.values, flock.sources[link] + lane)
    return multiply_add(source, load(flock.weights, np.int64(link) * GROUP + lane), sums)


@inline
def _run_cases(flock: Flock, errors: Floats) -> None:
    """Each network's summed squared error."""
    output_at = (flock.shape.inputs + 1) * GROUP
    for at in range(output_at, len(flock.values), LANES):
        store(flock.values, at, splat(0))
    for lane in range(0, GROUP, LANES):
        store(errors, lane, splat(0))
    for case in range(len(flock.targets)):
        for index in range(flock.shape.inputs):
            for lane in range(0, GROUP, LANES):
                store(flock.values, index * GROUP + lane, splat(flock.inputs[case, index]))
        if flock.shape.recurrent:
            _forward(flock, flock.next_values)
            for at in range(output_at, len(flock.values), LANES):
                store(flock.values, at, load(flock.next_values, at))
        else:
            _forward(flock, flock.values)
        for lane in range(0, GROUP, LANES):
            miss = load(flock.values, output_at + lane) - splat(flock.targets[case])
            store(errors, lane, multiply_add(miss, miss, load(errors, lane)))


@inline
def squared_errors(flock: Flock, genomes: Floats, errors: Floats) -> None:
    """Summed over the cases, for each row of `genomes`. Their number is a multiple of GROUP."""
    for first in range(0, len(genomes), GROUP):
        for member in range(GROUP):
            genome = genomes[first + member]
            for link in range(len(flock.sources)):
                flock.weights[np.uint64(link * GROUP + member)] = genome[link]
        _run_cases(flock, errors[first : first + GROUP])
