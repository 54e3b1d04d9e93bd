"""NEAT's settings in full, so that no test depends on a default."""

import tomllib
from pathlib import Path

import numpy as np

from rlevo.neat.engine import Neat
from rlevo.neat.settings import NeatSettings
from rlevo.networks.links import Shape, new_links

_FILE = Path(__file__).parents[2] / "experiments" / "parts" / "stanley-2002.toml"
STANLEY = tomllib.loads(_FILE.read_text(encoding="utf-8"))["settings"]["neat"]
NO_MUTATION = {"add_node": 0, "add_link": 0, "mutate_weights": 0}


def new_neat(size=50, inputs=2, outputs=1, recurrent=False, seed=0, **settings):
    shape = Shape(inputs, outputs, 1.0, recurrent)
    return Neat(NeatSettings(**STANLEY | settings), shape, size, seed)


def members(neat):
    return [neat.genomes.of(member) for member in range(len(neat.genomes.starts) - 1)]


def pairs(links):
    return links[["source", "target"]].tolist()


def genes(weights):
    """A genome from {innovation: weight}, in which input k feeds the output of 40 inputs."""
    links = new_links(list(weights), [41] * len(weights), list(weights.values()))
    links["innovation"] = np.array(list(weights))
    return links
