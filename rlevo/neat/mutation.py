"""Mutations. Each changes the first `length` links of a child in place, with room to grow."""

from typing import NamedTuple

from rlevo.jit import Record, inline
from rlevo.neat.innovations import Innovations, mark_link, mark_split
from rlevo.networks.links import Ints, Links, Shape, number_nodes
from rlevo.streams import Stream, below, between, chance, uniform

# In a small genome, the chance that a link is split if no older one was.
_SPLIT_OLDEST = 0.7


class Breeder(NamedTuple):
    """What every genetic operator needs."""

    # The `neat.*` settings.
    rules: Record
    shape: Shape
    stream: Stream
    innovations: Innovations
    # Scratch, an entry per node.
    numbers: Ints
    nodes: Ints
    reached: Ints


@inline
def mutate(breeder: Breeder, child: Links, length: int) -> int:
    """One kind of mutation. Returns the new length."""
    if chance(breeder.stream, breeder.rules.add_node):
        return _add_node(breeder, child, length)
    if chance(breeder.stream, breeder.rules.add_link):
        return _add_link(breeder, child, length)
    if chance(breeder.stream, breeder.rules.mutate_weights):
        _mutate_weights(breeder.rules, breeder.stream, child[:length])
    return length


@inline
def _mutate_weights(rules: Record, stream: Stream, links: Links) -> None:
    perturb, redraw = rules.perturb, rules.redraw
    newest = len(links)
    if rules.stanley_code and chance(stream, 0.5):
        perturb, redraw = 0.7, 0.2
    elif rules.stanley_code:
        perturb, redraw = 1.0, 0.0
        newest = len(links) - len(links) // 5 if len(links) >= 10 else newest
    for index in range(len(links)):
        if index == newest:
            perturb, redraw = 0.5, 0.2
        draw = uniform(stream)
        change = between(stream, -rules.weight_power, rules.weight_power)
        if draw < redraw + perturb:
            weight = change if draw < redraw else links[index].weight + change
            links[index].weight = max(-rules.max_weight, min(weight, rules.max_weight))


@inline
def _write_link(link: Record, source: int, target: int, weight: float, innovation: int) -> None:
    link.source = source
    link.target = target
    link.weight = weight
    link.innovation = innovation
    link.enabled = True


@inline
def _link_to_split(breeder: Breeder, links: Links) -> int:
    is_small = len(links) < breeder.rules.split_oldest_below
    chosen = -1
    candidates = 0
    for index in range(len(links)):
        # A node in a link from the bias would only be another constant.
        if links[index].enabled and links[index].source != breeder.shape.inputs:
            candidates += 1
            if is_small or below(breeder.stream, candidates) == 0:
                chosen = index
            if is_small and chance(breeder.stream, _SPLIT_OLDEST):
                break
    return chosen


@inline
def _add_node(breeder: Breeder, child: Links, length: int) -> int:
    chosen = _link_to_split(breeder, child[:length])
    if chosen < 0:
        return length
    split = child[chosen]
    split.enabled = False
    node, innovation = mark_split(breeder.innovations, split.innovation)
    _write_link(child[length], split.source, node, 1.0, innovation)
    _write_link(child[length + 1], node, split.target, split.weight, innovation + 1)
    if not breeder.rules.bias_new_nodes:
        return length + 2
    _write_link(child[length + 2], breeder.shape.inputs, node, 0.0, innovation + 2)
    return length + 3


@inline
def _add_link(breeder: Breeder, child: Links, length: int) -> int:
    links, stream = child[:length], breeder.stream
    count = number_nodes(links, breeder.shape, breeder.numbers, breeder.nodes)
    inputs_and_bias = breeder.shape.inputs + 1
    wants_cycle = breeder.shape.recurrent and chance(stream, breeder.rules.cycle)
    for _ in range(breeder.rules.link_tries):
        target = breeder.nodes[below(stream, count)]
        source = below(stream, inputs_and_bias + count)
        if wants_cycle and chance(stream, 0.5):
            source = target
        elif source >= inputs_and_bias:
            source = breeder.nodes[source - inputs_and_bias]
        if (
            is_new(links, source, target)
            and closes_cycle(breeder, links, source, target) == wants_cycle
        ):
            limit = breeder.rules.initial_weight
            innovation = mark_link(breeder.innovations, source, target)
            _write_link(child[length], source, target, between(stream, -limit, limit), innovation)
            return length + 1
    return length


@inline
def is_new(links: Links, source: int, target: int) -> bool:
    found = False
    for link in links:
        found |= link.source == source and link.target == target
    return not found


@inline
def closes_cycle(breeder: Breeder, links: Links, source: int, target: int) -> bool:
    """Disabled links count, so that enabling one again is always safe."""
    if source <= breeder.shape.inputs:
        return False
    reached = breeder.reached
    reached[source] = 0
    for link in links:
        reached[link.source] = 0
        reached[link.target] = 0
    reached[target] = 1
    spreading = True
    while spreading:
        spreading = False
        for link in links:
            if reached[link.source] and not reached[link.target]:
                reached[link.target] = 1
                spreading = True
    return reached[source] == 1
