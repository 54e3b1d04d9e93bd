"""The verdict on a claim, computed from the runs."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

from rlevo.analysis.conditions import diverged_seeds, finished_seeds, latest, sample
from rlevo.analysis.curves import has_column
from rlevo.analysis.labels import CHANGED, preset_name
from rlevo.analysis.statistics import Estimate, Sample, difference, mean, ratio
from rlevo.analysis.text import counted
from rlevo.store.curves import window_mean
from rlevo.store.folders import StoredCondition
from rlevo.store.published import Claim

MIN_RUNS = 5


class Verdict(StrEnum):
    """From best to worst: a claim against several methods gets the worst of its verdicts."""

    REPRODUCED = "reproduced"
    INCONCLUSIVE = "inconclusive"
    NOT_TESTED = "not tested"
    CONTRADICTED = "contradicted"


@dataclass(frozen=True)
class Comparison:
    """A claim, tested against one of the methods in its `versus`, or against none."""

    versus: str | None
    verdict: Verdict
    estimate: Estimate | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    comparisons: list[Comparison]

    @property
    def verdict(self) -> Verdict:
        return max((each.verdict for each in self.comparisons), key=list(Verdict).index)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for each in self.comparisons for note in each.notes))


class _NotTestedError(Exception):
    """Its message is the reason."""


def judge(claim: Claim, conditions: list[StoredCondition]) -> Judgement:
    rivals: list[str | None] = [*claim.versus] or [None]
    return Judgement(claim, [_compare(claim, versus, conditions) for versus in rivals])


def _compare(claim: Claim, versus: str | None, conditions: list[StoredCondition]) -> Comparison:
    methods = [claim.method, versus] if versus else [claim.method]
    metrics = (claim.metric, claim.versus_metric or claim.metric)
    try:
        sides = [_condition_for(method, conditions) for method in methods]
        samples = [
            _measure(side, metric, claim.window)
            for side, metric in zip(sides, metrics, strict=False)
        ]
    except _NotTestedError as reason:
        return Comparison(versus, Verdict.NOT_TESTED, notes=[str(reason)])
    if claim.compare == "value":
        estimate = mean(*samples)
    else:
        estimate = (difference if claim.compare == "order" else ratio)(*samples)
    notes = [note for side in sides for note in _caveats(side, claim)]
    runs = len(set.intersection(*(set(side.records) for side in sides)))
    if runs < MIN_RUNS:
        found = f"{counted(runs, 'seed')} in common" if versus else counted(runs, "run")
        notes.insert(0, f"Under {MIN_RUNS} runs: {found}.")
        return Comparison(versus, Verdict.NOT_TESTED, estimate, notes)
    # A diverged run has no score, and the mean of the survivors would flatter the method.
    if estimate is None or any(diverged_seeds(side) for side in sides):
        return Comparison(versus, Verdict.INCONCLUSIVE, estimate, notes)
    if any(len(side.records) > runs for side in sides):
        notes.append(f"Only the {runs} seeds that both methods ran are compared.")
    if estimate.low == estimate.high:
        notes.append("Every run gave the same value, so the interval is a point.")
    return Comparison(versus, _verdict(claim, estimate), estimate, notes)


def _verdict(claim: Claim, estimate: Estimate) -> Verdict:
    lowest = -math.inf if claim.at_least is None else claim.at_least
    highest = math.inf if claim.at_most is None else claim.at_most
    if claim.compare == "order":
        lowest = math.ulp(0.0)  # A tie is no order.
    if lowest <= estimate.low and estimate.high <= highest:
        return Verdict.REPRODUCED
    if estimate.high < lowest or highest < estimate.low:
        return Verdict.CONTRADICTED
    return Verdict.INCONCLUSIVE


def _condition_for(method: str, conditions: list[StoredCondition]) -> StoredCondition:
    own = [each for each in conditions if each.manifest.method == method]
    if not own:
        raise _NotTestedError(f"{method} was not run.")
    for preset in ("paper", "standard"):
        if fitting := [each for each in own if preset_name(each) == preset]:
            return latest(fitting)
    ways = {
        "with changed settings" if preset_name(each) == CHANGED else "under the quick preset"
        for each in own
    }
    raise _NotTestedError(f"{method} was run only {' or '.join(sorted(ways))}.")


def _measure(condition: StoredCondition, metric: str, window: tuple[int, int] | None) -> Sample:
    if window and condition.manifest.learns:
        seeds = finished_seeds(condition)
        return {seed: _over_window(condition, seed, metric, window) for seed in seeds}
    # A fixed controller has no curve: it would score the same in any window.
    values = sample(condition, "test_score" if window and metric == "score" else metric)
    if len(values) < len(finished_seeds(condition)):
        raise _NotTestedError(f"Runs of {condition.manifest.method} have no {metric}.")
    return values


def _over_window(
    condition: StoredCondition, seed: int, column: str, window: tuple[int, int]
) -> float:
    method, axis = condition.manifest.method, condition.manifest.experiment.x_axis
    curve = condition.curve(seed)
    if not has_column(curve, column):
        raise _NotTestedError(f"Curves of {method} have no {column}.")
    if curve[axis][-1] < window[1]:
        raise _NotTestedError(
            f"A run of {method} ends at {curve[axis][-1]:,.0f} {axis}, before the window does."
        )
    return window_mean(curve, column, axis, *window)


def _caveats(condition: StoredCondition, claim: Claim) -> list[str]:
    method, runs = condition.manifest.method, counted(len(condition.records), "run")
    notes = []
    if diverged := len(diverged_seeds(condition)):
        notes.append(f"{method} diverged in {diverged} of {runs}; ours is from the others alone.")
    solved = list(sample(condition, "solved").values())
    if claim.metric == "episodes" and 0 in solved:
        notes.append(
            f"{method} solved {sum(solved):.0f} of {runs}; the mean includes the unsolved runs."
        )
    if "paper" not in condition.manifest.presets:
        notes.append(f"{method} ran under the standard preset, which is smaller than paper.")
    return notes
