"""Copies experiments into the reference results."""

import tempfile
from pathlib import Path

from rlevo.analysis.conditions import sample
from rlevo.analysis.figures import FOLDER, SUMMARIES, images
from rlevo.analysis.figures.canvas import with_palette
from rlevo.analysis.reference.thinning import thinned_curves
from rlevo.analysis.statistics import mean
from rlevo.store.files import mirror, write_atomically
from rlevo.store.folders import RunFiles, StoredCondition
from rlevo.store.reference import write_thinned

# Some 150 figures must fit in 3 MB.
DPI = 100
COLOURS = 48


def copy_experiment(reference: Path, conditions: list[StoredCondition]) -> Path | None:
    """The experiment's folder, if it changed. Its figures are drawn from the full curves."""
    target = reference / conditions[0].folder.parent.name
    # Apart, so that a damaged run leaves the old copy as it is.
    with tempfile.TemporaryDirectory(prefix="rlevo-") as temporary:
        folder = Path(temporary) / target.name
        write_thinned(folder, conditions, thinned_curves(conditions), _champion(conditions))
        for name, _, png in images(conditions, "png", DPI, SUMMARIES):
            write_atomically(folder / FOLDER / f"{name}.png", with_palette(png, COLOURS))
        return target if mirror(folder, target) else None


def _champion(conditions: list[StoredCondition]) -> RunFiles | None:
    """The best run, by test_score, of the learner with the best mean."""
    candidates = []
    for condition in conditions:
        scores = sample(condition, "test_score")
        seeds = [seed for seed in scores if condition.records[seed].has_policy]
        if seeds and (estimate := mean(scores)):
            best = condition.files(max(seeds, key=scores.__getitem__))
            candidates.append(((condition.manifest.learns, estimate.value), best))
    return max(candidates, key=lambda each: each[0])[1] if candidates else None
