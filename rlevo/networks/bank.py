"""Decodes lists of links into the rows of weights that the forward pass reads.

A network's nodes sit in blocks of 16, outputs first. A row holds the weights from one source into
one block. A bundle is the rows into one block whose sources are equally deep, so bundles in order
of depth compute the network. Time and memory follow the links, however sparse they are.

A frame holds the values of one pass: [bias | inputs | nodes | nodes a step ago | nodes' sums].
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import allocating_kernel, fields, kernel, subroutine, view
from rlevo.lanes import LANES, Floats, aligned_zeros, padded
from rlevo.networks.links import Genomes, Ints, Links, Shape, first_hidden, genome, number_nodes

BIAS_AT = 0
INPUTS_AT = LANES

_BUNDLE = fields(first_row=np.uint32, end_row=np.uint32, block=np.uint32, from_nodes=np.bool_)
_EXTENT = fields(
    first_bundle=np.int64,
    end_bundle=np.int64,
    first_row=np.int64,
    end_row=np.int64,
    nodes=np.int64,
    links=np.int64,
)
# Where a link goes: its source's depth and place in the frame, and its target's place.
_PLACE = fields(member=np.int32, depth=np.int32, source=np.int32, target=np.int32)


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
    sources: NDArray[np.uint32]
    weights: Floats
    linked: Floats


@view
def network_of(bank: Bank, member: int) -> Network:
    extent = bank.extents[member]
    return Network(
        bank.shape,
        bank.layout,
        extent.nodes,
        bank.bundles[extent.first_bundle : extent.end_bundle],
        bank.sources[extent.first_row : extent.end_row],
        bank.weights[extent.first_row * LANES : extent.end_row * LANES],
        bank.linked[extent.first_row * LANES : extent.end_row * LANES],
    )


def decode(genomes: Genomes, shape: Shape) -> Bank:
    links = genomes.links
    extents = np.zeros(len(genomes.starts) - 1, _EXTENT)
    places = np.empty(len(links), _PLACE)
    ranks = np.empty(len(links), np.int64)
    values_at = INPUTS_AT + padded(shape.inputs)
    span = padded(_place_links(genomes, shape, values_at, extents, places, ranks))
    layout = Layout(values_at, values_at + span, values_at + 2 * span, values_at + 3 * span)
    # Links that are left out have the rank -1.
    order = ranks.argsort()[np.count_nonzero(ranks < 0) :]
    bundles = np.empty(len(order), _BUNDLE)
    sources = np.empty(len(order), np.uint32)
    homes = np.full(len(links), -1)
    delay = span if shape.recurrent else 0
    rows = _form_rows(places, order, values_at, delay, extents, bundles, sources, homes)
    weights, linked = aligned_zeros(2, rows * LANES)
    used = homes[order]
    weights[used] = links["weight"][order]
    linked[used] = 1
    return Bank(shape, layout, extents, bundles, sources, weights, linked, homes)


def with_learned_weights(genomes: Genomes, bank: Bank) -> Genomes:
    links = genomes.links.copy()
    used = bank.homes >= 0
    links["weight"][used] = bank.weights[bank.homes[used]]
    return Genomes(links, genomes.starts)


def inputs_read(bank: Bank) -> NDArray[np.bool_]:
    """By network and input: whether it can affect an output."""
    rows = bank.extents["end_row"] - bank.extents["first_row"]
    is_read = np.zeros((len(rows), bank.layout.sums_at), np.bool_)
    is_read[np.arange(len(rows)).repeat(rows), bank.sources[: rows.sum()]] = True
    return is_read[:, INPUTS_AT : INPUTS_AT + bank.shape.inputs]


def new_frames(bank: Bank, count: int) -> Floats:
    frames = aligned_zeros(count, bank.layout.width)
    frames[:, BIAS_AT] = 1
    return frames


@allocating_kernel
def _place_links(
    genomes: Genomes, shape: Shape, values_at: int, extents: Any, places: Any, ranks: Ints
) -> int:
    """Place every link, and rank it by (network, depth, block, source). Returns the most nodes."""
    node_limit = first_hidden(shape)
    for link in genomes.links:
        node_limit = max(node_limit, link.source + 1, link.target + 1)
    numbers = np.empty(node_limit, np.int64)
    nodes = np.empty(node_limit, np.int64)
    most_nodes = 0
    for member in range(len(extents)):
        links = genome(genomes, member)
        count = number_nodes(links, shape, numbers, nodes)
        slots, depths, extents[member].nodes = _walk_from_outputs(links, shape, numbers, count)
        most_nodes = max(most_nodes, extents[member].nodes)
        for index in range(len(links)):
            link = links[index]
            place = places[genomes.starts[member] + index]
            place.member = member
            place.target = slots[numbers[link.target]] if link.enabled else -1
            place.depth = 0
            if link.source > shape.inputs:
                place.source = values_at + slots[numbers[link.source]]
                place.depth = 0 if shape.recurrent else depths[numbers[link.source]]
            else:
                place.source = BIAS_AT if link.source == shape.inputs else INPUTS_AT + link.source
    for index in range(len(places)):
        place = places[index]
        level = place.member * (most_nodes + 1) + place.depth
        bundle = level * (most_nodes // LANES + 1) + place.target // LANES
        ranks[index] = bundle * (values_at + most_nodes) + place.source if place.target >= 0 else -1
    return most_nodes


@subroutine
def _walk_from_outputs(
    links: Links, shape: Shape, numbers: Ints, count: int
) -> tuple[Ints, Ints, int]:
    """Depth first, against the links. Per node: its slot (-1 if it reaches no output) and its
    depth. Then the number of slots."""
    scratch = np.empty(4 * count + len(links), np.int64)
    slots = scratch[:count]
    depths = scratch[count : 2 * count]
    path = scratch[2 * count : 3 * count]
    # The enabled links into each node, as a linked list.
    first_in = scratch[3 * count : 4 * count]
    next_in = scratch[4 * count :]
    for node in range(count):
        slots[node] = node if node < shape.outputs else -1
        depths[node] = 0
        first_in[node] = -1
    for index in range(len(links)):
        if links[index].enabled and links[index].source > shape.inputs:
            target = numbers[links[index].target]
            next_in[index] = first_in[target]
            first_in[target] = index
    used = shape.outputs
    for output in range(shape.outputs):
        depths[output] = max(depths[output], 1)
        path[0] = output
        length = 1
        while length:
            node = path[length - 1]
            if first_in[node] < 0:
                length -= 1
                continue
            source = numbers[links[first_in[node]].source]
            if depths[source]:
                depths[node] = max(depths[node], depths[source] + 1)
                first_in[node] = next_in[first_in[node]]
                continue
            depths[source] = 1
            path[length] = source
            length += 1
            if slots[source] < 0:
                slots[source] = used
                used += 1
    return slots, depths, used


@kernel
def _form_rows(
    places: Any,
    order: Ints,
    values_at: int,
    delay: int,
    extents: Any,
    bundles: Any,
    sources: Any,
    homes: Ints,
) -> int:
    """Gather the links, in the order of their ranks, into rows and bundles. Returns the rows."""
    rows = bundle_count = 0
    member = depth = block = source = -1
    for index in order:
        place = places[index]
        extent = extents[place.member]
        if place.member != member:
            member = place.member
            extent.first_bundle = bundle_count
            extent.first_row = rows
            depth = -1
        if place.depth != depth or place.target // LANES != block:
            depth = place.depth
            block = place.target // LANES
            bundles[bundle_count].first_row = rows - extent.first_row
            bundles[bundle_count].block = block * LANES
            bundles[bundle_count].from_nodes = depth > 0
            bundle_count += 1
            source = -1
        if place.source != source:
            source = place.source
            sources[rows] = source + delay if source >= values_at else source
            rows += 1
        homes[index] = (rows - 1) * LANES + place.target % LANES
        bundles[bundle_count - 1].end_row = rows - extent.first_row
        extent.end_bundle = bundle_count
        extent.end_row = rows
        extent.links += 1
    return rows
