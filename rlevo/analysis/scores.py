"""Tables of methods. `rlevo run` ends with one, so this imports neither pandas nor matplotlib."""

from rlevo.analysis.conditions import diverged_seeds, finished_seeds, sample, shown_metrics
from rlevo.analysis.labels import Labelled, labelled, preset_name
from rlevo.analysis.statistics import difference, mean
from rlevo.analysis.text import ABSENT, TextTable, plus_minus
from rlevo.store.folders import StoredCondition

COUNTS = {"n": finished_seeds, "diverged": diverged_seeds}


def score_table(conditions: list[StoredCondition]) -> str:
    """The scores of one experiment's conditions, as plain text."""
    if not conditions:
        return "No runs."
    return str(methods_table(labelled(conditions), with_seconds=True))


def methods_table(
    by_label: Labelled, *, with_seconds: bool = False, with_presets: bool = False
) -> TextTable:
    conditions = list(by_label.values())
    note = "Mean ± 95% t interval across n runs; one run has no interval."
    columns = {"method": list(by_label)}
    if with_presets:
        columns["preset"] = [preset_name(each) for each in conditions]
    columns |= {
        name: [cell(each, name) for each in conditions] for name in default_columns(conditions)
    }
    if "diverged" in columns:
        note += " Diverged runs are not in n or the means."
    if with_seconds:
        columns["seconds"] = [_seconds(each) for each in conditions]
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return TextTable(list(columns), rows, note)


def default_columns(conditions: list[StoredCondition]) -> list[str]:
    columns = ["n"]
    if any(diverged_seeds(each) for each in conditions):
        columns.append("diverged")
    if any(sample(each, "solved") for each in conditions):
        columns.append("solved")
    return columns + [name for name in shown_metrics(conditions) if name not in columns]


def cell(condition: StoredCondition, column: str) -> str:
    """A count of runs, or the mean of a metric."""
    if column in COUNTS:
        return str(len(COUNTS[column](condition)))
    return _solved(condition) if column == "solved" else plus_minus(mean(sample(condition, column)))


def differences_table(by_label: Labelled) -> TextTable | None:
    """Each condition less the first: a choice made before any result was seen."""
    (first_label, first), *others = by_label.items()
    if not others:
        return None
    metrics = shown_metrics([first])
    rows = [
        [
            label,
            str(len(set(finished_seeds(each)) & set(finished_seeds(first)))),
            *(plus_minus(difference(sample(each, name), sample(first, name))) for name in metrics),
        ]
        for label, each in others
    ]
    note = "Mean difference ± 95% t interval, between runs with the same seed."
    return TextTable([f"difference from {first_label}", "pairs", *metrics], rows, note)


def _solved(condition: StoredCondition) -> str:
    solved = sample(condition, "solved")
    return f"{sum(solved.values()):.0f}/{len(condition.records)}" if solved else ABSENT


def _seconds(condition: StoredCondition) -> str:
    seconds = mean(sample(condition, "seconds"))
    return f"{seconds.value:,.1f}" if seconds else ABSENT
