"""The upper tier: steady-state genetic programming. The curve is the best fitness so far."""

import numpy as np

from rlevo.domains.curve_fitting import CurveFitting
from rlevo.gp.breeding import Breeder
from rlevo.gp.trees import Tree, formula, parse
from rlevo.methods.contract import Outcome, Progress, Work
from rlevo.methods.families.operators import GeneticProgramming
from rlevo.methods.log import Log
from rlevo.methods.operators.trials import Trials
from rlevo.store.checkpoints import Snapshot
from rlevo.streams import Purpose, key


def run(
    domain: CurveFitting, settings: GeneticProgramming, seed: int, saved: Snapshot | None
) -> Work[Outcome]:
    gp, trials, log = settings.gp, Trials(domain, settings, seed), Log()
    # The population, with the best first.
    ranked: list[tuple[float, Tree]] = []
    if saved:
        log.restore(saved)
        formulas = saved["formulas"].tobytes().decode().splitlines()
        ranked = list(zip(saved["fitness"].tolist(), map(parse, formulas), strict=True))

    def snapshot() -> Snapshot:
        text = "\n".join(formula(tree) for _, tree in ranked)
        return log.snapshot() | {
            "fitness": [fitness for fitness, _ in ranked],
            "formulas": np.frombuffer(text.encode(), np.uint8),
        }

    while log.episodes < settings.episodes(domain):
        random = np.random.default_rng(key(seed, Purpose.BREEDING, log.entries) % 2**64)
        breeder, parents = Breeder(gp, random), [tree for _, tree in ranked]
        # The first population is grown a few trees at a time, so that it too can be checkpointed.
        if missing := gp.population - len(ranked):
            born = [breeder.grow(gp.depth) for _ in range(min(missing, gp.children))]
        else:
            born = [breeder.child(parents) for _ in range(gp.children)]
        for tree in born:
            ranked.append(((yield from trials.fitness(tree)), tree))
        ranked.sort(key=lambda member: -member[0])
        del ranked[gp.population :]
        best, nodes = ranked[0][0], len(ranked[0][1])
        median = ranked[len(ranked) // 2][0]
        log.add(len(born), len(born) * trials.steps, score=best, median=median, nodes=nodes)
        trials.done = log.episodes / settings.episodes(domain)
        yield Progress(trials.done, best, snapshot=snapshot)
    return (yield from trials.outcome([tree for _, tree in ranked], log))
