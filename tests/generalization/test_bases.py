import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

from rlevo.linear.basis import feature_matrix, new_basis
from rlevo.linear.settings import BasisSettings

pytestmark = pytest.mark.kernels

LOW, HIGH = (-1, 0, 5), (1, 0.5, 9)
POINTS = np.random.default_rng(0).uniform(LOW, HIGH, (200, 3)).astype(np.float32)


def features(points=POINTS, low=LOW, high=HIGH, **settings):
    basis = new_basis(BasisSettings(**settings), low, high)
    return feature_matrix(basis, np.array(points, np.float32)).toarray()


@pytest.mark.parametrize(("kind", "method"), [("nearest", "nearest"), ("interpolation", "linear")])
def test_anchors_interpolate_as_scipy_does(kind, method):
    values = np.random.default_rng(1).normal(size=(4, 4, 4))
    twin = RegularGridInterpolator(np.linspace(LOW, HIGH, 4).T, values, method)
    assert features(kind=kind, size=4) @ values.ravel() == pytest.approx(twin(POINTS), abs=1e-6)


@pytest.mark.parametrize("kind", ["nearest", "interpolation"])
def test_anchors_average_even_at_and_beyond_the_edges(kind):
    rows = features([*POINTS, LOW, HIGH, (-9, 9, np.inf), (np.nan, 0, 5)], kind=kind, size=3)
    assert rows.min() >= 0
    assert rows.sum(axis=1) == pytest.approx(1)


def test_polynomials_span_the_powers_up_to_their_degree():
    states = np.arange(1.0, 21)[:, None]
    basis = features(states, [1], [20], kind="polynomial", size=5)
    powers = (states / 20) ** np.arange(6)
    misses = abs(basis @ np.linalg.lstsq(basis, powers)[0] - powers).max(axis=0)
    assert (misses < 1e-9).tolist() == [True] * 5 + [False]


def test_the_gaussians_of_the_chain_have_a_sigma_of_4():
    states = np.arange(1.0, 51)[:, None]
    rows = features(states, [1], [50], kind="gaussian", size=10, width=0.7347)
    bumps = np.exp(-((states - np.linspace(1, 50, 10)) ** 2) / (2 * 4**2))
    assert rows == pytest.approx(np.hstack((bumps, np.ones((50, 1)))), abs=1e-4)
