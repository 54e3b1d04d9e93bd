"""Mountain car, the poles and XOR, each against its published equations."""

import itertools
import math

import gymnasium
import numpy as np
import pytest

from rlevo import stepping
from rlevo.angles import sine_and_cosine
from rlevo.domains.cart_pole import CartPole
from rlevo.domains.double_pole import DoublePole
from rlevo.domains.double_pole.world import new_rig
from rlevo.domains.mountain_car import MountainCar
from rlevo.domains.xor import Xor
from tests.domains.driving import Driver

pytestmark = pytest.mark.kernels


def test_the_series_for_sine_and_cosine():
    for angle in np.linspace(-1, 1, 2001):
        assert sine_and_cosine(angle) == pytest.approx(
            (math.sin(angle), math.cos(angle)), abs=3e-15
        )


@pytest.mark.parametrize("wall_stops", [True, False])
def test_mountain_car_matches_a_slow_twin(wall_stops):
    driver = Driver(MountainCar(max_steps=80, wall_stops=wall_stops))
    random, events = np.random.default_rng(0), set()
    for slot in range(40):
        driver.start(slot)
        position, velocity, _ = driver.world.car.tolist()
        for time in range(1, 81):
            push = random.integers(-1, 2) if slot % 2 else np.sign(velocity)
            velocity = np.clip(velocity + 0.001 * push - 0.0025 * np.cos(3 * position), -0.07, 0.07)
            position = np.clip(position + velocity, -1.2, 0.5)
            if position == -1.2:
                velocity *= not wall_stops
                events.add("wall")
            arrived = position >= 0.5
            assert driver.step(push + 1) == (-1, 1, 0, arrived, time == 80 and not arrived)
            assert driver.seen == pytest.approx([position, velocity], abs=1e-6)
            if arrived:
                break
        events.add("goal" if arrived else "time limit")
    assert events == {"wall", "goal", "time limit"}


def test_mountain_car_starts_anywhere():
    driver = Driver(MountainCar())
    starts = [driver.start(slot) or driver.seen for slot in range(4000)]
    counts = np.histogramdd(np.array(starts), 2, [(-1.2, 0.5), (-0.07, 0.07)])[0]
    assert counts.sum() == 4000
    assert counts.ravel() == pytest.approx([1000] * 4, abs=100)


def test_cart_pole_is_in_lock_step_with_gymnasium():
    driver, theirs = Driver(CartPole()), gymnasium.make("CartPole-v1")
    random, endings = np.random.default_rng(0), set()
    for slot in range(12):
        driver.start(slot)
        theirs.reset(seed=0)
        assert max(map(abs, driver.seen)) <= 0.05
        terminated = truncated = False
        while not (terminated or truncated):
            # An upright pole doubles any rounding error every few steps, so each step starts equal.
            theirs.unwrapped.state = np.array(driver.world.cart.tolist()[:4])
            lean = np.dot(driver.seen, [0.1, 0.5, 10, 2])
            action = int(lean > 0 if slot < 2 else random.integers(2))
            seen, reward, terminated, truncated, _ = theirs.step(action)
            assert driver.step(action) == (reward, 1, 0, terminated, truncated)
            assert driver.world.cart.tolist()[:4] == pytest.approx(
                theirs.unwrapped.state, abs=1e-12
            )
            assert driver.seen == pytest.approx(seen)
        endings.add((terminated, truncated))
    assert endings == {(True, False), (False, True)}


MASSES, HALF_LENGTHS = np.array([0.1, 0.01]), np.array([0.5, 0.05])


def pole_rates(state, force):
    angles, speed, spins = state[1:3], state[3], state[4:]
    sine, cosine = np.sin(angles), np.cos(angles)
    pull = 2e-6 * spins / (MASSES * HALF_LENGTHS) - 9.8 * sine
    forces = MASSES * HALF_LENGTHS * spins**2 * sine + 0.75 * MASSES * cosine * pull
    mass = 1 + (MASSES * (1 - 0.75 * cosine**2)).sum()
    acceleration = (force - 5e-4 * np.sign(speed) + forces.sum()) / mass
    return np.array(
        [*state[3:], acceleration, *(-0.75 * (acceleration * cosine + pull) / HALF_LENGTHS)]
    )


def pole_step(state, force):
    for _ in range(2):
        first = pole_rates(state, force)
        second = pole_rates(state + 0.005 * first, force)
        third = pole_rates(state + 0.005 * second, force)
        fourth = pole_rates(state + 0.01 * third, force)
        state = state + 0.01 / 6 * (first + 2 * second + 2 * third + fourth)
    return state


def test_the_double_pole_matches_a_slow_twin():
    driver, random = Driver(DoublePole()), np.random.default_rng(0)
    for slot in range(10):
        driver.start(slot)
        state, failed = np.array([0, math.radians(1), 0, 0, 0, 0]), False
        while not failed:
            driver.port.controls[0] = random.uniform(-slot - 1, slot + 1)
            state = pole_step(state, float(driver.port.controls[0]))
            failed = abs(state[0]) > 2.4 or abs(state[1:3]).max() > math.radians(36)
            assert driver.step() == (not failed, 1, 0, failed, False)
            assert driver.seen == pytest.approx(state, rel=1e-6, abs=1e-9)


def test_fitness_without_velocities_rewards_stillness():
    # With upright poles and no friction, the cart rolls on at 0.01 m/s.
    driver = Driver(DoublePole(velocities=False, start_degrees=0, cart_friction=0))
    driver.world.state[3] = 0.01
    assert len(driver.seen) == 3
    assert [driver.step().truncated for _ in range(1000)] == [False] * 999 + [True]
    jiggle = sum(0.01 * 0.02 * time + 0.01 for time in range(901, 1001))
    assert stepping.final_score(driver.world, 1000.0) == pytest.approx(0.1 + 0.9 * 0.75 / jiggle)
    assert stepping.final_score(driver.world, 99.0) == pytest.approx(0.0099)


def test_the_625_starts_of_the_generalisation_test():
    driver = Driver(DoublePole(), world=new_rig(DoublePole(), 1000, varied=True))
    starts = sorted(driver.start(slot) or driver.world.state.tolist() for slot in range(625))
    points = np.array([0.05, 0.25, 0.5, 0.75, 0.95]) * 2 - 1
    grid = itertools.product(points * 2.16, points * 0.0628, [0], points * 1.35, points * 0.15, [0])
    np.testing.assert_allclose(starts, list(grid), atol=1e-12)


def test_xor_shows_each_case_and_squares_the_score():
    driver, cases, total = Driver(Xor()), [], 0.0
    for output in (0.1, 0.8, 0.3, 0.4):
        cases.append(driver.seen)
        driver.port.controls[0] = output
        last = driver.step()
        total += last.reward
    assert cases == [[0, 0], [1, 0], [0, 1], [1, 1]]
    assert last.terminated
    assert stepping.final_score(driver.world, total) == pytest.approx((4 - 1.4) ** 2)
