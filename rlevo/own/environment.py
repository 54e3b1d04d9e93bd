"""A Gymnasium environment as a domain."""

import dataclasses
import importlib
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import JsonValue, PrivateAttr

from rlevo.domain import Domain, Spaces, World
from rlevo.errors import RlevoError
from rlevo.own.fingerprint import fingerprint, is_users_file
from rlevo.settings import Count, setting

if TYPE_CHECKING:
    import gymnasium

PREFIX = "gym:"
# An episode of an environment that has no time limit of its own ends after this many steps.
TIME_LIMIT = 1000


class GymDomain(Domain, extra="allow"):
    """Any other `domain.*` key is a keyword argument of the environment."""

    name = "gym"
    revision = 1
    is_own = True

    # Only plain data can be recorded in a manifest.
    __pydantic_extra__: dict[str, JsonValue]

    id: str = setting("", "the environment: Id, or module:Id", min_length=1)
    max_steps: Count = setting(
        0, f"time limit of an episode; 0: its own, or else {TIME_LIMIT:,}", ge=0, le=10**9
    )

    # Kept, and so sent to workers, in which a notebook's environment is not registered.
    _spec: Any = PrivateAttr(None)
    _spaces: Any = PrivateAttr(None)

    def make(self, **more: Any) -> "gymnasium.Env[Any, Any]":
        import gymnasium

        with self.blamed(), warnings.catch_warnings():
            # Such as that a later version exists. The first `make` has shown them.
            warnings.simplefilter("ignore" if self._spec else "default")
            self._spec = self._spec or _find_spec(self.id)
            limit = self.max_steps or self._spec.max_episode_steps or TIME_LIMIT
            keywords = {"max_episode_steps": limit, **_nested(self.model_extra or {}), **more}
            return gymnasium.make(self._spec, disable_env_checker=True, **keywords)

    def is_named(self, name: str) -> bool:
        """Whether `name` is this environment, with or without a module."""
        return name.rpartition(":")[2] == self.id.rpartition(":")[2]

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn an exception of the environment into a message."""
        try:
            yield
        except RlevoError:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            # The user's own line says more than one deep in a library that it called.
            place = ([each for each in frames if is_users_file(each.filename)] or frames)[-1]
            raise RlevoError(
                f"{PREFIX}{self.id}: {type(error).__name__}: {error} "
                f"({place.filename}, line {place.lineno})"
            ) from error

    def spaces(self) -> Spaces:
        from rlevo.own.calibration import calibrated_spaces

        if not self._spaces:
            with self.make() as environment, self.blamed():
                self._spaces = calibrated_spaces(environment)
        return self._spaces

    def current_revision(self) -> int:
        with self.make() as environment:
            layers: list[Any] = [environment]
            while layers[-1] is not environment.unwrapped:
                layers.append(layers[-1].env)
            spaces = repr((environment.observation_space, environment.action_space))
        spec, classes = self._spec, [type(each) for each in layers]
        wrappers = [each.kwargs for each in spec.additional_wrappers]
        registered = spec.kwargs, spec.max_episode_steps, wrappers, classes, spaces
        return fingerprint([_creator(spec), *classes], (self.revision, registered))

    def world(self) -> World:
        from rlevo.own.bridge import new_bridge

        return new_bridge(self.make(), self.spaces())

    def world_to_draw(self) -> World:
        import gymnasium

        from rlevo.own.bridge import new_bridge

        if "rgb_array" not in self.make().metadata.get("render_modes", ()):
            return self.world()
        environment = self.make(render_mode="rgb_array")
        try:
            environment.reset()
            environment.render()
        except gymnasium.error.DependencyNotInstalled as error:
            warnings.warn(f"drawing the observed values, because {error}", stacklevel=1)
            return self.world()
        return new_bridge(environment, self.spaces())

    def check(self, world: World) -> None:
        if world.errors:
            with self.blamed():
                raise world.errors[0]

    def draw(self, world: World, observation: Any, axes: Any) -> None:
        if world.environment.render_mode != "rgb_array":
            return super().draw(world, observation, axes)
        with self.blamed():
            axes.imshow(np.asarray(world.environment.render()))
        return axes.set_axis_off()


def _find_spec(name: str) -> Any:
    import gymnasium

    module, _, identity = name.rpartition(":")
    if module:
        # As `python -m` does, so that a file in the working folder is found.
        sys.path += {str(Path.cwd())} - set(sys.path)
        importlib.import_module(module)
    spec = gymnasium.spec(identity)
    if str(spec.entry_point).startswith("__main__:"):
        # A worker has another `__main__`, so it is sent the class, and not a name to look up.
        return dataclasses.replace(spec, entry_point=_creator(spec))
    return spec


def _creator(spec: Any) -> Any:
    from gymnasium.envs.registration import load_env_creator

    return spec.entry_point if callable(spec.entry_point) else load_env_creator(spec.entry_point)


def _nested(dotted: dict[str, Any]) -> dict[str, Any]:
    """`config.lanes = 3` is the keyword argument `config={"lanes": 3}`."""
    nested: dict[str, Any] = {}
    for key, value in dotted.items():
        *parents, name = key.split(".")
        table = nested
        for parent in parents:
            table = table.setdefault(parent, {})
        table[name] = value
    return nested
