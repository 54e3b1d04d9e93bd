"""A world whose steps call a Python environment, so that the compiled learners run unchanged."""

import ctypes
import math
from collections.abc import Generator
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from llvmlite import ir
from numba import int64, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from rlevo.domain import Spaces
from rlevo.interface import Port, Step, reset, step
from rlevo.jit import implements, inline
from rlevo.own.calibration import flattener
from rlevo.streams import below

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
# The callback is given an action, or minus one minus a seed, and returns these flags.
_TERMINATED, _TRUNCATED = 1, 2


class _Buffers(NamedTuple):
    address: int
    observation: NDArray[np.float32]
    controls: NDArray[np.float32]
    reward: NDArray[np.float64]


class Bridge(_Buffers):
    """Beside the buffers, it holds what only Python sees."""

    environment: gymnasium.Env[Any, Any]
    callback: Any
    errors: list[BaseException]


def new_bridge(environment: gymnasium.Env[Any, Any], spaces: Spaces) -> Bridge:
    observation = np.zeros(len(spaces.scale), np.float32)
    buffers = _Buffers(0, observation, np.zeros(len(spaces.controls), np.float32), np.zeros(1))
    errors: list[BaseException] = []
    server = _serve(environment, buffers, errors)
    next(server)
    callback = _CALLBACK(server.send)
    bridge = Bridge(ctypes.cast(callback, ctypes.c_void_p).value or 0, *buffers[1:])
    bridge.environment, bridge.callback, bridge.errors = environment, callback, errors
    return bridge


def _serve(
    environment: Any, buffers: _Buffers, errors: list[BaseException]
) -> Generator[int, int, None]:
    """ctypes swallows exceptions. A generator stays inside its `try`, and so catches Ctrl-C too."""
    flatten, space = flattener(environment.observation_space), environment.action_space
    first_action = None if len(buffers.controls) else int(space.start)
    seen, controls = buffers.observation, buffers.controls
    controls = controls.reshape(space.shape) if first_action is None else controls
    paid: Any = buffers.reward.data
    action: Any
    flags = 0
    try:
        while True:
            request = yield flags
            if request < 0:
                observation, flags = environment.reset(seed=-1 - request)[0], 0
            else:
                if first_action is None:
                    # Rounding can pass a bound. This is quicker than `clip`.
                    action = np.minimum(
                        np.maximum(controls, space.low, dtype=space.dtype), space.high
                    )
                else:
                    action = first_action + request
                observation, reward, terminated, truncated, _ = environment.step(action)
                paid[0] = float(reward)
                flags = _TERMINATED if terminated else _TRUNCATED if truncated else 0
            seen[:] = flatten(observation) if flatten else observation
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
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = ir.FunctionType(ir.IntType(64), [ir.IntType(64)]).as_pointer()
        return builder.call(builder.inttoptr(arguments[0], pointer), [arguments[1]])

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
        bridge.controls[index] = port.controls[index]
    flags = _call(bridge.address, action)
    if not _show(bridge, port):
        return Step(math.nan, 1.0, 0, True, False)
    return Step(bridge.reward[0], 1.0, 0, flags == _TERMINATED, flags == _TRUNCATED)
