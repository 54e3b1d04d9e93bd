"""From lists of links to a bank."""

from typing import Any

import numpy as np

from rlevo.jit import allocating_kernel, fields, inline, kernel, subroutine
from rlevo.lanes import LANES, aligned_zeros, padded
from rlevo.networks.bank import BIAS_AT, BUNDLE, EXTENT, INPUTS_AT, Bank, Layout, output_bit
from rlevo.networks.links import Genomes, Ints, Links, Shape, first_hidden, genome, number_nodes

# Where a link goes: its source's depth and place in the frame, and its target's place.
# It is `awaited` if it is among the last into a node that feeds others.
_PLACE = fields(member=np.int32, depth=np.int32, source=np.int32, target=np.int32, awaited=bool)
# A slot of -1 marks a node that reaches no output. `path` is the stack of a depth-first walk.
_NODE = fields(slot=np.int64, depth=np.int64, feeds=bool, first_in=np.int64, path=np.int64)


def decode(genomes: Genomes, shape: Shape) -> Bank:
    links = genomes.links
    extents = np.zeros(len(genomes.starts) - 1, EXTENT)
    places = np.empty(len(links), _PLACE)
    values_at = INPUTS_AT + padded(shape.inputs)
    most_nodes, order = _place_links(genomes, shape, values_at, extents, places)
    span = padded(most_nodes)
    bank = Bank(
        shape,
        Layout(values_at, values_at + span, values_at + 2 * span, values_at + 3 * span),
        extents,
        bundles=np.empty(len(order), BUNDLE),
        serves=np.zeros(len(order), np.int64),
        sources=np.empty(len(order), np.uint32),
        weights=np.empty(0, np.float32),
        linked=np.empty(0, np.float32),
        homes=np.full(len(links), -1),
    )
    rows = _form_rows(bank, places, order, np.full(span // LANES, -1))
    weights, linked = aligned_zeros(2, rows * LANES)
    bank = bank._replace(weights=weights, linked=linked)
    _fill_rows(bank, links, places, order, np.empty(span, np.int64))
    return bank


@allocating_kernel
def _place_links(
    genomes: Genomes, shape: Shape, values_at: int, extents: Any, places: Any
) -> tuple[int, Ints]:
    """Returns the most nodes, and the used links in order of (network, depth, block, source)."""
    node_limit = first_hidden(shape)
    for link in genomes.links:
        node_limit = max(node_limit, link.source + 1, link.target + 1)
    numbers = np.empty(node_limit, np.int64)
    names = np.empty(node_limit, np.int64)
    nodes = np.empty(node_limit, _NODE)
    next_in = np.empty(len(places), np.int64)
    most_nodes = 0
    for member in range(len(extents)):
        links = genome(genomes, member)
        count = number_nodes(links, shape, numbers, names)
        extents[member].nodes = _walk_from_outputs(links, shape, numbers, nodes[:count], next_in)
        most_nodes = max(most_nodes, extents[member].nodes)
        for index in range(len(links)):
            place = places[genomes.starts[member] + index]
            place.member = member
            _place(links[index], shape, values_at, numbers, nodes, place)
    order = np.flatnonzero(places.target >= 0).view(np.uint64)
    order = _sorted_by(places.source, values_at + most_nodes, order)
    if most_nodes > LANES:
        order = _sorted_by(places.target // LANES, most_nodes, order)
    order = _sorted_by(places.depth, most_nodes + 1, order)
    return most_nodes, _sorted_by(places.member, len(extents), order).view(np.int64)


@subroutine
def _sorted_by(keys: Any, limit: int, order: Any) -> Any:
    """A stable counting sort by keys below `limit`. A general sort takes several times as long."""
    starts = np.zeros(limit + 1, np.uint32)
    for index in order:
        starts[np.uint32(keys[index] + 1)] += 1
    for key in range(limit):
        starts[key + 1] += starts[key]
    ordered = np.empty_like(order)
    for index in order:
        bucket = np.uint32(keys[index])
        ordered[starts[bucket]] = index
        starts[bucket] += 1
    return ordered


@inline
def _place(link: Any, shape: Shape, values_at: int, numbers: Ints, nodes: Any, place: Any) -> None:
    target = nodes[numbers[link.target]]
    place.target = target.slot if link.enabled else -1
    place.depth = 0
    if link.source > shape.inputs:
        source = nodes[numbers[link.source]]
        place.source = values_at + source.slot
        place.depth = 0 if shape.recurrent else source.depth
    else:
        place.source = BIAS_AT if link.source == shape.inputs else INPUTS_AT + link.source
    place.awaited = target.feeds and place.depth == target.depth - 1


@inline
def _walk_from_outputs(links: Links, shape: Shape, numbers: Ints, nodes: Any, next_in: Ints) -> int:
    """Depth first, against the links, giving nodes their slots and depths. Counts the slots."""
    for number in range(len(nodes)):
        nodes[number].slot = number if number < shape.outputs else -1
        nodes[number].depth = 0
        nodes[number].feeds = False
        nodes[number].first_in = -1
    for index in range(len(links)):
        if links[index].enabled and links[index].source > shape.inputs:
            target = nodes[numbers[links[index].target]]
            next_in[index] = target.first_in
            target.first_in = index
    slots = shape.outputs
    for output in range(shape.outputs):
        nodes[output].depth = max(nodes[output].depth, 1)
        nodes[0].path = output
        length = 1
        while length:
            node = nodes[nodes[length - 1].path]
            if node.first_in < 0:
                length -= 1
                continue
            number = numbers[links[node.first_in].source]
            source = nodes[number]
            source.feeds = True
            if source.depth:
                node.depth = max(node.depth, source.depth + 1)
                node.first_in = next_in[node.first_in]
                continue
            source.depth = 1
            nodes[length].path = number
            length += 1
            if source.slot < 0:
                source.slot = slots
                slots += 1
    return slots


@kernel
def _form_rows(bank: Bank, places: Any, order: Ints, droppable: Ints) -> int:
    """Gather the links, in their order, into rows and bundles. Counts the rows.

    `droppable` holds, per block, the latest bundle if no link of it is awaited.
    """
    layout = bank.layout
    delay = layout.delayed_at - layout.values_at if bank.shape.recurrent else 0
    rows = bundles = 0
    member = depth = block = source = -1
    for index in order:
        place = places[index]
        extent = bank.extents[place.member]
        if place.member != member:
            member, depth = place.member, -1
            extent.first_bundle = bundles
            extent.first_row = rows
        if place.depth != depth or place.target // LANES != block:
            depth, block, source = place.depth, place.target // LANES, -1
            if droppable[block] >= extent.first_bundle:
                bank.bundles[droppable[block]].activates = False
            droppable[block] = bundles
            _open(bank.bundles[bundles], rows - extent.first_row, block)
            extent.inner_bundles += depth > 0
            bundles += 1
        if place.source != source:
            source = place.source
            bank.sources[rows] = source + delay if source >= layout.values_at else source
            rows += 1
        if place.awaited:
            droppable[block] = -1
        bank.homes[index] = (rows - 1) * LANES + place.target % LANES
        bank.bundles[bundles - 1].end_row = rows - extent.first_row
        extent.end_bundle = bundles
        extent.end_row = rows
        extent.links += 1
    return rows


@inline
def _open(bundle: Any, first_row: int, block: int) -> None:
    bundle.first_row = first_row
    bundle.block = block * LANES
    bundle.activates = True
    bundle.serves = 0


@kernel
def _fill_rows(bank: Bank, links: Links, places: Any, order: Ints, served: Ints) -> None:
    """From the deepest links back, put in each weight, and note which outputs depend on it."""
    member = bundle = -1
    for index in order[::-1]:
        place, row = places[index], bank.homes[index] // LANES
        bank.weights[bank.homes[index]] = links[index].weight
        bank.linked[bank.homes[index]] = 1
        extent = bank.extents[place.member]
        if place.member != member:
            member, bundle = place.member, extent.end_bundle - 1
            for node in range(extent.nodes):
                served[node] = output_bit(node) if node < bank.shape.outputs else 0
        if row < extent.first_row + bank.bundles[bundle].first_row:
            bundle -= 1
        bank.bundles[bundle].serves |= served[place.target]
        bank.serves[row] |= served[place.target]
        if place.source >= bank.layout.values_at:
            served[place.source - bank.layout.values_at] |= served[place.target]
