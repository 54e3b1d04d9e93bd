"""A condition: a method with its settings resolved."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from rlevo.domain import Domain
from rlevo.errors import RlevoError
from rlevo.experiment.keys import Layer, family_keys
from rlevo.methods.contract import Family
from rlevo.settings import TableT, describe
from rlevo.store.files import safe_name


@dataclass(frozen=True)
class Condition:
    method: str
    # The built-in method that it is, or is derived from.
    base: str
    domain: Domain
    family: Family

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that affects a run, by dotted key."""
        of_domain = {f"domain.{key}": value for key, value in self.domain.read().items()}
        return of_domain | self.family.read()

    @cached_property
    def revisions(self) -> dict[str, int]:
        family = self.family.module.rpartition(".")[2]
        return {
            self.domain.name: self.domain.current_revision(),
            family: self.family.current_revision(),
        }

    @cached_property
    def folder(self) -> str:
        identity = json.dumps([self.method, self.settings, self.revisions], sort_keys=True)
        return f"{safe_name(self.method)}-{hashlib.sha256(identity.encode()).hexdigest()[:10]}"

    @cached_property
    def size(self) -> tuple[int, str]:
        """The most that a run does, and its unit."""
        episodes, steps = self.family.episodes(self.domain), self.settings.get("budget.steps")
        return (steps, "steps") if steps and steps < episodes else (episodes, "episodes")


def resolve(
    method: str, base: str, domain: type[Domain], family: type[Family], layers: list[Layer]
) -> Condition:
    """The later layer wins. Keys that the family does not have are left to other methods."""
    values = {key: value for layer in layers for key, value in layer.values.items()}
    sections: dict[str, dict[str, Any]] = {name: {} for name in ("domain", *family.model_fields)}
    for key, value in values.items():
        prefix, _, name = key.partition(".")
        if prefix == "domain" or key in family_keys(family):
            sections[prefix][name] = value
    checked_domain = _checked(domain, sections.pop("domain"), "domain.", layers)
    read = _checked(family, sections, "", layers).read()
    # What is not read is not in the hash, so it goes back to its default and cannot matter.
    for prefix, section in sections.items():
        sections[prefix] = {name: section[name] for name in section if f"{prefix}.{name}" in read}
    return Condition(method, base, checked_domain, family.model_validate(sections))


def refuse_unread(layer: Layer, conditions: list[Condition]) -> None:
    for key in layer.values:
        if not any(key in condition.settings for condition in conditions):
            methods = ", ".join(dict.fromkeys(condition.method for condition in conditions))
            raise RlevoError(f"{layer.where}: {key} would have no effect on {methods}")


def _checked(
    model: type[TableT], values: dict[str, Any], prefix: str, layers: list[Layer]
) -> TableT:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        key = prefix + ".".join(map(str, fault["loc"][:2]))
        # A fault between two keys of a section is laid on the last layer to touch the section.
        blamed = [
            each for each in layers if any(f"{name}.".startswith(f"{key}.") for name in each.values)
        ]
        where = blamed[-1].where if blamed else "settings"
        given = "" if isinstance(fault["input"], dict) else f", not {fault['input']!r:.60}"
        raise RlevoError(f"{where}: {prefix}{describe(error)}{given}") from None
