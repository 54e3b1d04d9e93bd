import numpy as np
import pytest
from scipy import stats

from rlevo import stepping
from rlevo.domains.elevators import DOWN_PEAK, LOBBY, Elevators
from rlevo.interface import new_port
from tests.elevators.driving import Hour

pytestmark = pytest.mark.kernels

HOURS = 200


@pytest.fixture(scope="module")
def hours():
    domain = Elevators(up_traffic=2)
    building, port = domain.world(), new_port(domain.spaces())
    drawn = []
    for slot in range(HOURS):
        stepping.start(building, port, 0, slot)
        drawn.append(building.passengers[: building.passengers["arrived"].argmax()].copy())
    return drawn


def test_arrivals_are_poisson_and_follow_the_profile(hours):
    everyone = np.concatenate(hours)
    counts = np.histogram2d(everyone["origin"], everyone["arrived"] // 300, (range(11), range(13)))
    expected = HOURS * np.array([[10] * 12] + [DOWN_PEAK] * 9)
    assert stats.chi2.sf(((counts[0] - expected) ** 2 / expected).sum(), expected.size) > 0.001
    assert np.var([len(hour) for hour in hours]) == pytest.approx(756 + 120, rel=0.3)


def test_destinations(hours):
    everyone = np.concatenate(hours)
    goes_up = everyone["destination"] > everyone["origin"]
    assert (goes_up == (everyone["origin"] == LOBBY)).all()
    assert (everyone["destination"] != everyone["origin"]).all()
    assert set(everyone["destination"][goes_up]) == set(range(1, 10))
    stop_short = everyone["destination"][everyone["origin"] > 1] != LOBBY
    assert stop_short.mean() == pytest.approx(0.05, abs=0.004)


@pytest.mark.parametrize("field", ["time_in", "time_out"])
def test_load_times_are_a_cut_erlang(hours, field):
    erlang = stats.gamma(20, scale=1 / 20)
    low, high = erlang.cdf([0.6, 6])
    times = np.concatenate(hours)[field]
    assert stats.kstest(times, lambda x: (erlang.cdf(x) - low) / (high - low)).pvalue > 0.001


def test_controllers_meet_the_same_passengers():
    drawn = ["arrived", "origin", "destination", "time_in", "time_out"]
    lazy, eager = (Hour(Elevators(), 3, chance).passengers for chance in (0.1, 0.9))
    assert lazy[drawn].tolist() == eager[drawn].tolist()
    assert lazy["boarded"].tolist() != eager["boarded"].tolist()
