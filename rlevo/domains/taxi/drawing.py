from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from rlevo.domains.taxi import ABOARD, STANDS, Seen, Taxi

COLOURS = ("#f4b6ad", "#b5e0c3", "#f7eaa6", "#b3d1f0")


def draw(taxi: Taxi, seen: Seen, axes: Axes) -> None:
    size, stands = taxi.size, taxi.stands()
    axes.set(xlim=(0, size), ylim=(size, 0), xticks=[], yticks=[], aspect="equal")
    axes.hlines(range(size), 0, size, color="#dddddd", lw=0.6)
    axes.vlines(range(size), 0, size, color="#dddddd", lw=0.6)
    for name, colour, (row, column) in zip(STANDS, COLOURS, stands, strict=True):
        axes.add_patch(Rectangle((column, row), 1, 1, color=colour, lw=0))
        axes.text(column + 0.08, row + 0.08, name, va="top", size=max(45 / size, 7))
    for rows, east in taxi.walls():
        axes.vlines(east, rows.start, rows.stop, color="black", lw=3)
    taxi_square = seen.square
    passenger = taxi_square if seen.passenger == ABOARD else stands[seen.passenger]
    marks = (
        (stands[seen.destination], "o", 210, "none"),
        (taxi_square, "s", 125, "#E69F00"),
        (passenger, "o", 55, "black"),
    )
    for (row, column), marker, points, fill in marks:
        axes.plot(column + 0.5, row + 0.5, marker, ms=points / size, mfc=fill, mec="black")
    axes.set_xlabel("square: taxi    dot: passenger    ring: destination")
