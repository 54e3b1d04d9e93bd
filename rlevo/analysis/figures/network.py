"""A network drawn in layers, from its inputs on the left to its outputs on the right."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from numpy.typing import NDArray

from rlevo.analysis.figures.canvas import FAINT, INK, SMALL, panels
from rlevo.store.policies import NetworkFile

POSITIVE, NEGATIVE = "#0072B2", "#D55E00"
_WEIGHTS = "Blue links are positive and orange ones negative; thicker is stronger."
# By whether the network is recurrent.
KEY = {False: _WEIGHTS, True: f"{_WEIGHTS} Links run left to right, but for arrows and loops."}
WIDTH = 6.5
ROW_INCHES = 0.27
MAX_HEIGHT = 9.0
MAX_NAMED_ROWS = 70

Places = dict[int, NDArray[np.float64]]


def hidden_nodes(network: NetworkFile) -> list[int]:
    last_output = network.coding.inputs + network.outputs
    return sorted({node for link in network.links for node in link[:2] if node > last_output})


def draw_network(network: NetworkFile) -> Figure:
    layers = _layers(network)
    rows = max(map(len, layers))
    height = min(MAX_HEIGHT, max(3.0, ROW_INCHES * rows))
    figure, (axes,) = panels(WIDTH, height)
    axes.set(xlim=(-0.7, WIDTH - 0.7), ylim=(height, 0))
    axes.set_axis_off()
    places = _places(network, layers, WIDTH - 1.5, height)
    _draw_links(axes, network, places)
    size = min(10.0, 55 * height / rows)
    hidden = [node for layer in layers[1:-1] for node in layer]
    for nodes, marker, fill in (
        (layers[0], "s", "white"),
        (hidden, "o", "#BBBBBB"),
        (layers[-1], "o", "white"),
    ):
        x, y = np.reshape([places[node] for node in nodes], (-1, 2)).T
        axes.plot(x, y, marker, ms=size, mfc=fill, mec=INK, mew=0.7, zorder=3)
    if rows <= MAX_NAMED_ROWS:
        names = [f"input {node}" for node in layers[0][:-1]] + ["bias"]
        for node, name in zip(layers[0], names, strict=True):
            axes.text(
                -0.13, places[node][1], name, ha="right", va="center", size=SMALL, color=FAINT
            )
        for index, node in enumerate(layers[-1]):
            x, y = places[node]
            axes.text(x + 0.13, y, f"output {index}", va="center", size=SMALL, color=FAINT)
    return figure


def _layers(network: NetworkFile) -> list[list[int]]:
    """The inputs and bias, the hidden nodes by their longest path from an input, the outputs."""
    first_output = network.coding.inputs + 1
    hidden = hidden_nodes(network)
    sources = _sources(network)
    depth: dict[int, int] = {}
    for node in _sources_first(hidden, sources):
        depth[node] = 1 + max((depth.get(source, 0) for source in sources[node]), default=0)
    between = [[node for node in hidden if depth[node] == d] for d in sorted(set(depth.values()))]
    outputs = range(first_output, first_output + network.outputs)
    return [list(range(first_output)), *between, list(outputs)]


def _sources(network: NetworkFile) -> dict[int, list[int]]:
    sources = defaultdict(list)
    for source, target, _ in network.links:
        sources[target].append(source)
    return sources


def _sources_first(nodes: list[int], sources: dict[int, list[int]]) -> Iterator[int]:
    """A topological order, but for links that close a cycle."""
    unseen = set(nodes)
    stack = [(node, False) for node in reversed(nodes)]
    while stack:
        node, is_ready = stack.pop()
        if is_ready:
            yield node
        elif node in unseen:
            unseen.remove(node)
            stack += [(node, True), *((source, False) for source in sources[node])]


def _places(network: NetworkFile, layers: list[list[int]], width: float, height: float) -> Places:
    """In inches. Hidden nodes are sorted by the height of their sources, for fewer crossings."""
    sources = _sources(network)
    places: Places = {}

    def pull(node: int) -> float:
        placed = [places[source][1] for source in sources[node] if source in places]
        return float(np.mean(placed or [height]))

    for index, layer in enumerate(layers):
        is_hidden = 0 < index < len(layers) - 1
        # Nodes in a straight line would hide the link that skips the middle one.
        stagger = 0.3 * np.sin(2.4 * index) if is_hidden else 0
        for row, node in enumerate(sorted(layer, key=pull) if is_hidden else layer):
            y = height * (row + 0.5 + stagger) / len(layer)
            places[node] = np.array([width * index / (len(layers) - 1), y])
    return places


def _draw_links(axes: Axes, network: NetworkFile, places: Places) -> None:
    weakest_first = sorted(network.links, key=lambda link: abs(link[2]))
    strongest = max((abs(link[2]) for link in network.links), default=0) or 1
    is_crowded = len(network.links) > 60
    segments, colours, widths = [], [], []
    for source, target, weight in weakest_first:
        strength = abs(weight) / strongest
        alpha = 0.15 + 0.7 * strength if is_crowded else 0.85
        colour = to_rgba(POSITIVE if weight >= 0 else NEGATIVE, alpha)
        width = 0.4 + (1.4 if is_crowded else 2.2) * strength
        (x, y), (end_x, end_y) = places[source], places[target]
        if source == target:
            axes.plot(x, y - 0.11, "o", ms=13, mfc="none", mec=colour, mew=width, clip_on=False)
        elif end_x <= x:
            arrow = FancyArrowPatch(
                (x, y),
                (end_x, end_y),
                arrowstyle="-|>",
                connectionstyle="arc3,rad=0.25",
                mutation_scale=9,
                shrinkB=6,
                color=colour,
                lw=width,
                clip_on=False,
            )
            axes.add_patch(arrow)
        else:
            segments.append([(x, y), (end_x, end_y)])
            colours.append(colour)
            widths.append(width)
    axes.add_collection(LineCollection(segments, colors=colours, linewidths=widths), autolim=False)
