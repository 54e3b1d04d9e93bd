import cmath
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlevo.domains.racing.car import drive
from rlevo.domains.racing.tyres import new_workspace, traction
from rlevo.jit import kernel
from tests.racing.twins import DT, MASS, G, Trial, forces, outline, power

pytestmark = pytest.mark.kernels

WORKSPACE = new_workspace()
any_slip = given(st.floats(0.01, 250), st.floats(-1, 1), st.floats(0, 300), st.floats(1.5, 2.5))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=500)


@kernel
def tyre_forces(speed, angle, wheel_speed, softness, workspace):
    return traction(speed, angle, wheel_speed, softness, workspace)


@kernel
def one_step(car, controls, softness, feet_off, workspace):
    return drive(car, controls, softness, feet_off, workspace)


@seeded
@any_slip
def test_forces_agree_with_the_equations(speed, angle, wheel_speed, softness):
    ours = tyre_forces(speed, angle, wheel_speed, softness, WORKSPACE)
    assert ours == pytest.approx(forces(speed, angle, wheel_speed, softness), abs=2)


@seeded
@any_slip
def test_the_power_limit_holds(speed, angle, wheel_speed, softness):
    along, left = tyre_forces(speed, angle, wheel_speed, softness, WORKSPACE)
    assert along * speed <= 1e5
    assert math.hypot(along, left) <= 1.05 * MASS * G * 1.001
    # The force lies along the slip, which gives away the wheel speed that was really used.
    if abs(left) > 1:
        used = left * speed / (left * math.cos(angle) - along * math.sin(angle))
        assert used <= wheel_speed + 0.01
        assert power(angle, used, along, left) <= 1e5


def test_top_speed_is_where_drag_takes_all_the_power():
    car = Trial().car
    for _ in range(3000):
        one_step(car, np.float32([0, 300]), 2.0, 0.0, WORKSPACE)
    assert car["speed"] == pytest.approx((99_750 / 0.0065) ** (1 / 3), rel=0.001)


@pytest.mark.parametrize(("feet_off", "steps"), [(0.0, 300), (30.0, 300), (101.0, 20)])
def test_the_car_moves_as_its_slow_twin_does(feet_off, steps):
    random, car = np.random.default_rng(1), Trial().car
    car["speed"] = car["last_velocity_x"] = 150
    point, velocity, last_velocity, last_acceleration, angle, damage = 600, 150, 150, 0, 0, 0
    for _ in range(steps):
        controls = np.float32([random.uniform(-1.5, 1.5), random.uniform(30, 200)])
        softness, speed = random.uniform(1.5, 2.5), abs(velocity)
        one_step(car, controls, softness, feet_off, WORKSPACE)

        angle = np.clip(angle + np.clip(controls[0] - angle, -3.2 * DT, 3.2 * DT), -1, 1)
        along, left = forces(speed, float(angle), float(controls[1]), softness)
        drag = 0.0065 * speed**2 * (1 + 2 * damage / 30_000)
        drag += ((feet_off > 0) * (0.6 + 0.008 * speed) + (feet_off > 100) * 1.7) * MASS * G
        acceleration = complex(along - drag, left) / MASS * velocity / speed
        damage += (feet_off > 0) * math.floor(abs(acceleration) ** 2 / 50)
        point += DT * (1.5 * velocity - 0.5 * last_velocity)
        last_velocity, velocity = (
            velocity,
            velocity + DT * (1.5 * acceleration - 0.5 * last_acceleration),
        )
        last_acceleration = acceleration
    assert complex(car["x"], car["y"]) == pytest.approx(point, abs=0.5)
    assert car["speed"] == pytest.approx(abs(velocity), abs=0.05)
    assert car["damage"] == pytest.approx(damage, abs=3)


@pytest.mark.parametrize("control", [np.nan, np.inf, -np.inf, 1e30])
def test_wild_controls_are_clipped(control):
    trial = Trial()
    while not trial.is_over:
        trial.step(control, control)
        assert abs(trial.car["angle"]) <= 1
    assert np.isfinite([trial.score, *trial.port.observation]).all()


def follow(trial, direction, steps):
    points = outline("clkwis")[0]
    for _ in range(steps):
        here = abs(points - trial.point).argmin()
        trial.head_for(points[(here + direction * 60) % len(points)], 45)


def test_laps_earn_twice_their_length_and_time_runs_out():
    trial = Trial(rays=1, irrelevant=0)
    follow(trial, 1, 2000)
    points, _, passed = outline("clkwis")
    feet = passed[-1] + passed[abs(points - trial.point).argmin()] - 600
    assert trial.score == pytest.approx(2 * feet, abs=1)
    assert trial.world.totals["laps"] == pytest.approx(feet / passed[-1], abs=1e-3)
    assert (trial.last.terminated, trial.last.truncated) == (False, True)


def test_driving_backwards_costs_what_driving_forwards_earns():
    trial = Trial(rays=1, irrelevant=0)
    trial.place(600, np.pi, 20)
    follow(trial, -1, 1999)
    assert trial.car["damage"] == 0
    assert trial.score == pytest.approx(-2 * 45 * 2000 * DT, rel=0.03)


@pytest.mark.parametrize(("centre", "stays_on"), [(400, True), (400 + 45j, False)])
def test_driving_in_circles_earns_nothing(centre, stays_on):
    trial = Trial(rays=1, irrelevant=0)
    trial.place(centre - 30j, 0, 20)
    trial.score, turned, best = 0, 0, 0
    while not trial.is_over:
        before = trial.point - centre
        trial.head_for(centre + cmath.rect(30, cmath.phase(before) + 0.5), 20)
        turned += cmath.phase((trial.point - centre) / before)
        best = max(best, trial.score + trial.car["damage"])
    assert turned > 5 * 2 * np.pi
    assert (trial.car["damage"] == 0) == stays_on
    assert best < 2 * 35


def test_a_cut_across_the_infield_earns_only_the_road_that_it_covers():
    points, _, passed = outline("clkwis")
    # Across the inside of the first turn.
    start, end = points[passed.searchsorted(750)], points[passed.searchsorted(1426)]
    trial = Trial(rays=1, irrelevant=0)
    trial.place(start, cmath.phase(end - start) + 0.4, 40)
    trial.score, steps_off = 0, 0
    for target in (points[passed.searchsorted(1200)], end):
        while abs(target - trial.point) > 10 and not trial.is_over:
            was_off = trial.world.trial["feet_off"] > 0
            reward = trial.head_for(target, 60).reward
            steps_off += was_off
            assert not was_off or reward <= 0
    assert not trial.is_over
    assert steps_off > 50
    assert trial.score + trial.car["damage"] < 0.75 * 2 * (1426 - 750)


def test_a_trial_ends_when_the_car_stops_or_is_wrecked():
    braked, lost, wrecked = Trial(), Trial(), Trial()
    wrecked.car["damage"] = 29_990
    for trial, wheel_speed in ((braked, 0), (lost, 100), (wrecked, 100)):
        while not trial.is_over:
            trial.step(0, wheel_speed)
        assert (trial.last.terminated, trial.last.truncated) == (True, False)
        assert trial.world.trial["steps"] < 300
    assert (braked.car["speed"], braked.car["damage"]) == (0, 0)
    assert lost.car["speed"] == 0 < lost.world.trial["feet_off"] - 100
    assert wrecked.car["damage"] > 30_000
    assert wrecked.car["speed"] > 0
