"""Frozen players from the policy files of arbitration, and their final test."""

import numpy as np

from rlevo.arbitration.agents import read_agents
from rlevo.arbitration.arbiter import Arbiter, new_arbiter
from rlevo.arbitration.estimators import read_estimators
from rlevo.arbitration.files import ArbiterFile, SwitchFile
from rlevo.arbitration.switch import Switch, new_switch
from rlevo.arbitration.w_tables import W_ENTRY
from rlevo.domain import Spaces
from rlevo.interface import Port
from rlevo.methods.arena import Arena
from rlevo.methods.contract import Work
from rlevo.methods.fresh_tests import fresh_tests


def policy_spaces(file: ArbiterFile | SwitchFile) -> Spaces:
    return Spaces.discrete(file.levels, actions=file.actions)


def frozen_player(file: ArbiterFile | SwitchFile, port: Port) -> Arbiter | Switch:
    agents = read_agents(file.agents, file.levels, file.actions, file.agent_temperature)
    estimators = read_estimators(file.networks, file.levels)
    if isinstance(file, SwitchFile):
        return new_switch(agents, estimators, file.temperature, file.epsilon)
    w = np.zeros((1, len(file.w)), W_ENTRY)
    w["w"] = file.w
    scales = np.array([file.scales], np.float32)
    return new_arbiter(agents, file.rule, file.epsilon, scales, w, estimators)


def tested(arena: Arena, file: ArbiterFile | SwitchFile, episodes: int) -> Work[dict[str, float]]:
    """Its scores, the numbers that it stores, and the share of steps that each agent wins."""
    player = frozen_player(file, arena.port)
    metrics = yield from fresh_tests(arena, player, episodes)
    metrics["memory"] = sum(len(agent.q) * file.actions for agent in file.agents)
    metrics["memory"] += sum(len(network.links) for network in file.networks)
    if isinstance(file, ArbiterFile):
        metrics["memory"] += len(file.scales) + len(file.w)
    if (wins := player.wins[: len(file.agents)]).any():
        shares = zip(file.agents, (wins / wins.sum()).tolist(), strict=True)
        metrics |= {f"wins_{agent.name}": share for agent, share in shares}
    return metrics
