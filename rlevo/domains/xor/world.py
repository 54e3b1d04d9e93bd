from typing import NamedTuple

import numpy as np

from rlevo.interface import Port, Step, reset, score, solved, step
from rlevo.jit import Record, fields, implements, record

CASES = 4


class Cases(NamedTuple):
    tally: Record


def new_cases() -> Cases:
    return Cases(record(fields(shown=np.int64, right=np.int64)))


@implements(reset, Cases)
def _reset(cases: Cases, port: Port, slot: int) -> int:
    cases.tally.shown = cases.tally.right = 0
    port.observation[0] = port.observation[1] = 0
    return 0


@implements(step, Cases)
def _step(cases: Cases, port: Port, action: int) -> Step:
    tally = cases.tally
    error = abs(float(port.controls[0]) - (port.observation[0] != port.observation[1]))
    tally.right += error < 0.5
    tally.shown += 1
    port.observation[0] = tally.shown & 1
    port.observation[1] = tally.shown >> 1 & 1
    return Step(1 - error, 1.0, 0, tally.shown == CASES, False)


@implements(score, Cases)
def _score(cases: Cases, total_reward: float) -> float:
    """(4 - summed error) squared."""
    return total_reward * total_reward


@implements(solved, Cases)
def _solved(cases: Cases) -> bool:
    return cases.tally.right == CASES
