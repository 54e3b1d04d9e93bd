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
    copies = saved["copies"] if saved else np.tile(weights, (settings.test.copies, 1))

    def keep_copy(done: float) -> None:
        copies[int(done * len(copies)) :] = weights

    log = yield from train(
        arena,
        player,
        weights,
        settings.budget,
        key(arena.seed, purpose),
        saved,
        after_row=keep_copy,
        born=links,
        copies=copies,
        **metrics,
    )
    if not np.isfinite(weights).all():
        return log.diverged()
    banks = [player.bank._replace(weights=each) for each in (weights, *copies)]
    learned = [with_learned_weights(born, bank).links for bank in banks]
    best = (yield from casting.validate(learned, settings.test.validation)) if len(copies) else 0
    return (yield from casting.outcome(learned[best], log, settings.test.episodes, **metrics))
