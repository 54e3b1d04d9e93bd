import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import rlevo
from rlevo.analysis.figures import drawings
from rlevo.analysis.figures.series import read_results
from rlevo.descriptions import choice_of
from rlevo.domains.taxi import Taxi
from rlevo.hierarchy.controller import controller
from rlevo.hierarchy.situations import Situations
from rlevo.hierarchy.subgoals import discover
from rlevo.methods.arena import Arena
from rlevo.methods.families.tabular import PaceSettings
from rlevo.methods.tabular import machines
from rlevo.methods.tabular.learning import pace
from rlevo.playback.animation import animation
from rlevo.playback.evaluation import evaluate
from rlevo.store.folders import read_experiment
from tests.hierarchy.corridor import Corridor
from tests.runs import assert_resumes, condition, outcome
from tests.toy import END, play, tabular_toy

pytestmark = pytest.mark.kernels

LEARNERS = "q-learning maxq maxq-greedy options ham-q path-clustering maxq-options".split()  # noqa: SIM905


def test_flat_q_learning_reaches_the_optimum_of_plain_taxi():
    learned, best = (outcome(condition("taxi-plain", name)) for name in ("q-learning", "optimal"))
    assert learned.metrics["test_score"] == pytest.approx(best.metrics["test_score"], abs=0.01)


@pytest.mark.parametrize("method", LEARNERS)
def test_learners_learn_fickle_taxi(method):
    # Random play scores about -4,000, and the optimum 5.6.
    assert outcome(condition("taxi", method)).metrics["train_score"] > 2


@pytest.mark.parametrize("method", ["q-learning", "options", "ham-q", "maxq", "path-clustering"])
def test_learners_learn_four_rooms(method):
    # Random play takes about 800 steps, and the optimum 31.
    assert outcome(condition("four-rooms-g2", method)).metrics["test_score"] > -50


def test_pseudo_rewards_keep_the_passenger_aboard_under_gymnasiums_rules():
    chosen = condition("taxi-plain", "maxq", domain__rules="gymnasium")
    assert outcome(chosen).metrics["test_score"] > 7


@pytest.mark.parametrize("method", ["q-learning", "options", "maxq", "path-clustering"])
def test_a_users_own_domain_runs(method):
    chosen = condition("four-rooms", method, budget__episodes=300)
    assert outcome(replace(chosen, domain=Corridor())).metrics["test_score"] == -10


@pytest.mark.parametrize("method", ["path-clustering", "maxq-options"])
def test_a_masked_action_is_never_taken(method):
    # The masked action would pay most.
    domain = tabular_toy([[1] * 3, [END] * 3], [[9, 0, 1]] * 2, allowed=[0, 1, 1])
    chosen = condition("four-rooms", method, budget__episodes=300, td__epsilon=0.5)
    assert outcome(replace(chosen, domain=domain)).metrics["test_score"] == 2
    assert not domain.world().visits[:, 0].any()


@pytest.mark.parametrize("method", LEARNERS)
def test_resuming_gives_the_same_result(method, tmp_path):
    assert_resumes(condition("taxi", method, budget__steps=70_000, test__episodes=5), tmp_path)


@pytest.mark.parametrize("method", ["path-clustering", "maxq-options"])
@pytest.mark.parametrize("budget", [{"domain__max_steps": 1}, {"budget__steps": 1}])
def test_discovery_copes_with_next_to_no_paths(method, budget):
    chosen = condition("taxi", method, budget__episodes=30, test__episodes=1, **budget)
    assert outcome(chosen).metrics["subgoals"] <= 2


def test_path_clustering_finds_the_four_stands_and_the_way_to_them():
    taxi, family = Taxi(), condition("taxi", "path-clustering").family
    arena = Arena(taxi, 0)
    tables = controller(choice_of("choose", 6), Situations(arena.spaces))
    player = machines.learner(arena, tables, family, noted=40)
    play(arena, player, 40)
    subgoals = discover(player.journal, 4, 6, family.subgoals)
    assert [each.target for each in subgoals] == list(taxi.stands())
    for subgoal in subgoals:
        square = (2, 2)
        for _ in range(4):
            square = (
                next(taxi.moves(square, subgoal.way[square]))[0]
                if square in subgoal.way
                else square
            )
        assert square == subgoal.target


def test_pace_by_hand():
    curve = {
        "episodes": np.array([1.0, 2, 4, 8]),
        "steps": np.array([10.0, 20, 30, 40]),
        "score": np.array([9.0, -9, 1, 3]),
    }
    # The means of the last 3 episodes are -7/3 at 30 steps, and 3 at 40.
    for level, steps, reached in [(-3, 30, 1), (0, 40, 1), (4, 40, 0)]:
        found = pace(curve, PaceSettings(episodes=3, level=level))
        assert found == {"steps_to_level": steps, "reached_level": reached}


def quick(experiment, methods, out, **more):
    return rlevo.run(experiment, methods, preset="quick", jobs=1, out=out, progress=False, **more)


@pytest.fixture(scope="module")
def taxi_runs(tmp_path_factory):
    out = tmp_path_factory.mktemp("taxi")
    runs = quick("taxi", ["maxq", "maxq-greedy", "ham-q", "options"], out, runs=1)
    return {
        run.method: (out / "taxi" / run.condition / "seed-0.json", run.test_score)
        for run in runs.itertuples()
    }


def test_saved_policies_score_as_they_did(taxi_runs):
    for path, score in taxi_runs.values():
        policy = rlevo.load(path)
        assert evaluate(policy, policy.domain(), 20, 0)[0].mean() == pytest.approx(score)


def test_a_loaded_hierarchy_remembers_its_subtask_unless_it_is_greedy(taxi_runs):
    south, north = 0, 1
    for method, after_a_change in [("maxq", north), ("maxq-greedy", south)]:
        policy = rlevo.load(taxi_runs[method][0])
        assert policy([2, 0, 4, 0]) == north
        assert policy([1, 0, 4, 2]) == after_a_change
    assert animation(policy, policy.domain(), 0, 2, 1).startswith(b"GIF")


@pytest.mark.parametrize(
    ("method", "part", "numbers", "number", "message"),
    [
        ("maxq", "tasks", "calls", 12, "from 0 to 11"),
        ("maxq", "tasks", "calls", 11, "calls a task that is done"),
        ("ham-q", "nodes", "then", 99, "'then' of"),
        ("ham-q", "nodes", "action", -1, "'action' of"),
    ],
)
def test_a_damaged_policy_is_refused(taxi_runs, tmp_path, method, part, numbers, number, message):
    content = json.loads(taxi_runs[method][0].read_text())
    content[part][-1][numbers][0] = number
    (tmp_path / "policy.json").write_text(json.dumps(content))
    with pytest.raises(rlevo.RlevoError, match=message):
        rlevo.load(tmp_path / "policy.json")


@pytest.mark.parametrize(("domain", "inputs"), [("taxi", 19), ("four-rooms", 104)])
@pytest.mark.parametrize("method", ["neat", "q-learning"])
def test_networks_get_an_input_for_each_level(domain, inputs, method, tmp_path):
    runs = quick(f"{domain}-networks", method, tmp_path, runs=1)
    assert runs.status[0] == "finished"
    assert rlevo.load(next(tmp_path.rglob("seed-0.json"))).file.coding.inputs == inputs


@pytest.mark.parametrize(
    ("experiment", "methods", "figure"),
    [
        ("taxi", ["maxq", "optimal"], "close-up"),
        ("taxi-sizes", ["maxq", "maxq-10"], "scaling"),
        ("four-rooms", ["options", "optimal"], "steps-per-episode"),
    ],
)
def test_each_study_gets_its_own_figure(experiment, methods, figure, tmp_path):
    quick(experiment, methods, tmp_path, runs=1)
    names = {each.name for each in drawings(read_results(read_experiment(tmp_path / experiment)))}
    assert names & {"close-up", "scaling", "steps-per-episode"} == {figure}


def test_the_example_in_the_docs_runs_and_an_edit_makes_a_new_condition(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "hierarchies.md").read_text()
    code, experiment = re.findall(r"```(?:python|toml)\n(.*?)```", page, re.DOTALL)
    (tmp_path / "door.py").write_text(code)
    (tmp_path / "door.toml").write_text(experiment)
    runs = quick(tmp_path / "door.toml", [], tmp_path, runs=1)
    assert runs.test_score.tolist() == [-12] * 6
    (tmp_path / "door.py").write_text(code.replace("Outcome(1, -1,", "Outcome(1, -2,"))
    assert quick(tmp_path / "door.toml", "optimal", tmp_path, runs=1).test_score[0] == -24
