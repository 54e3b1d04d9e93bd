"""Linear prediction of a policy's values. A sweep counts as an episode, and a state as a step."""

import numpy as np

from rlevo.domains.markov import PredictionDomain, Values
from rlevo.jit import as_record
from rlevo.linear.prediction import SWEEPS, Predictor, Task
from rlevo.linear.settings import PredictionSettings
from rlevo.methods.contract import Outcome, Progress, Work
from rlevo.methods.families.linear import Prediction
from rlevo.methods.log import Log
from rlevo.store.checkpoints import Snapshot
from rlevo.streams import Purpose, key, new_stream

# A row of the curve spans this share of the sweeps before it, so that early ones can be seen.
ROW_GROWTH = 0.025
MAX_SWEEPS_PER_CALL = 1_000_000
# Beyond this, the squares in a standard deviation would soon overflow.
MAX_WEIGHT = 1e100


def run(
    domain: PredictionDomain, settings: Prediction, seed: int, saved: Snapshot | None
) -> Work[Outcome]:
    linear, log = settings.linear, Log()
    task, predictor = set_up(domain, linear)
    weights = predictor.weights
    truth = domain.model().values(task.target, linear.gamma)
    first_error = _error(task, weights, truth)
    if saved:
        log.restore(saved)
        weights[:] = saved["weights"]
    while log.episodes < linear.sweeps:
        start = log.episodes
        sweeps = min(1 + int(ROW_GROWTH * start), linear.sweeps - start, MAX_SWEEPS_PER_CALL)
        SWEEPS[linear.update](task, predictor, key(seed, Purpose.TRAINING), start, start + sweeps)
        if not abs(weights).max() < MAX_WEIGHT:
            return log.diverged() if log.entries else Outcome({}, status="diverged")
        score = -_error(task, weights, truth)
        log.add(sweeps, sweeps * len(truth), score=score, **_named(weights))
        yield Progress(
            log.episodes / linear.sweeps,
            score,
            snapshot=lambda: {**log.snapshot(), "weights": weights},
        )
    error = _error(task, weights, truth)
    metrics = {"episodes": log.episodes, "steps": log.steps, "test_score": -error}
    return Outcome(metrics | {"error_growth": error / first_error} | _named(weights), log.curve())


def set_up(domain: PredictionDomain, linear: PredictionSettings) -> tuple[Task, Predictor]:
    model = domain.model()
    features, weights = model.observations, domain.first_weights()
    if linear.update == "averaging":
        # Where all states' features have the same sum, this leaves the first values as they were.
        sums = features.sum(axis=1, keepdims=True)
        features, weights = features / sums, weights * sums.mean()
    policies = domain.target_policy(), domain.behaviour_policy()
    scratch = np.zeros(len(weights)), np.zeros(len(features))
    return (
        Task(features, model.transitions, model.rewards, *policies),
        Predictor(as_record(linear, scale=1.0), weights, *scratch, new_stream()),
    )


def _error(task: Task, weights: Values, truth: Values) -> float:
    """The root mean square over the states."""
    return float(np.sqrt(np.mean((task.features @ weights - truth) ** 2)))


def _named(weights: Values) -> dict[str, float]:
    return {f"w{number}": weight for number, weight in enumerate(weights.tolist(), 1)}
