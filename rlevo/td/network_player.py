"""A player whose members are networks. They act, and with alpha above 0 they learn Q-values."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.interface import Port, Step, begin, decide, seat_of
from rlevo.jit import Record, as_record, fields, implements, inline, kernel
from rlevo.lanes import LANES, Floats, aligned_zeros, splat, store
from rlevo.networks.acting import Adapter
from rlevo.networks.bank import INPUTS_AT, Bank, Network, network_of, new_frames
from rlevo.networks.links import Ints
from rlevo.networks.passes import forget
from rlevo.td.boltzmann import temperature
from rlevo.td.deciding import (
    Passes,
    Seat,
    best_action,
    choose,
    learn,
    length,
    pass_through,
    take_in,
)
from rlevo.td.journal import Journal, is_open, new_journal, open_episode
from rlevo.td.rules import learning_rate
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
def _think(
    player: NetworkPlayer, seat: Seat, observation: Floats, mask: Floats, last: Step
) -> tuple[Passes, int]:
    """A decision up to its exploration. Returns the passes, and the greedy action."""
    passes = take_in(player, seat, observation, last)
    for index in range(length(passes)):
        pass_through(player, seat, passes, index)
    best = best_action(player, seat, passes, mask, last)
    learn(player, seat, passes, last, best)
    return passes, best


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
    activating = len(network.bundles) - (not needs_values)
    return Seat(network, alpha, warmth, is_open(player.journal), activating)


@implements(decide, NetworkPlayer)
def _decide(player: NetworkPlayer, seat: Seat, port: Port, last: Step) -> int:
    passes, best = _think(player, seat, port.observation, port.mask, last)
    return choose(player, seat, passes, port, last, best)


@kernel
def replay(player: NetworkPlayer, journal: Journal, member: int) -> None:
    """Train a member on saved episodes, as if it had made their decisions."""
    network = network_of(player.bank, member)
    seat = Seat(network, player.rule.alpha, 0.0, False, len(network.bundles))
    for index in range(journal.state.length):
        entry = journal.entries[index]
        if entry.starts_episode:
            _clear(player, seat.network)
        last = Step(entry.reward, entry.discount, entry.actor, entry.terminated, False)
        _think(player, seat, journal.observations[index], journal.masks[index], last)
        player.pending[entry.actor].action = entry.action
