"""Networks as Python functions."""

import os
import threading
from collections.abc import Callable, Iterator, MappingView
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba import float32, float64, intp
from numpy.typing import NDArray

from rlevo.errors import RlevoError
from rlevo.jit import inline, kernel
from rlevo.lanes import Floats
from rlevo.networks.bank import INPUTS_AT, Bank, network_of, new_frames
from rlevo.networks.decoding import decode
from rlevo.networks.files import network_file
from rlevo.networks.links import Genomes, Links, Shape, joined
from rlevo.networks.passes import forward
from rlevo.pinning import Pinned, unpinned
from rlevo.pinning.objects import (
    OBJECT,
    Object,
    as_index,
    call,
    doubles_of,
    new_array,
    read_numbers,
)
from rlevo.store.files import write_json
from rlevo.store.policies import Coding, Decoding

Doubles = NDArray[np.float64]
_FRAME, _ROWS = float32[::1], float64[:, ::1]


class _Brood(NamedTuple):
    """The networks of one generation. Each has its own frame, which is its memory."""

    bank: Bank
    frames: Floats


class _Scratch(threading.local):
    """A frame for each thread. A batch runs without the GIL, perhaps several of one network."""

    def __init__(self, bank: Bank) -> None:
        self.frame = new_frames(bank, 1)[0]


class Network:
    """`network(x)` gives the outputs, each between 0 and 1, for one input or a batch of rows."""

    # A slot, and not a method, so that no Python code runs between the caller and the kernel.
    __call__: Callable[[Any], Doubles]
    __slots__ = ("__call__", "_brood", "_genomes", "_member")

    def __init__(self, genomes: Genomes, brood: _Brood, member: int, code: Any) -> None:
        self._genomes = genomes
        self._brood = brood
        self._member = member
        self.__call__ = partial(code, member)

    def __reduce__(self) -> tuple[Any, ...]:
        return single_network, (self._genomes.of(self._member), self._brood.bank.shape)

    def reset(self) -> None:
        """Clear a recurrent network's memory."""
        self._brood.frames[self._member, INPUTS_AT:] = 0

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a policy file. Loaded with `rlevo.load`, its action is the array of outputs."""
        links, shape = self._genomes.of(self._member), self._brood.bank.shape
        coding = Coding(offset=[0] * shape.inputs, scale=[1] * shape.inputs)
        decoding = Decoding(action="controls", low=(0,) * shape.outputs, high=(1,) * shape.outputs)
        write_json(Path(path), network_file(links, shape, coding, decoding))


def networks(genomes: Genomes, shape: Shape) -> list[Network]:
    bank = decode(genomes, shape)
    size = len(bank.extents)
    brood = _Brood(bank, new_frames(bank, size))
    pinned = Pinned(brood)
    # This also keeps the handle valid.
    checked = partial(_call_checked, pinned, _Scratch(bank))
    code = partial(pinned.code(_call, OBJECT, OBJECT, OBJECT), pinned.handle, checked)
    return [Network(genomes, brood, member, code) for member in range(size)]


def single_network(links: Links, shape: Shape) -> Network:
    return networks(joined([links]), shape)[0]


def _call_checked(pinned: Pinned, scratch: _Scratch, member: int, x: Any) -> Doubles:
    """For batches, rarer kinds of input, and mistakes."""
    shape = pinned.value.bank.shape
    is_lazy = type(x) is not np.ndarray and isinstance(x, Iterator | MappingView)
    raw = np.asarray(list(x) if is_lazy else x)
    given = np.ascontiguousarray(raw, np.float64)
    if given.ndim > 2 or given.shape[-1] != shape.inputs:
        raise RlevoError(f"the network takes {shape.inputs} inputs, not the shape {given.shape}")
    # NumPy takes None for NaN.
    if raw.dtype.hasobject and None in raw:
        raise RlevoError("the network takes numbers, not None")
    if given.ndim == 2 and shape.recurrent:
        raise RlevoError("a recurrent network has memory, so it takes one input at a time")
    rows = given if given.ndim == 2 else given[None]
    outputs = np.empty((len(rows), shape.outputs))
    frame = pinned.value.frames[member] if shape.recurrent else scratch.frame
    activate = pinned.code(_activate_rows, intp, _FRAME, _ROWS, _ROWS)
    activate(pinned.handle, member, frame, rows, outputs)
    return outputs if given.ndim == 2 else outputs[0]


@kernel
def _call(handle: Any, checked: Object, number: Object, x: Object) -> Object:
    brood, member = unpinned(handle), as_index(number)
    bank, frame = brood.bank, brood.frames[member]
    if not read_numbers(x, frame[INPUTS_AT : INPUTS_AT + bank.shape.inputs]):
        return call(checked, number, x)
    forward(network_of(bank, member), frame)
    outputs = new_array(bank.shape.outputs)
    _read_outputs(bank, frame, doubles_of(outputs))
    return outputs


@inline
def _read_outputs(bank: Bank, frame: Floats, outputs: Doubles) -> None:
    for index in range(len(outputs)):
        outputs[index] = frame[bank.layout.values_at + index]


@inline
def _write_inputs(network: Any, inputs: Doubles, frame: Floats) -> None:
    """A sparse network is given only the inputs that it reads, so that time follows its links."""
    if len(network.sources) < len(inputs):
        for source in network.sources:
            if 0 <= source - INPUTS_AT < len(inputs):
                frame[source] = inputs[source - INPUTS_AT]
    else:
        for index in range(len(inputs)):
            frame[INPUTS_AT + index] = inputs[index]


@kernel
def _activate_rows(
    handle: Any, member: int, frame: Floats, rows: Doubles, outputs: Doubles
) -> None:
    bank = unpinned(handle).bank
    network = network_of(bank, member)
    for row in range(len(rows)):
        _write_inputs(network, rows[row], frame)
        forward(network, frame)
        _read_outputs(bank, frame, outputs[row])
