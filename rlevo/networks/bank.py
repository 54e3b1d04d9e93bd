"""Networks as the rows of weights that the forward pass reads.

A network's nodes sit in blocks of 16, outputs first. A row holds the weights from one source into
one block. A bundle is the rows into one block whose sources are equally deep, so bundles in order
of depth compute the network. Time and memory follow the links, however sparse they are.

A frame holds the values of one pass: [bias | inputs | nodes | nodes a step ago | nodes' sums].
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import fields, inline, kernel, view
from rlevo.lanes import LANES, Floats, aligned_zeros
from rlevo.networks.links import Genomes, Ints, Shape

BIAS_AT = 0
INPUTS_AT = LANES

# A bundle `activates` its block if a later one reads a node that it completes, or it is the last.
BUNDLE = fields(
    first_row=np.uint32,
    end_row=np.uint32,
    block=np.uint32,
    activates=bool,
    serves=np.int64,
)
EXTENT = fields(
    first_bundle=np.int64,
    end_bundle=np.int64,
    inner_bundles=np.int64,
    first_row=np.int64,
    end_row=np.int64,
    nodes=np.int64,
    links=np.int64,
)


class Layout(NamedTuple):
    """Where the parts of a frame start."""

    values_at: int
    delayed_at: int
    sums_at: int
    width: int


class Bank(NamedTuple):
    """Decoded networks. Only nodes and links that can affect an output are in them."""

    shape: Shape
    layout: Layout
    extents: NDArray[Any]
    bundles: NDArray[Any]
    # Per row, as for a bundle: the `output_bit` of each output that depends on it.
    serves: Ints
    # Per row: the source's place in the frame. Per row and lane: the weight, and 1 for a link.
    sources: NDArray[np.uint32]
    weights: Floats
    linked: Floats
    # Per link of the genomes: its index in `weights`, or -1.
    homes: Ints


class Network(NamedTuple):
    """A view of one network in a bank."""

    shape: Shape
    layout: Layout
    nodes: int
    bundles: NDArray[Any]
    # How many of them, the last, have nodes for sources.
    inner_bundles: int
    serves: Ints
    sources: NDArray[np.uint32]
    weights: Floats
    linked: Floats


@inline
def output_bit(output: int) -> int:
    """Past 64 outputs some share a bit, which only lets fewer rows be skipped."""
    return 1 << (output & 63)


@view
def network_of(bank: Bank, member: int) -> Network:
    extent = bank.extents[member]
    return Network(
        bank.shape,
        bank.layout,
        extent.nodes,
        bank.bundles[extent.first_bundle : extent.end_bundle],
        extent.inner_bundles,
        bank.serves[extent.first_row : extent.end_row],
        bank.sources[extent.first_row : extent.end_row],
        bank.weights[extent.first_row * LANES : extent.end_row * LANES],
        bank.linked[extent.first_row * LANES : extent.end_row * LANES],
    )


def with_learned_weights(genomes: Genomes, bank: Bank) -> Genomes:
    links = genomes.links.copy()
    used = bank.homes >= 0
    links["weight"][used] = bank.weights[bank.homes[used]]
    return Genomes(links, genomes.starts)


@kernel
def count_readers(bank: Bank, value_of_input: Ints, readers: Ints, last_reader: Ints) -> None:
    """Add up, for each observed value, the networks in which it can affect an output."""
    for member in range(len(bank.extents)):
        for source in network_of(bank, member).sources:
            if 0 <= source - INPUTS_AT < bank.shape.inputs:
                value = value_of_input[source - INPUTS_AT]
                readers[value] += last_reader[value] != member
                last_reader[value] = member


def new_frames(bank: Bank, count: int) -> Floats:
    frames = aligned_zeros(count, bank.layout.width)
    frames[:, BIAS_AT] = 1
    return frames
