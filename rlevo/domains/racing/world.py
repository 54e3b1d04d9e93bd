"""A trial: one car alone on a track. Its score is twice its progress, less its damage."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.racing import TOP_WHEEL_SPEED, CarRacing
from rlevo.domains.racing.car import MAX_DAMAGE, drive, line_up, new_car
from rlevo.domains.racing.course import Course, lap_position, nearest_piece, new_course
from rlevo.domains.racing.rangefinders import Rangefinders, cast, choose_rays, new_rangefinders
from rlevo.domains.racing.sight import CELLS, EVERYTHING, segments_in_sight
from rlevo.domains.racing.tracks import FINISH, TRACKS, centre_line
from rlevo.domains.racing.tyres import new_workspace
from rlevo.interface import Port, Step, reset, step
from rlevo.jit import Record, fields, implements, inline, record
from rlevo.lanes import Floats
from rlevo.streams import Purpose, below, between, generator

# Each step shows a random stretch of one long list of uniform numbers as its irrelevant inputs.
# A draw for each would cost as much as the rangefinders do.
_NOISE_STARTS = 16_384

_RULES = fields(
    track=np.int64, start=np.float64, lap=np.float64, max_steps=np.int64, irrelevant=np.uint64
)
# `position` is in feet round the lap.
_TRIAL = fields(steps=np.int64, piece=np.int64, position=np.float64, feet_off=np.float64)
_TOTALS = fields(laps=np.float64, damage=np.float64)


class Race(NamedTuple):
    rules: Record
    course: Course
    sight: NDArray[np.int64]
    rangefinders: Rangefinders
    noise: Floats
    workspace: Floats
    car: Record
    trial: Record
    # Over all the trials so far.
    totals: Record
    # Per step of this trial: x, y and speed.
    trail: Floats


def new_race(settings: CarRacing) -> Race:
    segments = centre_line(settings.track)
    course = new_course(segments)
    rules = record(_RULES)
    rules["track"] = list(TRACKS).index(settings.track)
    rules["start"] = FINISH * segments[0].length
    # `sum` rounds differently from Python 3.12 on.
    rules["lap"] = np.cumsum([segment.length for segment in segments])[-1]
    rules["max_steps"] = settings.max_steps
    rules["irrelevant"] = settings.irrelevant
    return Race(
        rules=rules,
        course=course,
        sight=segments_in_sight(settings.track).copy(),
        rangefinders=new_rangefinders(course, settings.rays),
        noise=generator(0, Purpose.TRAINING).random(
            _NOISE_STARTS + settings.irrelevant, np.float32
        ),
        workspace=new_workspace(),
        car=new_car(),
        trial=record(_TRIAL),
        totals=record(_TOTALS),
        trail=np.zeros((settings.max_steps + 1, 3), np.float32),
    )


@inline
def _show(race: Race, port: Port) -> None:
    car, rays = race.car, np.uint64(len(race.rangefinders.numbers))
    first = np.uint64(below(port.events, _NOISE_STARTS))
    for index in range(race.rules.irrelevant):
        port.observation[rays + np.uint64(1) + index] = race.noise[first + index]
    port.observation[rays] = car.speed * (1 / TOP_WHEEL_SPEED)
    is_off_track = race.trial.feet_off > 0
    cell = int(race.trial.position * (CELLS / race.rules.lap)) % CELLS
    in_sight = EVERYTHING if is_off_track else race.sight[np.uint64(cell)]
    cast(race.rangefinders, car, in_sight, is_off_track, port.observation)
    point = race.trail[np.uint64(race.trial.steps)]
    point[0], point[1], point[2] = car.x, car.y, car.speed


@inline
def _progress(race: Race) -> float:
    """Find the car on the track, and return the feet of centre line that its move earns."""
    car, trial, lap = race.car, race.trial, race.rules.lap
    was_off = trial.feet_off > 0
    trial.piece, trial.feet_off = nearest_piece(race.course, trial.piece, car.x, car.y)
    position = lap_position(race.course[trial.piece], car.x, car.y)
    gain = position - trial.position
    trial.position = position
    if abs(gain) > lap / 2:
        gain -= np.copysign(lap, gain)
    # Off the track, ground can be lost but not gained, so no short cut and no loop pays.
    return min(gain, 0.0) if was_off or trial.feet_off > 0 else gain


@implements(reset, Race)
def _reset(race: Race, port: Port, slot: int) -> int:
    line_up(race.car, race.rules.start)
    race.trial.steps = race.trial.piece = 0
    race.trial.position = race.rules.start
    race.trial.feet_off = 0.0
    choose_rays(race.rangefinders, port)
    _show(race, port)
    return 0


@implements(step, Race)
def _step(race: Race, port: Port, action: int) -> Step:
    car, trial = race.car, race.trial
    softness = between(port.events, 1.5, 2.5)
    damage = drive(car, port.controls, softness, trial.feet_off, race.workspace)
    progress = _progress(race)
    race.totals.laps += progress / race.rules.lap
    race.totals.damage += damage
    # A caller that steps on past the end must not write past the trail.
    trial.steps = min(trial.steps + 1, race.rules.max_steps)
    _show(race, port)
    is_out = car.has_stopped or car.damage > MAX_DAMAGE
    is_time_up = trial.steps == race.rules.max_steps
    return Step(2 * progress - damage, 1.0, 0, is_out, is_time_up and not is_out)
