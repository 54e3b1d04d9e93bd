"""HAM-Q, and SMDP Q-learning over options, which is HAM-Q with one choice point."""

import functools

from rlevo.descriptions import Described, choice_of
from rlevo.domain import Spaces
from rlevo.hierarchy.controller import Controller, controller
from rlevo.hierarchy.files import HierarchyFile, MachineFile
from rlevo.hierarchy.freezing import machine_file, read_machine
from rlevo.hierarchy.machine_player import MachinePlayer, new_player
from rlevo.hierarchy.settings import OptionSettings, TabularSettings
from rlevo.hierarchy.situations import NONE, Situations
from rlevo.interface import Port
from rlevo.methods.arena import Arena
from rlevo.methods.casting import coding_for
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.tabular import HamQ, Hierarchy, Options
from rlevo.methods.tabular.learning import learn
from rlevo.store.checkpoints import Snapshot
from rlevo.td.journal import new_journal
from rlevo.td.settings import FROZEN


def run(
    domain: Described, settings: HamQ | Options, seed: int, saved: Snapshot | None
) -> Work[Outcome]:
    arena = Arena(domain, seed)
    tables = _described(domain, settings.options if isinstance(settings, Options) else None)
    return finish(arena, learner(arena, tables, settings), settings, saved)


@functools.lru_cache(maxsize=8)
def _described(domain: Described, options: OptionSettings | None) -> Controller:
    situations = Situations(domain.spaces(), domain.seen)
    if options:
        actions = situations.actions if options.with_actions else 0
        return controller(choice_of("choose", actions, domain.options()), situations)
    machine = domain.machine()
    assert machine
    return controller(machine, situations)


def learner(arena: Arena, tables: Controller, settings: Hierarchy, noted: int = 0) -> MachinePlayer:
    """It notes its first `noted` episodes in its journal."""
    coding, journal = coding_for(arena.spaces, 0), new_journal(arena.port, noted)
    return new_player(coding, tables, settings.td, settings.tabular, journal)


def finish(
    arena: Arena,
    player: MachinePlayer,
    settings: Hierarchy,
    saved: Snapshot | None,
    **metrics: float,
) -> Work[Outcome]:
    def freeze() -> MachineFile:
        coding = coding_for(arena.spaces, 0)
        return machine_file(player.controller, player.values, coding, arena.spaces.actions)

    metrics["stored_values"] = int((player.controller.targets != NONE).sum())
    return learn(arena, player, settings, saved, freeze, frozen_player, **metrics)


def policy_spaces(file: HierarchyFile) -> Spaces:
    return Spaces.unbounded(len(file.coding.scale), file.actions)


def frozen_player(file: MachineFile, port: Port) -> MachinePlayer:
    tables = read_machine(file)
    return new_player(file.coding, tables, FROZEN, TabularSettings(), new_journal(port, 0))
