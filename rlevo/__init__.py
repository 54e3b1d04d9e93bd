"""Experiments where evolution meets reinforcement learning, at compiled speed."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rlevo.errors import RlevoError
    from rlevo.library import run
    from rlevo.playback.policy import Policy, load
    from rlevo.population import Network, Population

__all__ = ["Network", "Policy", "Population", "RlevoError", "load", "run"]

# Names are imported when first used, so that the command line starts quickly.
_HOMES = {
    "Network": "population",
    "Policy": "playback.policy",
    "Population": "population",
    "RlevoError": "errors",
    "load": "playback.policy",
    "run": "library",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rlevo' has no attribute {name!r}")
    return getattr(importlib.import_module(f"rlevo.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
