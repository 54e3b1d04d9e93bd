"""Policy files: plain data from which a policy is rebuilt."""

import graphlib
import math
from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from rlevo.settings import Table
from rlevo.store.files import Stored

MAX_NODES = 100_000
MAX_WEIGHT = 3.4e38


class PolicyFile(Stored):
    """What every kind of policy records: the domain that it was trained on, if any."""

    kind: str
    domain: str | None = None
    domain_settings: dict[str, JsonValue] = Field(default_factory=dict)


class AnyPolicy(PolicyFile, extra="ignore"):
    """A policy file, read only as far as its kind and domain."""


class Coding(Table):
    """Turns an observation into inputs: each value becomes (value - offset) * scale.

    With `bins`, that number is rounded down to pick one of as many inputs, which is set to 1.
    """

    offset: list[float]
    scale: list[float]
    bins: list[int] | None = None

    @property
    def inputs(self) -> int:
        return sum(self.bins) if self.bins else len(self.scale)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not len(self.offset) == len(self.scale) == len(self.bins or self.scale) > 0:
            raise ValueError("'offset', 'scale' and 'bins' must have one entry per observed value")
        if self.bins and min(self.bins) < 1:
            raise ValueError("each value needs at least one bin")
        return self


class Decoding(Table):
    """Turns outputs into an action: the index of the highest or the lowest output, or
    continuous controls, each an output stretched from (0, 1) to (low, high)."""

    action: Literal["highest", "lowest", "controls"]
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()


class NetworkFile(PolicyFile):
    """Nodes are numbered: the inputs from 0, then the bias, the outputs, and hidden nodes."""

    kind: Literal["network"] = "network"
    coding: Coding
    decoding: Decoding
    outputs: int = Field(ge=1, le=MAX_NODES)
    slope: float = Field(gt=0, le=MAX_WEIGHT)
    # In a recurrent network, a link out of a node carries that node's value of the step before.
    recurrent: bool
    # (source, target, weight)
    links: list[tuple[int, int, float]]

    @model_validator(mode="after")
    def _is_a_network(self) -> Self:
        bias = self.coding.inputs
        if bias > MAX_NODES:
            raise ValueError(f"a network has at most {MAX_NODES:,} inputs")
        controls = self.outputs if self.decoding.action == "controls" else 0
        if not len(self.decoding.low) == len(self.decoding.high) == controls:
            raise ValueError(f"'low' and 'high' must each have {controls} entries")
        sources: dict[int, set[int]] = {}
        for source, target, weight in self.links:
            if not (0 <= source <= 3 * MAX_NODES and bias < target <= 3 * MAX_NODES):
                raise ValueError(f"the link {source} -> {target} has an end that is not allowed")
            if abs(weight) > MAX_WEIGHT:
                raise ValueError(f"the weight of {source} -> {target} is too large")
            if source in sources.setdefault(target, set()):
                raise ValueError(f"the link {source} -> {target} is listed twice")
            sources[target].add(source)
        if not self.recurrent:
            try:
                graphlib.TopologicalSorter(sources).prepare()
            except graphlib.CycleError as error:
                cycle = " -> ".join(map(str, error.args[1]))
                raise ValueError(f"a feed-forward network has a cycle: {cycle}") from None
        return self


class TableFile(PolicyFile):
    """Values by tile and action. The action is the one whose values add up highest.

    `coding` cuts the observation into a grid of tiles. With several tilings, each is shifted by a
    fraction of a tile, and has one more tile along each axis.
    """

    kind: Literal["table"] = "table"
    coding: Coding
    tilings: int = Field(ge=1)
    # A row per tile, tiling by tiling, with the last observed value changing fastest.
    values: list[list[float]]

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        if not self.coding.bins:
            raise ValueError("a table's coding needs 'bins'")
        tiles = count_tiles(self.coding.bins, self.tilings)
        if len(self.values) != tiles:
            raise ValueError(f"'values' must have {tiles} rows")
        if not self.values[0] or any(len(row) != len(self.values[0]) for row in self.values):
            raise ValueError("each row of 'values' must have one value per action")
        return self


def count_tiles(bins: list[int], tilings: int) -> int:
    return tilings * math.prod(count + (tilings > 1) for count in bins)
