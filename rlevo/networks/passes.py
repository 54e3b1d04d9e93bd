"""The forward pass and backpropagation, through any topology."""

from typing import Any

import numpy as np

from rlevo.hints import short_range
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
from rlevo.networks.bank import Network, output_bit


@inline
def forget(network: Network, frame: Floats) -> None:
    """Clear a recurrent network's memory."""
    for block in short_range(0, network.nodes, LANES):
        store(frame, network.layout.values_at + block, splat(0))


@inline
def forward(network: Network, frame: Floats) -> None:
    """From the inputs in `frame`, fill in every node's sum and value."""
    start_forward(network, frame)
    for index in range(len(network.bundles)):
        forward_through(network, index, frame, True)


@inline
def start_forward(network: Network, frame: Floats) -> None:
    layout = network.layout
    for block in short_range(0, network.nodes, LANES):
        if network.shape.recurrent:
            store(frame, layout.delayed_at + block, load(frame, layout.values_at + block))
        store(frame, layout.sums_at + block, splat(0))
        store(frame, layout.values_at + block, splat(0.5))


@inline
def forward_through(network: Network, index: int, frame: Floats, activates: bool) -> None:
    """Add one bundle. Without `activates`, only the sums follow."""
    layout, bundle = network.layout, network.bundles[np.uint64(index)]
    row: Any = np.int64(bundle.first_row)
    sums = _add_row(network, frame, row, load(frame, layout.sums_at + bundle.block))
    if row + 1 < bundle.end_row:
        # A second sum, so that each addition need not wait for the one before.
        others = splat(0)
        while row + 2 < bundle.end_row:
            others = _add_row(network, frame, row + 1, others)
            sums = _add_row(network, frame, row + 2, sums)
            row += 2
        if row + 1 < bundle.end_row:
            others = _add_row(network, frame, row + 1, others)
        sums += others
    store(frame, layout.sums_at + bundle.block, sums)
    if activates and bundle.activates:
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
    start_backward(network, output, blame)
    for index in range(network.inner_bundles):
        backward_through(network, index, frame, output, blame)


@inline
def start_backward(network: Network, output: int, blame: Floats) -> None:
    for block in short_range(0, network.nodes, LANES):
        store(blame, block, one_hot(output - block, 1))


@inline
def backward_through(
    network: Network, index: int, frame: Floats, output: int, blame: Floats
) -> None:
    """Bundles are counted from the last."""
    bundle, bit = network.bundles[np.uint64(len(network.bundles) - 1 - index)], output_bit(output)
    if bundle.serves & bit:
        targets = load(blame, bundle.block)
        for row in short_range(bundle.first_row, bundle.end_row, 1):
            if network.serves[np.uint64(row)] & bit:
                _blame_source(network, frame, row, targets, blame)


@inline
def _blame_source(network: Network, frame: Floats, row: int, targets: Lanes, blame: Floats) -> None:
    source = network.sources[np.uint64(row)]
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
    bit = output_bit(output)
    for index in range(len(network.bundles)):
        bundle = network.bundles[index]
        if not bundle.serves & bit:
            continue
        targets = load(blame, bundle.block) * splat(factor)
        for row in short_range(bundle.first_row, bundle.end_row, 1):
            start = row * LANES
            source = load_one(frame, network.sources[np.uint64(row)])
            gradient = source * load(network.linked, start)
            store(into, start, multiply_add(gradient, targets, load(into, start)))
