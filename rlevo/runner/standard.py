"""The runs that `make reproduce-all` asks for, picked out from whatever else a folder holds."""

from dataclasses import replace
from pathlib import Path

from rlevo.runner.plan import Plan
from rlevo.store.folders import RunFiles, StoredCondition, read_experiment


def standard_results(experiment: str, out: Path) -> list[StoredCondition] | None:
    """The current standard conditions with the standard seeds, or None until all are finished."""
    plan = Plan(experiment, [], {}, {}, out=out)
    folders = [plan.folder / condition.folder for condition in plan.conditions]
    if not all(RunFiles(each, seed).record.exists() for each in folders for seed in plan.seeds):
        return None
    results = []
    for condition, stored in zip(plan.conditions, plan.results(), strict=True):
        # Claims may have been edited since, and a user's file of the same name has its own.
        made_with = {"versions": stored.records[plan.seeds[0]].versions}
        manifest = plan.manifest(condition).model_copy(update=made_with)
        results.append(replace(stored, manifest=manifest))
    return results


def holds_standard(folder: Path) -> bool:
    """Whether a built-in experiment's folder has its current standard runs, and no others."""
    plan = Plan(folder.name, [], {}, {})
    stored = {each.folder.name: list(each.records) for each in read_experiment(folder)}
    return stored == {condition.folder: list(plan.seeds) for condition in plan.conditions}
