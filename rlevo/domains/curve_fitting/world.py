from typing import NamedTuple

import numpy as np

from rlevo.domains.curve_fitting.problems import Cases, Values
from rlevo.interface import Port, Step, reset, step
from rlevo.jit import Record, fields, implements, inline, record


class Exercise(NamedTuple):
    place: Record
    inputs: Values
    targets: Values
    error_scale: float


def new_exercise(cases: Cases, error_scale: float) -> Exercise:
    return Exercise(record(fields(case=np.int64)), cases.inputs, cases.targets, error_scale)


@inline
def _show(exercise: Exercise, port: Port, case: int) -> None:
    exercise.place.case = case
    for index in range(exercise.inputs.shape[1]):
        port.observation[index] = exercise.inputs[case, index]


@implements(reset, Exercise)
def _reset(exercise: Exercise, port: Port, slot: int) -> int:
    _show(exercise, port, 0)
    return 0


@implements(step, Exercise)
def _step(exercise: Exercise, port: Port, action: int) -> Step:
    case, count = exercise.place.case, len(exercise.targets)
    miss = port.controls[0] - exercise.targets[case]
    _show(exercise, port, (case + 1) % count)
    return Step(-exercise.error_scale * miss * miss / count, 1.0, 0, case + 1 == count, False)
