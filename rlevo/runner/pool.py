"""Carries out plans on worker processes."""

import sys
import time
from collections.abc import Iterator
from itertools import repeat

import joblib

from rlevo.runner.board import Slot, progress_board
from rlevo.runner.cluster import compute_on_cluster
from rlevo.runner.plan import Options, Plan, Run
from rlevo.runner.processes import processes, reporting_kills
from rlevo.store.folders import RunFiles
from rlevo.store.index import rebuild_index

INDEX_SECONDS = 10
_WAY_ON = "Finished runs and checkpoints are kept: repeat the command, perhaps with fewer --jobs."


def execute(plans: list[Plan], show_progress: bool) -> None:
    """One after another in one pool, so that no core idles between them. They share options."""
    for note in (note for plan in plans for note in plan.notes):
        print(f"Left out: {note}", file=sys.stderr)
    runs = [run for plan in plans for run in plan.unfinished()]
    for plan in plans:
        plan.write_manifests()
    title = f"{len(plans)} experiments" if plans[1:] else plans[0].experiment.name
    options = plans[0].options
    try:
        if runs:
            with reporting_kills(_WAY_ON), progress_board(runs, title, show_progress) as slots:
                compute = compute_on_cluster if options.cluster else _compute_here
                _index_as_they_finish(compute(options, runs, slots))
    finally:
        for plan in plans:
            rebuild_index(plan.folder)


def _index_as_they_finish(finishing: Iterator[RunFiles]) -> None:
    next_index = time.monotonic() + INDEX_SECONDS
    changed = set()
    for files in finishing:
        changed.add(files.folder.parent)
        if time.monotonic() > next_index:
            while changed:
                rebuild_index(changed.pop())
            next_index = time.monotonic() + INDEX_SECONDS


def _compute_here(options: Options, runs: list[Run], slots: list[Slot]) -> Iterator[RunFiles]:
    # No idle worker may be used again while it holds a user's old module.
    own_code = {repr(run.condition.revisions) for run in runs if run.condition.domain.is_own}
    cores = options.jobs or joblib.cpu_count()
    workers = min(cores, len(runs))
    parallel = processes(workers, "generator_unordered", own_code)
    return parallel(map(joblib.delayed(_compute), runs, slots, repeat(cores // workers)))


def _compute(run: Run, slot: Slot, cores: int) -> RunFiles:
    # Imported here, so that a command that only hands out runs never loads Numba.
    from rlevo.runner.worker import compute_to_files

    compute_to_files(run, slot, cores)
    slot.show(1)
    return run.files
