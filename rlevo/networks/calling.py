"""Networks as Python functions."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlevo.errors import RlevoError
from rlevo.jit import kernel
from rlevo.lanes import Floats
from rlevo.networks.bank import INPUTS_AT, Bank, network_of, new_frames
from rlevo.networks.decoding import decode
from rlevo.networks.files import network_file
from rlevo.networks.links import Genomes, Shape
from rlevo.networks.passes import forward
from rlevo.store.files import write_json
from rlevo.store.policies import Coding, Decoding


class Network:
    """`network(x)` gives the outputs, each between 0 and 1, for one input or a batch of rows."""

    __slots__ = ("_bank", "_frames", "_genomes", "_member")

    def __init__(self, genomes: Genomes, bank: Bank, frames: Floats, member: int) -> None:
        self._genomes = genomes
        self._bank = bank
        self._frames = frames
        self._member = member

    def __call__(self, x: ArrayLike) -> Any:
        shape = self._bank.shape
        rows = np.array(x, np.float32, ndmin=1, order="C")
        if rows.ndim > 2 or rows.shape[-1] != shape.inputs:
            raise RlevoError(f"the network takes {shape.inputs} inputs, not the shape {rows.shape}")
        if rows.ndim == 2 and shape.recurrent:
            raise RlevoError("a recurrent network has memory, so it takes one input at a time")
        outputs = np.empty((*rows.shape[:-1], shape.outputs))
        _activate(self._bank, self._member, self._frames, rows.ravel(), outputs.ravel())
        return outputs

    def reset(self) -> None:
        """Clear a recurrent network's memory."""
        self._frames[self._member, INPUTS_AT:] = 0

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a policy file. Loaded with `rlevo.load`, its action is the array of outputs."""
        shape = self._bank.shape
        coding = Coding(offset=[0] * shape.inputs, scale=[1] * shape.inputs)
        decoding = Decoding(action="controls", low=(0,) * shape.outputs, high=(1,) * shape.outputs)
        write_json(
            Path(path), network_file(self._genomes.of(self._member), shape, coding, decoding)
        )


def networks(genomes: Genomes, shape: Shape) -> list[Network]:
    bank = decode(genomes, shape)
    frames = new_frames(bank, len(bank.extents))
    return [Network(genomes, bank, frames, member) for member in range(len(frames))]


@kernel
def _activate(bank: Bank, member: int, frames: Floats, rows: Floats, outputs: Any) -> None:
    frame = frames[member]
    network = network_of(bank, member)
    shape = bank.shape
    for row in range(len(rows) // shape.inputs):
        for index in range(shape.inputs):
            frame[INPUTS_AT + index] = rows[row * shape.inputs + index]
        forward(network, frame)
        for index in range(shape.outputs):
            outputs[row * shape.outputs + index] = frame[bank.layout.values_at + index]
