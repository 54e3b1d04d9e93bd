"""The TD(lambda) update for networks."""

import math

import numpy as np

from rlevo.jit import Record, inline
from rlevo.lanes import LANES, Floats, load, multiply_add, splat, store
from rlevo.networks.bank import Network
from rlevo.networks.passes import add_gradient, derivative


@inline
def output(rule: Record, network: Network, frame: Floats, action: int) -> float:
    start = network.layout.sums_at if rule.linear else network.layout.values_at
    return frame[np.uint64(start + action)]


@inline
def _energy(network: Network, frame: Floats) -> float:
    """As in normalised least mean squares, dividing by this suits a step to any size of input."""
    energy = 0.0
    for source in network.sources:
        energy += frame[source] * frame[source]
    return max(energy, 1.0)


@inline
def update(
    rule: Record,
    network: Network,
    frame: Floats,
    action: int,
    target: float,
    alpha: float,
    discount: float,
    traces: Floats,
    blame: Floats,
) -> None:
    """Move the output of `action` toward `target`.

    `frame` is the forward pass that chose the action, and `blame` its backward pass. `traces` is
    empty if lambda is 0.
    """
    value = output(rule, network, frame, action)
    error = target - value
    if rule.max_error > 0 and abs(error) > rule.max_error:
        error = math.copysign(rule.max_error, error)
    step = alpha * error
    if rule.normalise:
        step /= _energy(network, frame)
    slope = 1.0 if rule.linear else derivative(network, value)
    if len(traces) == 0:
        add_gradient(network, frame, action, blame, step * slope, network.weights)
        return
    add_gradient(network, frame, action, blame, slope, traces)
    decay = rule.gamma * discount * rule.trace_decay
    for start in range(0, len(network.weights), LANES):
        trace = load(traces, start)
        store(
            network.weights, start, multiply_add(trace, splat(step), load(network.weights, start))
        )
        store(traces, start, trace * splat(decay))
