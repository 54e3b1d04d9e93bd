"""Writes an experiment as the reference results hold it. The same runs give the same bytes."""

import re
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ConfigDict

from rlevo.errors import RlevoError
from rlevo.store.curves import Curve, write_curve
from rlevo.store.files import read_json, write_json
from rlevo.store.folders import MANIFEST, RunFiles, StoredCondition
from rlevo.store.index import write_index
from rlevo.store.policies import PolicyFile
from rlevo.store.thinned import MAX_CURVE_FILES, write_shared_curves

NO_DATE = datetime.fromtimestamp(0, UTC)
# Every file of a thinned experiment, by its path in the experiment's folder.
_PART = re.compile(
    r"runs\.csv|figures/[^/]+\.png|[^/]+/(manifest\.json|curves\.csv|seed-\d+\.(csv|json))"
)


class _WholePolicy(PolicyFile):
    model_config = ConfigDict(extra="allow")


def write_thinned(
    folder: Path,
    conditions: list[StoredCondition],
    curves: list[dict[int, Curve]],
    champion: RunFiles | None,
) -> None:
    """`curves` has each condition's thinned curves, by seed."""
    # It is the only record of the runs, so it keeps every digit.
    write_index(folder, map(_without_timings, conditions), exact=True)
    for condition, own_curves in zip(conditions, curves, strict=True):
        target = folder / condition.folder.name
        manifest = condition.manifest.model_copy(update={"written": NO_DATE, "thinned": True})
        write_json(target / MANIFEST, manifest, indent=None)
        if len(own_curves) > MAX_CURVE_FILES:
            write_shared_curves(target, own_curves)
        else:
            for seed, curve in own_curves.items():
                write_curve(RunFiles(target, seed).curve, curve)
    if champion:
        policy = read_json(champion.policy, _WholePolicy, champion.way_on)
        write_json(folder / champion.folder.name / champion.policy.name, policy, indent=None)


def refuse_other_files(reference: Path, experiments: Collection[str]) -> None:
    """Its folders are replaced and removed, so they must hold nothing but thinned experiments."""
    for folder in sorted(reference.glob("*/")):
        is_experiment = folder.name in experiments or any(folder.glob(f"*/{MANIFEST}"))
        for path in sorted(folder.rglob("*")):
            is_part = is_experiment and _PART.fullmatch(path.relative_to(folder).as_posix())
            # Hidden files are left by a kill, or by a file manager.
            if path.is_symlink() or (path.is_file() and not is_part and path.name[0] != "."):
                raise RlevoError(
                    f"{path} is not part of the reference results, and would be lost. "
                    "Move it out, or run `make reference` at the top of a clone."
                )


def _without_timings(condition: StoredCondition) -> StoredCondition:
    records = {}
    for seed, record in condition.records.items():
        metrics = {name: value for name, value in record.metrics.items() if name != "seconds"}
        # A run that both presets ask for is recorded under the one that came first.
        records[seed] = record.model_copy(update={"metrics": metrics, "preset": "standard"})
    return replace(condition, records=records)
