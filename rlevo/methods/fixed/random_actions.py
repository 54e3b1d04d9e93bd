"""Random play: a network without links that always explores."""

from rlevo.domain import Domain
from rlevo.methods.arena import Arena
from rlevo.methods.casting import Casting
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.fixed import RandomActions
from rlevo.methods.sections import NetworkSettings
from rlevo.networks.links import joined, new_links
from rlevo.td.settings import TdSettings


def run(domain: Domain, settings: RandomActions, seed: int, saved: None) -> Work[Outcome]:
    arena = Arena(domain, seed)
    casting = Casting(arena, NetworkSettings(), TdSettings(alpha=0, epsilon=1))
    player = casting.learner(joined([new_links([], [], [])]))
    return Outcome((yield from arena.test(player, settings.test.episodes)))
