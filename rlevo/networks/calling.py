"""Networks as Python functions."""

import os
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlevo.errors import RlevoError
from rlevo.jit import inline, kernel
from rlevo.lanes import Floats
from rlevo.networks.bank import INPUTS_AT, Bank, network_of, new_frames
from rlevo.networks.decoding import decode
from rlevo.networks.files import network_file
from rlevo.networks.links import Genomes, Links, Shape, joined
from rlevo.networks.passes import forward
from rlevo.pinning import Pinned, unpinned
from rlevo.store.files import write_json
from rlevo.store.policies import Coding, Decoding

Doubles = NDArray[np.float64]


class _Brood(NamedTuple):
    """The networks of one generation. Each has its own row of the arrays, so threads may call."""

    bank: Bank
    frames: Floats
    inputs: Doubles
    outputs: Doubles


class Network:
    """`network(x)` gives the outputs, each between 0 and 1, for one input or a batch of rows."""

    __slots__ = ("_genomes", "_member", "_pinned", "_quick")

    def __init__(self, genomes: Genomes, pinned: Pinned, member: int) -> None:
        self._genomes = genomes
        self._pinned = pinned
        self._member = member
        self._quick: Any = None

    def __call__(self, x: Any) -> Doubles:
        pack, inputs, activate, address, outputs = self._quick or self._prepare()
        if type(x) is np.ndarray:
            if x.shape != inputs.shape:
                return self._call_checked(x)
            inputs[...] = x
        else:
            try:
                pack(inputs, 0, *x)
            except (struct.error, TypeError):
                return self._call_checked(x)
        activate(address, self._member)
        return outputs.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return single_network, (self._genomes.of(self._member), self._pinned.value.bank.shape)

    def reset(self) -> None:
        """Clear a recurrent network's memory."""
        self._pinned.value.frames[self._member, INPUTS_AT:] = 0

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a policy file. Loaded with `rlevo.load`, its action is the array of outputs."""
        links, shape = self._genomes.of(self._member), self._pinned.value.bank.shape
        coding = Coding(offset=[0] * shape.inputs, scale=[1] * shape.inputs)
        decoding = Decoding(action="controls", low=(0,) * shape.outputs, high=(1,) * shape.outputs)
        write_json(Path(path), network_file(links, shape, coding, decoding))

    def _prepare(self) -> tuple[Any, ...]:
        pinned, member = self._pinned, self._member
        inputs, outputs = pinned.value.inputs[member], pinned.value.outputs[member]
        pack = struct.Struct(f"{len(inputs)}d").pack_into
        self._quick = pack, inputs, pinned.code(_activate_one, member), pinned.handle, outputs
        return self._quick

    def _call_checked(self, x: ArrayLike) -> Doubles:
        brood = self._pinned.value
        shape = brood.bank.shape
        rows = np.array(x, np.float64, ndmin=1, order="C")
        if rows.ndim > 2 or rows.shape[-1] != shape.inputs:
            raise RlevoError(f"the network takes {shape.inputs} inputs, not the shape {rows.shape}")
        if rows.ndim == 1:
            return self(rows)
        if shape.recurrent:
            raise RlevoError("a recurrent network has memory, so it takes one input at a time")
        outputs = np.empty((len(rows), shape.outputs))
        activate = self._pinned.code(_activate_rows, self._member, rows, outputs)
        activate(self._pinned.handle, self._member, rows, outputs)
        return outputs


def networks(genomes: Genomes, shape: Shape) -> list[Network]:
    bank = decode(genomes, shape)
    size = len(bank.extents)
    inputs, outputs = np.empty((size, shape.inputs)), np.empty((size, shape.outputs))
    pinned = Pinned(_Brood(bank, new_frames(bank, size), inputs, outputs))
    return [Network(genomes, pinned, member) for member in range(size)]


def single_network(links: Links, shape: Shape) -> Network:
    return networks(joined([links]), shape)[0]


@inline
def _activate(brood: _Brood, member: int, inputs: Doubles, outputs: Doubles) -> None:
    frame = brood.frames[member]
    for index in range(len(inputs)):
        frame[INPUTS_AT + index] = inputs[index]
    forward(network_of(brood.bank, member), frame)
    for index in range(len(outputs)):
        outputs[index] = frame[brood.bank.layout.values_at + index]


@kernel
def _activate_one(handle: Any, member: int) -> None:
    brood = unpinned(handle)
    _activate(brood, member, brood.inputs[member], brood.outputs[member])


@kernel
def _activate_rows(handle: Any, member: int, rows: Doubles, outputs: Doubles) -> None:
    brood = unpinned(handle)
    for row in range(len(rows)):
        _activate(brood, member, rows[row], outputs[row])
