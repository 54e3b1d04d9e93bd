"""Q-learning on one network of fixed topology."""

import numpy as np

from rlevo.domain import Domain
from rlevo.methods.arena import Arena
from rlevo.methods.casting import Casting
from rlevo.methods.contract import Outcome, Work
from rlevo.methods.families.evolution import EvolvedQLearning
from rlevo.methods.families.td import QLearning
from rlevo.methods.training import train
from rlevo.networks.bank import with_learned_weights
from rlevo.networks.links import Links, joined, layered
from rlevo.store.checkpoints import Snapshot
from rlevo.streams import Purpose, generator, key


def run(domain: Domain, settings: QLearning, seed: int, saved: Snapshot | None) -> Work[Outcome]:
    network = settings.network
    casting = Casting(Arena(domain, seed), network, settings.td)
    links = layered(casting.shape, network.hidden, network.direct or not network.hidden)
    random = generator(network.weights_seed or seed, Purpose.BIRTH)
    links["weight"] = random.normal(0, network.initial_sd, len(links))
    return (yield from learn(casting, links, settings, Purpose.TRAINING, saved))


def learn(
    casting: Casting,
    links: Links,
    settings: QLearning | EvolvedQLearning,
    purpose: Purpose,
    saved: Snapshot | None,
    **metrics: float,
) -> Work[Outcome]:
    arena, born = casting.arena, joined([links])
    player = casting.learner(born)
    weights = player.bank.weights
    episodes_key = key(arena.seed, purpose)
    log = yield from train(
        arena, player, weights, settings.budget, episodes_key, saved, born=links, **metrics
    )
    if not np.isfinite(weights).all():
        return log.diverged()
    learned = with_learned_weights(born, player.bank).links
    return (yield from casting.outcome(learned, log, settings.test.episodes, **metrics))
