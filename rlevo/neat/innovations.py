"""Historical marks: the same structural change within a generation gets the same numbers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import Record, fields, inline

COUNTERS = fields(innovation=np.int64, node=np.int64)
_CHANGE = fields(key=np.int64, innovation=np.int64, node=np.int64)


class Innovations(NamedTuple):
    # The next unused numbers, and a hash table of this generation's changes (key 0 is free).
    unused: Record
    changes: NDArray[Any]


def new_generation(unused: Record, size: int) -> Innovations:
    # A child makes at most one change, so the table is never more than half full.
    return Innovations(unused, np.zeros(2 * size + 1, _CHANGE))


@inline
def _change(innovations: Innovations, key: int, links: int, nodes: int) -> Record:
    changes = innovations.changes
    slot = key % len(changes)
    while changes[slot].key != 0 and changes[slot].key != key:
        slot = (slot + 1) % len(changes)
    change = changes[slot]
    if change.key == 0:
        change.key = key
        change.innovation = innovations.unused.innovation
        change.node = innovations.unused.node
        innovations.unused.innovation += links
        innovations.unused.node += nodes
    return change


@inline
def mark_link(innovations: Innovations, source: int, target: int) -> int:
    return _change(innovations, source * 2_147_483_659 + target, 1, 0).innovation


@inline
def mark_split(innovations: Innovations, split_innovation: int) -> tuple[int, int]:
    """The new node, and the first of three innovation numbers: in, out, and from the bias."""
    change = _change(innovations, -1 - split_innovation, 3, 1)
    return change.node, change.innovation
