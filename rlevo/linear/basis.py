"""The features of an observation."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from rlevo.jit import inline, kernel
from rlevo.lanes import Floats
from rlevo.linear.settings import BasisSettings

NEAREST, INTERPOLATION, POLYNOMIAL, GAUSSIAN = range(4)
KINDS = ("nearest", "interpolation", "polynomial", "gaussian")

Values = NDArray[np.float64]


class Basis(NamedTuple):
    kind: int
    size: int
    width: float
    features: int
    # The range of each observed value.
    low: Values
    high: Values
    # Scratch: the functions of one observed value that can be other than 0.
    factors: Values
    # Written by `expand`: the features that can be other than 0, and their values.
    indices: NDArray[np.int32]
    values: Values


def new_basis(settings: BasisSettings, low: Sequence[float], high: Sequence[float]) -> Basis:
    active = settings.active(len(low))
    return Basis(
        KINDS.index(settings.kind),
        settings.size,
        float(settings.width),
        settings.features(len(low)),
        np.array(low, float),
        np.array(high, float),
        np.zeros(settings.reach),
        np.zeros(active, np.int32),
        np.zeros(active),
    )


def feature_matrix(basis: Basis, observations: Floats) -> csr_array:
    """A row per observation."""
    shape = len(observations), len(basis.values)
    indices, values = np.empty(shape, np.int32), np.empty(shape)
    _expand_all(basis, observations, indices, values)
    starts = np.arange(0, values.size + 1, shape[1], dtype=np.int32)
    return csr_array((values.ravel(), indices.ravel(), starts), (shape[0], basis.features))


@inline
def _fill_factors(basis: Basis, share: float) -> int:
    """For a value at `share` of its range. Returns the number of the first function filled in."""
    factors = basis.factors
    position = share * (basis.size - 1)
    if basis.kind == NEAREST:
        factors[0] = 1
        return int(position + 0.5)
    if basis.kind == INTERPOLATION:
        first = min(int(position), basis.size - 2)
        factors[1] = position - first
        factors[0] = 1 - factors[1]
        return first
    if basis.kind == POLYNOMIAL:
        # Chebyshev's polynomials span what the powers do, and keep the equations well conditioned.
        factors[0] = 1
        factors[1] = 2 * share - 1
        for degree in range(2, basis.size):
            factors[degree] = 2 * factors[1] * factors[degree - 1] - factors[degree - 2]
        return 0
    for centre in range(basis.size):
        factors[centre] = math.exp(-0.5 * ((position - centre) / basis.width) ** 2)
    return 0


@inline
def expand(basis: Basis, observation: Floats) -> None:
    """Features are numbered with the last observed value changing fastest."""
    reach = len(basis.factors)
    basis.indices[0] = 0
    basis.values[0] = 1
    count = 1
    for axis in range(len(basis.low)):
        share = (observation[axis] - basis.low[axis]) / (basis.high[axis] - basis.low[axis])
        first = _fill_factors(basis, min(share, 1.0) if share > 0 else 0.0)
        # From the back, so that no product is overwritten before it is read.
        for old in range(count - 1, -1, -1):
            index = basis.indices[old] * basis.size + first
            value = basis.values[old]
            for offset in range(reach):
                basis.indices[old * reach + offset] = index + offset
                basis.values[old * reach + offset] = value * basis.factors[offset]
        count *= reach
    if basis.kind == GAUSSIAN:
        basis.indices[count] = basis.features - 1
        basis.values[count] = 1


@kernel
def _expand_all(
    basis: Basis, observations: Floats, indices: NDArray[np.int32], values: Values
) -> None:
    for row in range(len(observations)):
        expand(basis, observations[row])
        for column in range(len(basis.values)):
            indices[row, column] = basis.indices[column]
            values[row, column] = basis.values[column]
