import numpy as np
import pytest

from rlevo.domains.elevators import CONTINUE, DOWN, STOP, UNLIT, UP
from rlevo.methods.families.dispatchers import DispatcherFile
from rlevo.playback.policy import Policy

pytestmark = pytest.mark.kernels

# (floor, direction, riders, is stopping)
AWAY = (0, DOWN, 5, True)


def action(rule, calls, own, index=0, others=(AWAY,) * 3, floors=10, mask=None):
    ages = [calls.get(floor, UNLIT) for floor in range(floors)]
    cars = [*others[:index], own, *others[index:]]
    policy = Policy(DispatcherFile(rule=rule, floors=floors, cars=len(cars)))
    return policy([index, *ages, *np.ravel(cars)], mask)


def empty(floor, direction=UP):
    return (floor, direction, 0, False)


@pytest.mark.parametrize(
    ("rule", "calls", "expected"),
    [
        ("huff", {4: 50, 2: 90}, STOP),
        ("huff", {4: 50, 7: 1}, CONTINUE),
        ("lqf", {4: 50, 7: 1, 2: 90}, STOP),
        ("lqf", {4: 50, 7: 51}, CONTINUE),
    ],
)
def test_an_empty_car_goes_up_to_the_highest_or_the_oldest_call(rule, calls, expected):
    assert action(rule, calls, empty(4)) == expected


@pytest.mark.parametrize("rule", ["huff", "lqf"])
def test_an_empty_car_further_up_answers_one_call(rule):
    def with_other(other, calls):
        return action(rule, calls, empty(4), others=(other, AWAY, AWAY))

    assert with_other(empty(6), {4: 1, 7: 9}) == STOP
    assert with_other(empty(6), {4: 1, 7: 9, 8: 9}) == CONTINUE
    for busy in (empty(3), empty(6, DOWN), (6, UP, 1, False), (6, UP, 0, True)):
        assert with_other(busy, {4: 1, 7: 9}) == CONTINUE


@pytest.mark.parametrize("rule", ["huff", "lqf"])
def test_going_down_a_car_stops_for_every_call(rule):
    assert action(rule, {4: 1, 7: 90, 2: 90}, (4, DOWN, 3, False)) == STOP


@pytest.mark.parametrize(
    ("floors", "zones"), [(10, [[8, 9], [6, 7], [4, 5], [1, 2, 3]]), (3, [[2], [2], [1], [1]])]
)
def test_sectors_cover_the_floors(floors, zones):
    for index, zone in enumerate(zones):
        stops = [
            floor
            for floor in range(1, floors)
            if action("sector", {floor: 5}, empty(floor, DOWN), index, floors=floors) == STOP
        ]
        assert stops == zone


def test_a_sector_is_served_from_its_top():
    assert action("sector", {4: 90, 5: 1}, empty(4), index=2) == CONTINUE
    assert action("sector", {4: 1, 6: 90}, empty(4), index=2) == STOP


def test_a_mask_is_obeyed():
    assert action("huff", {4: 5}, empty(4), mask=[1, 0]) == CONTINUE
    assert action("huff", {4: 5, 7: 5}, empty(4), mask=[0, 1]) == STOP


def test_a_wild_observation_reads_nothing_out_of_bounds():
    policy = Policy(DispatcherFile(rule="lqf", floors=10, cars=4))
    assert policy([1e30] * 27) == STOP
    assert policy([-1e30] * 27) == STOP
