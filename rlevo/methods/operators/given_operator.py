"""An operator that is given as a formula. Its scale, if it has one, is tuned on the test bed."""

import numpy as np

from rlevo.domains.curve_fitting import CurveFitting
from rlevo.gp.trees import parse, with_scale
from rlevo.methods.contract import Outcome, Progress, Work
from rlevo.methods.families.operators import GivenOperator
from rlevo.methods.log import Log
from rlevo.methods.operators.trials import Trials
from rlevo.store.checkpoints import Snapshot


def run(
    domain: CurveFitting, settings: GivenOperator, seed: int, saved: Snapshot | None
) -> Work[Outcome]:
    operator, trials, log = settings.operator, Trials(domain, settings, seed), Log()
    scales = np.geomspace(operator.lowest, operator.highest, settings.episodes(domain))
    trees = [with_scale(parse(operator.formula), float(f"{scale:.3g}")) for scale in scales]
    fitness: list[float] = []
    if saved:
        log.restore(saved)
        fitness = saved["fitness"].tolist()
    for tree in trees[len(fitness) :]:
        fitness.append((yield from trials.fitness(tree)))
        log.add(1, trials.steps, score=max(fitness))
        trials.done = len(fitness) / len(trees)
        yield Progress(
            trials.done, max(fitness), snapshot=lambda: log.snapshot() | {"fitness": fitness}
        )
    best_first = np.argsort(np.negative(fitness), kind="stable")
    return (yield from trials.outcome([trees[index] for index in best_first], log))
