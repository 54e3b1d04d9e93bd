"""Slow, plain versions of the track and the car, and a way to drive the compiled world by hand."""

import cmath
import functools
import math

import numpy as np
from scipy.optimize import brentq

from rlevo import stepping
from rlevo.domains.racing import CarRacing
from rlevo.domains.racing.tracks import TRACKS
from rlevo.interface import new_port

DT, MASS, G = 0.0549, 75, 32.2


@functools.cache
def outline(track):
    """The centre line as points about half a foot apart, with headings and distances."""
    points, headings, passed = [0j], [0.0], [0.0]
    for right_radius, size in TRACKS[track]:
        radius = right_radius - 50
        length = size * abs(radius) if right_radius else size
        count = math.ceil(2 * length)
        turn = length / count / radius if right_radius else 0
        chord = 2 * radius * math.sin(turn / 2) if turn else length / count
        for _ in range(count):
            points.append(points[-1] + cmath.rect(chord, headings[-1] + turn / 2))
            headings.append(headings[-1] + turn)
            passed.append(passed[-1] + length / count)
    return np.array(points), np.array(headings), np.array(passed)


def ray_length(track, origin, angle):
    """Feet to the first of many short walls that the ray crosses."""
    points, headings, _ = outline(track)
    nearest = math.inf
    for side in (50j, -50j):
        wall = (points + side * np.exp(1j * headings) - origin) / cmath.rect(1, angle)
        following = np.roll(wall, -1)
        crosses = (wall.imag > 0) != (following.imag > 0)
        a, b = wall[crosses], following[crosses]
        feet = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
        nearest = min(nearest, feet[feet > 0].min(initial=math.inf))
    return nearest


def feet_off(track, point):
    return abs(outline(track)[0] - point).min() - 50


def power(angle, wheel_speed, along, left):
    return wheel_speed * (along * math.cos(angle) + left * math.sin(angle))


def forces(speed, angle, wheel_speed, softness):
    def unlimited(wheels):
        slip_left, slip_along = -wheels * math.sin(angle), speed - wheels * math.cos(angle)
        slip = math.hypot(slip_left, slip_along)
        if slip < 1e-4:
            return 0, 0
        grip = MASS * G * 1.05 * (1 - math.exp(-slip / softness))
        return -grip * slip_along / slip, -grip * slip_left / slip

    if power(angle, wheel_speed, *unlimited(wheel_speed)) > 1e5:
        wheel_speed = brentq(lambda w: power(angle, w, *unlimited(w)) - 99_750, 0, wheel_speed)
    return unlimited(wheel_speed)


class Trial:
    """The compiled world, a step at a time."""

    def __init__(self, key=0, wanted=None, **settings):
        self.domain = CarRacing(**settings)
        self.world, self.port = self.domain.world(), new_port(self.domain.spaces())
        self.car = self.world.car
        if wanted is not None:
            self.port.wanted[:] = np.isin(np.arange(len(self.port.wanted)), wanted)
        self.last = stepping.start(self.world, self.port, key, 0)
        self.score = 0.0

    @property
    def point(self):
        return complex(self.car["x"], self.car["y"])

    @property
    def heading(self):
        return math.atan2(self.car["heading_y"], self.car["heading_x"])

    @property
    def is_over(self):
        return self.last.terminated or self.last.truncated

    def step(self, angle, wheel_speed):
        self.port.controls[:] = angle, wheel_speed
        self.last = stepping.advance(self.world, self.port, 0)
        self.score += self.last.reward
        return self.last

    def place(self, point, heading, speed):
        """Put the car there, and take a step so that the world finds it."""
        car, direction = self.car, cmath.rect(1, heading)
        car["x"], car["y"], car["speed"] = point.real, point.imag, speed
        car["heading_x"], car["heading_y"] = direction.real, direction.imag
        car["last_velocity_x"] = speed * direction.real
        car["last_velocity_y"] = speed * direction.imag
        car["last_acceleration_x"] = car["last_acceleration_y"] = car["angle"] = 0
        self.step(0, speed)

    def head_for(self, target, speed):
        bearing = cmath.phase((target - self.point) / cmath.rect(1, self.heading))
        return self.step(np.clip(bearing, -0.3, 0.3), speed)
