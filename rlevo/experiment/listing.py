"""What `rlevo list` prints."""

import json
import textwrap
from typing import Any, get_args, get_origin

from pydantic.fields import FieldInfo

from rlevo.experiment.experiment import PRESETS, Experiment
from rlevo.experiment.file import built_in, read_file
from rlevo.experiment.keys import all_keys
from rlevo.methods.catalog import METHODS

_BOUNDS = {"gt": ">", "ge": ">=", "lt": "<", "le": "<="}


def experiments() -> str:
    rows = [(name, read_file(path).title or "") for name, path in built_in().items()]
    return _columns(rows, indent="")


def details(experiment: Experiment) -> str:
    conditions = [experiment.condition(name, "standard") for name in experiment.methods]
    methods = [
        (
            each.method,
            METHODS[each.base].summary if each.base == each.method else f"from {each.base}",
        )
        for each in conditions
    ]
    presets = [(preset, f"{experiment.runs(preset)} runs") for preset in PRESETS]
    settings = []
    for key, field in all_keys(experiment.domain).items():
        by_value: dict[str, list[str]] = {}
        for each in conditions:
            if key in each.settings:
                by_value.setdefault(_toml(each.settings[key]), []).append(each.method)
        if by_value:
            usual, *others = sorted(by_value, key=lambda value: -len(by_value[value]))
            settings.append(f"  {key} = {usual}   [{_range(field)}; {experiment.origin(key)}]")
            notes = [
                field.description,
                *(f"{each} for {', '.join(by_value[each])}" for each in others),
            ]
            settings += [_wrapped(str(note), " " * 6) for note in notes]
    claims = [
        _wrapped(f"{claim.text} ({claim.source}; {claim.origin})", "  - ", "    ")
        for claim in experiment.file.claims
    ]
    parts = {
        "Methods": _columns(methods),
        "Presets": _columns(presets),
        "Settings under standard [range; origin]": "\n".join(settings),
        "Claims": "\n".join(claims),
    }
    sections = [f"{heading}\n{text}" for heading, text in parts.items() if text]
    return "\n\n".join([f"{experiment.name}: {experiment.about().title}", *sections])


def starter(experiment: Experiment) -> str:
    """A file that runs the experiment's first method beside a copy to edit."""
    first = experiment.condition(experiment.methods[0], "standard")
    name = experiment.name if experiment.path in built_in().values() else str(experiment.path)
    name = name if experiment.path.is_file() else str(experiment.file.domain)
    lines = [f"# {key} = {_toml(value)}" for key, value in first.settings.items()]
    return "\n".join(
        [
            f"extends = {_toml(name)}",
            'title = "My experiment"',
            "\n# For every method. A preset's values win over these.\n[settings]",
            *(line for line in lines if line.startswith("# domain.")),
            f"\n[methods.{_toml(first.method)}]",
            f"\n[methods.mine]\nbase = {_toml(first.method)}",
            *(line for line in lines if not line.startswith("# domain.")),
            f"\n[presets.standard]\nruns = {experiment.runs('standard')}",
        ]
    )


def _toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _range(field: FieldInfo) -> str:
    bounds = [
        f"{sign} {getattr(limit, name):,g}"
        for name, sign in _BOUNDS.items()
        for limit in field.metadata
        if hasattr(limit, name)
    ]
    if get_origin(field.annotation) is tuple:
        return "a list"
    choices = ("true", "false") if field.annotation is bool else get_args(field.annotation)
    return ", ".join(bounds) or " | ".join(map(str, choices)) or "any"


def _wrapped(text: str, first: str, rest: str = "") -> str:
    return textwrap.fill(text, 100, initial_indent=first, subsequent_indent=rest or first)


def _columns(rows: list[Any], indent: str = "  ") -> str:
    width = max(len(left) for left, _ in rows)
    return "\n".join(f"{indent}{left:{width}}  {right}" for left, right in rows)
