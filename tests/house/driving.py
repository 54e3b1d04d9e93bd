"""Drives a method's run to its end."""

import copy
from typing import NamedTuple


class Run(NamedTuple):
    outcome: object
    snapshots: list


def finished(work):
    snapshots = []
    try:
        while True:
            if snapshot := next(work).snapshot:
                snapshots.append(copy.deepcopy(snapshot()))
    except StopIteration as stop:
        return Run(stop.value, snapshots)
