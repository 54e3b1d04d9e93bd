"""What is learned before any search or switch: the agents' Q, and perhaps networks for their W.

Both take moments at their usual size, so they are not checkpointed: a resumed run repeats them.
"""

from typing import cast

from rlevo.arbitration.agents import Agents, freeze, new_agents
from rlevo.arbitration.estimators import Estimators, new_estimators
from rlevo.arbitration.explorer import new_explorer
from rlevo.arbitration.goals import ManyGoals
from rlevo.arbitration.losses import new_recorder, replay_losses
from rlevo.arbitration.settings import AgentSettings, ReplaySettings
from rlevo.domain import World
from rlevo.interface import Player
from rlevo.methods.arena import Arena, Round, new_round
from rlevo.methods.contract import Progress, Work
from rlevo.methods.selection import new_selection
from rlevo.streams import Purpose, generator, key

_STEPS_PER_REPLAY_CALL = 10_000
# These stand where a generation's number would in a key.
_AGENTS_STAGE, _LOSSES_STAGE = -1, -2


def goals_of(arena: Arena) -> ManyGoals:
    return cast(ManyGoals, arena.domain)


def split(arena: Arena, steps: int, longest: int) -> tuple[World, int, int]:
    """A world, and the number and length of equal episodes in it that cover `steps`."""
    episodes = -(-steps // longest)
    length = -(-steps // episodes)
    return goals_of(arena).stretch(length), episodes, length


def played(arena: Arena, player: Player, round_: Round, world: World, done: float) -> Work[Round]:
    for _ in arena.play(player, round_, world):
        yield Progress(done)
    yield Progress(done)
    return round_


def replay_rate(replay: ReplaySettings, done: float) -> float:
    return replay.alpha * (1 - done * (1 - replay.last_alpha))


def trained_agents(arena: Arena, settings: AgentSettings) -> Work[tuple[Agents, int]]:
    """The agents, frozen, and the steps that they took."""
    spaces = arena.spaces
    agents = new_agents(goals_of(arena).goals(), spaces.levels, spaces.actions)
    world, episodes, length = split(arena, settings.steps, settings.stretch)
    explorer = new_explorer(agents, world.rewards, settings, episodes * length)
    stage = key(arena.seed, Purpose.TRAINING, _AGENTS_STAGE)
    for slot in range(episodes):
        yield from played(arena, explorer, new_round(new_selection(1), 1, stage, slot), world, 0)
    freeze(agents, spaces.actions, settings.temperature)
    return agents, episodes * length


def trained_w_networks(
    arena: Arena, agents: Agents, settings: AgentSettings, steps: int, replay: ReplaySettings
) -> Work[tuple[Estimators, int]]:
    """Each agent's W over the whole state, and the steps that it took."""
    world, episodes, length = split(arena, steps, settings.stretch)
    steps = episodes * length
    recorder = new_recorder(agents, world.rewards, settings.gamma, steps)
    round_ = new_round(new_selection(1), episodes, key(arena.seed, Purpose.TRAINING, _LOSSES_STAGE))
    yield from played(arena, recorder, round_, world, 0)
    birth = generator(arena.seed, Purpose.BIRTH)
    estimators = new_estimators(len(agents.names), arena.spaces.levels, replay, birth)
    for index in range(replay.passes):
        alpha = replay_rate(replay, index / replay.passes)
        for end in range(steps, 0, -_STEPS_PER_REPLAY_CALL):
            replay_losses(recorder, estimators, max(end - _STEPS_PER_REPLAY_CALL, 0), end, alpha)
            yield Progress(0)
    return estimators, steps
