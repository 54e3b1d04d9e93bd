"""TD(lambda) on tables: one tiling is a plain table, and several make a CMAC."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.interface import Port, Step, begin, decide, random_action, seat_of
from rlevo.jit import Record, as_record, fields, implements, inline, record
from rlevo.lanes import Floats
from rlevo.store.policies import Coding
from rlevo.streams import chance
from rlevo.td.exploration import CLOSED, cooled, draw
from rlevo.td.rules import learning_rate, td_target
from rlevo.td.settings import TdSettings

# A trace is dropped once it has decayed below this, or is this many steps old.
SMALLEST_TRACE = 0.01
LONGEST_TRACE = 1000

Values = NDArray[np.float64]


class Tiling(NamedTuple):
    """Per observed value: how it becomes a position in tiles, and the tiles along that axis."""

    offset: Values
    scale: Values
    bins: NDArray[np.int64]
    tilings: int


class TablePlayer(NamedTuple):
    """It has one member, and serves one actor."""

    tiling: Tiling
    # By tile and action. A Q-value is the sum over the tilings.
    values: Values
    # The `td.*` settings; `on_policy`: Sarsa rather than Q-learning; and `goal_cooling`.
    rule: Record
    # One, for Boltzmann exploration; or none, and then the first of the best actions is taken.
    temperatures: Values
    merits: Values
    # The episodes that it has played, the decisions in this one, and the latest one's place.
    ages: NDArray[np.int64]
    count: Record
    # A ring of the latest decisions: their tiles and actions, and the discounts that led to them.
    tiles: NDArray[np.int64]
    actions: NDArray[np.int64]
    discounts: Values


def new_tiling(coding: Coding, tilings: int = 1) -> Tiling:
    return Tiling(np.array(coding.offset), np.array(coding.scale), np.array(coding.bins), tilings)


def new_player(
    coding: Coding,
    tilings: int,
    values: Values,
    td: TdSettings,
    on_policy: bool = False,
    temperature: float | None = None,
    cooling: float = 1.0,
) -> TablePlayer:
    decay = td.gamma * td.trace_decay
    steps = math.log(SMALLEST_TRACE, decay) if 0 < decay < 1 else decay * LONGEST_TRACE
    ring = min(int(steps), LONGEST_TRACE) + 2
    return TablePlayer(
        new_tiling(coding, tilings),
        values,
        as_record(td, on_policy=on_policy, goal_cooling=cooling),
        np.array([] if temperature is None else [temperature], np.float64),
        np.zeros(values.shape[1]),
        np.zeros(1, np.int64),
        record(fields(decisions=np.int64, latest=np.int64)),
        np.zeros((ring, tilings), np.int64),
        np.zeros(ring, np.int64),
        np.ones(ring),
    )


@inline
def tile_of(tiling: Tiling, observation: Floats, layer: int) -> int:
    tile = layer
    for axis in range(len(tiling.bins)):
        count = tiling.bins[axis] + (tiling.tilings > 1)
        position = (observation[axis] - tiling.offset[axis]) * tiling.scale[axis]
        if layer > 0:
            # Odd multiples keep the tilings off the diagonal (Miller and Glanz 1996).
            shift = layer * (2 * axis + 1) / tiling.tilings
            position += shift - int(shift)
        tile = tile * count + (int(min(position, count - 1)) if position > 0 else 0)
    return tile


@inline
def find_tiles(tiling: Tiling, observation: Floats, tiles: NDArray[np.int64]) -> None:
    for layer in range(tiling.tilings):
        tiles[layer] = tile_of(tiling, observation, layer)


@inline
def value(values: Values, tiles: NDArray[np.int64], action: int) -> float:
    total = 0.0
    for tile in tiles:
        total += values[tile, action]
    return total


@inline
def _weigh(player: TablePlayer, tiles: NDArray[np.int64], mask: Floats) -> int:
    """Write each action's merit, and return the best action."""
    best = -1
    best_merit = CLOSED
    for action in range(len(player.merits)):
        player.merits[action] = CLOSED
        if mask[action] > 0:
            merit = player.merits[action] = value(player.values, tiles, action)
            if best < 0 or merit > best_merit:
                best = action
                best_merit = merit
    return max(best, 0)


@inline
def _choose(player: TablePlayer, greedy: int, port: Port) -> int:
    """By the merits that `_weigh` wrote."""
    if player.rule.epsilon > 0 and chance(port.exploration, player.rule.epsilon):
        return random_action(port)
    if len(player.temperatures) == 0:
        return greedy
    return draw(player.merits, greedy, player.temperatures[0], port.exploration)


@inline
def _update(player: TablePlayer, target: float, alpha: float) -> None:
    """Move the last decision's value toward `target`, and earlier ones by their traces."""
    ring = len(player.actions)
    latest = player.count.latest
    error = target - value(player.values, player.tiles[latest], player.actions[latest])
    step = alpha * error / player.tiling.tilings
    for age in range(min(player.count.decisions, ring - 1)):
        # A negative index wraps round the ring.
        for tile in player.tiles[latest - age]:
            player.values[tile, player.actions[latest - age]] += step
        step *= player.rule.gamma * player.rule.trace_decay * player.discounts[latest - age]


@implements(begin, TablePlayer)
def _begin(player: TablePlayer, port: Port, member: int) -> None:
    player.count.decisions = 0
    player.ages[member] += 1


@implements(seat_of, TablePlayer)
def _alpha(player: TablePlayer, member: int) -> float:
    return learning_rate(player.rule, player.ages[member] - 1)


@implements(decide, TablePlayer)
def _decide(player: TablePlayer, alpha: float, port: Port, last: Step) -> int:
    count = player.count
    now = count.latest + 1 if count.latest + 1 < len(player.actions) else 0
    tiles = player.tiles[now]
    find_tiles(player.tiling, port.observation, tiles)
    greedy = _weigh(player, tiles, port.mask)
    followed = _choose(player, greedy, port) if player.rule.on_policy else greedy
    if alpha > 0 and count.decisions > 0:
        next_value = 0.0 if last.terminated else value(player.values, tiles, followed)
        _update(player, td_target(player.rule, last.reward, last.discount, next_value), alpha)
    action = followed
    if not player.rule.on_policy:
        # Q-learning chooses after its update, lest it repeat an action that has just led nowhere.
        if count.decisions > 0 and tiles[0] == player.tiles[count.latest, 0]:
            greedy = _weigh(player, tiles, port.mask)
        action = _choose(player, greedy, port)
    if last.terminated and len(player.temperatures) > 0:
        player.temperatures[0] = cooled(player.temperatures[0], player.rule.goal_cooling)
    player.actions[now] = action
    player.discounts[now] = last.discount
    count.latest = now
    count.decisions += 1
    return action
