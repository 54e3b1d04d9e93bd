"""The order in which each fixed scheduler serves an episode's jobs, given their types.

A job that is served at some time is paid for its age a step later.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.scheduling import JOBS, PRELOADED, TYPES
from rlevo.domains.scheduling.world import UTILITY, age_of
from rlevo.jit import allocating_kernel, inline

Ints = NDArray[np.int64]


def order_score(types: Ints, order: Ints) -> float:
    return float(_paid(types, order, np.arange(JOBS)).sum())


@inline
def _paid(types: Ints, job: Any, time: Any) -> Any:
    return UTILITY[types[job], age_of(job, time + 1)]


@inline
def _arrived(time: int) -> int:
    """The jobs that have arrived by `time`. Those waiting are order[time : _arrived(time)]."""
    return min(PRELOADED + time, JOBS)


@inline
def _move_up(order: Ints, start: int, end: int) -> None:
    for place in range(start, end, -1):
        order[place], order[place - 1] = order[place - 1], order[place]


def fifo(types: Ints) -> Ints:
    return np.arange(JOBS)


@allocating_kernel
def c_mu(types: Ints) -> Ints:
    """Of each type's oldest job, the one whose utility falls fastest; of equals, the oldest."""
    order = np.arange(JOBS)
    for time in range(JOBS):
        is_seen = np.zeros(TYPES, np.bool_)
        chosen, steepest = time, -1.0
        for place in range(time, _arrived(time)):
            job = order[place]
            fall = _paid(types, job, time - 1) - _paid(types, job, time)
            if not is_seen[types[job]] and fall > steepest:
                chosen, steepest = place, fall
            is_seen[types[job]] = True
        _move_up(order, chosen, time)
    return order


@allocating_kernel
def insertion(types: Ints) -> Ints:
    """Each job, at its birth, goes where the queue's summed utility is highest; of equals, last."""
    order = np.arange(JOBS)
    for job in range(JOBS):
        birth = job - PRELOADED + 1
        # Nothing is served before time 0, so until then the head stays in place.
        head = max(birth, 0)
        chosen, best = job, 0.0
        gain = 0.0
        for place in range(job - 1, head - 1, -1):
            time = birth + place - head
            gain += _paid(types, job, time) - _paid(types, job, time + 1)
            gain += _paid(types, order[place], time + 1) - _paid(types, order[place], time)
            if gain > best:
                chosen, best = place, gain
        _move_up(order, job, chosen)
    return order


def lp(types: Ints) -> Ints:
    """Serves the first job of the best order of those waiting."""
    order = np.arange(JOBS)
    # After the last arrival, the best order stays the best.
    for time in range(JOBS - PRELOADED + 1):
        waiting = np.sort(order[time : _arrived(time)])
        order[time : _arrived(time)] = _best_order(types, waiting, time)
    return order


def hindsight(types: Ints) -> Ints:
    return _best_order(types, np.arange(JOBS), 0)


def _best_order(types: Ints, jobs: Ints, first_time: int) -> Ints:
    from scipy.optimize import linear_sum_assignment

    times = first_time + np.arange(len(jobs))[:, np.newaxis]
    paid = np.where(age_of(jobs, times) >= 0, _paid(types, jobs, times), -np.inf)
    return jobs[linear_sum_assignment(paid, maximize=True)[1]]


ORDERS: dict[str, Callable[[Ints], Ints]] = {
    "fifo": fifo,
    "c-mu": c_mu,
    "insertion": insertion,
    "lp": lp,
    "hindsight": hindsight,
}
