"""Whole runs in the building: several actors that share one network."""

import pytest

import rlevo
from rlevo.analysis.figures import images
from rlevo.errors import RlevoError
from rlevo.playback.evaluation import evaluate
from rlevo.store.folders import read_experiment
from tests.runs import assert_resumes, condition

MEASURES = ["mean_wait", "mean_squared_wait", "system_time", "percent_over_60"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def runs(out):
    methods = ["q-learning", "neat", "softmax-neat", "neat+q", "random", "sector", "huff", "lqf"]
    table = rlevo.run(
        "elevator-control", methods, preset="quick", runs=1, jobs=1, out=out, progress=False
    )
    return table.set_index("method")


def test_every_controller_beats_random_stops(runs):
    others = runs.drop("random")
    assert (others["mean_squared_wait"] < 0.5 * runs["mean_squared_wait"]["random"]).all()
    assert (others["mean_wait"] < others["system_time"]).all()


def test_q_learning_soon_passes_fixed_zones(runs):
    assert runs["test_score"]["q-learning"] > runs["test_score"]["sector"]


def test_the_measures_are_of_the_test_hours(runs):
    # They differ only in that the measures weigh passengers equally, and the score hours.
    assert runs["mean_squared_wait"].tolist() == pytest.approx(-runs["test_score"], rel=0.02)


@pytest.mark.parametrize("method", ["q-learning", "lqf"])
def test_a_saved_policy_gives_the_same_measures(runs, out, method):
    row = runs.loc[method]
    policy = rlevo.load(out / "elevator-control" / row["condition"] / "seed-0.json")
    scores, measures = evaluate(policy, policy.domain(), 10, 0)
    assert scores.mean() == pytest.approx(row["test_score"])
    assert measures == pytest.approx(row[MEASURES].to_dict())


def test_the_study_has_its_figures(runs, out):
    conditions = [
        each
        for each in read_experiment(out / "elevator-control")
        if each.manifest.method in ("q-learning", "lqf")
    ]
    assert {"waits", "waits-while-learning"} <= {name for name, *_ in images(conditions, "png", 30)}


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("q-learning", {"budget.episodes": 40, "td.anneal": 40}),
        ("neat+q", {"evolution.population": 10, "evolution.episodes": 20}),
    ],
)
def test_a_resumed_run_is_the_same(method, settings, tmp_path):
    assert_resumes(condition("elevator-control", method, settings, "quick"), tmp_path)


@pytest.mark.parametrize(
    ("experiment", "method", "settings", "message"),
    [
        ("elevator-control", "huff", {"domain.view": "features"}, "domain.view=state"),
        ("mountain-car", "huff", {}, "dispatches elevators"),
        ("elevator-control", "neat", {"domain.floors": 2}, "domain.floors"),
        ("elevator-control", "neat", {"domain.floor_time": 0}, "domain.floor_time"),
    ],
)
def test_what_cannot_run_is_refused(tmp_path, experiment, method, settings, message):
    with pytest.raises(RlevoError, match=message):
        rlevo.run(experiment, method, settings=settings, out=tmp_path, progress=False)
