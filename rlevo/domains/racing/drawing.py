"""The track from above: the line driven so far, and the rangefinders that the driver reads."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from rlevo.domains.racing import HALF_RANGE
from rlevo.domains.racing.tracks import TRACKS, WIDTH, Segment, centre_line
from rlevo.domains.racing.world import Race

# Feet per second at the top of the colour scale.
_FASTEST = 200
# Feet. A ray that meets no edge is drawn this long.
_LONGEST_RAY = 2500


def draw_race(race: Race, observation: NDArray[np.float32], axes: Axes) -> None:
    _draw_track(axes, centre_line(list(TRACKS)[race.rules["track"]]), race.rules["start"])
    _draw_trail(axes, race.trail[: race.trial["steps"] + 1])
    _draw_rays(axes, race, observation)
    car, finders = race.car, race.rangefinders
    axes.plot(car["x"], car["y"], "o", ms=5, color="black", zorder=4)
    status = (
        f"{car['speed']:.0f} ft/s   damage {car['damage']:,.0f}   "
        f"{finders.in_use['count']} of {len(finders.numbers)} rangefinders read"
    )
    axes.text(0, -0.02, status, transform=axes.transAxes, va="top", size=9)


def _draw_track(axes: Axes, segments: list[Segment], start: float) -> None:
    left, right = (
        np.array([each.point(s, side) for each in segments for s in np.linspace(0, each.length)])
        for side in (WIDTH / 2, -WIDTH / 2)
    )
    road = np.concatenate((left, right[::-1]))
    axes.fill(road.real, road.imag, color="#eeeeee", lw=0)
    for edge in (left, right):
        axes.plot(edge.real, edge.imag, color="#666666", lw=0.8)
    axes.plot([start, start], [-WIDTH / 2, WIDTH / 2], color="black", lw=1, ls=":")
    axes.set_xlim(road.real.min() - WIDTH, road.real.max() + WIDTH)
    axes.set_ylim(road.imag.min() - WIDTH, road.imag.max() + WIDTH)
    axes.set_aspect("equal")
    axes.set_axis_off()


def _draw_trail(axes: Axes, trail: NDArray[np.float32]) -> None:
    moves = np.stack((trail[:-1, :2], trail[1:, :2]), axis=1)
    line = LineCollection(list(moves), array=trail[1:, 2], lw=1.6, capstyle="round", zorder=3)
    line.set_clim(0, _FASTEST)
    axes.add_collection(line, autolim=False)
    scale = axes.inset_axes((0.76, -0.05, 0.2, 0.025))
    axes.figure.colorbar(
        line, cax=scale, orientation="horizontal", ticks=(0, _FASTEST / 2, _FASTEST)
    )
    scale.set_title("ft/s", size=8, pad=3)
    scale.tick_params(labelsize=8)


def _draw_rays(axes: Axes, race: Race, observation: NDArray[np.float32]) -> None:
    car, finders = race.car, race.rangefinders
    read = finders.numbers[: finders.in_use["count"]]
    feet = HALF_RANGE / np.maximum(observation[read], HALF_RANGE / _LONGEST_RAY) - HALF_RANGE
    directions = finders.directions[read] @ [1, 1j] * complex(car["heading_x"], car["heading_y"])
    origin = (car["x"], car["y"])
    rays = [(origin, (end.real, end.imag)) for end in complex(*origin) + feet * directions]
    axes.add_collection(LineCollection(rays, color="#D55E00", lw=0.6, zorder=2), autolim=False)
