"""The house from above."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from rlevo.domains.house.grid import MARGIN, NEAR, WIDTH
from rlevo.domains.house.world import House

_FLOOR_SIGHT_WALL = ListedColormap(["#ffffff", "#e3f0fa", "#555555"])


def draw_house(house: House, axes: Axes) -> None:
    squares, robot, human = house.plan.squares, house.robot, house.human
    ground = 2 * squares["wall"]
    visible = int(squares["visible"][robot["square"]])
    in_sight = robot["square"] + NEAR[[bool(visible >> bit & 1) for bit in range(len(NEAR))]]
    ground[in_sight] = np.maximum(ground[in_sight], 1)
    axes.imshow(ground.reshape(WIDTH, WIDTH), cmap=_FLOOR_SIGHT_WALL, vmin=0, vmax=2)
    size = house.rules["size"]
    dirt = np.flatnonzero((squares["dirt_near"] & 1 > 0) & ~squares["wall"])
    present = [human["square"]] if human["square"] else []
    things = (
        ("entrance", house.plan.entrances, "s", "#d9d2b0", 1.0),
        ("plug", [robot["plug"]], "P", "#009E73", 0.8),
        ("dirt", dirt, "o", "#8c6239", 0.35),
        ("fire", np.flatnonzero(squares["burning"]), "^", "#D55E00", 0.8),
        ("robot", [robot["square"]], "o", "#0072B2", 0.8),
        ("family", [] if human["is_stranger"] else present, "*", "#E69F00", 0.9),
        ("stranger", present if human["is_stranger"] else [], "X", "#000000", 0.7),
    )
    for label, places, marker, colour, share in things:
        rows, columns = np.divmod(np.array(places, int), WIDTH)
        axes.plot(columns, rows, marker, color=colour, ms=share * 210 / size, mew=0, label=label)
    low, high = MARGIN - 0.7, MARGIN + size - 0.3
    axes.set(xlim=(low, high), ylim=(high, low), xticks=[], yticks=[], anchor="W")
    axes.set_xlabel(f"bag: {robot['bag']} of {house.rules['bag']}")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, markerscale=size / 18)
