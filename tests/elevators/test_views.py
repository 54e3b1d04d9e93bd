import numpy as np
import pytest
from hypothesis import given, settings

from rlevo.domains.elevators import DOWN, UNLIT, Elevators
from rlevo.domains.elevators.drawing import positions
from rlevo.playback.animation import picture
from tests.elevators.driving import BUILDINGS, Hour

pytestmark = pytest.mark.kernels


def features_from_state(domain, state):
    index, ages = int(state[0]), state[2 : 1 + domain.floors]
    cars = state[1 + domain.floors :].reshape(-1, 4).astype(int)
    floor, direction = cars[index, :2]
    buttons = [(0, 1) if age == UNLIT else (age, 0) for age in ages]
    place = np.zeros((domain.floors - 2, 2))
    place[floor - 1, int(direction == DOWN)] = 1
    footprints = np.zeros(domain.floors)
    for at, way, _, is_stopping in np.delete(cars, index, axis=0):
        ahead = [at] * 3 if is_stopping else np.clip(at + way * np.arange(3), 0, domain.floors - 1)
        np.add.at(footprints, ahead, [0.6, 0.3, 0.1])
    flags = [(ages[floor:] == UNLIT).all(), ages[floor - 1] == ages.max()]
    return np.concatenate((np.ravel(buttons), place.ravel(), footprints, flags))


def test_with_the_bias_a_network_has_47_inputs():
    assert len(Elevators().spaces().scale) + 1 == 47


@settings(max_examples=10, deadline=None, derandomize=True, database=None)
@given(BUILDINGS)
def test_the_two_views_agree_and_stay_in_range(domain):
    hours = Hour(domain), Hour(domain.model_copy(update={"view": "state"}))
    for features, state in zip(hours[0].decisions, hours[1].decisions, strict=True):
        expected = features_from_state(domain, state.observation)
        np.testing.assert_allclose(features.observation, expected, atol=1e-5)
    for hour in hours:
        spaces = hour.domain.spaces()
        seen = np.reshape([each.observation for each in hour.decisions], (-1, len(spaces.low)))
        assert (np.clip(seen, spaces.low, spaces.high) == seen).all()


def test_a_button_is_lit_from_the_first_arrival_until_a_car_stops_for_it():
    hour = Hour(Elevators(view="state"))
    unlit_with_people = 0
    for decision in hour.decisions:
        waiting = hour.waiting(decision.time)
        cars = decision.observation[11:].reshape(4, 4)
        for floor, age in enumerate(decision.observation[1:11]):
            arrived = waiting["arrived"][waiting["origin"] == floor]
            if age != UNLIT:
                assert age == pytest.approx(decision.time - arrived.min(), abs=1e-3)
            elif len(arrived):
                unlit_with_people += 1
                assert floor in cars[cars[:, 3] == 1, 0]
        assert cars[decision.car, 2] == len(hour.riding(decision.car, decision.time))
    assert unlit_with_people > 0


def test_a_car_is_drawn_half_a_floor_from_where_it_decides():
    hour = Hour(Elevators())
    for car in range(4):
        own = [each for each in hour.decisions if each.car == car]
        drawn = positions(hour.domain, hour.building, car, np.array([each.time for each in own]))
        assert drawn == pytest.approx([each.floor - each.direction / 2 for each in own])


@pytest.mark.parametrize("domain", [Elevators(), Elevators(floors=30, cars=9, down_traffic=0)])
def test_a_frame_shows_the_cars_in_colour(domain):
    hour = Hour(domain)
    image = picture(domain, hour.building, hour.port)
    assert (image == (0x00, 0x72, 0xB2)).all(axis=2).sum() > 20
