"""Copies experiments into the reference results, and writes the report on them."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import PIL.Image

from rlevo.analysis.conditions import sample
from rlevo.analysis.figures import SUMMARIES, images
from rlevo.analysis.reference.thinning import thinned_curves
from rlevo.analysis.report import read_sections, write_report
from rlevo.analysis.report.html import Image
from rlevo.analysis.statistics import mean
from rlevo.store.files import write_atomically
from rlevo.store.folders import RunFiles, StoredCondition
from rlevo.store.reference import write_thinned

# Some 150 figures must fit in 3 MB.
DPI = 100
COLOURS = 48


def copy_experiment(reference: Path, conditions: list[StoredCondition]) -> Path:
    """Replace the experiment's folder. Its figures are drawn from the full curves."""
    target = reference / conditions[0].folder.parent.name
    # Apart, so that a damaged run leaves the old copy as it is.
    with tempfile.TemporaryDirectory(prefix="rlevo-") as temporary:
        folder = Path(temporary) / target.name
        write_thinned(folder, conditions, thinned_curves(conditions), _champion(conditions))
        for name, _, png in images(conditions, "png", DPI, SUMMARIES):
            write_atomically(folder / "figures" / f"{name}.png", _with_few_colours(png))
        if target.exists():
            shutil.rmtree(target)
        shutil.copytree(folder, target)
    return target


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


def _with_few_colours(png: bytes) -> bytes:
    content = io.BytesIO()
    image = PIL.Image.open(io.BytesIO(png)).convert("RGB")
    image.quantize(COLOURS, PIL.Image.Quantize.FASTOCTREE).save(content, "png", optimize=True)
    return content.getvalue()


def write_reference_report(reference: Path) -> Iterator[Path]:
    """The page links to the figures: to hold them too would take another 4 MB."""
    sections = read_sections(reference)
    folders = [section.conditions[0].folder.parent / "figures" for section in sections]
    linked = [
        [Image(path.stem, path.relative_to(reference).as_posix()) for path in _figures(folder)]
        for folder in folders
    ]
    return write_report(reference, sections, linked)


def _figures(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.png"), key=lambda path: (path.stem != "learning-curves", path))
