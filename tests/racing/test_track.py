import cmath

import numpy as np
import pytest

from rlevo.domains.racing import ray_angles
from rlevo.domains.racing.sight import segments_in_sight
from rlevo.domains.racing.tracks import TRACKS, centre_line
from tests.racing.twins import Trial, feet_off, outline, ray_length

pytestmark = pytest.mark.kernels
each_track = pytest.mark.parametrize("track", TRACKS)


@each_track
def test_the_track_closes_and_never_meets_itself(track):
    last = centre_line(track)[-1]
    assert abs(last.point(last.length)) < 0.001
    assert abs(last.direction_at(last.length) - 1) < 1e-5
    points, _, passed = (each[::20] for each in outline(track))
    apart = abs(passed[:, None] - passed)
    is_distant = np.minimum(apart, passed[-1] - apart) > 200
    assert abs(points[:, None] - points)[is_distant].min() > 100


def test_clkwis_is_4033_feet_long_and_elbow_turns_the_other_way():
    assert sum(each.length for each in centre_line("clkwis")) == pytest.approx(4033, abs=0.5)
    assert outline("clkwis")[1][-1] == pytest.approx(-2 * np.pi)
    assert outline("elbow")[1][-1] == pytest.approx(2 * np.pi)


def test_the_first_readings_by_hand():
    observation = Trial(rays=3, irrelevant=0).port.observation
    # Ahead: 150 ft of straight, then from radius 250 to radius 300.
    ahead = 150 + (300**2 - 250**2) ** 0.5
    assert observation[:4] == pytest.approx([0.5, 50 / (50 + ahead), 0.5, 20 / 300], rel=1e-5)


def scattered(track, count, widest):
    """Trials whose car is anywhere within `widest` feet of the centre line, facing any way."""
    random, (points, headings, _) = np.random.default_rng(0), outline(track)
    trial = Trial(track=track, rays=19, irrelevant=0)
    for index in random.integers(len(points), size=count):
        point = points[index] + 1j * cmath.rect(random.uniform(-widest, widest), headings[index])
        trial.place(point, random.uniform(-np.pi, np.pi), 20)
        yield trial


@each_track
@pytest.mark.parametrize("widest", [48, 250])
def test_rangefinders_agree_with_brute_force(track, widest):
    for trial in scattered(track, 80, widest):
        feet = [ray_length(track, trial.point, trial.heading + a) for a in ray_angles(19)]
        assert trial.port.observation[:19] == pytest.approx(50 / (50 + np.array(feet)), abs=3e-4)


@each_track
def test_leaving_out_hidden_segments_changes_no_reading(track):
    assert np.mean([int(bits).bit_count() for bits in segments_in_sight(track)]) < 5
    for culled, whole in zip(scattered(track, 3000, 50), scattered(track, 3000, 50), strict=True):
        assert np.array_equal(culled.port.observation, whole.port.observation)
        whole.world.sight[:] = -1


@each_track
def test_the_car_is_found_on_the_nearest_stretch(track):
    points, _, passed = outline(track)
    for trial in scattered(track, 300, 250):
        found = trial.world.trial
        assert found["feet_off"] == pytest.approx(feet_off(track, trial.point), abs=0.26)
        nearest = passed[abs(points - trial.point).argmin()]
        gap = abs(found["position"] - nearest)
        assert min(gap, passed[-1] - gap) < 0.3


def test_what_is_read_does_not_depend_on_what_else_is():
    wanted = [0, 7, 40, 79, 80, 81, 160]
    few, every = Trial(wanted=wanted), Trial()
    for _ in range(50):
        few.step(-0.05, 80)
        every.step(-0.05, 80)
        assert np.array_equal(few.port.observation[wanted], every.port.observation[wanted])
    assert np.count_nonzero(few.port.observation[:80]) == 4


def test_irrelevant_inputs_are_uniform_and_unrelated():
    trial, seen = Trial(rays=3, irrelevant=20), []
    while not trial.is_over:
        trial.step(0, 2)
        seen.append(trial.port.observation[4:24].copy())
    seen = np.array(seen)
    assert len(seen) == 2000
    shares = np.histogram(seen, bins=10, range=(0, 1))[0] / seen.size
    assert shares == pytest.approx(0.1, abs=0.01)
    with_next_step = np.corrcoef(np.hstack((seen[:-1], seen[1:])).T)
    assert abs(with_next_step - np.eye(40)).max() < 0.1
