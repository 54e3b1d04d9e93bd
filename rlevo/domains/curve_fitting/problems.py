"""Functions to fit and time series to predict."""

import functools
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
Name = Literal[
    "quadratic", "quintic", "waves", "mackey-glass", "kink", "saddle", "henon", "van-der-pol"
]

POINTS = 16
PREDICTIONS = 32
# Targets stay clear of 0 and 1, which a sigmoid never reaches.
TARGET_RANGE = (0.1, 0.9)


class Cases(NamedTuple):
    # By case: inputs between -1 and 1, and the wanted output.
    inputs: Values
    targets: Values
    # The cases are in order of time, and the network is recurrent.
    is_series: bool


def _stretched(values: Values, low: float, high: float) -> Values:
    return np.interp(values, (values.min(), values.max()), (low, high))


def _function(function: Callable[..., Values], inputs: int = 1) -> Cases:
    axis = np.linspace(-1, 1, round(POINTS ** (1 / inputs)))
    grid = np.stack(np.meshgrid(*[axis] * inputs), axis=-1).reshape(-1, inputs)
    return Cases(grid, _stretched(function(*grid.T), *TARGET_RANGE), False)


def _series(series: Values, taps: int = 1) -> Cases:
    """The next value from the latest `taps`, at the end of the series."""
    scaled = _stretched(series[-PREDICTIONS - taps :], -1, 1)
    windows = np.lib.stride_tricks.sliding_window_view(scaled, taps + 1)
    return Cases(windows[:, :-1].copy(), _stretched(windows[:, -1], *TARGET_RANGE), True)


def _waves() -> Values:
    time = np.arange(PREDICTIONS + 1.0)
    return np.sin(0.7 * time) + 0.5 * np.sin(1.7 * time)


def _mackey_glass() -> Values:
    """With a delay of 17, by Euler steps of 1; every sixth value."""
    x = [1.2] * 18
    for _ in range(600):
        x.append(0.9 * x[-1] + 0.2 * x[-18] / (1 + x[-18] ** 10))
    return np.array(x[::6])


def _henon() -> Values:
    x = [0.0, 0.0]
    for _ in range(50):
        x.append(1 - 1.4 * x[-1] * x[-1] + 0.3 * x[-2])
    return np.array(x)


def _van_der_pol() -> Values:
    """With a damping of 2, by Euler steps of 0.01; every hundredth value."""
    x, velocity = [2.0], 0.0
    for _ in range(4000):
        velocity += 0.01 * (2 * (1 - x[-1] * x[-1]) * velocity - x[-1])
        x.append(x[-1] + 0.01 * velocity)
    return np.array(x[::100])


_PROBLEMS: dict[Name, Callable[[], Cases]] = {
    "quadratic": lambda: _function(lambda x: x**2),
    "quintic": lambda: _function(lambda x: 16 * x**5 - 20 * x**3 + 5 * x),
    "waves": lambda: _series(_waves()),
    "mackey-glass": lambda: _series(_mackey_glass(), taps=3),
    "kink": lambda: _function(lambda x: abs(x - 0.3)),
    "saddle": lambda: _function(lambda x, y: x * y, inputs=2),
    "henon": lambda: _series(_henon()),
    "van-der-pol": lambda: _series(_van_der_pol(), taps=2),
}


@functools.cache
def cases(name: Name) -> Cases:
    return _PROBLEMS[name]()
