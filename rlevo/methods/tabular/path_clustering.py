"""Flat Q-learning at first; then SMDP Q-learning, with an option for each subgoal found."""

import numpy as np

from rlevo.descriptions import choice_of
from rlevo.domain import Domain
from rlevo.hierarchy.controller import controller
from rlevo.hierarchy.situations import Situations
from rlevo.hierarchy.subgoals import Subgoal, discover
from rlevo.interface import Player
from rlevo.methods.arena import Arena
from rlevo.methods.contract import Outcome, Progress, Work
from rlevo.methods.families.tabular import PathClustering
from rlevo.methods.tabular.learning import practise
from rlevo.methods.tabular.machines import finish, learner
from rlevo.store.checkpoints import Snapshot


def run(
    domain: Domain, settings: PathClustering, seed: int, saved: Snapshot | None
) -> Work[Outcome]:
    arena, situations = Arena(domain, seed), Situations(domain.spaces())
    actions = situations.actions
    tables = controller(choice_of("choose", actions), situations)
    flat = learner(arena, tables, settings, noted=settings.subgoals.after)
    subgoals, so_far = yield from find_subgoals(arena, flat, settings)

    options = [subgoal.option() for subgoal in subgoals]
    player = learner(arena, controller(choice_of("choose", actions, options), situations), settings)
    player.values[:, :actions] = flat.values
    saved = saved or so_far | {"weights": player.values, "temperatures": flat.temperatures}
    return (yield from finish(arena, player, settings, saved, subgoals=len(subgoals)))


def find_subgoals(
    arena: Arena, flat: Player, settings: PathClustering
) -> Work[tuple[list[Subgoal], Snapshot]]:
    """Train a flat player for the first episodes. Returns the subgoals, and the log so far.

    These few episodes are not checkpointed: a run that is resumed plays them again.
    """
    episodes = min(settings.subgoals.after, settings.budget.episodes)
    work = practise(arena, flat, settings.budget.model_copy(update={"episodes": episodes}), None)
    try:
        while True:
            yield Progress(0, next(work).score)
    except StopIteration as stop:
        so_far = {name: np.asarray(value) for name, value in stop.value.snapshot().items()}
    spaces = arena.spaces
    return discover(flat.journal, len(spaces.levels), spaces.actions, settings.subgoals), so_far
