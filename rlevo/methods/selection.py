"""Who plays the next episode (Whiteson and Stone 2006, section 3.2)."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import Record, as_record, fields, inline
from rlevo.methods.sections import EvolutionSettings
from rlevo.streams import Stream, below, chance, new_stream

OFF_LINE, EPSILON_GREEDY, SOFTMAX, INTERVAL = range(4)
_KINDS = {
    "off-line": OFF_LINE,
    "epsilon-greedy": EPSILON_GREEDY,
    "softmax": SOFTMAX,
    "interval": INTERVAL,
}

# `squares` is the sum of squared deviations from the mean.
_TALLY = fields(count=np.int64, mean=np.float64, squares=np.float64)
_EQUAL_SHARES = EvolutionSettings()


class Selection(NamedTuple):
    rule: Record
    stream: Stream
    # Per member: its scores so far.
    tallies: NDArray[Any]
    # A binary tree, so that a choice costs log(members). Leaf members + m is member m's priority;
    # node n joins 2n and 2n + 1: by their maximum, or for softmax by the log of their summed exp.
    tree: NDArray[np.float64]


def _rule(settings: EvolutionSettings) -> Record:
    return as_record(settings, kind=_KINDS[settings.selection])


# Made once, since a single learner starts a round for each row of its curve.
_EQUAL_SHARES_RULE = _rule(_EQUAL_SHARES)


def new_selection(
    members: int, settings: EvolutionSettings = _EQUAL_SHARES, key: int = 0
) -> Selection:
    return Selection(
        _EQUAL_SHARES_RULE if settings.selection == "off-line" else _rule(settings),
        new_stream(key),
        np.zeros(members, _TALLY),
        np.full(2 * members, -np.inf),
    )


@inline
def first_episode(member: int, members: int, episodes: int) -> int:
    """Of an off-line round, in which members play in turn, all their episodes at once."""
    return -(-member * episodes // members)


@inline
def next_member(selection: Selection, episode: int, episodes: int) -> int:
    members = len(selection.tallies)
    kind, tree = selection.rule.kind, selection.tree
    if kind == OFF_LINE:
        return episode * members // episodes
    if episode < members:
        return episode
    if kind == EPSILON_GREEDY and chance(selection.stream, selection.rule.epsilon):
        return below(selection.stream, members)
    node = 1
    while node < members:
        if kind == SOFTMAX:
            goes_left = chance(selection.stream, math.exp(tree[2 * node] - tree[node]))
        else:
            goes_left = tree[2 * node] == tree[node]
        node = 2 * node + 1 - goes_left
    return node - members


@inline
def tally(selection: Selection, member: int, score: float) -> None:
    scores = selection.tallies[member]
    scores.count += 1
    deviation = score - scores.mean
    scores.mean += deviation / scores.count
    scores.squares += deviation * (score - scores.mean)
    if selection.rule.kind == OFF_LINE:
        return
    tree = selection.tree
    node = len(selection.tallies) + member
    tree[node] = _priority(selection.rule, scores)
    while node > 1:
        node //= 2
        high = max(tree[2 * node], tree[2 * node + 1])
        low = min(tree[2 * node], tree[2 * node + 1])
        tree[node] = high
        if selection.rule.kind == SOFTMAX:
            tree[node] += math.log(1 + math.exp(low - high))


@inline
def _priority(rule: Record, scores: Record) -> float:
    if rule.kind == SOFTMAX:
        return scores.mean / rule.temperature
    if rule.kind == EPSILON_GREEDY:
        return scores.mean
    # One score says nothing of the spread, so the interval has no upper end.
    if scores.count == 1:
        return np.inf
    variance = scores.squares / (scores.count - 1)
    return scores.mean + rule.confidence * math.sqrt(variance / scores.count)
