"""The forward pass and backpropagation, through any topology."""

from typing import Any

import numpy as np

from rlevo.jit import inline
from rlevo.lanes import (
    LANES,
    Floats,
    Lanes,
    load,
    load_one,
    multiply_add,
    one_hot,
    sigmoid,
    splat,
    store,
    total,
)
from rlevo.networks.bank import Network


@inline
def forget(network: Network, frame: Floats) -> None:
    """Clear a recurrent network's memory."""
    for block in range(0, network.nodes, LANES):
        store(frame, network.layout.values_at + block, splat(0))


@inline
def forward(network: Network, frame: Floats) -> None:
    """From the inputs in `frame`, fill in every node's sum and value."""
    layout = network.layout
    for block in range(0, network.nodes, LANES):
        if network.shape.recurrent:
            store(frame, layout.delayed_at + block, load(frame, layout.values_at + block))
        store(frame, layout.sums_at + block, splat(0))
        store(frame, layout.values_at + block, splat(0.5))
    for index in range(len(network.bundles)):
        bundle = network.bundles[index]
        # Two sums, so that each addition need not wait for the one before.
        even = load(frame, layout.sums_at + bundle.block)
        odd = splat(0)
        row: Any = np.int64(bundle.first_row)
        while row + 1 < bundle.end_row:
            even = _add_row(network, frame, row, even)
            odd = _add_row(network, frame, row + 1, odd)
            row += 2
        if row < bundle.end_row:
            even = _add_row(network, frame, row, even)
        sums = even + odd
        store(frame, layout.sums_at + bundle.block, sums)
        if bundle.activates:
            store(frame, layout.values_at + bundle.block, sigmoid(sums, network.shape.slope))


@inline
def _add_row(network: Network, frame: Floats, row: int, sums: Lanes) -> Lanes:
    source = load_one(frame, network.sources[np.uint64(row)])
    return multiply_add(source, load(network.weights, row * LANES), sums)


@inline
def derivative(network: Network, value: float) -> Any:
    """Of a node's value with respect to its sum."""
    return np.float32(network.shape.slope) * value * (np.float32(1) - value)


@inline
def backward(network: Network, frame: Floats, output: int, blame: Floats) -> None:
    """Fill `blame` with the derivative of an output's sum with respect to each node's sum.

    `frame` holds a forward pass of a feed-forward network.
    """
    for block in range(0, network.nodes, LANES):
        store(blame, block, one_hot(output - block, 1))
    for index in range(np.int64(network.reach[np.uint64(output)]) - 1, -1, -1):
        bundle = network.bundles[np.uint64(index)]
        if not bundle.from_nodes:
            break
        targets = load(blame, bundle.block)
        for row in range(np.uint64(bundle.first_row), np.uint64(bundle.end_row)):
            source = network.sources[row]
            share = total(load(network.weights, row * LANES) * targets)
            share *= derivative(network, frame[source])
            node = source - network.layout.values_at
            block = node & -LANES
            store(blame, block, load(blame, block) + one_hot(node - block, share))


@inline
def add_gradient(
    network: Network, frame: Floats, output: int, blame: Floats, factor: float, into: Floats
) -> None:
    """After `backward`: add `factor` times the gradient of the output's sum to `into`."""
    for index in range(network.reach[np.uint64(output)]):
        bundle = network.bundles[index]
        targets = load(blame, bundle.block) * splat(factor)
        for row in range(np.uint64(bundle.first_row), np.uint64(bundle.end_row)):
            start = row * LANES
            gradient = load_one(frame, network.sources[row]) * load(network.linked, start)
            store(into, start, multiply_add(gradient, targets, load(into, start)))
