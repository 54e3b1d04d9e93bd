"""A saved policy as a function from an observation to an action."""

import importlib
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from rlevo import stepping
from rlevo.domain import Domain
from rlevo.domains import DOMAINS
from rlevo.errors import RlevoError, nearest
from rlevo.interface import Player, Port, new_port
from rlevo.jit import unchecked
from rlevo.methods.catalog import POLICY_KINDS
from rlevo.own.environment import GymDomain
from rlevo.settings import checked
from rlevo.store.files import read_json, write_json
from rlevo.store.policies import AnyPolicy, PolicyFile

if TYPE_CHECKING:
    import gymnasium

_WAY_ON = "A policy is a run's seed-N.json, or a file written by `save`."


def load(
    path: str | os.PathLike[str], environment: "gymnasium.Env[Any, Any] | None" = None
) -> "Policy":
    """Load a run's seed-N.json, or a saved network.

    Given its `environment`, the policy takes observations and gives actions in that one's own form.
    """
    kind = read_json(Path(path), AnyPolicy, _WAY_ON).kind
    if kind not in POLICY_KINDS:
        raise RlevoError(f"{path}: unknown kind {kind!r}. {nearest(kind, POLICY_KINDS)}")
    file = read_json(Path(path), POLICY_KINDS[kind][0], _WAY_ON)
    if environment is None:
        return Policy(file)
    from rlevo.playback.in_gymnasium import GymPolicy

    return GymPolicy(file, environment.observation_space, environment.action_space)


class Policy:
    """`policy(observation)` gives an action: an index, or an array of continuous controls."""

    def __init__(self, file: PolicyFile) -> None:
        self.file = file
        self._kind = importlib.import_module(POLICY_KINDS[file.kind][1])
        self._spaces = self._kind.policy_spaces(file)
        self._port = new_port(self._spaces)
        self._player = self.player(self._port)
        self.reset()

    def __call__(self, observation: ArrayLike, mask: ArrayLike | None = None) -> Any:
        """`mask` is true for the actions that are allowed."""
        spaces, port = self._spaces, self._port
        port.observation[: len(spaces.scale)] = _flat(observation, len(spaces.scale), "observation")
        if mask is None:
            port.mask[: spaces.actions] = 1
        else:
            port.mask[: spaces.actions] = _flat(mask, spaces.actions, "mask")
            if not (port.mask > 0).any():
                raise RlevoError("the mask allows no action")
        action = self._act(self._player, port, 0)
        return port.controls.copy() if spaces.controls else action

    @cached_property
    def _act(self) -> Any:
        return unchecked(stepping.act, self._player, self._port, 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (self.file,)

    def reset(self) -> None:
        """Clear the memory, and restart the random stream."""
        self._port.exploration["state"] = 0
        stepping.prepare(self._player, self._port)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_json(Path(path), self.file)

    def player(self, port: Port) -> Player:
        return self._kind.frozen_player(self.file, port)

    def domain(self, other: Domain | None = None) -> Domain:
        """The domain that the policy was trained on, or `other` if the policy fits it."""
        name, settings = self.file.domain, self.file.domain_settings
        is_safe = name == GymDomain.name and _is_registered(str(settings.get("id")))
        known = GymDomain if is_safe else DOMAINS.get(name or "")
        domain = other
        if known and not other:
            domain = checked(known, settings, "the policy's domain_settings")
        if not domain:
            reason = "was trained on code of your own" if name else "has no domain"
            raise RlevoError(f"the policy {reason}. Name the experiment to play it in, with --on.")
        sizes = {
            (len(each.scale), each.actions, each.outputs)
            for each in (self._spaces, domain.spaces())
        }
        if len(sizes) > 1:
            raise RlevoError(f"the policy's observations or actions are not those of {domain.name}")
        return domain


def _is_registered(name: str) -> bool:
    """Such an environment is safe to make. `module:Id` would import a module."""
    import gymnasium

    return name in gymnasium.registry


def _flat(values: ArrayLike, size: int, name: str) -> Any:
    try:
        array = np.asarray(values, np.float32).ravel()
    except (TypeError, ValueError):
        raise RlevoError(
            f"the {name} must be {size} numbers. For a Dict or Tuple space of Gymnasium, "
            "use rlevo.load(path, environment)."
        ) from None
    if len(array) != size:
        raise RlevoError(f"the {name} must have {size} values, not {len(array)}")
    if not np.isfinite(array).all():
        raise RlevoError(f"the {name} holds NaN or infinity")
    return array
