"""The spaces of a Gymnasium environment, with scales measured in random play."""

import itertools
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces as gym_spaces
from numpy.typing import NDArray

from rlevo.domain import Spaces
from rlevo.errors import RlevoError

STEPS = 2000
MAX_OBSERVED = 20_000
# No run has this seed, and all are given the same scales.
_SEED = 2**63
_DISCOUNT = 0.99
# On fewer steps a fitness is mostly noise, and genomes swell over thousands of generations.
_STEPS_PER_NETWORK = 20
# A declared bound is believed if it is at most this many times as wide as what was seen.
_PLAUSIBLE = 20


def levels_of(space: gymnasium.Space[Any]) -> list[tuple[int, int]]:
    """The (first, count) of each value, if all of them are discrete."""
    if isinstance(space, gym_spaces.Discrete):
        return [(int(space.start), int(space.n))]
    if isinstance(space, gym_spaces.MultiDiscrete):
        return list(zip(space.start.ravel().tolist(), space.nvec.ravel().tolist(), strict=True))
    if isinstance(space, gym_spaces.Tuple):
        is_flat = all(isinstance(part, gym_spaces.Discrete) for part in space)
        return [levels_of(part)[0] for part in space] if is_flat else []
    return []


def flattener(space: gymnasium.Space[Any]) -> Callable[[Any], Any] | None:
    """What makes an observation a row of numbers, or None if it is one already."""
    if levels_of(space) or isinstance(space, gym_spaces.Box):
        return np.ravel if len(space.shape or ()) > 1 else None
    return lambda observation: gym_spaces.flatten(space, observation)


def calibrated_spaces(environment: gymnasium.Env[Any, Any]) -> Spaces:
    space, actions = environment.observation_space, _actions(environment.action_space)
    if not space.is_np_flattenable:
        raise RlevoError(f"observations of the kind {space} have no fixed size")
    if (size := gym_spaces.flatdim(space)) > MAX_OBSERVED:
        raise RlevoError(f"an observation makes {size:,} inputs. The limit is {MAX_OBSERVED:,}.")
    seen, measured = _play_at_random(environment)
    if levels := levels_of(space):
        first, counts = zip(*levels, strict=True)
        return Spaces.discrete(counts, first, **measured, **actions)
    low, high = _ranges(seen, gym_spaces.flatten_space(space))
    return Spaces(
        low=tuple(low.tolist()),
        high=tuple(high.tolist()),
        scale=tuple((2 / (high - low)).tolist()),
        offset=tuple(((low + high) / 2).tolist()),
        **measured,
        **actions,
    )


def _actions(space: gymnasium.Space[Any]) -> dict[str, Any]:
    if isinstance(space, gym_spaces.Discrete):
        return {"actions": int(space.n)}
    if not isinstance(space, gym_spaces.Box) or not space.is_bounded() or space.dtype.kind != "f":
        raise RlevoError(f"actions must be Discrete, or a bounded Box of floats, and not {space}")
    bounds = zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
    return {"controls": tuple(bounds)}


def _play_at_random(
    environment: gymnasium.Env[Any, Any],
) -> tuple[NDArray[np.float64], dict[str, Any]]:
    """The lowest and highest of each observed value, and the fields of Spaces on episodes."""
    flatten = flattener(environment.observation_space) or np.ravel
    environment.action_space.seed(_SEED)
    first = environment.reset(seed=_SEED)
    if not (isinstance(first, tuple) and len(first) == 2):
        raise RlevoError("`reset` must return (observation, info), as in Gymnasium and not Gym")
    low = high = flatten(first[0]).astype(float)
    space = environment.observation_space
    if len(low) != (len(levels_of(space)) or gym_spaces.flatdim(space)):
        raise RlevoError(f"an observation has {len(low)} values, which does not fit {space}")
    rewards = []
    episodes = 0
    for _ in range(STEPS):
        observation, reward, terminated, truncated, _ = environment.step(
            environment.action_space.sample()
        )
        low, high = np.minimum(low, flatten(observation)), np.maximum(high, flatten(observation))
        # A learner looks past a time limit, so its values are as large as these returns.
        rewards.append((float(reward), not terminated))
        if terminated or truncated:
            episodes += 1
            environment.reset()
    returns = itertools.accumulate(
        reversed(rewards), lambda later, step: step[0] + _DISCOUNT * step[1] * later, initial=0.0
    )
    unit = max(np.sqrt(np.mean(np.square(list(returns)))), np.abs(rewards)[:, 0].max())
    if not np.isfinite([*low, *high, unit]).all():
        raise RlevoError("the environment gave a NaN or infinite observation or reward")
    episodes_each = max(1, round(_STEPS_PER_NETWORK * episodes / STEPS))
    return np.stack((low, high)), {
        "reward_unit": float(unit) or 1.0,
        "episodes_each": episodes_each,
    }


def _ranges(seen: NDArray[np.float64], declared: Any) -> NDArray[np.float64]:
    """Random play sees too little of a range, and a declared one may be far too wide."""
    bounds = np.stack((declared.low, declared.high)).astype(float)
    width = seen[1] - seen[0]
    # For a value that never changed, its size is all there is to go by.
    spread = np.where(width > 0, width, np.maximum(np.abs(seen[0]), 1))
    with np.errstate(invalid="ignore"):
        declared_width = bounds[1] - bounds[0]
    is_plausible = (declared_width > 0) & (declared_width >= width)
    is_plausible &= declared_width <= _PLAUSIBLE * spread
    return np.where(is_plausible, bounds, seen.mean(axis=0) + [[-0.5], [0.5]] * spread)
