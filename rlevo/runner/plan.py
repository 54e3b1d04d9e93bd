"""The runs that a command asks for, checked before any of them starts."""

import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import Field

from rlevo.errors import RlevoError
from rlevo.experiment.condition import Condition
from rlevo.experiment.experiment import Experiment
from rlevo.experiment.file import MAX_RUNS
from rlevo.experiment.request import requested
from rlevo.settings import Count, Preset, Table, checked
from rlevo.store.destinations import is_reference
from rlevo.store.files import safe_name, write_json
from rlevo.store.folders import MANIFEST, RunFiles, StoredCondition, is_thinned, read_condition
from rlevo.store.records import Manifest, Paper
from rlevo.store.sweeps import Sweep, write_sweep


class Options(Table):
    preset: Preset = "standard"
    runs: Count | None = Field(None, ge=1, le=MAX_RUNS)
    seed: Count = Field(0, ge=0, le=10**15)
    jobs: Count | None = Field(None, ge=1, le=1024)
    cluster: str | None = None
    out: Path = Path("results")


@dataclass(frozen=True)
class Run:
    condition: Condition
    preset: Preset
    files: RunFiles


@cache
def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("rlevo", "numba", "numpy", "scipy")}
    return {"python": platform.python_version(), **libraries}


class Plan:
    def __init__(
        self,
        experiment: str,
        methods: Sequence[str],
        settings: Mapping[str, Any],
        sweep: Mapping[str, Sequence[Any]],
        **options: Any,
    ) -> None:
        self.options = checked(Options, options, "options")
        self.experiment = Experiment(experiment)
        self.swept = [key.rpartition(":")[2].strip() for key in sweep]
        self.conditions, self.notes = requested(
            self.experiment, methods, self.options.preset, settings, sweep
        )
        runs = self.options.runs or self.experiment.runs(self.options.preset)
        self.seeds = range(self.options.seed, self.options.seed + runs)
        _refuse_too_many([self])
        self.folder = self.options.out.expanduser() / safe_name(self.experiment.name)
        if is_reference(self.folder):
            raise RlevoError(
                f"{self.folder} is among the reference results, which only `make reference` "
                "writes. Choose another --out, or another name for the experiment."
            )

    def unfinished(self) -> list[Run]:
        """Seed by seed, so that a command that is stopped early has compared its methods."""
        # The path does not show a copy of the reference results, or the far end of a link to them.
        if is_thinned(self.folder):
            raise RlevoError(
                f"{self.folder} holds reference results, to which no run can be added. "
                "Choose another --out."
            )
        folders = [self.folder / condition.folder for condition in self.conditions]
        runs = (
            Run(condition, self.options.preset, RunFiles(folder.absolute(), seed))
            for seed in self.seeds
            for condition, folder in zip(self.conditions, folders, strict=True)
        )
        return [run for run in runs if not run.files.is_finished()]

    def manifest(self, condition: Condition) -> Manifest:
        paper = self.experiment.condition(condition.method, "paper").settings
        larger = {
            key: value for key, value in paper.items() if value != condition.settings.get(key)
        }
        return Manifest(
            experiment=self.experiment.about(),
            method=condition.method,
            base=condition.base,
            domain=condition.domain.name,
            learns=condition.family.learns,
            presets=self.experiment.presets_of(condition),
            settings=condition.settings,
            paper=Paper(runs=self.experiment.runs("paper"), settings=larger),
            revisions=condition.revisions,
            versions=versions(),
            written=datetime.now(UTC),
        )

    def write_manifests(self) -> None:
        for condition in self.conditions:
            write_json(self.folder / condition.folder / MANIFEST, self.manifest(condition))
        if self.swept:
            folders = [condition.folder for condition in self.conditions]
            seeds = [(self.seeds[0], self.seeds[-1])]
            write_sweep(self.folder, Sweep(keys=self.swept, conditions=folders, seeds=seeds))

    def results(self) -> list[StoredCondition]:
        """The finished runs that were asked for, and no others."""
        stored = [read_condition(self.folder / condition.folder) for condition in self.conditions]
        return [
            StoredCondition(
                each.folder,
                each.manifest,
                {seed: record for seed, record in each.records.items() if seed in self.seeds},
            )
            for each in stored
        ]

    def describe(self) -> str:
        unfinished = self.unfinished()
        labels = [self._label(condition) for condition in self.conditions]
        width = max(map(len, labels))
        lines = [
            f"{self.experiment.name}, {self.options.preset}, seeds {self.seeds[0]}-{self.seeds[-1]}"
        ]
        for condition, label in zip(self.conditions, labels, strict=True):
            to_run = sum(run.condition is condition for run in unfinished)
            size, unit = condition.size
            lines.append(
                f"  {label:{width}}  {to_run} of {len(self.seeds)} runs to do, "
                f"each of up to {size:,} {unit}, "
                f"in {self.folder / condition.folder}"
            )
        return "\n".join([*lines, *(f"Left out: {note}" for note in self.notes)])

    def _label(self, condition: Condition) -> str:
        keys = [key for key in dict.fromkeys(self.swept) if key in condition.settings]
        return " ".join([condition.method, *(f"{key}={condition.settings[key]}" for key in keys)])


def plan_each(experiments: Sequence[str], *request: Any, **options: Any) -> list[Plan]:
    """The same request of each experiment."""
    plans: dict[Path, Plan] = {}
    for name in dict.fromkeys(experiments):
        plan = Plan(name, *request, **options)
        if plans.setdefault(plan.folder, plan) is not plan:
            raise RlevoError(f"two of the experiments would write to {plan.folder}. Name one.")
    _refuse_too_many(plans.values())
    return list(plans.values())


def _refuse_too_many(plans: Iterable[Plan]) -> None:
    if (total := sum(len(plan.seeds) * len(plan.conditions) for plan in plans)) > MAX_RUNS:
        raise RlevoError(f"that is {total:,} runs. The limit of one command is {MAX_RUNS:,}.")
