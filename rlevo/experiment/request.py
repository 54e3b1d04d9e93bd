"""The conditions that a command asks for, with --method, --set and --sweep."""

import itertools
import math
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rlevo.errors import RlevoError
from rlevo.experiment.condition import Condition, refuse_unread
from rlevo.experiment.experiment import Experiment
from rlevo.experiment.keys import Layer, all_keys, flatten
from rlevo.methods.sections import NEEDS_DISCRETE
from rlevo.settings import Preset

MAX_CELLS = 1000


@dataclass(frozen=True)
class _Override:
    layer: Layer
    methods: list[str]


def requested(
    experiment: Experiment,
    methods: Sequence[str],
    preset: Preset,
    settings: Mapping[str, Any],
    sweep: Mapping[str, Sequence[Any]],
) -> tuple[list[Condition], list[str]]:
    """The conditions, and notes on methods left out. Keys are KEY or METHOD:KEY."""
    if (cells := math.prod(map(len, sweep.values()))) > MAX_CELLS or not cells:
        raise RlevoError(f"--sweep: the grid has {cells:,} cells. It may have 1 to {MAX_CELLS:,}.")
    chosen = experiment.chosen(methods)
    # What is set for one method wins over what is set for all, in whichever order.
    keys = sorted(settings, key=lambda key: ":" in key)
    fixed = [_override(experiment, chosen, "--set", key, settings[key]) for key in keys]
    axes = [
        [_override(experiment, chosen, "--sweep", key, value) for value in values]
        for key, values in sweep.items()
    ]
    conditions = [
        experiment.condition(
            name, preset, [each.layer for each in (*fixed, *cell) if name in each.methods]
        )
        for name in chosen
        for cell in itertools.product(*axes)
    ]
    for override in (*fixed, *(axis[0] for axis in axes)):
        refuse_unread(
            override.layer, [each for each in conditions if each.method in override.methods]
        )
    return _fitting(experiment, _distinct(conditions), is_by_name=bool(methods))


def _override(
    experiment: Experiment, chosen: list[str], option: str, text: str, value: Any
) -> _Override:
    name, _, key = text.rpartition(":")
    layer = Layer(f"{option} {text}", flatten({key.strip(): value}))
    layer.refuse_unknown(all_keys(experiment.domain), experiment.domain)
    methods = [experiment.method_named(name)] if name else chosen
    if methods[0] not in chosen:
        raise RlevoError(f"{layer.where}: {name} is not among the chosen methods")
    return _Override(layer, methods)


def _distinct(conditions: list[Condition]) -> list[Condition]:
    """A method that does not read a swept key runs once. Equal domains become one object."""
    domains = {repr(each.domain): each.domain for each in conditions}
    shared = (replace(each, domain=domains[repr(each.domain)]) for each in conditions)
    return list({(each.method, repr(each.settings)): each for each in shared}.values())


def _fitting(
    experiment: Experiment, conditions: list[Condition], is_by_name: bool
) -> tuple[list[Condition], list[str]]:
    fitting, notes = [], []
    for condition in conditions:
        if not (reason := condition.family.misfit(condition.domain)):
            fitting.append(condition)
            continue
        notes.append(f"{condition.method} cannot run on {experiment.name}: {reason}")
        # The usual methods for a user's task are offered as far as they fit it.
        if is_by_name or not condition.domain.is_own or reason != NEEDS_DISCRETE:
            raise RlevoError(notes[-1])
    if not fitting:
        raise RlevoError(notes[0])
    return fitting, list(dict.fromkeys(notes))


def parse_settings(assignments: Iterable[str]) -> dict[str, Any]:
    """`[METHOD:]KEY=VALUE`, where a value is TOML or bare text."""
    return {key: _value(text) for key, text in _split(assignments, "--set", "20")}


def parse_sweep(assignments: Iterable[str]) -> dict[str, list[Any]]:
    """`[METHOD:]KEY=V1,V2`."""
    sweep: dict[str, list[Any]] = {}
    for key, text in _split(assignments, "--sweep", "10,20"):
        # A list has commas of its own, so then the values are read as one list of them.
        values = _value(f"[{text}]") if "[" in text else None
        if not isinstance(values, list):
            values = [_value(each) for each in text.split(",") if each.strip()]
        sweep.setdefault(key, []).extend(values)
    return sweep


def _split(assignments: Iterable[str], option: str, example: str) -> Iterable[tuple[str, str]]:
    for assignment in assignments:
        # A method's name may hold "=", as in w=q:td.alpha=0.1.
        parts = re.fullmatch(r"((?:[^.]*:)?[^=]+)=(.*\S.*)", assignment.strip())
        if not parts:
            raise RlevoError(
                f"{option} {assignment}: write it as in evolution.generations={example}"
            )
        yield parts[1].strip(), parts[2]


def _value(text: str) -> Any:
    # Python's spelling too: as bare text, False would count as true in a keyword argument.
    spelling = {"True": "true", "False": "false"}.get(text.strip(), text)
    spelling = re.sub(r"^ *(-?)[.]", r"\g<1>0.", spelling)
    try:
        return tomllib.loads(f"value = {spelling}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return text.strip()
