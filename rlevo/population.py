"""NEAT on a user's own fitness function."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field

from rlevo.errors import RlevoError
from rlevo.experiment.keys import Layer, flatten
from rlevo.methods.sections import NetworkSettings
from rlevo.neat.engine import Neat
from rlevo.neat.settings import MAX_POPULATION, NeatSettings
from rlevo.networks.calling import Network, networks, single_network
from rlevo.networks.links import LINK, Shape
from rlevo.settings import Count, Table, checked
from rlevo.store.checkpoints import read_snapshot, write_snapshot
from rlevo.store.policies import MAX_NODES

__all__ = ["Network", "Population"]

_KEYS = [
    *(f"neat.{key}" for key in NeatSettings.model_fields),
    "network.slope",
    "network.recurrent",
]


class _Arguments(Table):
    inputs: Count = Field(ge=1, le=MAX_NODES)
    outputs: Count = Field(ge=1, le=MAX_NODES)
    size: Count = Field(ge=2, le=MAX_POPULATION)
    seed: Count = Field(ge=0)
    neat: NeatSettings
    network: NetworkSettings


class Population:
    """`ask` for a generation's networks, and `tell` their fitness. Higher is better.

    `settings` takes the keys `neat.*`, `network.slope` and `network.recurrent`.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        size: int = 150,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        layer = Layer("settings", flatten(settings))
        layer.refuse_unknown(_KEYS)
        sections: dict[str, Any] = {"neat": {}, "network": {}}
        for key, value in layer.values.items():
            prefix, _, name = key.partition(".")
            sections[prefix][name] = value
        given = {"inputs": inputs, "outputs": outputs, "size": size, "seed": seed}
        self._arguments = arguments = checked(_Arguments, given | sections, "Population")
        if reason := arguments.neat.too_large(arguments.inputs, arguments.outputs, arguments.size):
            raise RlevoError(reason)
        network = arguments.network
        shape = Shape(arguments.inputs, arguments.outputs, network.slope, network.recurrent)
        self._neat = Neat(arguments.neat, shape, arguments.size, arguments.seed)
        self._best_links = np.zeros(0, LINK)
        self._best: Network | None = None
        self.best_fitness = -np.inf

    @property
    def generation(self) -> int:
        """How many generations have been told."""
        return self._neat.generation

    @property
    def best(self) -> Network:
        """The network with the highest fitness ever told."""
        if not self.generation:
            raise RlevoError("there is no best network before the first `tell`")
        self._best = self._best or single_network(self._best_links, self._neat.shape)
        return self._best

    def ask(self) -> list[Network]:
        """This generation's networks. They stay valid after `tell`."""
        return networks(self._neat.genomes, self._neat.shape)

    def tell(self, fitness: Iterable[float]) -> None:
        """Give a fitness for each network, in the order of `ask`, and breed the next generation."""
        needs = f"`tell` needs {self._neat.size} fitness values"
        try:
            values = np.asarray(
                fitness if isinstance(fitness, np.ndarray) else list(fitness), float
            )
        except (TypeError, ValueError) as error:
            # What a generator of the user's raises is theirs to see.
            if isinstance(fitness, Iterator):
                raise
            raise RlevoError(f"{needs}, each a number: {error}") from None
        if values.squeeze().shape != (self._neat.size,):
            raise RlevoError(f"{needs}, not {' x '.join(map(str, values.shape or [1]))}")
        values = values.ravel()
        if not (is_finite := np.isfinite(values)).all():
            raise RlevoError(
                f"network {is_finite.argmin()} has the fitness {values[is_finite.argmin()]}"
            )
        champion = int(values.argmax())
        if values[champion] >= self.best_fitness:
            self.best_fitness = float(values[champion])
            self._best_links = self._neat.genomes.of(champion).copy()
            self._best = None
        self._neat.tell(values)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all that `load` needs to go on exactly, as arrays in NumPy's .npz format."""
        own = {
            "arguments": self._arguments.model_dump_json(),
            "best_links": self._best_links,
            "best_fitness": self.best_fitness,
        }
        write_snapshot(Path(path), self._neat.snapshot() | own)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        way_on = "A population is a file written by `Population.save`."
        saved = read_snapshot(Path(path), way_on)
        if "arguments" not in saved:
            raise RlevoError(f"{path} holds no population. {way_on}")
        arguments = json.loads(str(saved["arguments"]))
        sections = flatten({prefix: arguments.pop(prefix) for prefix in ("neat", "network")})
        population = cls(
            **arguments, settings={key: sections[key] for key in _KEYS if key in sections}
        )
        population._neat.restore(saved)
        population._best_links = saved["best_links"].astype(LINK)
        population.best_fitness = float(saved["best_fitness"])
        return population
