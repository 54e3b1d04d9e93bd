"""The simulated domains as Gymnasium environments: make("rlevo.gym:rlevo/ServerScheduling-v0")."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces as gym_spaces

from rlevo import stepping
from rlevo.domain import Domain, Spaces
from rlevo.domains import DOMAINS
from rlevo.errors import RlevoError
from rlevo.experiment.keys import Layer
from rlevo.interface import new_port
from rlevo.jit import unchecked
from rlevo.settings import checked

_ANY = float(np.finfo(np.float32).max)


class Environment(gymnasium.Env[Any, Any]):
    """Keyword arguments are the domain's settings.

    `info` has the `action_mask`; with several actors, the `actor` who decides next and the
    `discount` since its last decision; and at the end of an episode its `score`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 12}  # noqa: RUF012

    def __init__(self, domain: str, render_mode: str | None = None, **settings: Any) -> None:
        Layer(domain, settings).refuse_unknown(DOMAINS[domain].model_fields)
        self.domain = checked(DOMAINS[domain], settings, domain)
        self.render_mode = render_mode
        self._spaces = spaces = self.domain.spaces()
        self.observation_space = _observation_space(spaces)
        self.action_space = _action_space(spaces)
        self._type = self.observation_space.dtype
        self._is_running = False
        self._build()

    def _build(self) -> None:
        self._world, self._port = self.domain.world(), new_port(self._spaces)
        self._observation = self._port.observation[: len(self._spaces.scale)]
        self._mask = self._port.mask[: self._spaces.actions]
        self._start = unchecked(stepping.start, self._world, self._port, 0, 0)
        self._advance = unchecked(stepping.advance, self._world, self._port, 0)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_start": None, "_advance": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Copied arrays are neither aligned nor views of each other, so new ones are filled."""
        vars(self).update(state)
        self._build()
        _fill((self._world, self._port), (state["_world"], state["_port"]))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        first = self._start(self._world, self._port, int(self.np_random.integers(2**63)), 0)
        self._is_running = True
        self._total = 0.0
        return self._observation.astype(self._type), self._info(first)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        # Compiled worlds check no index, so nothing wrong may reach them.
        if not self._is_running:
            raise gymnasium.error.ResetNeeded("the episode is over: call reset")
        if self._spaces.controls:
            self._set_controls(action)
            action = 0
        elif not 0 <= action < self._spaces.actions or action != int(action):
            raise RlevoError(f"the action {action!r} is not in {self.action_space}")
        last = self._advance(self._world, self._port, int(action))
        reward, _, _, terminated, truncated = last
        self._total += reward
        info = self._info(last)
        if terminated or truncated:
            self._is_running = False
            info["score"] = stepping.final_score(self._world, self._total)
        return self._observation.astype(self._type), reward, terminated, truncated, info

    def render(self) -> Any:
        from rlevo.playback.animation import picture

        return picture(self.domain, self._world, self._port) if self.render_mode else None

    def _set_controls(self, action: Any) -> None:
        space: Any = self.action_space
        controls = np.asarray(action, np.float32).ravel()
        if controls.shape != space.shape or np.isnan(controls).any():
            raise RlevoError(f"the action {action!r} is not in {space}")
        np.minimum(np.maximum(controls, space.low), space.high, out=self._port.controls)

    def _info(self, last: Any) -> dict[str, Any]:
        info: dict[str, Any] = {}
        if self._spaces.actions:
            info["action_mask"] = self._mask.astype(np.bool_).view(np.int8)
        if self._spaces.actors > 1:
            info |= {"actor": last.actor, "discount": last.discount}
        return info


def _fill(target: Any, source: Any) -> None:
    if isinstance(target, tuple):
        for parts in zip(target, source, strict=True):
            _fill(*parts)
    elif isinstance(target, np.void):
        for name in target.dtype.names or ():
            target[name] = source[name]
    elif isinstance(target, np.ndarray) and target.flags.writeable:
        target[...] = source


def _observation_space(spaces: Spaces) -> gymnasium.Space[Any]:
    if spaces.levels:
        return gym_spaces.MultiDiscrete(list(spaces.levels), start=[int(x) for x in spaces.low])
    if spaces.overshoots:
        return gym_spaces.Box(-_ANY, _ANY, (len(spaces.scale),))
    return gym_spaces.Box(np.array(spaces.low, np.float32), np.array(spaces.high, np.float32))


def _action_space(spaces: Spaces) -> gymnasium.Space[Any]:
    if spaces.actions:
        return gym_spaces.Discrete(spaces.actions)
    return gym_spaces.Box(*np.array(spaces.controls, np.float32).T)


for _name, _domain in DOMAINS.items():
    if _domain.world is not Domain.world:
        _id = f"rlevo/{_name.title().replace('-', '')}-v0"
        gymnasium.register(_id, "rlevo.gym:Environment", kwargs={"domain": _name})
