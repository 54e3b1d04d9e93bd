"""Plays two networks' episodes on one core, a step of each in turn.

Most of a step waits for results of its own, and the processor fills that time with the other.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import World
from rlevo.interface import NO_EPISODE, Episode, Port, after, seat_of
from rlevo.jit import Record, fields, inline, kernel
from rlevo.lanes import LANES
from rlevo.methods.arena import Round, close_episode, is_due, open_episode
from rlevo.methods.selection import first_episode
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
from rlevo.td.network_player import NetworkPlayer

# A member, with the number of its next episode and that after its last.
_CLAIM = fields(member=np.int64, next=np.int64, end=np.int64)


class _Side(NamedTuple):
    world: World
    port: Port
    player: NetworkPlayer
    claim: Record


def new_claims(first_member: int) -> NDArray[Any]:
    """For two sides that share out the members of an off-line round, from this one on."""
    return np.array([(first_member - 1, 0, 0)] * 2, _CLAIM)


@inline
def suits_pairs(player: NetworkPlayer, port: Port) -> bool:
    """Pairs serve the usual case alone, so that the compiler can drop the code for all others."""
    return (
        len(player.adapter.scale) == LANES
        and len(player.adapter.bins) == 0
        and len(port.mask) == LANES
        and len(port.controls) == 0
        and port.actors == 1
        and not player.bank.shape.recurrent
        and len(player.journal.entries) == 0
        and player.traces.shape[1] == 0
        and player.rule["temperature"] == 0
    )


@inline
def _seat(side: _Side) -> Seat:
    """After this check, the compiler knows all that it asked."""
    seat = seat_of(side.player, max(side.claim.member, 0))
    if not suits_pairs(side.player, side.port) or seat.temperature > 0:
        raise ValueError("this player does not suit pairs")
    return seat


@inline
def _open_next(side: _Side, other: _Side, round_: Round, end_member: int) -> Episode:
    """A member's episodes stay on one side, and in their order, since it may learn."""
    claim, members, episodes = side.claim, len(round_.selection.tallies), len(round_.scores)
    if claim.next == claim.end:
        member = max(claim.member, other.claim.member) + 1
        if member == end_member:
            return NO_EPISODE
        claim.member = member
        claim.next = first_episode(member, members, episodes)
        claim.end = first_episode(member + 1, members, episodes)
    return open_episode(side.world, side.port, side.player, round_, claim.next, claim.member)


@inline
def _close(side: _Side, round_: Round, episode: Episode) -> None:
    close_episode(side.world, round_, side.claim.next, side.claim.member, episode)
    side.claim.next += 1


@inline
def _act(side: _Side, seat: Seat, passes: Passes, episode: Episode, best: int) -> Episode:
    learn(side.player, seat, passes, episode.last, best)
    action = choose(side.player, seat, passes, side.port, episode.last, best)
    return after(side.world, side.port, episode, action)


@inline
def _play_until_one_ends(
    left: _Side, left_episode: Episode, right: _Side, right_episode: Episode
) -> tuple[Episode, Episode]:
    """One of the two may be over already."""
    left_plays, right_plays = not left_episode.is_over, not right_episode.is_over
    left_seat, right_seat = _seat(left), _seat(right)
    while left_episode.is_over != left_plays and right_episode.is_over != right_plays:
        left_last, right_last = left_episode.last, right_episode.last
        left_passes = take_in(left.player, left_seat, left.port.observation, left_last)
        right_passes = take_in(right.player, right_seat, right.port.observation, right_last)
        for index in range(max(length(left_passes), length(right_passes))):
            pass_through(left.player, left_seat, left_passes, index)
            pass_through(right.player, right_seat, right_passes, index)
        left_best = best_action(left.player, left_seat, left_passes, left.port.mask, left_last)
        right_best = best_action(
            right.player, right_seat, right_passes, right.port.mask, right_last
        )
        if left_plays:
            left_episode = _act(left, left_seat, left_passes, left_episode, left_best)
        if right_plays:
            right_episode = _act(right, right_seat, right_passes, right_episode, right_best)
    return left_episode, right_episode


@kernel
def play_pair(
    left_world: World,
    left_port: Port,
    left_player: NetworkPlayer,
    right_world: World,
    right_port: Port,
    right_player: NetworkPlayer,
    round_: Round,
    claims: NDArray[Any],
    end_member: int,
    steps_allowed: int,
) -> None:
    """Go on with the round, until it is over or has used `steps_allowed` more steps."""
    left = _Side(left_world, left_port, left_player, claims[0])
    right = _Side(right_world, right_port, right_player, claims[1])
    pause_at = round_.state.steps + steps_allowed
    left_episode = right_episode = NO_EPISODE
    while True:
        if left_episode.is_over and is_due(round_, pause_at):
            left_episode = _open_next(left, right, round_, end_member)
        if right_episode.is_over and is_due(round_, pause_at):
            right_episode = _open_next(right, left, round_, end_member)
        left_plays, right_plays = not left_episode.is_over, not right_episode.is_over
        if not (left_plays or right_plays):
            return
        left_episode, right_episode = _play_until_one_ends(left, left_episode, right, right_episode)
        if left_plays and left_episode.is_over:
            _close(left, round_, left_episode)
            left_episode = NO_EPISODE
        if right_plays and right_episode.is_over:
            _close(right, round_, right_episode)
            right_episode = NO_EPISODE
