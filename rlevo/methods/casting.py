"""Fits networks to a domain: makes players of them, and policy files."""

import numpy as np

from rlevo.domain import Spaces
from rlevo.errors import RlevoError
from rlevo.interface import Port
from rlevo.methods.arena import Arena
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.log import Log
from rlevo.methods.sections import NetworkSettings
from rlevo.networks.acting import new_adapter
from rlevo.networks.bank import Bank, count_readers
from rlevo.networks.decoding import decode
from rlevo.networks.files import network_file, read_network
from rlevo.networks.links import Genomes, Links, Shape, joined
from rlevo.store.policies import Coding, Decoding, NetworkFile
from rlevo.streams import Purpose, key
from rlevo.td.network_player import NetworkPlayer, new_player, new_rule
from rlevo.td.settings import FROZEN, TdSettings

_FROZEN_RULE = new_rule(FROZEN)


def coding_for(spaces: Spaces, bins: int) -> Coding:
    if spaces.levels:
        # With the offset, a level lies in the middle of its bin.
        offset = [low - 0.5 for low in spaces.low]
        return Coding(offset=offset, scale=[1.0] * len(offset), bins=list(spaces.levels))
    if not bins:
        return Coding(
            offset=list(spaces.offset) or [0.0] * len(spaces.scale), scale=list(spaces.scale)
        )
    if not np.isfinite([spaces.low, spaces.high]).all():
        raise RlevoError("to be cut into bins or tiles, each observed value needs finite bounds")
    scale = bins / np.subtract(spaces.high, spaces.low)
    return Coding(offset=list(spaces.low), scale=scale.tolist(), bins=[bins] * len(scale))


def policy_spaces(file: NetworkFile) -> Spaces:
    controls = tuple(zip(file.decoding.low, file.decoding.high, strict=True))
    return Spaces.unbounded(len(file.coding.scale), 0 if controls else file.outputs, controls)


def frozen_player(file: NetworkFile, port: Port) -> NetworkPlayer:
    links, shape = read_network(file)
    adapter = new_adapter(file.coding, file.decoding)
    return new_player(decode(joined([links]), shape), adapter, port, _FROZEN_RULE)


class Casting:
    def __init__(self, arena: Arena, network: NetworkSettings, td: TdSettings) -> None:
        spaces = arena.spaces
        self.arena = arena
        scaled = td.model_copy(update={"scale": td.scale * spaces.reward_unit})
        self._rule = new_rule(scaled, linear=network.output == "linear")
        groups = arena.domain.input_groups()
        self._input_groups = {name: np.array(group, np.int64) for name, group in groups.items()}
        self.coding = coding_for(spaces, network.bins)
        self._observed_of_input = np.arange(len(self.coding.scale)).repeat(self.coding.bins or 1)
        self.decoding = Decoding(action="lowest" if td.scale < 0 else "highest")
        if spaces.controls:
            low, high = zip(*spaces.controls, strict=True)
            self.decoding = Decoding(action="controls", low=low, high=high)
        self.adapter = new_adapter(self.coding, self.decoding)
        self.shape = Shape(self.coding.inputs, spaces.outputs, network.slope, network.recurrent)

    def learner(self, genomes: Genomes, saved_episodes: int = 0) -> NetworkPlayer:
        bank = decode(genomes, self.shape)
        return new_player(bank, self.adapter, self.arena.port, self._rule, saved_episodes)

    def frozen(self, genomes: Genomes) -> NetworkPlayer:
        return new_player(decode(genomes, self.shape), self.adapter, self.arena.port, _FROZEN_RULE)

    def sizes(self, bank: Bank) -> dict[str, float]:
        """The mean size of the networks, without the parts that reach no output."""
        count = len(bank.extents)
        readers = np.zeros(len(self.coding.scale), np.int64)
        count_readers(bank, self._observed_of_input, readers, np.full(len(readers), -1))
        return {
            "hidden_nodes": bank.extents["nodes"].sum() / count - self.shape.outputs,
            "links": bank.extents["links"].sum() / count,
            **{name: readers[group].sum() / count for name, group in self._input_groups.items()},
        }

    def validate(self, candidates: list[Links], episodes: int) -> Work[int]:
        """Which candidate is best on the validation episodes."""
        player, episodes_key = (
            self.frozen(joined(candidates)),
            key(self.arena.seed, Purpose.VALIDATION),
        )
        scores = yield from self.arena.judge(player, len(candidates), episodes, episodes_key)
        return int(scores.argmax())

    def outcome(
        self, links: Links, log: Log, test_episodes: int, /, **metrics: float
    ) -> Work[Outcome]:
        """Test the final network."""
        tested = yield from self.arena.test(self.frozen(joined([links])), test_episodes)
        policy = network_file(links, self.shape, self.coding, self.decoding)
        return Outcome({**log.metrics(), **metrics, **tested}, log.curve(), policy)
