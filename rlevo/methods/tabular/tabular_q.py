"""Flat Q-learning on a table, explored and measured as the hierarchies are."""

import numpy as np

from rlevo.domain import Domain
from rlevo.methods.arena import Arena
from rlevo.methods.casting import coding_for
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.tabular import TabularQ
from rlevo.methods.tables import frozen_player
from rlevo.methods.tabular.learning import learn
from rlevo.store.checkpoints import Snapshot
from rlevo.store.policies import TableFile, count_tiles
from rlevo.td.table_player import new_player


def run(domain: Domain, settings: TabularQ, seed: int, saved: Snapshot | None) -> Work[Outcome]:
    arena, table, tabular = Arena(domain, seed), settings.table, settings.tabular
    coding, tilings = coding_for(arena.spaces, table.bins), settings.tilings(arena.spaces)
    shape = count_tiles(coding.bins or [], tilings), arena.spaces.actions
    values = np.full(shape, tabular.initial / tilings)
    player = new_player(
        coding, tilings, values, settings.td, table.on_policy, tabular.temperature, tabular.cooling
    )

    def freeze() -> TableFile:
        return TableFile(coding=coding, tilings=tilings, values=values.tolist())

    return learn(arena, player, settings, saved, freeze, frozen_player, stored_values=values.size)
