"""From an observation to a network's inputs, and from its outputs to an action."""

from typing import NamedTuple

import numpy as np

from rlevo.hints import short_range
from rlevo.jit import inline
from rlevo.lanes import (
    LANES,
    Floats,
    aligned_zeros,
    at_least,
    find,
    highest,
    load,
    padded,
    splat,
    store,
    where_positive,
)
from rlevo.networks.bank import INPUTS_AT, Network
from rlevo.networks.links import Ints
from rlevo.store.policies import Coding, Decoding

_LOWEST = float(np.finfo(np.float32).min)


class Adapter(NamedTuple):
    """A `Coding` and a `Decoding`, for kernels. `bins` and `low` are empty where unused."""

    offset: Floats
    scale: Floats
    bins: Ints
    # 1 if the highest output is the action, and -1 if the lowest is.
    sign: float
    low: Floats
    high: Floats


def new_adapter(coding: Coding, decoding: Decoding) -> Adapter:
    offset, scale = aligned_zeros(2, padded(len(coding.scale)))
    offset[: len(coding.scale)] = coding.offset
    scale[: len(coding.scale)] = coding.scale
    return Adapter(
        offset=offset,
        scale=scale,
        bins=np.array(coding.bins or [], np.int64),
        sign=-1.0 if decoding.action == "lowest" else 1.0,
        low=np.array(decoding.low, np.float32),
        high=np.array(decoding.high, np.float32),
    )


@inline
def write_inputs(adapter: Adapter, network: Network, observation: Floats, frame: Floats) -> None:
    if len(adapter.bins) == 0:
        for block in short_range(0, len(adapter.scale), LANES):
            shifted = load(observation, block) - load(adapter.offset, block)
            store(frame, INPUTS_AT + block, shifted * load(adapter.scale, block))
        return
    for block in short_range(0, network.shape.inputs, LANES):
        store(frame, INPUTS_AT + block, splat(0))
    first = INPUTS_AT
    for index in range(len(adapter.bins)):
        frame[np.uint64(first + _bin(adapter, observation, index))] = 1
        first += adapter.bins[index]


@inline
def has_same_bins(adapter: Adapter, observation: Floats, frame: Floats) -> bool:
    """Whether inputs are binary, and `frame` holds those of this observation already."""
    is_same = len(adapter.bins) > 0
    first = INPUTS_AT
    for index in range(len(adapter.bins)):
        is_same &= frame[np.uint64(first + _bin(adapter, observation, index))] == 1
        first += adapter.bins[index]
    return is_same


@inline
def _bin(adapter: Adapter, observation: Floats, index: int) -> int:
    position = (observation[index] - adapter.offset[index]) * adapter.scale[index]
    # In this order, NaN falls into the first bin.
    return int(min(position, np.float32(adapter.bins[index] - 1))) if position > 0 else 0


@inline
def greedy_action(adapter: Adapter, network: Network, frame: Floats, mask: Floats) -> int:
    """The best output in the padded `mask`. Sums are compared, as saturated values would tie."""
    action = 0
    best = np.float32(-np.inf)
    for block in short_range(0, len(mask), LANES):
        merit = load(frame, network.layout.sums_at + block) * splat(adapter.sign)
        merit = where_positive(load(mask, block), at_least(merit, splat(_LOWEST)), splat(-np.inf))
        top = highest(merit)
        if top > best:
            best = top
            action = block + find(merit, top)
    return action


@inline
def control(adapter: Adapter, index: int, fraction: float) -> float:
    """The value of a continuous control at `fraction` of its range."""
    return adapter.low[index] + (adapter.high[index] - adapter.low[index]) * fraction


@inline
def write_controls(adapter: Adapter, network: Network, frame: Floats, controls: Floats) -> None:
    for index in range(len(controls)):
        controls[index] = control(adapter, index, frame[network.layout.values_at + index])
