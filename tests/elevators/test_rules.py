"""The rules of the building, checked from the records of stops and passengers alone."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlevo.domains.elevators import CONTINUE, HOUR, LOBBY, STOP, Elevators
from tests.elevators.driving import BUILDINGS, Hour

pytestmark = pytest.mark.kernels

HOURS = st.builds(Hour, BUILDINGS, st.integers(0, 1000), st.sampled_from([0.0, 0.5, 1.0]))
examples = settings(max_examples=20, deadline=None, derandomize=True, database=None)
ROUNDING = 1e-6


def legs(hour, car):
    """Each stop, the next, and the direction between them."""
    for here, there in itertools.pairwise(hour.visits(car)):
        yield here, there, np.sign(there["floor"] - here["floor"])


def stop_at(hour, car, time):
    visits = hour.visits(car)
    (visit,) = visits[(visits["reached"] <= time) & (time <= visits["left"])]
    return visit


@examples
@given(HOURS)
def test_every_passenger_is_delivered_or_still_counted(hour):
    passengers, building = hour.passengers, hour.building
    waiting = np.isinf(passengers["boarded"])
    riding = ~waiting & np.isinf(passengers["delivered"])
    assert np.isinf(building.passengers[len(passengers)]["arrived"])
    assert waiting.sum() == building.waits["count"]
    riders = np.bincount(passengers["car"][riding], minlength=hour.domain.cars)
    assert riders.tolist() == building.cars["riders"].tolist()
    waits = np.minimum(passengers["boarded"], HOUR) - passengers["arrived"]
    in_system = np.minimum(passengers["delivered"], HOUR) - passengers["arrived"]
    assert (waits >= 0).all()
    expected = (len(waits), waits.sum(), (waits**2).sum(), in_system.sum(), (waits > 60).sum())
    assert building.totals.item() == pytest.approx(expected)
    assert building.hour["score"] == pytest.approx(-(waits**2).sum() / max(len(waits), 1))


@examples
@given(HOURS)
def test_passengers_get_in_and_out_at_their_floors_and_in_turn(hour):
    passengers = hour.passengers
    for each in passengers[np.isfinite(passengers["boarded"])]:
        assert stop_at(hour, each["car"], each["boarded"])["floor"] == each["origin"]
        assert len(hour.riding(each["car"], each["boarded"] + ROUNDING)) <= hour.domain.capacity
    for each in passengers[np.isfinite(passengers["delivered"])]:
        visit = stop_at(hour, each["car"], each["delivered"] - ROUNDING)
        assert visit["floor"] == each["destination"]
    for floor in range(hour.domain.floors):
        boarded = passengers["boarded"][passengers["origin"] == floor]
        assert boarded.tolist() == sorted(boarded)


@examples
@given(HOURS)
def test_no_car_passes_a_riders_floor_or_takes_a_rider_the_wrong_way(hour):
    for car in range(hour.domain.cars):
        for here, there, direction in legs(hour, car):
            riders = hour.riding(car, here["left"] + ROUNDING)
            assert ((riders["destination"] - there["floor"]) * direction >= 0).all()
            if not len(riders) and here["floor"] < hour.domain.floors - 1:
                assert direction > 0


@examples
@given(HOURS)
def test_travel_and_stops_take_their_time(hour):
    domain, passengers = hour.domain, hour.passengers
    for car in range(domain.cars):
        own = passengers[passengers["car"] == car]
        came = 1
        for here, there, direction in legs(hour, car):
            travel = abs(there["floor"] - here["floor"]) * domain.floor_time + domain.stop_time
            assert there["reached"] - here["left"] == pytest.approx(travel)
            got_in = own[(here["reached"] <= own["boarded"]) & (own["boarded"] <= here["left"])]
            got_out = own[(here["reached"] < own["delivered"]) & (own["delivered"] <= here["left"])]
            loading = got_in["time_in"].sum() + got_out["time_out"].sum()
            turning = domain.turn_time * (direction != came)
            assert here["left"] - here["reached"] == pytest.approx(loading + turning)
            is_an_end = here["floor"] in (LOBBY, domain.floors - 1)
            assert len(got_in) or len(got_out) or is_an_end or here["reached"] == 0
            came = direction


@examples
@given(HOURS)
def test_one_car_at_a_time_picks_up_at_a_floor(hour):
    served = hour.passengers[np.isfinite(hour.passengers["boarded"])]
    for floor in range(hour.domain.floors):
        for first, second in itertools.pairwise(served[served["origin"] == floor]):
            assert second["boarded"] >= first["boarded"] + first["time_in"] - ROUNDING


@examples
@given(HOURS)
def test_a_car_decides_only_where_people_wait_and_does_as_it_is_told(hour):
    braking = (hour.domain.floor_time + hour.domain.stop_time) / 2
    for decision in hour.decisions:
        assert decision.floor in hour.waiting(decision.time)["origin"]
        visits = hour.visits(decision.car)
        there = visits[np.isclose(visits["reached"], decision.time + braking, rtol=0)]
        assert there["floor"].tolist() == [decision.floor] * (decision.action == STOP)


def test_ignoring_floors_does_not_pay():
    never, always = (Hour(Elevators(), choose=lambda _, a=each: a) for each in (CONTINUE, STOP))
    assert len(never.waiting(HOUR)) > 500
    assert never.building.hour["score"] < 10 * always.building.hour["score"]


def test_an_hour_without_passengers_ends_at_once():
    hour = Hour(Elevators(down_traffic=0))
    assert [(step.reward, step.terminated) for step in hour.steps] == [(0, True)]
    assert hour.building.hour["score"] == 0
