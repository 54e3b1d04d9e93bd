"""A network's decision, in parts that a caller may interleave with another network's.

Their order is `take_in`, `pass_through` for each index up to `length`, `best_action`, `learn`
and `choose`.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rlevo.hints import expecting
from rlevo.interface import Port, Step, random_action
from rlevo.jit import inline
from rlevo.lanes import Floats
from rlevo.networks.acting import (
    control,
    greedy_action,
    has_same_bins,
    write_controls,
    write_inputs,
)
from rlevo.networks.bank import Network
from rlevo.networks.passes import backward_through, forward_through, start_backward, start_forward
from rlevo.streams import chance, uniform
from rlevo.td.boltzmann import boltzmann_action
from rlevo.td.journal import note
from rlevo.td.network import output, update
from rlevo.td.rules import td_target

if TYPE_CHECKING:
    from rlevo.td.network_player import NetworkPlayer


class Seat(NamedTuple):
    """What stays the same for an episode."""

    network: Network
    alpha: float
    temperature: float
    noting: bool
    # How many of the bundles may activate. A greedy choice needs only the sums of the last.
    activating: int


class Passes(NamedTuple):
    """A decision's forward pass, and the backward pass of the actor's decision before it."""

    # How many bundles each goes through.
    forward: int
    backward: int
    frame: Floats
    # -1 if there is nothing to learn from.
    earlier_action: int
    earlier_frame: Floats


@inline
def take_in(player: "NetworkPlayer", seat: Seat, observation: Floats, last: Step) -> Passes:
    network, pending = seat.network, player.pending[np.uint64(last.actor)]
    earlier_frame = player.frames[np.uint64(pending.frame)]
    earlier_action = -1
    if seat.alpha > 0:
        earlier_action = pending.action
        start_backward(network, earlier_action, player.blame)
        pending.frame ^= 1
    frame = player.frames[np.uint64(pending.frame)]
    # Coarse bins seldom change, and a frozen network without memory then repeats itself.
    may_repeat = seat.alpha == 0 and pending.action >= 0 and not network.shape.recurrent
    repeats = may_repeat and has_same_bins(player.adapter, observation, frame)
    forward = 0
    if not (last.terminated or repeats):
        write_inputs(player.adapter, network, observation, frame)
        start_forward(network, frame)
        forward = len(network.bundles)
    backward = network.inner_bundles if earlier_action >= 0 else 0
    return Passes(forward, backward, frame, earlier_action, earlier_frame)


@inline
def length(passes: Passes) -> int:
    return max(passes.forward, passes.backward)


@inline
def pass_through(player: "NetworkPlayer", seat: Seat, passes: Passes, index: int) -> None:
    """Each pass waits on its own last bundle, and the processor fills that time with the other."""
    network = seat.network
    if index < passes.forward:
        forward_through(network, index, passes.frame, index < seat.activating)
    if index < passes.backward:
        backward_through(network, index, passes.earlier_frame, passes.earlier_action, player.blame)


@inline
def best_action(
    player: "NetworkPlayer", seat: Seat, passes: Passes, mask: Floats, last: Step
) -> int:
    if last.terminated:
        return 0
    action = greedy_action(player.adapter, seat.network, passes.frame, mask)
    # With binned inputs, the last action is a good guess.
    if len(player.adapter.bins) > 0:
        return expecting(action, player.pending[np.uint64(last.actor)].action)
    return action


@inline
def learn(player: "NetworkPlayer", seat: Seat, passes: Passes, last: Step, best: int) -> None:
    if passes.earlier_action < 0:
        return
    following = 0.0 if last.terminated else output(player.rule, seat.network, passes.frame, best)
    update(
        player.rule,
        seat.network,
        passes.earlier_frame,
        passes.earlier_action,
        td_target(player.rule, last.reward, last.discount, following),
        seat.alpha,
        last.discount,
        player.traces[np.uint64(last.actor)],
        player.blame,
    )


@inline
def choose(
    player: "NetworkPlayer", seat: Seat, passes: Passes, port: Port, last: Step, best: int
) -> int:
    frame, action = passes.frame, best
    write_controls(player.adapter, seat.network, frame, port.controls)
    if seat.temperature > 0:
        action = boltzmann_action(player.rule, seat.network, frame, port, best, seat.temperature)
    if player.rule.epsilon > 0 and chance(port.exploration, player.rule.epsilon):
        action = random_action(port)
        for index in range(len(port.controls)):
            port.controls[index] = control(player.adapter, index, uniform(port.exploration))
    player.pending[np.uint64(last.actor)].action = action
    if seat.noting:
        note(player.journal, port.observation, port.mask, last, action)
    return action
