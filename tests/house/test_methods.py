"""Whole runs of the house robot's methods."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import rlevo
from rlevo.arbitration.settings import RULES, TABLE_RULES
from rlevo.cli import main
from rlevo.errors import RlevoError
from rlevo.experiment.experiment import Experiment
from rlevo.experiment.file import built_in
from rlevo.experiment.request import requested
from rlevo.playback.evaluation import evaluate
from rlevo.playback.policy import Policy
from tests.runs import assert_resumes, condition, outcome

LEARNERS = ["q-learning", "hierarchical-q", *RULES]


def run(method, experiment="house-robot", snapshots=None, **overrides):
    return outcome(condition(experiment, method, preset="quick", **overrides), snapshots=snapshots)


def policy_of(method):
    return run(method).policy.model_copy(update={"domain": "house-robot"})


@pytest.mark.parametrize(
    ("method", "experiment"),
    [
        *((each, "house-robot") for each in LEARNERS),
        ("robust-w=q", "house-robot-robust"),
    ],
)
def test_a_resumed_run_is_the_same(method, experiment, tmp_path):
    assert_resumes(condition(experiment, method, preset="quick"), tmp_path)


@pytest.mark.parametrize("method", ["hand-coded", *LEARNERS])
def test_a_saved_policy_keeps_its_score(method, tmp_path):
    result = run(method)
    Policy(result.policy.model_copy(update={"domain": "house-robot"})).save(tmp_path / "p.json")
    policy = rlevo.load(tmp_path / "p.json")
    scores, _ = evaluate(policy, policy.domain(), episodes=20, seed=0)
    assert scores.mean() == result.metrics["test_score"]
    for observation in ([9, 0, 2, 9, 9, 0, 9, 0], [1e30] * 8, [-7] * 8):
        assert policy(observation) in range(9)


@pytest.mark.parametrize("method", ["hand-coded", "q-learning", "hierarchical-q", "w=q"])
def test_a_policy_keeps_to_a_mask(method):
    policy, mask = Policy(policy_of(method)), np.isin(range(9), [3, 8])
    assert {policy([9, 0, 2, 9, 9, 0, 4, 0], mask=mask) for _ in range(200)} == {3, 8}


@pytest.mark.parametrize("method", LEARNERS)
def test_learners_learn(method):
    search = {"search": {"population": 60, "generations": 12, "finalists": 4, "shared": True}}
    longer = {"domain__steps": 4000} | (search if method in RULES else {"trials__count": 60})
    if method in TABLE_RULES:
        longer["arbitration__w_steps"] = 10_000
    # A random robot scores about -3.7.
    assert run(method, **longer).metrics["test_score"] > 0


def test_a_search_reports_its_best_test_and_counts_its_steps():
    snapshots = []
    result = run("w-learning", snapshots=snapshots, agents__steps=9000, arbitration__w_steps=6000)
    tests = np.concatenate([each["latest_fitness"] for each in snapshots])
    scales = np.concatenate([each["latest_scales"] for each in snapshots])
    assert result.metrics["best_test"] == tests.max()
    assert result.policy.scales == scales[tests.argmax()].tolist()
    assert result.metrics["steps"] == 9000 + len(tests) * (6000 + 20_000)
    assert sum(v for name, v in result.metrics.items() if "wins_" in name) == pytest.approx(1)


@pytest.mark.parametrize("method", ["q-learning", "w-learning-full"])
def test_networks_that_overflow_are_marked_as_diverged(method):
    assert run(method, replay__alpha=1e6).status == "diverged"


@pytest.mark.parametrize(
    ("method", "overrides", "reason"),
    [
        ("hierarchical-q", {"switch__agents": 9}, "8 goals"),
        ("w=q", {"search__elite": 1000}, "search.elite"),
        ("w=q", {"arbitration__w_steps": 5}, "no effect"),
        ("q-learning", {"trials__count": 1e6, "trials__remembered": 1e6}, "saved steps"),
        ("negotiated-w", {"experiment": "server-scheduling"}, "several goals"),
    ],
)
def test_what_cannot_run_says_why(method, overrides, reason):
    with pytest.raises(RlevoError, match=reason):
        run(method, **overrides)


@pytest.mark.parametrize(
    ("method", "part"),
    [
        ("w-learning", "w"),
        ("w-learning", "scales"),
        ("w-learning", "levels"),
        ("w-learning-full", "networks"),
        ("hierarchical-q", "agents"),
    ],
)
def test_a_policy_with_a_part_missing_is_refused(method, part, tmp_path):
    content = policy_of(method).model_dump(mode="json")
    del content[part][0]
    (tmp_path / "p.json").write_text(json.dumps(content))
    with pytest.raises(RlevoError, match=r"p\.json"):
        rlevo.load(tmp_path / "p.json")


@pytest.mark.parametrize("name", [name for name in built_in() if name.startswith("house-robot")])
def test_every_preset_resolves(name):
    experiment = Experiment(name)
    for preset in ("quick", "standard", "paper"):
        assert len(requested(experiment, [], preset, {}, {})[0]) == len(experiment.methods)


def test_the_figures_and_the_animation_are_drawn(tmp_path):
    methods = ["hierarchical-q", "w=q"]
    rlevo.run("house-robot", methods=methods, preset="quick", jobs=1, out=tmp_path)
    (path,) = tmp_path.glob("house-robot/hierarchical-q*/seed-0.json")
    for command in (["plot", tmp_path], ["show", path, "--frames", 3]):
        assert CliRunner().invoke(main, list(map(str, command))).exit_code == 0
    drawn = {each.stem for each in tmp_path.rglob("*.*") if each.suffix in (".png", ".gif")}
    assert drawn >= {"search-progress", "selection-bias", "reward-scales", "wins", "memory"}
    assert "seed-0-episode" in drawn


def test_the_caption_names_the_agent_in_control():
    file = policy_of("w=q")
    scales = [1.0 if agent.name == "fire" else 1e-6 for agent in file.agents]
    policy = Policy(file.model_copy(update={"scales": scales}))
    policy([9, 0, 2, 9, 9, 0, 4, 0])
    assert policy._player.caption() == "in control: fire"
