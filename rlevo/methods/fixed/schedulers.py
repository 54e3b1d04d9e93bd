"""Schedulers that do not learn. They see every job, and meet the learners' test episodes."""

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Domain
from rlevo.domains.scheduling import BANDS, JOBS
from rlevo.domains.scheduling.orders import ORDERS, order_score
from rlevo.domains.scheduling.world import Queue
from rlevo.interface import Port, new_port
from rlevo.methods.contract import Outcome, Progress, Work
from rlevo.methods.families.fixed import Scheduler
from rlevo.stepping import start
from rlevo.streams import Purpose, key


def run(domain: Domain, settings: Scheduler, seed: int, saved: None) -> Work[Outcome]:
    queue, port = domain.world(), new_port(domain.spaces())
    serve = ORDERS[settings.scheduler.rule]
    total, episodes = 0.0, settings.test.episodes
    for slot in range(episodes):
        types = job_types(queue, port, key(seed, Purpose.TEST), slot)
        total += order_score(types, serve(types))
        yield Progress(slot / episodes, total / (slot + 1), training=False)
    return Outcome({"test_score": total / episodes})


def job_types(queue: Queue, port: Port, key: int, slot: int) -> NDArray[np.int64]:
    start(queue, port, key, slot)
    return queue.jobs["first_cell"][:JOBS].astype(np.int64) // BANDS
