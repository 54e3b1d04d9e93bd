"""Sine and cosine by their series, several times quicker than the library's for small angles."""

import math

from rlevo.jit import inline

# Up to this angle the series are right to 2e-15.
_SMALL = 0.8
_SINE = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(8))
_COSINE = tuple((-1) ** k / math.factorial(2 * k) for k in range(8))


@inline
def _polynomial(terms: tuple[float, ...], x: float) -> float:
    """By Estrin's scheme, whose steps do not all wait on each other."""
    square = x * x
    low = terms[0] + terms[1] * x + square * (terms[2] + terms[3] * x)
    high = terms[4] + terms[5] * x + square * (terms[6] + terms[7] * x)
    return low + square * square * high


@inline
def sine_and_cosine(angle: float) -> tuple[float, float]:
    if abs(angle) > _SMALL:
        return math.sin(angle), math.cos(angle)
    return angle * _polynomial(_SINE, angle * angle), _polynomial(_COSINE, angle * angle)
