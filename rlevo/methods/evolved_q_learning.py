"""Q-learning that starts from the champion of a NEAT+Q run, with its weights at birth.

The curve, the counts and the time are those of the Q-learning alone. The metric `evolution_score`
is the `train_score` of the NEAT+Q run.
"""

from dataclasses import replace

from rlevo.domain import Domain
from rlevo.methods.contract import Outcome, Result, Work
from rlevo.methods.evolution import Loop
from rlevo.methods.families.evolution import EvolvedQLearning
from rlevo.methods.q_learning import learn
from rlevo.networks.links import LINK
from rlevo.store.checkpoints import Snapshot
from rlevo.streams import Purpose


def run(
    domain: Domain, settings: EvolvedQLearning, seed: int, saved: Snapshot | None
) -> Work[Outcome]:
    loop = Loop(domain, settings, seed)
    if saved and "born" in saved:
        born, score = saved["born"].astype(LINK), float(saved["evolution_score"])
    else:
        champion = yield from _untimed(loop.evolve(saved))
        if champion is None:
            return loop.log.diverged()
        born, score, saved = champion.born, loop.log.metrics()["train_score"], None
    purpose = Purpose.FURTHER_TRAINING
    return (yield from learn(loop.casting, born, settings, purpose, saved, evolution_score=score))


def _untimed(work: Work[Result]) -> Work[Result]:
    while True:
        try:
            yield replace(next(work), training=False)
        except StopIteration as stop:
            result: Result = stop.value
            return result
