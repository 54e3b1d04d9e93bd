"""Value iteration."""

from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.finite import Model
from rlevo.errors import RlevoError

TOLERANCE = 1e-13
MAX_SWEEPS = 100_000

Values = NDArray[np.float64]


def sweeps(model: Model, gamma: float) -> Iterator[Values]:
    """Q by state and action after each sweep, until it is optimal."""
    probability, reward, state, ends = (
        model.outcomes[name].copy() for name in ("probability", "reward", "state", "ends")
    )
    paid, carried = probability * reward, gamma * probability * ~ends
    values = np.zeros((len(model.first) - 1) // model.actions)
    for _ in range(MAX_SWEEPS):
        q = np.add.reduceat(paid + carried * values[state], model.first[:-1])
        q = q.reshape(-1, model.actions)
        yield q
        before, values = values, q.max(axis=1)
        if np.abs(values - before).max() <= TOLERANCE * np.abs(values).max():
            return
    raise RlevoError(f"value iteration did not settle in {MAX_SWEEPS:,} sweeps; lower td.gamma")


def optimal_q(model: Model, gamma: float) -> Values:
    return deque(sweeps(model, gamma), maxlen=1).pop()


def start_value(model: Model, q: Values) -> float:
    """The mean, over first states, of the best action's value."""
    starts = model.outcomes[: model.first[0]]
    return float(starts["probability"] @ q[starts["state"]].max(axis=1))
