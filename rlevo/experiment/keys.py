"""Dotted keys, such as `neat.add_node`, and the layers of values that set them."""

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic.fields import FieldInfo

from rlevo.domain import Domain
from rlevo.domains import DOMAINS
from rlevo.errors import RlevoError, nearest
from rlevo.methods.catalog import METHODS
from rlevo.methods.contract import Family


@dataclass(frozen=True)
class Layer:
    """Values by dotted key, and where they were given, for messages."""

    where: str
    values: dict[str, Any]

    def refuse_unknown(self, valid: Iterable[str], domain: type[Domain] = Domain) -> None:
        known = list(valid)
        takes_any = domain.model_config.get("extra") == "allow"
        for key in self.values:
            if key not in known and not (takes_any and re.fullmatch(r"domain(\.\w+)+", key)):
                raise RlevoError(f"{self.where}: unknown key {key!r}. {nearest(key, known)}")


def flatten(table: Mapping[str, Any] | None, prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    if not isinstance(table or {}, Mapping):
        raise RlevoError(f"settings must be a dict of keys and values, not {table!r:.60}")
    for name, value in (table or {}).items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{name}.")
        else:
            flat[f"{prefix}{name}"] = value
    return flat


def domain_keys(domain: type[Domain]) -> dict[str, FieldInfo]:
    return {f"domain.{name}": field for name, field in domain.model_fields.items()}


@functools.cache
def family_keys(family: type[Family]) -> dict[str, FieldInfo]:
    return {
        f"{prefix}.{name}": field
        for prefix, section in family.model_fields.items()
        for name, field in section.annotation.model_fields.items()  # type: ignore[union-attr]
    }


def all_keys(domain: type[Domain] | None = None) -> dict[str, FieldInfo]:
    """The keys of every method, and those of one domain or of all."""
    tables = [domain_keys(each) for each in ([domain] if domain else DOMAINS.values())]
    tables += [family_keys(method.family) for method in METHODS.values()]
    return {key: field for table in tables for key, field in table.items()}
