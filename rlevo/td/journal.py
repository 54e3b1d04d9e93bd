"""Saved decisions, from which episodes are replayed."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.interface import Port, Step
from rlevo.jit import Record, fields, inline, record
from rlevo.lanes import Floats, aligned_zeros
from rlevo.store.checkpoints import Snapshot

MAX_DECISIONS = 1_000_000

# The step that led to a decision, and the action then taken. After termination there is none.
ENTRY = fields(
    reward=np.float64,
    discount=np.float64,
    actor=np.int64,
    action=np.int64,
    terminated=np.bool_,
    starts_episode=np.bool_,
)
_STATE = fields(length=np.int64, episodes=np.int64, wanted=np.int64, is_new=np.bool_)


class Journal(NamedTuple):
    """Holds the first `state.wanted` episodes that are played, as far as there is room."""

    state: Record
    entries: NDArray[Any]
    observations: Floats
    masks: Floats


def new_journal(port: Port, episodes: int) -> Journal:
    state = record(_STATE)
    state["wanted"] = episodes
    # Memory that is never written is never taken.
    room = MAX_DECISIONS if episodes else 0
    return Journal(
        state,
        np.zeros(room, ENTRY),
        aligned_zeros(room, len(port.observation)),
        aligned_zeros(room, len(port.mask)),
    )


def snapshot(journal: Journal) -> Snapshot:
    length = journal.state["length"]
    return {f"journal_{name}": getattr(journal, name)[:length] for name in Journal._fields[1:]}


def restored(saved: Snapshot) -> Journal:
    """A journal that can be replayed, but takes no more."""
    entries, observations, masks = (saved[f"journal_{name}"] for name in Journal._fields[1:])
    state = record(_STATE)
    state["length"] = len(entries)
    return Journal(state, entries.astype(ENTRY), observations, masks)


@inline
def open_episode(journal: Journal) -> None:
    journal.state.episodes += 1
    journal.state.is_new = True


@inline
def is_open(journal: Journal) -> bool:
    """Whether the current episode is to be noted."""
    return len(journal.entries) > 0 and journal.state.episodes <= journal.state.wanted


@inline
def note(journal: Journal, observation: Floats, mask: Floats, last: Step, action: int) -> None:
    index = journal.state.length
    if index == len(journal.entries):
        return
    entry = journal.entries[index]
    entry.reward = last.reward
    entry.discount = last.discount
    entry.actor = last.actor
    entry.action = action
    entry.terminated = last.terminated
    entry.starts_episode = journal.state.is_new
    for column in range(len(observation)):
        journal.observations[index, column] = observation[column]
    for column in range(len(mask)):
        journal.masks[index, column] = mask[column]
    journal.state.is_new = False
    journal.state.length += 1
