"""The first generation. A link between the same two nodes has one innovation number in all."""

import numpy as np

from rlevo.neat.settings import NeatSettings
from rlevo.networks.links import Genomes, Shape, first_hidden, layered


def first_genomes(
    settings: NeatSettings, shape: Shape, size: int, random: np.random.Generator
) -> Genomes:
    hidden = 0 if "hidden" in settings.unread() else settings.hidden
    possible = layered(shape, hidden, direct=True)
    if settings.wiring == "single":
        links = possible[random.integers(shape.inputs * shape.outputs, size=size)]
        lengths = np.ones(size, np.int64)
    else:
        present = np.ones((size, len(possible)), np.bool_)
        if settings.wiring == "random":
            hidden_node = np.maximum(possible["source"], possible["target"]) - first_hidden(shape)
            in_use = hidden_node < random.integers(1, hidden + 1, size=(size, 1))
            present = (hidden_node < 0) | (in_use & (random.random(present.shape) < 0.5))
        links = possible[present.nonzero()[1]]
        lengths = present.sum(axis=1)
    links["weight"] = random.uniform(-1, 1, len(links)) * settings.initial_weight
    return Genomes(links, np.concatenate(([0], lengths.cumsum())))
