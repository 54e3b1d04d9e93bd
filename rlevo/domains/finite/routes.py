"""The best way to a place, which is the policy of an option."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np

from rlevo.domains.finite import OUTCOME, Model
from rlevo.domains.finite.planning import optimal_q

# Near enough to 1 that the route is the shortest, and low enough that sweeps soon settle.
GAMMA = 0.95

# From a place and an action: each place that may come next, with its probability.
Moves = Callable[[Any, int], Iterable[tuple[Any, float]]]


def route(places: Collection[Any], target: Any, actions: int, moves: Moves) -> dict[Any, int]:
    """The action that gets soonest to `target` without leaving `places`, wherever one can."""
    numbers = {place: number for number, place in enumerate(p for p in places if p != target)}
    if not numbers:
        return {}
    rows, first = [], [0]
    for place in numbers:
        for action in range(actions):
            # An action whose outcomes are unknown leads nowhere.
            for after, chance in list(moves(place, action)) or [(None, 1.0)]:
                rows.append((chance, after == target, numbers.get(after, 0), after not in numbers))
            first.append(len(rows))
    q = optimal_q(Model(np.array(rows, OUTCOME), np.array(first), actions), GAMMA)
    return {place: int(row.argmax()) for place, row in zip(numbers, q, strict=True) if row.any()}
