"""Networks from the whole state, one-hot, to one value each: Q of a choice, or an agent's W."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.arbitration.settings import ReplaySettings
from rlevo.jit import Record, as_record, inline
from rlevo.lanes import LANES, Floats, aligned_zeros
from rlevo.networks.acting import Adapter, new_adapter, write_inputs
from rlevo.networks.bank import Bank, network_of, new_frames, with_learned_weights
from rlevo.networks.decoding import decode
from rlevo.networks.files import network_file, read_network
from rlevo.networks.links import Genomes, Links, Shape, joined, layered
from rlevo.networks.passes import backward, forward
from rlevo.store.policies import Coding, Decoding, NetworkFile
from rlevo.td.network import output, update
from rlevo.td.settings import TdSettings

_HIGHEST = Decoding(action="highest")
_MEMO_BITS = 15
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Estimators(NamedTuple):
    bank: Bank
    adapter: Adapter
    rule: Record
    frame: Floats
    blame: Floats
    # Few states are common, so while the weights stand still the values of recent ones are kept.
    memo_states: NDArray[np.int64]
    memo_values: Floats


def _coding(levels: Sequence[int]) -> Coding:
    return Coding(offset=[0] * len(levels), scale=[1] * len(levels), bins=list(levels))


def _estimators(genomes: Genomes, levels: Sequence[int], slope: float) -> Estimators:
    bank = decode(genomes, Shape(sum(levels), 1, slope, False))
    slots = 2**_MEMO_BITS if len(bank.extents) else 0
    return Estimators(
        bank,
        new_adapter(_coding(levels), _HIGHEST),
        as_record(TdSettings(), linear=True),
        new_frames(bank, 1)[0],
        aligned_zeros(bank.layout.width),
        np.full(slots, -1),
        aligned_zeros(slots, LANES),
    )


def _wiring(levels: Sequence[int], settings: ReplaySettings) -> Links:
    shape = Shape(sum(levels), 1, settings.slope, False)
    return layered(shape, settings.hidden, settings.direct or not settings.hidden)


def new_estimators(
    count: int, levels: Sequence[int], settings: ReplaySettings, generator: np.random.Generator
) -> Estimators:
    genomes = joined([_wiring(levels, settings)] * count)
    genomes.links["weight"] = generator.normal(0, settings.initial_sd, len(genomes.links))
    return _estimators(genomes, levels, settings.slope)


def estimator_files(estimators: Estimators, settings: ReplaySettings) -> list[NetworkFile]:
    """`settings` are those from which they were made."""
    bank, levels = estimators.bank, estimators.adapter.bins.tolist()
    members = range(len(bank.extents))
    learned = with_learned_weights(joined([_wiring(levels, settings) for _ in members]), bank)
    return [network_file(learned.of(k), bank.shape, _coding(levels), _HIGHEST) for k in members]


def read_estimators(files: list[NetworkFile], levels: Sequence[int]) -> Estimators:
    genomes = joined([read_network(file)[0] for file in files])
    return _estimators(genomes, levels, files[0].slope if files else 1.0)


def have_diverged(estimators: Estimators) -> bool:
    return not np.isfinite(estimators.bank.weights).all()


def forget_values(estimators: Estimators) -> None:
    """After the weights have changed."""
    estimators.memo_states[:] = -1


@inline
def show(estimators: Estimators, observation: Floats) -> None:
    """Set the state for `estimate` and `teach`."""
    network = network_of(estimators.bank, 0)
    write_inputs(estimators.adapter, network, observation, estimators.frame)


@inline
def estimate(estimators: Estimators, member: int) -> float:
    network = network_of(estimators.bank, member)
    forward(network, estimators.frame)
    return output(estimators.rule, network, estimators.frame, 0)


@inline
def teach(estimators: Estimators, member: int, target: float, alpha: float) -> None:
    network, frame, blame = network_of(estimators.bank, member), estimators.frame, estimators.blame
    forward(network, frame)
    backward(network, frame, 0, blame)
    update(estimators.rule, network, frame, 0, target, alpha, 1.0, blame[:0], blame)


@inline
def recall(estimators: Estimators, observation: Floats) -> int:
    """The row of `memo_values` that holds every network's value of this state."""
    state = 0
    for index, levels in enumerate(estimators.adapter.bins):
        state = state * levels + min(max(int(observation[index]), 0), levels - 1)
    slot = np.int64(np.uint64(state) * _GOLDEN >> np.uint64(64 - _MEMO_BITS))
    if estimators.memo_states[slot] != state:
        estimators.memo_states[slot] = state
        show(estimators, observation)
        for member in range(len(estimators.bank.extents)):
            estimators.memo_values[slot, member] = estimate(estimators, member)
    return int(slot)
