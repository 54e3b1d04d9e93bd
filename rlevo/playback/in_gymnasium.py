"""A saved policy that takes and gives what a Gymnasium environment does."""

from typing import Any

from gymnasium import spaces as gym_spaces

from rlevo.errors import RlevoError
from rlevo.own.calibration import flattener
from rlevo.playback.policy import Policy
from rlevo.store.policies import PolicyFile


class GymPolicy(Policy):
    """A policy file knows only rows of numbers, and actions counted from 0."""

    def __init__(self, file: PolicyFile, observation_space: Any, action_space: Any) -> None:
        super().__init__(file)
        self._observations, self._actions = observation_space, action_space
        self._flatten = flattener(observation_space)
        kind = gym_spaces.Box if self._spaces.controls else gym_spaces.Discrete
        is_same_kind = isinstance(action_space, kind)
        if not is_same_kind or gym_spaces.flatdim(action_space) != self._spaces.outputs:
            raise RlevoError(f"the policy's actions are not those of {action_space}")

    def __call__(self, observation: Any, mask: Any = None) -> Any:
        row = self._flatten(observation) if self._flatten else observation
        action, space = super().__call__(row, mask), self._actions
        if not self._spaces.controls:
            return int(space.start) + action
        return action.astype(space.dtype).reshape(space.shape).clip(space.low, space.high)

    def __reduce__(self) -> tuple[Any, ...]:
        return GymPolicy, (self.file, self._observations, self._actions)
