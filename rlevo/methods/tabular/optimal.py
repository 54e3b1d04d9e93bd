"""The optimal policy of a finite domain. It sees the true state, and meets the test episodes."""

import numpy as np

from rlevo.domain import Spaces
from rlevo.domains.finite import FiniteDomain, tabulated
from rlevo.domains.finite.planning import start_value, sweeps
from rlevo.domains.finite.world import new_walk
from rlevo.methods.arena import Arena
from rlevo.methods.casting import coding_for
from rlevo.methods.contract import Outcome, Progress, Work
from rlevo.methods.families.tabular import Optimal
from rlevo.td.settings import FROZEN
from rlevo.td.table_player import new_player


def run(domain: FiniteDomain, settings: Optimal, seed: int, saved: None) -> Work[Outcome]:
    arena, (model, _) = Arena(domain, seed), tabulated(domain)
    for q in sweeps(model, settings.td.gamma):  # noqa: B007 (the last one is used)
        yield Progress(0, training=False)
    arena.world = new_walk(domain, np.arange(len(q), dtype=np.float32).reshape(-1, 1))
    states = Spaces.discrete((len(q),), actions=model.actions)
    player = new_player(coding_for(states, 0), 1, q, FROZEN)
    tested = yield from arena.test(player, settings.test.episodes)
    return Outcome(tested | {"start_value": start_value(model, q)})
