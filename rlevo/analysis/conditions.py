"""What the runs of stored conditions measured. Diverged runs are counted, and never averaged."""

from collections.abc import Iterable

from rlevo.analysis.statistics import Sample
from rlevo.store.folders import StoredCondition
from rlevo.store.records import About

SCORES = ("train_score", "online_score", "test_score")


def latest(conditions: Iterable[StoredCondition]) -> StoredCondition:
    return max(conditions, key=lambda each: (each.manifest.written, each.folder.name))


def about(conditions: Iterable[StoredCondition]) -> About:
    """The experiment as its file last described it."""
    return latest(conditions).manifest.experiment


def finished_seeds(condition: StoredCondition) -> list[int]:
    return [seed for seed, record in condition.records.items() if record.status == "finished"]


def diverged_seeds(condition: StoredCondition) -> list[int]:
    return [seed for seed, record in condition.records.items() if record.status == "diverged"]


def sample(condition: StoredCondition, metric: str) -> Sample:
    metrics = {seed: condition.records[seed].metrics for seed in finished_seeds(condition)}
    return {seed: values[metric] for seed, values in metrics.items() if metric in values}


def shown_metrics(conditions: list[StoredCondition]) -> list[str]:
    """The main metric and the scores, less those that no run has."""
    metrics = dict.fromkeys((about(conditions).metric, *SCORES))
    return [metric for metric in metrics if any(sample(each, metric) for each in conditions)]
