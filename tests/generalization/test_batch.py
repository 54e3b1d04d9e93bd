import numpy as np
import pytest

import rlevo
from rlevo.domains.chain_walk import ChainWalk
from rlevo.domains.mountain_car import GOAL, MountainCar
from rlevo.errors import RlevoError
from rlevo.linear.basis import feature_matrix, new_basis
from rlevo.linear.fits import FITS, Batch
from rlevo.linear.samples import new_samples
from rlevo.linear.settings import BasisSettings, BatchSettings
from rlevo.methods.arena import Arena
from rlevo.methods.linear.batch import sampled
from rlevo.playback.evaluation import evaluate
from rlevo.playback.policy import Policy
from rlevo.store.files import write_json
from tests.runs import assert_resumes, condition, finish, outcome

pytestmark = pytest.mark.kernels

CHAINS = {4: (2, 3), 20: (1, 20), 50: (10, 41)}
# The two actions tie in states 10 and 41 of the longest.
PUBLISHED = {
    4: "RRLL",
    20: "L" * 10 + "R" * 10,
    50: "R" * 9 + "?" + "L" * 15 + "R" * 15 + "?" + "L" * 9,
}


def chain(states):
    return ChainWalk(states=states, rewarded=CHAINS[states])


def letters(actions):
    ties = PUBLISHED[len(actions)]
    return "".join("?" if tie == "?" else "LR"[a] for a, tie in zip(actions, ties, strict=True))


def exact_samples(model):
    """Ten steps for each state and action, in just the model's proportions."""
    counts = np.rint(10 * model.transitions).astype(int)
    state, action, following = np.indices(counts.shape).reshape(3, -1).repeat(counts.ravel(), 1)
    samples = new_samples(len(state), 1, 2)
    samples.observations[:] = model.observations[state]
    samples.next_observations[:] = model.observations[following]
    samples.actions[:], samples.rewards[:] = action, model.rewards[state, action]
    samples.discounts[:] = samples.next_masks[:] = 1
    return samples


def fitted(samples, low, high, iterations, fit, gamma=0.9, **basis):
    settings = BatchSettings(fit=fit, gamma=gamma)
    batch = Batch(samples, new_basis(BasisSettings(**basis), low, high), settings)
    weights, iterate = np.zeros(batch.shape), FITS[fit](batch)
    for _ in range(iterations):
        weights = iterate(weights)
    return weights


@pytest.mark.parametrize("states", CHAINS)
def test_dynamic_programming_gives_the_published_policies(states):
    values = chain(states).model().optimal_action_values(0.9)
    assert letters(values.argmax(axis=1)) == PUBLISHED[states]
    is_tied = abs(values[:, 0] - values[:, 1]) < 1e-6
    assert is_tied.tolist() == [each == "?" for each in PUBLISHED[states]]


@pytest.mark.parametrize("fit", FITS)
def test_with_an_anchor_for_each_state_every_fit_is_exact(fit):
    model = chain(20).model()
    iterations = 20 if fit == "lstd" else 200
    weights = fitted(exact_samples(model), [1], [20], iterations, fit, kind="nearest", size=20)
    assert pytest.approx(model.optimal_action_values(0.9), abs=1e-4) == weights.T


def test_masked_actions_are_never_backed_up():
    model = chain(4).model()
    samples = exact_samples(model)
    samples.next_masks[:, 0] = 0
    weights = fitted(samples, [1], [4], 200, "averager", kind="nearest", size=4)
    assert pytest.approx(model.action_values(np.ones(4, int), 0.9)) == weights.T


def test_an_averager_is_value_iteration_on_the_anchors():
    samples = finish(sampled(Arena(MountainCar(), 0), BatchSettings(samples=20_000)))
    low, high = np.array([-1.2, -0.07]), np.array([0.5, 0.07])
    here, ahead = (
        ((each - low) / (high - low) * 5 + 0.5).astype(int) @ [6, 1]
        for each in (samples.observations, samples.next_observations)
    )
    visits, moves = np.zeros((3, 36)), np.zeros((3, 36, 36))
    np.add.at(visits, (samples.actions, here), 1)
    np.add.at(moves, (samples.actions, here, ahead), samples.discounts)
    values = np.zeros((3, 36))
    for _ in range(50):
        values = -1 + 0.9 * moves @ values.max(axis=0) / visits
    assert fitted(samples, low, high, 50, "averager", kind="nearest", size=6) == pytest.approx(
        values
    )


def test_samples_follow_the_model_as_one_walk_until_the_time_limit():
    domain = ChainWalk(states=4, rewarded=(2, 3), max_steps=1000)
    samples = finish(sampled(Arena(domain, 0), BatchSettings(samples=50_000, horizon=0)))
    here, ahead = (each[:, 0].astype(int) - 1 for each in (samples[0], samples.next_observations))
    counts = np.zeros((4, 2, 4))
    np.add.at(counts, (here, samples.actions, ahead), 1)
    shares = counts / counts.sum(axis=2, keepdims=True)
    assert shares == pytest.approx(domain.model().transitions, abs=0.015)
    assert (samples.rewards == np.isin(here, (1, 2))).all()
    assert set(np.flatnonzero(here[1:] != ahead[:-1]) % 1000) == {999}
    # A time limit is no termination.
    assert samples.discounts.all()


def test_nothing_is_backed_up_from_beyond_the_goal():
    samples = finish(sampled(Arena(MountainCar(), 0), BatchSettings(samples=5000)))
    arrived = samples.next_observations[:, 0] == GOAL
    assert arrived.any()
    assert (samples.discounts == ~arrived).all()


@pytest.mark.parametrize(
    ("experiment", "method", "share"),
    [("chain-walk-4", "lspi", 0.6), ("chain-walk", "lspi", 0.6), ("chain-walk-50", "lspi", 0)],
)
def test_lspi_finds_the_published_policies(experiment, method, share):
    chosen = condition(experiment, method)
    found = []
    for seed in range(10):
        result = outcome(chosen, seed)
        policy = Policy(result.policy)
        states = chosen.domain.states
        found.append(letters([policy([each + 1]) for each in range(states)]) == PUBLISHED[states])
        assert result.metrics["optimal"] == found[-1] == (result.metrics["value_loss"] == 0)
    assert np.mean(found) >= share if share else not any(found)


def test_without_sampling_noise_gaussians_find_the_optimum_of_the_long_chain():
    model, bumps = chain(50).model(), {"kind": "gaussian", "size": 10, "width": 0.7347}
    weights = fitted(exact_samples(model), [1], [50], 10, "lstd", **bumps)
    basis = new_basis(BasisSettings(**bumps), [1], [50])
    values = feature_matrix(basis, model.observations.astype(np.float32)) @ weights.T
    assert letters(values.argmax(axis=1)) == PUBLISHED[50]


def test_the_averager_drives_the_car_where_regression_diverges(tmp_path):
    result = outcome(condition("mountain-car-fitted-q", "averager-64"))
    assert result.metrics["converged"]
    assert result.metrics["test_score"] > -56
    assert result.curve["largest_value"].max() <= 1 / (1 - 0.99)
    assert outcome(condition("mountain-car-fitted-q", "regression-64")).status == "diverged"

    write_json(tmp_path / "saved.json", result.policy.model_copy(update={"domain": "mountain-car"}))
    policy = rlevo.load(tmp_path / "saved.json")
    assert evaluate(policy, MountainCar(), 1000, 0)[0].mean() == pytest.approx(
        result.metrics["test_score"]
    )
    assert policy([0, 0.05], mask=[False, True, False]) == 1


def test_a_damaged_policy_is_refused(tmp_path):
    policy = outcome(condition("chain-walk-4", "lspi")).policy
    write_json(tmp_path / "saved.json", policy.model_copy(update={"weights": [[1.0], [2.0]]}))
    with pytest.raises(RlevoError, match="a row of 3 numbers"):
        rlevo.load(tmp_path / "saved.json")


@pytest.mark.parametrize(
    ("experiment", "method"), [("chain-walk", "lspi"), ("mountain-car-fitted-q", "regression-8")]
)
def test_a_run_resumes_exactly(experiment, method, tmp_path):
    assert_resumes(condition(experiment, method, preset="quick"), tmp_path)


@pytest.mark.parametrize("method", ["lspi", "fitted-q"])
def test_one_sample_is_enough_to_finish(method):
    result = outcome(condition("chain-walk", method, {"batch.samples": 1}))
    assert result.status == "finished"
    assert np.isfinite(result.policy.weights).all()


@pytest.mark.parametrize(
    ("experiment", "method", "settings", "reason"),
    [
        ("xor", "lspi", {}, "continuous"),
        ("server-scheduling", "fitted-q", {}, "limit of 1,000,000 weights"),
        ("mountain-car", "fitted-q", {"basis.kind": "polynomial"}, "needs anchors"),
        ("mountain-car", "lspi", {"basis.size": 20}, "limit of batch.samples"),
        ("chain-walk", "lspi", {"basis.size": 7000, "batch.samples": 5}, "limit of 4,000 weights"),
        ("chain-walk", "lspi", {"domain.states": 5}, "domain.rewarded"),
    ],
)
def test_what_does_not_fit_is_refused(experiment, method, settings, reason):
    with pytest.raises(RlevoError, match=reason):
        condition(experiment, method, settings)
