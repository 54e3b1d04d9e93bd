from matplotlib.axes import Axes

from rlevo.domains.finite.grid import Square
from rlevo.domains.four_rooms import PLAN


def draw(square: Square, goal: Square, axes: Axes) -> None:
    axes.imshow([[mark == "#" for mark in line] for line in PLAN], cmap="Greys", vmin=0, vmax=1.4)
    axes.plot(goal[1], goal[0], "*", ms=16, color="#009E73")
    axes.plot(square[1], square[0], "o", ms=10, color="#D55E00")
    axes.set(xticks=[], yticks=[], xlabel="dot: agent    star: goal")
