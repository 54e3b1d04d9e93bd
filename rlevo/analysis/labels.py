"""Names for conditions: the method and, if it has several conditions, what sets each apart."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from rlevo.analysis.conditions import about
from rlevo.store.folders import StoredCondition

LARGEST_PRESET_FIRST = ("paper", "standard", "quick")
CHANGED = "changed"

# The conditions of one experiment by their labels, in the order in which they are shown.
Labelled = dict[str, StoredCondition]


def preset_name(condition: StoredCondition) -> str:
    """The largest preset that gives the condition's settings."""
    presets = condition.manifest.presets
    return next((name for name in LARGEST_PRESET_FIRST if name in presets), CHANGED)


def labelled(conditions: list[StoredCondition]) -> Labelled:
    run = {condition.manifest.method for condition in conditions}
    listed = about(conditions).methods
    result: Labelled = {}
    for method in [name for name in listed if name in run] + sorted(run - set(listed)):
        siblings = sorted(
            (each for each in conditions if each.manifest.method == method), key=_order
        )
        if len(siblings) == 1:
            result[method] = siblings[0]
        else:
            for detail, condition in zip(_details(siblings), siblings, strict=True):
                result[f"{method} ({detail})"] = condition
    return result


def _order(condition: StoredCondition) -> tuple[Any, ...]:
    values = [
        (key, 0, value) if isinstance(value, int | float) else (key, 1, str(value))
        for key, value in sorted(_flat(condition.manifest.settings).items())
    ]
    rank = (*LARGEST_PRESET_FIRST, CHANGED).index(preset_name(condition))
    return rank, values, -condition.manifest.written.timestamp(), condition.folder.name


def _details(siblings: list[StoredCondition]) -> list[str]:
    """A different text for each condition of one method, as short as it can be."""
    details = [_preset_detail(each, siblings) for each in siblings]
    for tie_breaker in (_settings_detail, _revision_detail, _hash_detail):
        ties = defaultdict(list)
        for detail, each in zip(details, siblings, strict=True):
            ties[detail].append(each)
        details = [
            _joined(detail, tie_breaker(each, ties[detail])) if len(ties[detail]) > 1 else detail
            for detail, each in zip(details, siblings, strict=True)
        ]
    return [detail or CHANGED for detail in details]


def _preset_detail(condition: StoredCondition, siblings: list[StoredCondition]) -> str:
    """The preset, or else the nearest one that was run and the departures from it."""
    if condition.manifest.presets:
        return preset_name(condition)
    own = condition.manifest.settings
    departures = [
        [preset_name(each), *(_differences(own, [each.manifest.settings]) or [CHANGED])]
        for each in siblings
        if each.manifest.presets
    ]
    return _joined(*min(departures, key=len, default=[]))


def _settings_detail(condition: StoredCondition, siblings: list[StoredCondition]) -> str:
    others = [each.manifest.settings for each in siblings]
    return _joined(*_differences(condition.manifest.settings, others))


def _revision_detail(condition: StoredCondition, siblings: list[StoredCondition]) -> str:
    others = [each.manifest.revisions for each in siblings]
    differences = _differences(condition.manifest.revisions, others)
    return _joined(*(f"revision {difference}" for difference in differences))


def _hash_detail(condition: StoredCondition, siblings: list[StoredCondition]) -> str:
    return condition.folder.resolve().name.rpartition("-")[2]


def _differences(own: Mapping[str, Any], others: list[Any]) -> list[str]:
    flat_others = [_flat(other) for other in others]
    return [
        f"{key}={value if isinstance(value, str) else json.dumps(value)}"
        for key, value in sorted(_flat(own).items())
        if any(other.get(key) != value for other in flat_others)
    ]


def _flat(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def _joined(*parts: str) -> str:
    return ", ".join(part for part in parts if part)
