"""A world whose steps call a Python environment, so that the compiled learners run unchanged."""

import math
from collections.abc import Generator
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numba import int64, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from rlevo.domain import Spaces
from rlevo.interface import Port, Step, reset, step
from rlevo.jit import implements, inline
from rlevo.own.calibration import flattener
from rlevo.streams import below

# The callback is given an action, or minus one minus a seed, and returns these flags.
_TERMINATED, _TRUNCATED = 1, 2


class _Buffers(NamedTuple):
    # Of the callback, as a Python object.
    address: int
    observation: NDArray[np.float32]
    # In the widest type, so that no bound of the action space is rounded.
    controls: NDArray[np.float64]
    bounds: NDArray[np.float64]
    reward: NDArray[np.float64]


class Bridge(_Buffers):
    """Beside the buffers, it holds what only Python sees."""

    environment: gymnasium.Env[Any, Any]
    callback: Any
    errors: list[BaseException]


def new_bridge(environment: gymnasium.Env[Any, Any], spaces: Spaces) -> Bridge:
    observation = np.zeros(len(spaces.scale), np.float32)
    bounds = np.array(spaces.controls, np.float64).reshape(-1, 2)
    buffers = _Buffers(0, observation, np.zeros(len(bounds)), bounds, np.zeros(1))
    errors: list[BaseException] = []
    server = _serve(environment, buffers, errors)
    next(server)
    callback = server.send
    bridge = Bridge(id(callback), *buffers[1:])
    bridge.environment, bridge.callback, bridge.errors = environment, callback, errors
    return bridge


def _serve(
    environment: Any, buffers: _Buffers, errors: list[BaseException]
) -> Generator[int, int, None]:
    """A kernel passes on no exception. A generator stays in its `try`, so it catches Ctrl-C."""
    flatten, space = flattener(environment.observation_space), environment.action_space
    first_action = None if len(buffers.controls) else int(space.start)
    seen, controls = buffers.observation, buffers.controls
    controls = controls.reshape(space.shape) if first_action is None else controls
    paid: Any = buffers.reward.data
    kind = space.dtype
    flags = 0
    try:
        while True:
            request = yield flags
            if request < 0:
                observation, flags = environment.reset(seed=-1 - request)[0], 0
            else:
                action = controls.astype(kind) if first_action is None else first_action + request
                observation, reward, terminated, truncated, _ = environment.step(action)
                paid[0] = float(reward)
                flags = _TERMINATED if terminated else _TRUNCATED if truncated else 0
            seen[...] = flatten(observation) if flatten else observation
    except GeneratorExit:
        environment.close()
        raise
    except BaseException as error:
        errors.append(error)
    # A reward of NaN stops the round, and the error is raised again outside it.
    paid[0] = math.nan
    while True:
        yield _TERMINATED


@intrinsic
def _call(_: Any, address: Any, request: Any) -> Any:
    """Calls the Python object at `address` directly, since a ctypes callback is much slower."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        number = python.long_from_longlong(arguments[1])
        answer = python.call_function_objargs(
            builder.inttoptr(arguments[0], python.pyobj), [number]
        )
        # Only a second Ctrl-C leaves no answer. That reads as -1, which has every flag.
        flags = python.long_as_longlong(answer)
        python.err_clear()
        python.decref(answer)
        python.decref(number)
        python.gil_release(gil)
        return flags

    return types.int64(int64, int64), emit


@inline
def _show(bridge: Bridge, port: Port) -> bool:
    """Returns whether every observed value is finite."""
    is_finite = True
    for index in range(len(bridge.observation)):
        port.observation[index] = bridge.observation[index]
        is_finite &= math.isfinite(bridge.observation[index])
    return is_finite


@implements(reset, Bridge)
def _reset(bridge: Bridge, port: Port, slot: int) -> int:
    _call(bridge.address, -1 - below(port.events, 2**31))
    _show(bridge, port)
    return 0


@implements(step, Bridge)
def _step(bridge: Bridge, port: Port, action: int) -> Step:
    for index in range(len(port.controls)):
        # Rounding can pass a bound.
        low, high = bridge.bounds[index, 0], bridge.bounds[index, 1]
        bridge.controls[index] = np.minimum(np.maximum(port.controls[index], low), high)
    flags = _call(bridge.address, action)
    if not _show(bridge, port):
        return Step(math.nan, 1.0, 0, True, False)
    return Step(bridge.reward[0], 1.0, 0, flags & _TERMINATED > 0, flags == _TRUNCATED)
