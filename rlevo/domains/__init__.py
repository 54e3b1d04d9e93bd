"""The simulated worlds. Each package has its settings in `__init__.py`, free of Numba."""

from rlevo.discovery import submodules
from rlevo.domain import Domain

DOMAINS: dict[str, type[Domain]] = {
    value.name: value
    for package in submodules(__name__)
    for value in vars(package).values()
    if isinstance(value, type) and issubclass(value, Domain) and hasattr(value, "name")
}
