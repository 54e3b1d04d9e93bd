import numpy as np
import pytest
from scipy.integrate import quad

from rlevo.domains.elevators import HOUR, Elevators
from rlevo.domains.elevators.cost import moments
from rlevo.interface import unpaid
from rlevo.jit import kernel
from tests.elevators.driving import Hour

pytestmark = pytest.mark.kernels

NODES, WEIGHTS = np.polynomial.legendre.leggauss(60)


@kernel
def owed(world, actor):
    return unpaid(world, actor)


def integrated(hour, start, end):
    """Gauss-Legendre quadrature of each passenger's discounted squared wait."""
    arrived, boarded = hour.passengers["arrived"], hour.passengers["boarded"]
    within = (arrived < end) & (boarded > start)
    low, high = np.maximum(arrived[within], start), np.minimum(boarded[within], end)
    times = low + np.outer(NODES + 1, high - low) / 2
    rates = np.exp(-hour.domain.beta * (times - start)) * (times - arrived[within]) ** 2
    return hour.domain.cost_scale * (WEIGHTS @ rates * (high - low) / 2).sum()


@pytest.mark.parametrize("exponent", [0, 1e-9, 0.0019, 0.0021, 0.1, 5, 50])
def test_moments_match_quadrature(exponent):
    expected = [quad(lambda u, k=k: u**k * np.exp(-exponent * u), 0, 1)[0] for k in range(3)]
    assert moments(exponent, np.exp(-exponent)) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("beta", [0, 1e-7, 0.01, 0.1])
@pytest.mark.parametrize("stop_chance", [0.05, 0.7])
def test_each_car_is_charged_the_discounted_cost_since_it_last_decided(beta, stop_chance):
    hour = Hour(Elevators(beta=beta, up_traffic=2), stop_chance=stop_chance)
    since = dict.fromkeys(range(4), 0.0)
    ends = [*(decision.time for decision in hour.decisions[1:]), HOUR]
    for decision, step, end in zip(hour.decisions, hour.steps, ends, strict=True):
        since[decision.car] = decision.time
        start = since[step.actor]
        assert -step.reward == pytest.approx(integrated(hour, start, end), rel=1e-6, abs=1e-12)
        assert step.discount == pytest.approx(np.exp(-beta * (end - start)))
    for car, start in since.items():
        expected = integrated(hour, start, HOUR)
        assert -owed(hour.building, car) == pytest.approx(expected, rel=1e-6, abs=1e-12)
