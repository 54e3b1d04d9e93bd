"""Boltzmann exploration: an action's chance is in proportion to exp(value / temperature)."""

import math

from rlevo.interface import Port
from rlevo.jit import Record, inline
from rlevo.lanes import Floats
from rlevo.networks.bank import Network
from rlevo.streams import chance
from rlevo.td.network import output


@inline
def temperature(rule: Record, episodes_played: int) -> float:
    """It falls by the same factor in each episode of the annealing."""
    if rule.temperature == 0 or rule.anneal == 0:
        return rule.temperature
    return rule.temperature * rule.cooling ** min(1.0, episodes_played / rule.anneal)


@inline
def boltzmann_action(
    rule: Record, network: Network, frame: Floats, port: Port, greedy: int, temperature: float
) -> int:
    """In one pass: each action replaces the choice so far by its share of the weight so far."""
    best = output(rule, network, frame, greedy)
    chosen = greedy
    total = 1.0
    for action in range(port.actions):
        if action != greedy and port.mask[action] > 0:
            loss = (best - output(rule, network, frame, action)) * rule.scale
            weight = math.exp(-loss / temperature)
            total += weight
            if chance(port.exploration, weight / total):
                chosen = action
    return chosen
