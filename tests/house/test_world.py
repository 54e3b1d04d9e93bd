import itertools

import numpy as np
import pytest
from pydantic import ValidationError

from rlevo import stepping
from rlevo.domains.house import HERE, LEVELS, PLUG, SMOKE, UNSEEN, WALL, HouseRobot
from rlevo.interface import new_port
from rlevo.methods.arena import Arena
from rlevo.methods.families.house import ProgramSettings
from rlevo.methods.fixed.house_programs import new_program
from tests.house.slow_house import SlowHouse, apart, floor_of, moved, place, square_of

pytestmark = pytest.mark.kernels

BUSY = {"fire_rate": 0.05, "spread_rate": 0.3, "entry_rate": 0.5, "bag": 3}
WORLDS = [
    {},
    BUSY,
    BUSY | {"size": 4, "walls": 2, "wall_length": 2, "sight": 1, "dying_rate": 0.001},
    BUSY | {"size": 24, "walls": 28, "wall_length": 5, "sight": 3, "smell": 24},
]


def started(domain, slot, house=None):
    house, port = house or domain.world(), new_port(domain.spaces())
    stepping.start(house, port, 7, slot)
    return house, port


def test_the_world_agrees_with_its_slow_twin():
    happened, sensed = set(), set()
    for settings in WORLDS:
        domain = HouseRobot(**settings)
        # One world serves both episodes, so that anything left over from the first would show.
        house = domain.world()
        for slot in range(2):
            _, port = started(domain, slot, house)
            twin = SlowHouse(domain, house, port)
            assert port.observation[:8].tolist() == twin.senses()
            for action in np.random.default_rng(slot).integers(9, size=700).tolist():
                reward = stepping.advance(house, port, action).reward
                points, paid, senses = twin.step(action)
                assert reward == pytest.approx(points)
                assert house.rewards.tolist() == paid
                assert port.observation[:8].tolist() == senses
                sensed |= set(enumerate(senses))
            happened |= set(twin.happened)
    assert len(happened) == 7
    possible = {(sense, value) for sense, count in enumerate(LEVELS) for value in range(count)}
    assert possible - sensed == {(PLUG, UNSEEN), (WALL, HERE), (SMOKE, HERE)}


@pytest.mark.parametrize("settings", WORLDS)
def test_every_square_has_a_shortest_route_to_each_entrance(settings):
    domain = HouseRobot(**settings)
    for slot in range(10):
        house, _ = started(domain, slot)
        floor = floor_of(house)
        assert len(floor) == domain.size**2 - domain.walls * domain.wall_length
        assert apart(*map(place, house.plan.entrances)) == domain.size - 1
        for exit_, entrance in enumerate(house.plan.entrances):
            ring = reached = {place(entrance)}
            while outer := {moved(*each) for each in itertools.product(ring, range(8))} & (
                floor - reached
            ):
                for spot in outer:
                    following = place(house.plan.squares["toward"][square_of(spot), exit_])
                    assert following in ring
                    assert apart(spot, following) == 1
                ring, reached = outer, reached | outer
            assert reached == floor


@pytest.mark.parametrize("settings", WORLDS)
def test_invariants_under_random_play(settings):
    domain = HouseRobot(steps=2000, **settings)
    house, port = started(domain, 3)
    squares = house.plan.squares
    for time, action in enumerate(np.random.default_rng(0).integers(9, size=2000).tolist(), 1):
        last = stepping.advance(house, port, action)
        flames = house.fire.flames[: house.fire.state["size"]]
        assert sorted(flames) == np.flatnonzero(squares["burning"]).tolist()
        assert house.robot["square"] not in flames
        assert not squares["wall"][[house.robot["square"], house.robot["plug"], *flames]].any()
        assert 0 <= house.robot["bag"] <= domain.bag
        assert ((port.observation[:8] >= 0) & (port.observation[:8] < LEVELS)).all()
        assert (last.terminated, last.truncated) == (False, time == 2000)


def test_a_place_keeps_its_plan_and_other_houses_are_new():
    domain = HouseRobot()

    def plans(house):
        return {frozenset(floor_of(started(domain, slot, house)[0])) for slot in range(5)}

    assert len(plans(domain.stretch(10, place=-5))) == 1
    assert len(plans(domain.stretch(10))) == 5


def mean_score(**program):
    arena = Arena(HouseRobot(), seed=0)
    return arena.test_scores(new_program(ProgramSettings(**program)), arena.world, 100).mean()


def test_the_world_is_calibrated():
    assert mean_score() == pytest.approx(8.6, abs=1)
    assert mean_score(noise=1) < 0
    assert mean_score(noise=0, priorities="", idle="stay") < 0


@pytest.mark.parametrize("settings", [{"wall_length": 10}, {"walls": 9}, {"size": 25}])
def test_a_house_that_cannot_be_built_is_refused(settings):
    with pytest.raises(ValidationError):
        HouseRobot(**settings)


@pytest.mark.parametrize("priorities", ["smoke smoke", "smoke,dirt", "dust"])
def test_unknown_priorities_are_refused(priorities):
    with pytest.raises(ValidationError, match="list any of these"):
        ProgramSettings(priorities=priorities)
