"""The interface one call at a time, for Python code that drives a world or a player itself."""

from rlevo.domain import World
from rlevo.interface import Player, Port, Step, begin, decide, score, seat_of, start_episode, step
from rlevo.jit import kernel


@kernel
def start(world: World, port: Port, key: int, slot: int) -> Step:
    return Step(0.0, 1.0, start_episode(world, port, key, slot), False, False)


@kernel
def advance(world: World, port: Port, action: int) -> Step:
    return step(world, port, action)


@kernel
def prepare(player: Player, port: Port) -> None:
    """Get a frozen player with one member ready for an episode."""
    begin(player, port, 0)


@kernel
def act(player: Player, port: Port, actor: int) -> int:
    return decide(player, seat_of(player, 0), port, Step(0.0, 1.0, actor, False, False))


@kernel
def final_score(world: World, total_reward: float) -> float:
    return score(world, total_reward)
