import numpy as np
import pytest
from scipy import stats

import rlevo
from rlevo.analysis.figures import drawings
from rlevo.analysis.figures.series import read_results
from rlevo.errors import RlevoError
from rlevo.gp.trees import parse
from rlevo.methods.operators.trials import operator_file
from rlevo.store.folders import read_experiment
from tests.runs import assert_resumes, condition, outcome


def quick(method, settings=None):
    return condition("mutation-operators", method, settings, "quick")


def test_standard_has_the_slides_budget():
    standard = condition("mutation-operators", "gp")
    assert standard.size == (1000 + 100 * 20, "episodes")
    assert standard.family.bed.networks == 50 * (10 + 50 * 10)


def test_evolution_finds_an_operator_that_beats_the_uniform_one():
    result = outcome(quick("gp", {"gp.generations": 40}))
    assert result.metrics["episodes"] == 100 + 40 * 20
    assert result.metrics["mse"] < outcome(quick("uniform")).metrics["mse"]
    assert (np.diff(result.curve["score"]) >= 0).all()
    assert result.metrics["test_score"] == 1000 / result.metrics["mse"] - result.metrics["nodes"]
    # The printed formula is the operator itself.
    again = outcome(quick("uniform", {"operator.formula": result.policy.formula}))
    assert again.metrics["unseen_mse"] == result.metrics["unseen_mse"]


def test_tuning_beats_both_ends_of_its_range():
    tuned = outcome(quick("gaussian")).metrics["mse"]
    for text in ("w + 0.01 * N", "w + 1 * N"):
        assert tuned < outcome(quick("gaussian", {"operator.formula": text})).metrics["mse"]


def test_the_test_has_its_own_draws_and_training_never_sees_its_problems():
    result = outcome(quick("gp", {"test.episodes": 1, "test.candidates": 1}))
    assert result.metrics["test_score"] != result.metrics["train_score"]
    alone = outcome(quick("gp", {"test.episodes": 1, "test.candidates": 1, "domain.unseen": []}))
    assert (alone.policy, alone.metrics["mse"]) == (result.policy, result.metrics["mse"])
    assert "unseen_mse" not in alone.metrics


@pytest.mark.parametrize("method", ["gp", "gaussian"])
def test_a_run_resumes_exactly(method, tmp_path):
    assert_resumes(quick(method), tmp_path)


def test_the_saved_quantiles_are_the_operators():
    file = operator_file(parse("w + 0.5 * N"), 8)
    shares = (np.arange(200) + 0.5) / 200
    for old, quantiles in zip(file.old_weights, file.quantiles, strict=True):
        assert quantiles == pytest.approx(stats.norm(old, 0.5).ppf(shares), abs=0.03)


def test_the_figures_print_the_formula_and_loading_explains_itself(tmp_path):
    rlevo.run("mutation-operators", preset="quick", jobs=1, out=tmp_path, progress=False)
    results = read_results(read_experiment(tmp_path / "mutation-operators"))
    captions = {drawing.name: drawing.caption for drawing in drawings(results)}
    assert "w' = U." in captions["operators"]
    assert "problem-errors" in captions
    with pytest.raises(RlevoError, match="plays no episodes: w' = U"):
        rlevo.load(next(tmp_path.glob("*/uniform-*/seed-0.json")))


def test_neat_fits_the_first_problem():
    settings = {"domain.problems": ["quadratic"], "evolution.generations": 100}
    # Always giving the mean scores minus the variance, which is 4.
    assert -2 < outcome(quick("neat", settings)).metrics["test_score"] < 0


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"operator.formula": "w ** 2"}, "operator.formula: a formula has"),
        ({"operator.trials": 5}, "no effect"),
        ({"domain.unseen": ["waves"]}, "waves is named twice"),
        ({"bed.generations": 100_000}, "limit of 1,000,000"),
    ],
)
def test_bad_settings_are_refused(settings, reason):
    with pytest.raises(RlevoError, match=reason):
        quick("uniform", settings)


def test_operators_need_the_test_bed():
    with pytest.raises(RlevoError, match="curve-fitting"):
        condition("xor", "gp")
