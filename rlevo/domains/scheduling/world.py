"""The queue. Jobs are numbered in order of birth, so job j has age time + 99 - j."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.scheduling import (
    BAND_WIDTH,
    BANDS,
    CELLS,
    JOBS,
    PRELOADED,
    TYPES,
    ServerScheduling,
)
from rlevo.interface import Port, Step, reset, step
from rlevo.jit import Record, fields, implements, inline, record
from rlevo.lanes import load, one_hot, store
from rlevo.streams import below

# The utility of each type at ages 0, 50, 100, 150 and 200. The last slope goes on after that.
CORNERS = (
    (0, 0, 0, -50, -150),
    (0, 0, 0, -100, -150),
    (0, -50, -150, -150, -150),
    (0, -100, -150, -150, -150),
)
# Stands in for the missing neighbour at either end of a list. It never waits.
_NO_JOB = JOBS

# `older` and `younger` join the unserved jobs of one type. `place` is the job's index in the pool.
_JOB = fields(
    first_cell=np.uint32, older=np.uint32, younger=np.uint32, place=np.uint32, unserved=np.uint32
)
_CLOCK = fields(time=np.int64, waiting=np.int64, oldest=np.int64)


class Queue(NamedTuple):
    clock: Record
    jobs: NDArray[Any]
    # The waiting jobs, in no order.
    pool: NDArray[np.uint32]
    # Per cell, unless it is empty.
    youngest: NDArray[np.uint32]
    serves_oldest: bool
    masks: bool


def _utility_table() -> NDArray[np.float64]:
    # Twice the jobs covers every age that a scheduler asks about.
    ages = np.arange(2 * JOBS)
    band = np.minimum(ages // BAND_WIDTH, BANDS - 1)
    corners = np.array(CORNERS)
    slopes = np.diff(corners) / BAND_WIDTH
    return np.ascontiguousarray(corners[:, band] + slopes[:, band] * (ages - band * BAND_WIDTH))


# By type and age.
UTILITY = _utility_table()


def new_queue(settings: ServerScheduling) -> Queue:
    return Queue(
        clock=record(_CLOCK),
        jobs=np.zeros(JOBS + 1, _JOB),
        pool=np.zeros(JOBS, np.uint32),
        youngest=np.zeros(CELLS, np.uint32),
        serves_oldest=settings.empty_cell == "oldest",
        masks=settings.empty_cell == "mask",
    )


@inline
def age_of(job: Any, time: Any) -> Any:
    return time + PRELOADED - 1 - job


@inline
def _cell_of(queue: Queue, job: int, time: int) -> int:
    band = min(np.uint32(age_of(job, time)) // np.uint32(BAND_WIDTH), np.uint32(BANDS - 1))
    return queue.jobs[job].first_cell + band


@inline
def _admit(queue: Queue, job: int) -> None:
    queue.pool[np.uint64(queue.clock.waiting)] = job
    queue.jobs[job].place = queue.clock.waiting
    queue.clock.waiting += 1


@inline
def _remove(queue: Queue, job: int, cell: int) -> None:
    served = queue.jobs[job]
    served.unserved = 0
    queue.jobs[served.older].younger = served.younger
    queue.jobs[served.younger].older = served.older
    queue.youngest[cell] = served.older if queue.youngest[cell] == job else queue.youngest[cell]
    queue.clock.waiting -= 1
    last = queue.pool[np.uint64(queue.clock.waiting)]
    queue.pool[served.place] = last
    queue.jobs[last].place = served.place


@inline
def _stand_in(queue: Queue, port: Port) -> Any:
    """The job that an action on an empty cell serves."""
    if not queue.serves_oldest:
        return queue.pool[np.uint64(below(port.noise, queue.clock.waiting))]
    while not queue.jobs[queue.clock.oldest].unserved:
        queue.clock.oldest += 1
    return np.uint32(queue.clock.oldest)


@inline
def _show(queue: Queue, port: Port, counts: Any) -> None:
    store(port.observation, 0, counts)
    if queue.masks:
        store(port.mask, 0, counts)


@implements(reset, Queue)
def _reset(queue: Queue, port: Port, slot: int) -> int:
    queue.clock.time = queue.clock.waiting = queue.clock.oldest = 0
    for cell in range(CELLS):
        queue.youngest[cell] = _NO_JOB
        port.observation[cell] = 0
    # Jobs yet to arrive are drawn now too. Until then, only `younger` leads to them.
    for job in range(JOBS):
        first_cell = np.uint32(BANDS * below(port.events, TYPES))
        older = queue.youngest[first_cell]
        queue.jobs[job].first_cell = first_cell
        queue.jobs[job].unserved = 1
        queue.jobs[job].older = older
        queue.jobs[job].younger = _NO_JOB
        queue.jobs[older].younger = job
        queue.youngest[first_cell] = job
    for job in range(PRELOADED):
        cell = _cell_of(queue, job, 0)
        queue.youngest[cell] = job
        port.observation[cell] += 1
        _admit(queue, job)
    _show(queue, port, load(port.observation, 0))
    return 0


@implements(step, Queue)
def _step(queue: Queue, port: Port, action: int) -> Step:
    time = queue.clock.time
    # Both jobs are looked up, since a branch on which one is served cannot be predicted.
    stand_in = _stand_in(queue, port)
    named = queue.youngest[np.uint64(action)]
    job = named if port.observation[np.uint64(action)] > 0 else stand_in
    cell = _cell_of(queue, job, time)
    _remove(queue, job, cell)
    time += 1
    queue.clock.time = time
    reward = UTILITY[np.uint64(cell // BANDS), np.uint64(age_of(job, time))]

    counts = load(port.observation, 0) - one_hot(cell, 1)
    for band in range(BANDS):
        # The one job that now reaches the first age of this band.
        entrant = time + PRELOADED - 1 - band * BAND_WIDTH
        if 0 <= entrant < JOBS:
            is_waiting = queue.jobs[entrant].unserved
            cell = queue.jobs[entrant].first_cell + band
            queue.youngest[cell] += (entrant - queue.youngest[cell]) * is_waiting
            counts += one_hot(cell, is_waiting)
            if band == 0:
                _admit(queue, entrant)
            else:
                counts -= one_hot(cell - 1, is_waiting)
    _show(queue, port, counts)
    return Step(reward, 1.0, 0, time == JOBS, False)
