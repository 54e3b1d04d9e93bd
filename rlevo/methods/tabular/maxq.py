"""MAXQ-Q on the task graph that a domain describes."""

import functools

from rlevo.descriptions import Described
from rlevo.hierarchy.files import TaskGraphFile
from rlevo.hierarchy.freezing import read_task_graph, task_graph_file
from rlevo.hierarchy.graph import Graph, graph
from rlevo.hierarchy.maxq_player import MaxqPlayer, new_player
from rlevo.hierarchy.settings import MaxqSettings, TabularSettings
from rlevo.hierarchy.situations import Situations
from rlevo.interface import Port
from rlevo.methods.arena import Arena
from rlevo.methods.casting import coding_for
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.tabular import Hierarchy, Maxq
from rlevo.methods.tabular.learning import learn
from rlevo.methods.tabular.machines import policy_spaces
from rlevo.store.checkpoints import Snapshot
from rlevo.td.journal import new_journal
from rlevo.td.settings import FROZEN

__all__ = ["finish", "frozen_player", "learner", "policy_spaces", "run"]


def run(domain: Described, settings: Maxq, seed: int, saved: Snapshot | None) -> Work[Outcome]:
    arena = Arena(domain, seed)
    tables, names = _described(domain, settings.maxq.abstraction)
    return finish(arena, learner(arena, tables, names, settings, settings.maxq), settings, saved)


@functools.lru_cache(maxsize=8)
def _described(domain: Described, abstraction: bool) -> tuple[Graph, list[str]]:
    root = domain.task_graph()
    assert root
    return graph(root, Situations(domain.spaces(), domain.seen), abstraction), root.task_names()


def learner(
    arena: Arena,
    tables: Graph,
    task_names: list[str],
    settings: Hierarchy,
    maxq: MaxqSettings,
    noted: int = 0,
) -> MaxqPlayer:
    """It notes its first `noted` episodes in its journal."""
    coding, journal = coding_for(arena.spaces, 0), new_journal(arena.port, noted)
    return new_player(coding, tables, settings.td, settings.tabular, maxq, task_names, journal)


def finish(
    arena: Arena, player: MaxqPlayer, settings: Hierarchy, saved: Snapshot | None, **metrics: float
) -> Work[Outcome]:
    def freeze() -> TaskGraphFile:
        coding, interrupts = coding_for(arena.spaces, 0), bool(player.rule["interrupt"])
        return task_graph_file(player.graph, player.values, coding, arena.port.actions, interrupts)

    # One cell is the constant 0.
    metrics["stored_values"] = len(player.values) - 1
    return learn(arena, player, settings, saved, freeze, frozen_player, **metrics)


def frozen_player(file: TaskGraphFile, port: Port) -> MaxqPlayer:
    tables, journal = read_task_graph(file), new_journal(port, 0)
    maxq = MaxqSettings(interrupt=int(file.interrupts))
    return new_player(file.coding, tables, FROZEN, TabularSettings(), maxq, [""], journal)
