"""Judges mutation operators on a domain's problems. Evolved and given ones are treated alike."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from rlevo.domains.curve_fitting import CurveFitting
from rlevo.domains.curve_fitting.problems import Name, cases
from rlevo.errors import RlevoError
from rlevo.gp.bed import final_errors, new_bed
from rlevo.gp.evaluator import ROW, apply, new_program
from rlevo.gp.flock import new_flock
from rlevo.gp.trees import Tree, formula
from rlevo.methods.contract import Outcome, Progress, Work
from rlevo.methods.families.operators import OperatorSearch
from rlevo.methods.log import Log
from rlevo.networks.links import Shape
from rlevo.store.operators import OperatorFile
from rlevo.streams import Purpose, key, new_stream

OLD_WEIGHTS = (-2.0, 0.0, 0.5)
QUANTILES = 200
_ROWS_OF_DRAWS = 200


class Trials:
    """One run's test bed. For one purpose, every operator meets the same draws."""

    def __init__(self, domain: CurveFitting, settings: OperatorSearch, seed: int) -> None:
        self.domain = domain
        self.settings = settings
        self.seed = seed
        # The networks that one trial evaluates.
        self.steps = len(domain.problems) * settings.bed.networks
        # The share of the run that is done, for the pauses within a trial.
        self.done = 0.0
        self._beds = {}
        for number, name in enumerate(domain.problems + domain.unseen):
            inputs, targets, is_series = cases(name)
            shape = Shape(inputs.shape[1], 1, float(settings.bed.slope), is_series)
            flock = new_flock(shape, settings.bed.hidden, inputs, targets)
            self._beds[name] = number, new_bed(settings.bed, len(flock.sources)), flock

    def errors(
        self, tree: Tree, problems: Sequence[Name], purpose: Purpose, repeats: int
    ) -> Work[NDArray[np.float64]]:
        """The mean squared error on each problem."""
        program, sums = new_program(tree), np.zeros(len(problems))
        for index, name in enumerate(problems):
            number, bed, flock = self._beds[name]
            for repeat in range(repeats):
                errors = final_errors(bed, flock, program, key(self.seed, purpose, number), repeat)
                sums[index] += errors.mean()
                yield Progress(self.done, training=purpose == Purpose.TRAINING)
        return sums * [self.domain.error_scale(name) for name in problems] / repeats

    def fitness(
        self, tree: Tree, purpose: Purpose = Purpose.TRAINING, repeats: int = 1
    ) -> Work[float]:
        errors = yield from self.errors(tree, self.domain.problems, purpose, repeats)
        return self._fitness(tree, errors)

    def _fitness(self, tree: Tree, errors: NDArray[np.float64]) -> float:
        return 1000 / float(errors.mean()) - self.settings.bed.node_cost * len(tree)

    def outcome(self, ranked: Sequence[Tree], log: Log) -> Work[Outcome]:
        """Choose among the first few trees on fresh draws, and test that one on others."""
        test, domain = self.settings.test, self.domain
        self.done = 1.0
        validated = {}
        for tree in list(dict.fromkeys(ranked))[: test.candidates]:
            validated[tree] = yield from self.fitness(tree, Purpose.VALIDATION, test.validation)
        best = max(validated, key=validated.__getitem__)
        names = domain.problems + domain.unseen
        errors = yield from self.errors(best, names, Purpose.TEST, test.episodes)
        seen, unseen = np.split(errors, [len(domain.problems)])
        metrics = {
            "episodes": log.episodes,
            "steps": log.steps,
            "train_score": float(log.curve()["score"][-1]),
            "test_score": self._fitness(best, seen),
            "nodes": len(best),
            "mse": float(seen.mean()),
            **({"unseen_mse": float(unseen.mean())} if domain.unseen else {}),
            **{f"mse_{name}": error for name, error in zip(names, errors.tolist(), strict=True)},
        }
        return Outcome(metrics, log.curve(), operator_file(best, self.settings.bed.max_weight))


def operator_file(tree: Tree, max_weight: float) -> OperatorFile:
    shares = (np.arange(QUANTILES) + 0.5) / QUANTILES
    quantiles = []
    for old in OLD_WEIGHTS:
        weights = np.full((_ROWS_OF_DRAWS, ROW), old, np.float32)
        apply(new_program(tree), weights, new_stream())
        # As in the test bed, where NaN becomes the lower limit.
        limited = np.fmin(np.fmax(weights.astype(float), -max_weight), max_weight)
        quantiles.append(np.quantile(limited, shares).round(4).tolist())
    return OperatorFile(formula=formula(tree), old_weights=[*OLD_WEIGHTS], quantiles=quantiles)


def policy_spaces(file: OperatorFile) -> NoReturn:
    raise RlevoError(
        f"this is a mutation operator, which plays no episodes: w' = {file.formula}. "
        "`rlevo plot` draws it, and `--set operator.formula=...` tests it again."
    )
