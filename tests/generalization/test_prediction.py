import numpy as np
import pytest

from rlevo.domains.baird import Baird
from rlevo.errors import RlevoError
from rlevo.jit import as_record
from rlevo.linear.prediction import SWEEPS, Predictor, Task
from rlevo.linear.settings import PredictionSettings
from rlevo.methods.linear.prediction import set_up
from rlevo.streams import new_stream
from tests.runs import assert_resumes, condition, outcome

pytestmark = pytest.mark.kernels


def swept(task, weights, sweeps, **settings):
    linear = PredictionSettings(**settings)
    scratch = np.zeros(len(weights)), np.zeros(len(task.features))
    rule = as_record(linear, scale=1.0)
    predictor = Predictor(rule, np.array(weights, float), *scratch, new_stream())
    SWEEPS[linear.update](task, predictor, 0, 0, sweeps)
    return predictor.weights


def random_task(seed):
    random = np.random.default_rng(seed)
    return Task(
        features=random.dirichlet(np.ones(3), 5),
        transitions=random.dirichlet(np.full(5, 0.3), (5, 2)),
        rewards=random.normal(size=(5, 2)),
        target=random.dirichlet(np.ones(2), 5),
        behaviour=np.full((5, 2), 0.5),
    )


def following(task):
    transitions = np.einsum("sa,sat->st", task.target, task.transitions)
    return transitions, (task.target * task.rewards).sum(axis=1)


@pytest.mark.parametrize(("residual", "second"), [(0, 8 - 0.08), (1, 8 - 0.378 - 0.008)])
def test_one_update_by_hand(residual, second):
    # State 0 leads to state 1, which stays: d = 0.9 * 8 - 3 = 4.2, and d = 0.9 * 8 - 8 = -0.8.
    always = np.ones((2, 1))
    task = Task(np.eye(2), np.array([[[0.0, 1]], [[0, 1]]]), 0 * always, always, always)
    # Each of the two states has half of alpha.
    weights = swept(task, [3, 8], 1, alpha=0.2, gamma=0.9, residual=residual)
    assert weights == pytest.approx([3.42, second])


@pytest.mark.parametrize("update", SWEEPS)
def test_zero_weights_never_move_without_rewards(update):
    task, _ = set_up(Baird(), PredictionSettings(update=update))
    assert not swept(task, np.zeros(8), 100, update=update).any()


@pytest.mark.parametrize("residual", [0, 0.3, 1])
@pytest.mark.parametrize("seed", range(3))
def test_expected_sweeps_match_matrices(seed, residual):
    task, weights = random_task(seed), np.ones(3)
    transitions, rewards = following(task)
    ahead = transitions @ task.features
    for _ in range(20):
        errors = rewards + 0.99 * ahead @ weights - task.features @ weights
        weights = weights + 0.5 * errors @ (task.features - residual * 0.99 * ahead) / 5
    assert swept(task, np.ones(3), 20, alpha=0.5, residual=residual) == pytest.approx(weights)


@pytest.mark.parametrize("residual", [0, 1])
def test_sampled_sweeps_settle_where_expected_ones_do(residual):
    # With one successor used twice, the residual gradient would settle elsewhere.
    task = random_task(0)._replace(features=np.eye(5))
    transitions, rewards = following(task)
    truth = np.linalg.solve(np.eye(5) - 0.7 * transitions, rewards)
    settings = {"alpha": 0.002, "gamma": 0.7, "residual": residual}
    assert swept(task, np.zeros(5), 300_000, update="sampled", **settings) == pytest.approx(
        truth, abs=0.05
    )


@pytest.mark.parametrize("seed", range(5))
def test_an_averager_solves_the_derived_process(seed):
    task = random_task(seed)
    transitions, rewards = following(task)
    means = (task.features / task.features.sum(axis=0)).T
    derived = np.linalg.solve(
        np.eye(3) - 0.9 * means @ transitions @ task.features, means @ rewards
    )
    assert swept(task, [50, -7, 0], 400, update="averaging", gamma=0.9) == pytest.approx(derived)


def test_bairds_weights_after_1000_sweeps():
    metrics = outcome(condition("baird", "td")).metrics
    weights = [metrics[f"w{number}"] for number in range(1, 9)]
    assert weights == pytest.approx([114.43] * 6 + [6.85, 335.00], abs=0.005)


def test_td_is_unstable_above_a_discount_of_15_in_17():
    def growth(gamma):
        task, _ = set_up(Baird(), PredictionSettings())
        sweep = np.array([swept(task, row, 1, gamma=gamma) for row in np.eye(8)])
        return np.linalg.eigvals(sweep - np.eye(8)).real.max()

    assert growth(15 / 17 - 1e-4) < 1e-12 < 1e-7 < growth(15 / 17 + 1e-4)


def test_the_cures_converge_from_the_same_values():
    assert outcome(condition("baird", "averager")).metrics["error_growth"] < 1e-3
    assert outcome(condition("baird-limit", "residual-gradient")).metrics["error_growth"] < 1e-2
    task, predictor = set_up(Baird(), PredictionSettings(update="averaging"))
    assert task.features @ predictor.weights == pytest.approx([3] * 6 + [12])


@pytest.mark.parametrize("alpha", [10, 1e6])
def test_overflow_marks_the_run_as_diverged(alpha):
    result = outcome(condition("baird", "td", {"linear.alpha": alpha}))
    assert result.status == "diverged"
    assert "test_score" not in result.metrics
    assert np.isfinite(result.curve["score"]).all()


@pytest.mark.parametrize("method", ["sampled-residual-gradient", "averager"])
def test_a_run_resumes_exactly(method, tmp_path):
    assert_resumes(condition("baird", method), tmp_path)


def test_prediction_needs_a_policy_to_evaluate():
    with pytest.raises(RlevoError, match="needs a model and a policy"):
        condition("chain-walk", "td")
