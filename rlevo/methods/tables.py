"""Sarsa or Q-learning on a table, or on a CMAC."""

import numpy as np

from rlevo.domain import Domain, Spaces
from rlevo.interface import Port
from rlevo.methods.arena import Arena
from rlevo.methods.casting import coding_for
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.td import TableLearning
from rlevo.methods.training import train
from rlevo.store.checkpoints import Snapshot
from rlevo.store.policies import TableFile, count_tiles
from rlevo.streams import Purpose, key
from rlevo.td.settings import FROZEN
from rlevo.td.table_player import TablePlayer, new_player


def run(
    domain: Domain, settings: TableLearning, seed: int, saved: Snapshot | None
) -> Work[Outcome]:
    arena, table = Arena(domain, seed), settings.table
    coding, tilings = coding_for(arena.spaces, table.bins), settings.tilings(arena.spaces)
    values = np.zeros((count_tiles(coding.bins or [], tilings), arena.spaces.actions))
    player = new_player(coding, tilings, values, settings.td, table.on_policy)
    log = yield from train(
        arena, player, values, settings.budget, key(seed, Purpose.TRAINING), saved
    )
    if not np.isfinite(values).all():
        return log.diverged()
    policy = TableFile(coding=coding, tilings=tilings, values=values.tolist())
    tested = yield from arena.test(frozen_player(policy, arena.port), settings.test.episodes)
    return Outcome(log.metrics() | tested, log.curve(), policy)


def policy_spaces(file: TableFile) -> Spaces:
    return Spaces.unbounded(len(file.coding.scale), len(file.values[0]))


def frozen_player(file: TableFile, port: Port) -> TablePlayer:
    return new_player(file.coding, file.tilings, np.array(file.values), FROZEN)
