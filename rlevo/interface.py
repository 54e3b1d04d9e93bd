"""Where methods and domains meet: what a world and a player implement, and an episode's course."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.domain import Spaces, World
from rlevo.jit import generic, inline
from rlevo.lanes import Floats, aligned_zeros, padded
from rlevo.streams import Stream, below, new_stream, restart

Player = Any


class Port(NamedTuple):
    """The buffers that a world and a player share. Vectors are padded with zeros."""

    # Written by the world: what the next actor sees, and which actions it may take (above 0).
    observation: Floats
    mask: Floats
    # Written by the player: its continuous action, and which observed values it reads at all.
    controls: Floats
    wanted: NDArray[np.bool_]
    # For the world: what arrives whatever is done, and noise that depends on actions.
    events: Stream
    noise: Stream
    # For the player.
    exploration: Stream
    actions: int
    actors: int


class Step(NamedTuple):
    """Who decides next, with the reward and the discount gathered since they last decided."""

    reward: float
    discount: float
    actor: int
    # The episode ended in the task itself, or was cut short by a time limit.
    terminated: bool
    truncated: bool


def new_port(spaces: Spaces) -> Port:
    mask = aligned_zeros(padded(spaces.outputs))
    mask[: spaces.actions] = 1
    return Port(
        observation=aligned_zeros(padded(len(spaces.scale))),
        mask=mask,
        controls=aligned_zeros(len(spaces.controls)),
        wanted=np.ones(len(spaces.scale), np.bool_),
        events=new_stream(),
        noise=new_stream(),
        exploration=new_stream(),
        actions=spaces.actions,
        actors=spaces.actors,
    )


@generic
def reset(world: World, port: Port, slot: int) -> int:
    """Start episode number `slot`: write the first observation, and return the first actor."""
    raise NotImplementedError("the domain has no reset")


@generic
def step(world: World, port: Port, action: int) -> Step:
    """Take `action`, or the port's controls, and write the next observation."""
    raise NotImplementedError("the domain has no step")


@generic
def score(world: World, total_reward: float) -> float:
    """The score of the episode that has just ended."""
    return total_reward


@generic
def solved(world: World) -> bool:
    """Whether the episode that has just ended shows that the task is solved."""
    return False


@generic
def unpaid(world: World, actor: int) -> float:
    """After termination: the reward owed to an actor whom the last step did not name."""
    return 0.0


@generic
def begin(player: Player, port: Port, member: int) -> None:
    """Get one of the player's members ready for an episode."""


@generic
def seat_of(player: Player, member: int) -> Any:
    """What `decide` needs that stays the same for the episode that has begun."""
    return member


@generic
def decide(player: Player, seat: Any, port: Port, last: Step) -> int:
    """Learn from the last step, and choose the next action, which is unused at an episode's end."""
    raise NotImplementedError("the player has no decide")


@inline
def random_action(port: Port) -> int:
    """One of the allowed actions, each equally likely."""
    allowed = 0
    for action in range(port.actions):
        allowed += port.mask[action] > 0
    to_skip = below(port.exploration, allowed)
    for action in range(port.actions):
        to_skip -= port.mask[action] > 0
        if to_skip < 0:
            return action
    return 0


@inline
def start_episode(world: World, port: Port, key: int, slot: int) -> int:
    restart(port.events, key, 3 * slot)
    restart(port.noise, key, 3 * slot + 1)
    restart(port.exploration, key, 3 * slot + 2)
    return reset(world, port, slot)


class Episode(NamedTuple):
    """An episode as far as it has been played."""

    last: Step
    total_reward: float
    steps: int
    # After termination: how many of the other actors have been told.
    settled: int
    is_over: bool


NO_EPISODE = Episode(Step(0.0, 1.0, 0, True, False), 0.0, 0, 0, True)


@inline
def new_episode(world: World, port: Port, key: int, slot: int) -> Episode:
    first = Step(0.0, 1.0, start_episode(world, port, key, slot), False, False)
    return Episode(first, 0.0, 0, 0, False)


@inline
def after(world: World, port: Port, episode: Episode, action: int) -> Episode:
    """What follows the player's decision."""
    last, total_reward, steps, settled, _ = episode
    if not (last.terminated or last.truncated):
        last = step(world, port, action)
        return Episode(last, total_reward + last.reward, steps + 1, settled, False)
    if last.terminated and settled < port.actors - 1:
        actor = (last.actor + 1) % port.actors
        last = Step(unpaid(world, actor), 1.0, actor, True, False)
        return Episode(last, total_reward, steps, settled + 1, False)
    return Episode(last, total_reward, steps, settled, True)
