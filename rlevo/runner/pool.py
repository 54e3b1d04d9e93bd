"""Carries out a plan on worker processes."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool
from itertools import repeat

import joblib

from rlevo.errors import RlevoError
from rlevo.runner.board import Slot, progress_board
from rlevo.runner.cluster import compute_on_cluster
from rlevo.runner.plan import Plan, Run
from rlevo.store.index import rebuild_index

INDEX_SECONDS = 10


def execute(plan: Plan, show_progress: bool) -> None:
    for note in plan.notes:
        print(f"Left out: {note}", file=sys.stderr)
    runs = plan.unfinished()
    plan.write_manifests()
    try:
        if runs:
            with progress_board(runs, plan.experiment.name, show_progress) as slots:
                compute = compute_on_cluster if plan.options.cluster else _compute_here
                _index_as_they_finish(plan, compute(plan, runs, slots))
    except BrokenProcessPool:
        raise RlevoError(
            "a worker was killed, perhaps for want of memory. Finished runs and checkpoints are "
            "kept: repeat the command, with fewer --jobs if need be."
        ) from None
    finally:
        rebuild_index(plan.folder)


def _index_as_they_finish(plan: Plan, finishing: Iterator[None]) -> None:
    next_index = time.monotonic() + INDEX_SECONDS
    for _ in finishing:
        if time.monotonic() > next_index:
            rebuild_index(plan.folder)
            next_index = time.monotonic() + INDEX_SECONDS


def _compute_here(plan: Plan, runs: list[Run], slots: list[Slot]) -> Iterator[None]:
    # Idle workers are used again only if these are the same, so none holds a user's old module.
    own_code = [each.revisions for each in plan.conditions if each.domain.is_own]
    cores = plan.options.jobs or joblib.cpu_count()
    workers = min(cores, len(runs))
    parallel = joblib.Parallel(
        n_jobs=workers,
        return_as="generator_unordered",
        batch_size=1,
        max_nbytes=None,
        initializer=_serve,
        initargs=(os.getpid(), own_code),
    )
    return parallel(map(joblib.delayed(_compute), runs, slots, repeat(cores // workers)))


def _compute(run: Run, slot: Slot, cores: int) -> None:
    # Imported here, so that a command that only hands out runs never loads Numba.
    from rlevo.runner.worker import compute_to_files

    compute_to_files(run, slot, cores)
    slot.show(1)


def _serve(parent: int, _own_code: object) -> None:
    """A worker leaves Ctrl-C to the command, and ends when the command is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
