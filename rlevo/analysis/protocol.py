"""Where the standard runs of an experiment fall short of the paper preset."""

import json
from collections import defaultdict

from rlevo.store.folders import StoredCondition

MAX_NAMED = 6


def shortfall(conditions: list[StoredCondition]) -> str:
    """A sentence, or nothing if no standard condition is smaller."""
    standard = [each for each in conditions if "standard" in each.manifest.presets]
    methods_by_gap = defaultdict(list)
    for condition in standard:
        for gap in _gaps(condition):
            methods_by_gap[gap].append(condition.manifest.method)
    gaps = [
        gap if len(methods) == len(standard) else f"{gap} ({_named(methods)})"
        for gap, methods in methods_by_gap.items()
    ]
    if not gaps:
        return ""
    return (
        "Here standard is smaller than the paper preset, which is the published protocol where "
        f"one is known: {'; '.join(gaps)}."
    )


def _named(methods: list[str]) -> str:
    return ", ".join(methods) if len(methods) <= MAX_NAMED else f"{len(methods)} methods"


def _gaps(condition: StoredCondition) -> list[str]:
    paper, runs = condition.manifest.paper, len(condition.records)
    if paper is None:
        return []
    gaps = [f"{runs} of {paper.runs} runs"] if runs < paper.runs else []
    return gaps + [
        f"{key} is {_shown(condition.manifest.settings.get(key))}, not {_shown(value)}"
        for key, value in paper.settings.items()
    ]


def _shown(value: object) -> str:
    return f"{value:,}" if type(value) is int else json.dumps(value)
