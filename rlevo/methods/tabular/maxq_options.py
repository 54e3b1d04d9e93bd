"""MAXQ-Q with a root and actions alone at first; then with discovered options as subtasks."""

from rlevo.domain import Domain
from rlevo.hierarchy.graph import graph
from rlevo.hierarchy.maxq_player import MaxqPlayer
from rlevo.hierarchy.settings import MaxqSettings
from rlevo.hierarchy.situations import Situations
from rlevo.hierarchy.subgoals import Subgoal, root_task
from rlevo.methods.arena import Arena
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.tabular import MaxqOptions
from rlevo.methods.tabular.maxq import finish, learner
from rlevo.methods.tabular.path_clustering import find_subgoals
from rlevo.store.checkpoints import Snapshot


def run(domain: Domain, settings: MaxqOptions, seed: int, saved: Snapshot | None) -> Work[Outcome]:
    arena, situations = Arena(domain, seed), Situations(domain.spaces())

    def player_with(subgoals: list[Subgoal], noted: int = 0) -> MaxqPlayer:
        root = root_task(situations.actions, subgoals)
        tables = graph(root, situations, abstraction=True)
        return learner(arena, tables, root.task_names(), settings, MaxqSettings(), noted)

    flat = player_with([], noted=settings.subgoals.after)
    subgoals, so_far = yield from find_subgoals(arena, flat, settings)
    player = player_with(subgoals)
    _hand_over(flat, player, situations.actions)
    saved = saved or so_far | {"weights": player.values, "temperatures": flat.temperatures}
    return (yield from finish(arena, player, settings, saved, subgoals=len(subgoals)))


def _hand_over(flat: MaxqPlayer, player: MaxqPlayer, actions: int) -> None:
    """Copy the actions' rewards, and the root's completion values after each action."""
    old, new = flat.graph, player.graph
    player.values[new.status["cell"][:, :actions]] = flat.values[old.status["cell"][:, :actions]]
    first = new.nodes["first_edge"][-1]
    player.values[new.edges["cell"][:, first : first + actions]] = flat.values[old.edges["cell"]]
