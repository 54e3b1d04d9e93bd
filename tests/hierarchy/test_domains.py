from collections import Counter

import gymnasium
import numpy as np
import pytest

from rlevo.domain import Spaces
from rlevo.domains.finite import Outcome, tabulated
from rlevo.domains.finite.grid import EAST, NORTH, WEST
from rlevo.domains.finite.planning import optimal_q, start_value
from rlevo.domains.four_rooms import SQUARES, FourRooms
from rlevo.domains.taxi import ABOARD, PUT_DOWN, State, Taxi
from rlevo.errors import RlevoError
from tests.domains.driving import Driver
from tests.hierarchy.corridor import Corridor

pytestmark = pytest.mark.kernels


def gymnasium_taxi(**settings):
    latest = max(name for name in gymnasium.registry if name.startswith("Taxi-v"))
    return gymnasium.make(latest, **settings).unwrapped


@pytest.mark.parametrize(
    ("domain", "gamma", "value"),
    [
        (Taxi(), 1, 8.555),
        (Taxi(rules="gymnasium"), 1, 7.93),
        (FourRooms(goal="hallway"), 0.9, 0.083798),
        (FourRooms(goal="room"), 0.9, 0.056287),
    ],
)
def test_value_iteration_gives_the_known_optimum(domain, gamma, value):
    model, _ = tabulated(domain)
    assert start_value(model, optimal_q(model, gamma)) == pytest.approx(value, abs=5e-7)


def test_the_numbers_of_states():
    assert len(tabulated(Taxi())[1]) == 500
    assert len(tabulated(FourRooms())[1]) == 104


def test_taxi_keeps_in_step_with_gymnasium():
    ours, theirs = Driver(Taxi(rules="gymnasium", max_steps=10**6)), gymnasium_taxi()
    random, rewards = np.random.default_rng(0), Counter()
    for episode in range(20):
        theirs.reset(seed=episode)
        ours.start(episode)
        theirs.s = theirs.encode(*map(int, ours.seen))
        assert theirs.initial_state_distrib[theirs.s] > 0
        ended = False
        while not ended:
            action = int(random.integers(6))
            state, reward, ended, *_ = theirs.step(action)
            step = ours.step(action)
            assert (ours.seen, step.reward) == (list(theirs.decode(state)), reward)
            assert step.terminated == ended
            rewards[reward] += 1
    assert rewards[20] == 20
    assert rewards.total() > 10_000


@pytest.mark.parametrize("rules", ["gymnasium", "dietterich"])
def test_every_transition_is_gymnasiums_where_the_rules_are_the_same(rules):
    ours, theirs = Taxi(rules=rules), gymnasium_taxi()
    for number, by_action in theirs.P.items():
        row, column, passenger, destination = theirs.decode(number)
        state = State((row, column), passenger, destination, False)
        for action, [(_, after, reward, ends)] in by_action.items():
            [outcome] = [each for each in ours.outcomes(state, action) if each.probability]
            if rules == "dietterich" and action == PUT_DOWN and reward != -10:
                after, reward = (after, 19) if ends else (number, -10)
            assert (outcome.reward, outcome.ends) == (reward, ends)
            assert ours.observe(outcome.state) == tuple(theirs.decode(after))


def test_a_fickle_passenger_has_one_chance_on_the_first_real_move():
    taxi = Taxi(slip=0.2, fickle=0.3)
    chances = Counter()
    for outcome in taxi.outcomes(State((0, 0), ABOARD, 3, True), EAST):
        chances[outcome.state] += outcome.probability
    assert chances[State((0, 0), ABOARD, 3, True)] == pytest.approx(0.1)
    assert chances[State((0, 1), ABOARD, 3, False)] == pytest.approx(0.8 * 0.7)
    assert chances[State((1, 0), ABOARD, 2, False)] == pytest.approx(0.1 * 0.1)
    later = taxi.outcomes(State((0, 1), ABOARD, 3, False), WEST)
    assert {outcome.state.destination for outcome in later} == {3}


def test_a_larger_grid_has_the_same_plan():
    taxi = Taxi(size=10)
    assert taxi.stands() == ((0, 0), (0, 9), (9, 0), (9, 6))
    blocked = {
        (row, column)
        for row in range(10)
        for column in range(9)
        if next(taxi.moves((row, column), EAST))[0] == (row, column)
    }
    walls = [(range(4), 3), (range(6, 10), 1), (range(6, 10), 5)]
    assert blocked == {(row, column) for rows, column in walls for row in rows}


def test_the_compiled_world_draws_outcomes_by_their_probabilities():
    rooms, ends = Driver(FourRooms()), Counter()
    for episode in range(4000):
        rooms.start(episode)
        rooms.step(EAST)
        ends[SQUARES[int(rooms.seen[0])]] += 1 / 4000
    assert ends == pytest.approx({(1, 2): 2 / 3, (2, 1): 1 / 9, (1, 1): 2 / 9}, abs=0.025)


def test_a_time_limit_is_no_termination():
    taxi = Driver(Taxi(max_steps=2))
    taxi.start(0)
    steps = [taxi.step(NORTH), taxi.step(NORTH)]
    assert [(each.terminated, each.truncated) for each in steps] == [(False, False), (False, True)]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda state: Outcome(0.9, 0, state), r"action 0 in state \(0,\) must have probabilities"),
        (lambda state: Outcome(1, np.nan, state), "has a NaN or infinite reward"),
        (lambda state: Outcome(1, 0, (5,)), r"the observation \(5,\) is outside `spaces`"),
        (lambda state: Outcome(1, 0, [0]), "unhashable.*for action 0 in state"),
        (lambda state: state[1], r"test_domains.py, line \d+: IndexError.*state \(0,\)"),
    ],
)
def test_faulty_rules_are_refused(rule, message):
    class Faulty(Corridor):
        def outcomes(self, state, action):
            return [rule(state)]

    with pytest.raises(RlevoError, match=message):
        Faulty().world()


def test_a_finite_domain_needs_discrete_actions():
    class Steered(Corridor):
        def spaces(self):
            return Spaces.discrete((5,), controls=((0, 1),))

    with pytest.raises(RlevoError, match="has discrete actions"):
        Steered().world()
