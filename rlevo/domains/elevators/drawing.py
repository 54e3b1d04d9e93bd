"""The cars' positions over the last two minutes, with everyone who waited in them."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from rlevo.domains.elevators import Elevators

if TYPE_CHECKING:
    from rlevo.domains.elevators.world import Building

WINDOW = 120.0
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#882255")
GREY = "#666666"
# Widths of a car's column and of that of the queues, in seconds of the time axis.
_SHAFT, _QUEUES = 10.0, 14.0

Values = NDArray[np.float64]


def draw_building(settings: Elevators, building: "Building", axes: Axes) -> None:
    now = float(building.waits["time"])
    _draw_waits(building, now, axes)
    shaft = min(_SHAFT, 4 * _SHAFT / settings.cars)
    for index, car in enumerate(building.cars):
        colour = COLOURS[index % len(COLOURS)]
        times = np.linspace(now - WINDOW, now, 400)
        floors = 1 + positions(settings, building, index, times)
        axes.plot(times - now, floors, color=colour, lw=1.5)
        x = _QUEUES + (index + 0.5) * shaft
        axes.axvline(x, color="#e8e8e8", lw=1, zorder=0)
        axes.plot(x, floors[-1], "s", color=colour, ms=1.5 * shaft)
        axes.text(x, floors[-1], car["riders"], ha="center", va="center", color="white", size=8)
    axes.axvline(0, color=GREY, lw=0.6)
    axes.set(
        xlim=(-WINDOW, _QUEUES + settings.cars * shaft),
        ylim=(0.4, settings.floors + 0.9),
        xticks=np.arange(-WINDOW, 1, 30),
        yticks=range(1, settings.floors + 1, -(-settings.floors // 15)),
        xlabel=f"seconds before {int(now // 60)}:{int(now % 60):02d} (grey: people waiting)",
        ylabel="floor",
    )
    for x, label in ((_QUEUES / 2, "wait"), (_QUEUES + settings.cars * shaft / 2, "riders")):
        axes.text(x, settings.floors + 0.8, label, ha="center", va="top", color=GREY, size=8)


def _draw_waits(building: "Building", now: float, axes: Axes) -> None:
    passengers = building.passengers[: building.hour["arrived"]]
    recent = passengers[passengers["boarded"] > now - WINDOW]
    ends = np.minimum(recent["boarded"], now)
    axes.hlines(
        recent["origin"] + 1, recent["arrived"] - now, ends - now, color=GREY, lw=5, alpha=0.2
    )
    waiting = np.bincount(recent["origin"][np.isinf(recent["boarded"])])
    for floor in np.flatnonzero(waiting).tolist():
        axes.text(_QUEUES / 2, floor + 1, str(waiting[floor]), ha="center", va="center", size=9)


def positions(settings: Elevators, building: "Building", index: int, times: Values) -> Values:
    """Where a car was at `times`, in floors above the lobby. NaN before the hour."""
    car = building.cars[index]
    visits = building.visits[index, : car["stops"]]
    # Speeding up and braking are drawn as a steady crawl over the half floor next to a stop.
    crawl = (settings.floor_time + settings.stop_time) / 2
    next_floors = [*visits["floor"][1:], car["floor"]]
    corners = []
    for visit, next_floor in zip(visits, next_floors, strict=True):
        floor, reached, left = visit.item()
        corners.append((reached, floor))
        if np.isfinite(left):
            half = np.sign(next_floor - floor) / 2
            braking = left + crawl + (abs(next_floor - floor) - 1) * settings.floor_time
            corners += [(left, floor), (left + crawl, floor + half), (braking, next_floor - half)]
    when, where = np.transpose(corners)
    return np.where(times >= 0, np.interp(times, when, where), np.nan)
