"""Computes runs of the reference results again, and compares their metrics."""

import tempfile
from collections.abc import Sequence

from rlevo.errors import RlevoError
from rlevo.runner.plan import Plan
from rlevo.runner.pool import execute
from rlevo.store.destinations import REFERENCE
from rlevo.store.folders import read_experiment
from rlevo.store.records import RunRecord


def differences(experiment: str, methods: Sequence[str], seed: int) -> dict[str, list[str]]:
    """By method, what the run with this seed now gives that the reference results do not."""
    with tempfile.TemporaryDirectory(prefix="rlevo-") as out:
        plan = Plan(experiment, methods, {}, {}, seed=seed, runs=1, out=out)
        folder = REFERENCE / plan.folder.name
        committed = {each.folder.name: each.records for each in read_experiment(folder)}
        for condition in plan.conditions:
            if seed not in committed.get(condition.folder, {}):
                raise RlevoError(
                    f"{folder} has no standard run of {condition.method} with seed {seed}. "
                    "The reference results are at the top of a clone, and their seeds start at 0."
                )
        execute([plan], show_progress=True)
        return {
            each.manifest.method: _compared(each.records[seed], committed[each.folder.name][seed])
            for each in plan.results()
        }


def _compared(new: RunRecord, old: RunRecord) -> list[str]:
    now, then = ({"status": each.status, **each.metrics} for each in (new, old))
    found = [
        f"{name} is {now.get(name)}, not {then.get(name)}"
        for name in now | then
        if name != "seconds" and now.get(name) != then.get(name)
    ]
    causes = [
        f"the reference was made with {library} {version}, not {new.versions.get(library)}"
        for library, version in old.versions.items()
        if version != new.versions.get(library)
    ]
    return found and found + causes
