"""Computes one run, checkpointing it as it goes."""

import importlib
import time

from rlevo.jit import compiling
from rlevo.methods.contract import Outcome
from rlevo.runner.board import Slot
from rlevo.runner.plan import Run, versions
from rlevo.store.checkpoints import read_snapshot, write_snapshot
from rlevo.store.folders import lock
from rlevo.store.records import RunRecord

CHECKPOINT_SECONDS = 2.0


def compute(run: Run, slot: Slot) -> None:
    files = run.files
    # If another command is computing this run, wait for it.
    with lock(files.folder, f"seed-{files.seed}"):
        if files.is_finished():
            return
        outcome, seconds = _drive(run, slot)
        domain = run.condition.domain
        trained_on = {"domain": domain.name, "domain_settings": domain.read()}
        timing = {"seconds": round(seconds, 4)} if run.condition.family.learns else {}
        record = RunRecord(
            seed=files.seed,
            preset=run.preset,
            status=outcome.status,
            metrics=outcome.metrics | timing,
            curve_rows=len(outcome.curve["score"]),
            curve_end=[column[-1] for column in outcome.curve.values() if len(column)],
            has_policy=outcome.policy is not None,
            versions=versions(),
        )
        files.write(
            record, outcome.curve, outcome.policy and outcome.policy.model_copy(update=trained_on)
        )


def _drive(run: Run, slot: Slot) -> tuple[Outcome, float]:
    """Returns the outcome, and the seconds of training."""
    checkpoint, family = run.files.checkpoint, run.condition.family
    way_on = "Delete this file and repeat the command: that run then starts again."
    saved = read_snapshot(checkpoint, way_on) if checkpoint.exists() else None
    seconds = float(saved["seconds"]) if saved else 0.0
    compiling.announce = slot.show_compiling
    work = importlib.import_module(family.module).run(
        run.condition.domain, family, run.files.seed, saved
    )
    next_checkpoint = time.monotonic() + CHECKPOINT_SECONDS
    while True:
        start = _clock()
        try:
            progress = next(work)
        except StopIteration as stop:
            return stop.value, seconds
        seconds += _clock() - start if progress.training else 0
        slot.show(progress.done, progress.score)
        if progress.snapshot and (now := time.monotonic()) >= next_checkpoint:
            write_snapshot(checkpoint, progress.snapshot() | {"seconds": seconds})
            # A large snapshot is written less often, so that it costs a twentieth at most.
            next_checkpoint = now + max(CHECKPOINT_SECONDS, 20 * (time.monotonic() - now))


def _clock() -> float:
    """Stands still while kernels are compiled or loaded."""
    return time.perf_counter() - compiling.seconds
