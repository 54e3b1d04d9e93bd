"""A player whose members are networks. They act, and with alpha above 0 they learn Q-values."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.interface import Port, Step, begin, decide, random_action, seat_of
from rlevo.jit import Record, as_record, fields, implements, inline, kernel
from rlevo.lanes import LANES, Floats, aligned_zeros, expecting, splat, store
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
from rlevo.networks.passes import backward, forget, forward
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


def new_player(
    bank: Bank,
    adapter: Adapter,
    port: Port,
    td: TdSettings,
    linear: bool = False,
    saved_episodes: int = 0,
) -> NetworkPlayer:
    rows = (bank.extents["end_row"] - bank.extents["first_row"]).max() if td.trace_decay else 0
    return NetworkPlayer(
        bank=bank,
        adapter=adapter,
        rule=as_record(td, linear=linear),
        ages=np.zeros(len(bank.extents), np.int64),
        pending=np.zeros(port.actors, _PENDING),
        frames=new_frames(bank, 2 * port.actors),
        traces=aligned_zeros(port.actors, rows * LANES),
        blame=aligned_zeros(bank.layout.delayed_at - bank.layout.values_at),
        journal=new_journal(port, saved_episodes),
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
def _observe(
    player: NetworkPlayer, seat: Seat, observation: Floats, mask: Floats, last: Step
) -> tuple[Floats, int]:
    """Run the network, and learn from `last`. Returns the frame and the greedy action."""
    pending = player.pending[np.uint64(last.actor)]
    earlier = player.frames[np.uint64(pending.frame)]
    if seat.alpha > 0:
        pending.frame ^= 1
    learns = seat.alpha > 0 and pending.action >= 0
    if learns:
        # It needs no target, so here the processor can overlap it with the forward pass.
        backward(seat.network, earlier, pending.action, player.blame)
    frame = player.frames[np.uint64(pending.frame)]
    action = 0
    next_output = 0.0
    if not last.terminated:
        # Coarse bins seldom change, and a frozen network without memory then repeats itself.
        may_repeat = seat.alpha == 0 and pending.action >= 0 and not seat.network.shape.recurrent
        if not (may_repeat and has_same_bins(player.adapter, observation, frame)):
            write_inputs(player.adapter, seat.network, observation, frame)
            forward(seat.network, frame)
        action = greedy_action(player.adapter, seat.network, frame, mask)
        action = expecting(action, pending.action)
        next_output = output(player.rule, seat.network, frame, action)
    if learns:
        target = td_target(player.rule, last.reward, last.discount, next_output)
        traces = player.traces[np.uint64(last.actor)]
        update(
            player.rule,
            seat.network,
            earlier,
            pending.action,
            target,
            seat.alpha,
            last.discount,
            traces,
            player.blame,
        )
    return frame, action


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
    return Seat(
        network_of(player.bank, member),
        learning_rate(player.rule, played),
        temperature(player.rule, played),
        is_open(player.journal),
    )


@implements(decide, NetworkPlayer)
def _decide(player: NetworkPlayer, seat: Seat, port: Port, last: Step) -> int:
    frame, action = _observe(player, seat, port.observation, port.mask, last)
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
    seat = Seat(network_of(player.bank, member), player.rule.alpha, 0.0, False)
    for index in range(journal.state.length):
        entry = journal.entries[index]
        if entry.starts_episode:
            _clear(player, seat.network)
        last = Step(entry.reward, entry.discount, entry.actor, entry.terminated, False)
        _observe(player, seat, journal.observations[index], journal.masks[index], last)
        player.pending[entry.actor].action = entry.action
