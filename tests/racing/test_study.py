"""The study as its users meet it."""

import io

import pytest
from PIL import Image

import rlevo
from rlevo.analysis.figures.series import read_results
from rlevo.analysis.figures.studies import racing
from rlevo.domains.racing import CarRacing
from rlevo.errors import RlevoError
from rlevo.methods.driver_tuning import tuned
from rlevo.playback.animation import animation
from rlevo.playback.evaluation import evaluate
from rlevo.store.folders import find_experiments
from tests.racing.twins import Trial
from tests.runs import assert_resumes, condition


def run(experiment, out, methods, **options):
    return rlevo.run(experiment, methods=methods, out=out, jobs=1, **options)


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    out = tmp_path_factory.mktemp("driver")
    runs = run("car-racing", out, ["hand-coded"], preset="quick", runs=1)
    return runs.iloc[0], rlevo.load(next(out.rglob("hand-coded-*/seed-0.json")))


def test_the_hand_coded_driver_laps_fast_and_cleanly(driver):
    row, _ = driver
    assert row.laps > 3.2
    assert row.test_score == pytest.approx(2 * 4033.18 * row.laps - row.damage, rel=0.005)
    assert row.damage < 100
    assert row.other_track_laps != row.laps


def test_its_saved_policy_drives_the_same_called_evaluated_or_animated(driver):
    row, policy = driver
    assert evaluate(policy, policy.domain(), 10, seed=0)[0].mean() == pytest.approx(row.test_score)
    trial = Trial()
    while not trial.is_over:
        trial.step(*policy(trial.port.observation[:161]))
    assert trial.score == pytest.approx(row.test_score, rel=0.02)
    assert Image.open(io.BytesIO(animation(policy, policy.domain(), 0, 3, 50))).n_frames == 3


def test_tuning_improves_on_its_first_guesses():
    domain = CarRacing(rays=9, irrelevant=0, max_steps=500)
    assert tuned(domain, generations=8, trials=1)[1] > tuned(domain, generations=0, trials=1)[1]


def test_fs_neat_learns_to_lap_and_counts_its_inputs(tmp_path):
    short = {"evolution.generations": 60}
    row = run("car-racing-inputs", tmp_path, ["fs-neat-12"], runs=1, settings=short).iloc[0]
    assert row.laps > 1
    assert row.real_inputs_used >= 1
    assert row.real_inputs_used + row.irrelevant_inputs_used == row.inputs_used


def test_a_resumed_run_ends_the_same(tmp_path):
    assert_resumes(condition("car-racing", "fs-neat", preset="quick"), tmp_path)


def test_figures_join_the_conditions_that_differ_only_in_inputs(tmp_path):
    methods = ["neat-42", "neat-12", "fs-neat-12", "fs-neat-42"]
    small = {"evolution.generations": 2, "domain.max_steps": 50}
    runs = run("car-racing-inputs", tmp_path, methods, preset="quick", settings=small)
    (conditions,) = find_experiments(tmp_path).values()
    results = read_results(conditions)
    (drawing,) = racing.by_input_count(results)
    lines = {each.get_label(): each.lines[0] for each in drawing.figure.axes[1].containers}
    assert lines["neat"].get_xydata().tolist() == [[12, 11], [42, 41]]
    assert lines["fs-neat"].get_ydata()[1] == runs[runs.method == "fs-neat-42"].inputs_used.mean()
    assert [each.name for each in racing.inputs_used(results)] == ["inputs-used"]


@pytest.mark.parametrize(
    ("experiment", "method", "overrides", "message"),
    [
        ("car-racing", "hand-coded", {"domain.rays": 2}, "at least 3 rangefinders"),
        ("car-racing", "neat", {"domain.rays": 0}, "domain.rays"),
        ("car-racing", "neat", {"domain.track": "monza"}, "clkwis"),
        ("car-racing", "neat+q", {}, "continuous"),
        ("xor", "hand-coded-driver", {}, "racing car"),
    ],
)
def test_what_cannot_run_is_refused(experiment, method, overrides, message, tmp_path):
    with pytest.raises(RlevoError, match=message):
        run(experiment, tmp_path, [method], preset="quick", settings=overrides)
