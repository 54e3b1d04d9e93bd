"""A player whose members are networks. They act, and with alpha above 0 they learn Q-values."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.hints import expecting
from rlevo.interface import Port, Step, begin, decide, random_action, seat_of
from rlevo.jit import Record, as_record, fields, implements, inline, kernel
from rlevo.lanes import LANES, Floats, aligned_zeros, splat, store
from rlevo.networks.acting import (
    Adapter,
    control,
    greedy_action,
    has_same_bins,
    write_controls,
    write_inputs,
)
from rlevo.networks.bank import INPUTS_AT, Bank, Network, network_of, new_frames
from rlevo.networks.links import Ints
from rlevo.networks.passes import (
    backward_through,
    forget,
    forward_through,
    start_backward,
    start_forward,
)
from rlevo.streams import chance, uniform
from rlevo.td.boltzmann import boltzmann_action, temperature
from rlevo.td.journal import Journal, is_open, new_journal, note, open_episode
from rlevo.td.network import output, update
from rlevo.td.rules import learning_rate, td_target
from rlevo.td.settings import TdSettings

# An actor's last action (-1 if none), and the frame that holds the pass behind it.
_PENDING = fields(action=np.int64, frame=np.int64)


class NetworkPlayer(NamedTuple):
    bank: Bank
    adapter: Adapter
    # The `td.*` settings.
    rule: Record
    # Per member: the episodes that it has played.
    ages: Ints
    # Per actor. Actors share a network's weights, and each has two frames that it fills in turn.
    pending: NDArray[Any]
    frames: Floats
    traces: Floats
    blame: Floats
    journal: Journal


class Seat(NamedTuple):
    """What stays the same for an episode."""

    network: Network
    alpha: float
    temperature: float
    noting: bool
    # A greedy choice needs only the outputs' sums.
    needs_values: bool


class Passes(NamedTuple):
    """A decision's forward pass, and the backward pass of the actor's decision before it."""

    bundles: int
    goes_forward: bool
    frame: Floats
    # -1 if there is nothing to learn from.
    earlier_action: int
    earlier_frame: Floats


def new_player(
    bank: Bank, adapter: Adapter, port: Port, rule: Record, saved_episodes: int = 0
) -> NetworkPlayer:
    extents = bank.extents
    rows = (extents["end_row"] - extents["first_row"]).max() if rule["trace_decay"] else 0
    return NetworkPlayer(
        bank=bank,
        adapter=adapter,
        rule=rule,
        ages=np.zeros(len(extents), np.int64),
        pending=np.zeros(port.actors, _PENDING),
        frames=new_frames(bank, 2 * port.actors),
        traces=aligned_zeros(port.actors, rows * LANES),
        blame=aligned_zeros(bank.layout.delayed_at - bank.layout.values_at),
        journal=new_journal(port, saved_episodes),
    )


def new_rule(td: TdSettings, linear: bool = False) -> Record:
    return as_record(td, linear=linear)


def double(player: NetworkPlayer) -> NetworkPlayer:
    """The same members, with scratch memory of its own, so that both can play at once."""
    return player._replace(
        pending=np.zeros(len(player.pending), _PENDING),
        frames=new_frames(player.bank, len(player.frames)),
        traces=aligned_zeros(*player.traces.shape),
        blame=aligned_zeros(*player.blame.shape),
    )


@inline
def _clear(player: NetworkPlayer, network: Network) -> None:
    for actor in range(len(player.pending)):
        player.pending[actor].action = -1
        player.pending[actor].frame = 2 * actor
        forget(network, player.frames[2 * actor])
        for start in range(0, player.traces.shape[1], LANES):
            store(player.traces[actor], start, splat(0))


@inline
def _mark_wanted(player: NetworkPlayer, network: Network, port: Port) -> None:
    reads_all = len(player.adapter.bins) > 0 or player.journal.state.wanted > 0
    for index in range(len(port.wanted)):
        port.wanted[index] = reads_all
    for source in network.sources:
        if 0 <= source - INPUTS_AT < len(port.wanted):
            port.wanted[source - INPUTS_AT] = True


@inline
def take_in(player: NetworkPlayer, seat: Seat, observation: Floats, last: Step) -> Passes:
    """The first part of a decision. Then comes `pass_through` each bundle, and `choose`."""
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
    goes_forward = not (last.terminated or repeats)
    if goes_forward:
        write_inputs(player.adapter, network, observation, frame)
        start_forward(network, frame)
    bundles = len(network.bundles) if goes_forward or earlier_action >= 0 else 0
    return Passes(bundles, goes_forward, frame, earlier_action, earlier_frame)


@inline
def pass_through(player: NetworkPlayer, seat: Seat, passes: Passes, index: int) -> None:
    """Each pass waits on its own last bundle, and the processor fills that time with the other."""
    mirror = passes.bundles - 1 - index
    if passes.goes_forward:
        forward_through(seat.network, index, passes.frame, mirror > 0 or seat.needs_values)
    if passes.earlier_action >= 0:
        backward_through(
            seat.network, mirror, passes.earlier_frame, passes.earlier_action, player.blame
        )


@inline
def _run_passes(player: NetworkPlayer, seat: Seat, observation: Floats, last: Step) -> Passes:
    passes = take_in(player, seat, observation, last)
    for index in range(passes.bundles):
        pass_through(player, seat, passes, index)
    return passes


@inline
def _conclude(player: NetworkPlayer, seat: Seat, passes: Passes, mask: Floats, last: Step) -> int:
    """Learn from `last`. Returns the greedy action."""
    action = 0
    if not last.terminated:
        action = greedy_action(player.adapter, seat.network, passes.frame, mask)
        # With binned inputs, the last action is a good guess.
        if len(player.adapter.bins) > 0:
            action = expecting(action, player.pending[np.uint64(last.actor)].action)
    if passes.earlier_action >= 0:
        following = (
            0.0 if last.terminated else output(player.rule, seat.network, passes.frame, action)
        )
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
    return action


@implements(begin, NetworkPlayer)
def _begin(player: NetworkPlayer, port: Port, member: int) -> None:
    network = network_of(player.bank, member)
    player.ages[member] += 1
    _clear(player, network)
    _mark_wanted(player, network, port)
    open_episode(player.journal)


@implements(seat_of, NetworkPlayer)
def _seat_of(player: NetworkPlayer, member: int) -> Seat:
    played = player.ages[member] - 1
    network = network_of(player.bank, member)
    alpha, warmth = learning_rate(player.rule, played), temperature(player.rule, played)
    needs_values = alpha > 0 or warmth > 0 or network.shape.recurrent or len(player.adapter.low) > 0
    return Seat(network, alpha, warmth, is_open(player.journal), needs_values)


@implements(decide, NetworkPlayer)
def _decide(player: NetworkPlayer, seat: Seat, port: Port, last: Step) -> int:
    return choose(player, seat, _run_passes(player, seat, port.observation, last), port, last)


@inline
def choose(player: NetworkPlayer, seat: Seat, passes: Passes, port: Port, last: Step) -> int:
    """The last part of a decision."""
    frame, action = passes.frame, _conclude(player, seat, passes, port.mask, last)
    write_controls(player.adapter, seat.network, frame, port.controls)
    if seat.temperature > 0:
        action = boltzmann_action(player.rule, seat.network, frame, port, action, seat.temperature)
    if player.rule.epsilon > 0 and chance(port.exploration, player.rule.epsilon):
        action = random_action(port)
        for index in range(len(port.controls)):
            port.controls[index] = control(player.adapter, index, uniform(port.exploration))
    player.pending[np.uint64(last.actor)].action = action
    if seat.noting:
        note(player.journal, port.observation, port.mask, last, action)
    return action


@kernel
def replay(player: NetworkPlayer, journal: Journal, member: int) -> None:
    """Train a member on saved episodes, as if it had made their decisions."""
    seat = Seat(network_of(player.bank, member), player.rule.alpha, 0.0, False, True)
    for index in range(journal.state.length):
        entry = journal.entries[index]
        if entry.starts_episode:
            _clear(player, seat.network)
        last = Step(entry.reward, entry.discount, entry.actor, entry.terminated, False)
        passes = _run_passes(player, seat, journal.observations[index], last)
        _conclude(player, seat, passes, journal.masks[index], last)
        player.pending[entry.actor].action = entry.action
