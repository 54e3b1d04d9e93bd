"""Computes one run, checkpointing it as it goes."""

import importlib
import time
from collections.abc import Callable

from rlevo.jit import Compiling, compiling
from rlevo.methods.contract import Outcome, Progress, cores
from rlevo.runner.board import Slot
from rlevo.runner.plan import Run, versions
from rlevo.store.checkpoints import Snapshot, read_snapshot, write_snapshot
from rlevo.store.curves import Curve
from rlevo.store.policies import PolicyFile
from rlevo.store.records import RunRecord

CHECKPOINT_SECONDS = 2.0


Finished = tuple[RunRecord, Curve, PolicyFile | None]


def compute_to_files(run: Run, slot: Slot, own_cores: int) -> None:
    files = run.files
    cores.set(own_cores)
    # If another command is computing this run, wait for it.
    with files.lock():
        if files.is_finished():
            return
        way_on = "Delete this file and repeat the command: that run then starts again."
        saved = read_snapshot(files.checkpoint, way_on) if files.checkpoint.exists() else None
        next_checkpoint = time.monotonic() + CHECKPOINT_SECONDS

        def attend(progress: Progress, seconds: float) -> None:
            nonlocal next_checkpoint
            slot.show(progress.done, progress.score)
            if progress.snapshot and (now := time.monotonic()) >= next_checkpoint:
                write_snapshot(files.checkpoint, progress.snapshot() | {"seconds": seconds})
                # A large snapshot is written less often, so that it costs a twentieth at most.
                next_checkpoint = now + max(CHECKPOINT_SECONDS, 20 * (time.monotonic() - now))

        compiling.announce = slot.show_compiling
        try:
            files.write(*compute(run, saved, attend))
        finally:
            compiling.announce = Compiling().announce


def compute(
    run: Run, saved: Snapshot | None = None, attend: Callable[[Progress, float], None] | None = None
) -> Finished:
    """`attend` is given each Progress, and the seconds of training so far."""
    domain, family = run.condition.domain, run.condition.family
    seconds = float(saved["seconds"]) if saved else 0.0
    work = importlib.import_module(family.module).run(domain, family, run.files.seed, saved)
    while True:
        start = _clock()
        try:
            progress = next(work)
        except StopIteration as stop:
            return _finished(run, stop.value, seconds)
        seconds += _clock() - start if progress.training else 0
        if attend:
            attend(progress, seconds)


def _finished(run: Run, outcome: Outcome, seconds: float) -> Finished:
    domain = run.condition.domain
    timing = {"seconds": round(seconds, 4)} if run.condition.family.learns else {}
    record = RunRecord(
        seed=run.files.seed,
        preset=run.preset,
        status=outcome.status,
        metrics=outcome.metrics | timing,
        curve_rows=len(outcome.curve["score"]),
        curve_end=[column[-1] for column in outcome.curve.values() if len(column)],
        has_policy=outcome.policy is not None,
        versions=versions(),
    )
    trained_on = {"domain": domain.name, "domain_settings": domain.read()}
    return record, outcome.curve, outcome.policy and outcome.policy.model_copy(update=trained_on)


def _clock() -> float:
    """Stands still while kernels are compiled or loaded."""
    return time.perf_counter() - compiling.seconds
