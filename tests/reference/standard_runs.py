"""Made-up runs of built-in experiments, under their real conditions."""

from pathlib import Path

import numpy as np

from rlevo.runner.plan import Plan
from rlevo.store.records import RunRecord
from tests.analysis.made_up import curve, network

# Its claims are on a window of the curves, and its 6 runs are fewer than were published.
BALDWIN = "server-scheduling-baldwin"
ROWS = 430


def make_up(experiment, **options):
    """Every run that the options ask for. The edge of a window falls inside a row."""
    plan = Plan(experiment, [], options.pop("settings", {}), {}, **options)
    plan.write_manifests()
    random = np.random.default_rng(0)
    for run in plan.unfinished():
        born, learned, score = random.normal(-12_000, 500, (3, ROWS))
        rows = curve(score, 2347, birth_score=born, learned_score=learned)
        metrics = {
            "episodes": rows["episodes"][-1],
            "train_score": score[-1],
            "test_score": score[0],
        }
        record = RunRecord(
            seed=run.files.seed,
            preset=run.preset,
            status="finished",
            metrics=metrics | {"seconds": 1.5},
            curve_rows=ROWS,
            curve_end=[column[-1] for column in rows.values()],
            has_policy=True,
            versions={},
        )
        run.files.write(record, rows, network([(0, 3, 0.5)]))
    return plan


def files_in(folder):
    """These change if a file is written again, even with the same bytes."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}
