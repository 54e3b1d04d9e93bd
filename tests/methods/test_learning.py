"""Whole runs of each family of methods."""

import numpy as np
import pytest

import rlevo
from rlevo.domains.scheduling import ServerScheduling
from rlevo.methods.candidates import Candidates
from rlevo.methods.evolution import Loop
from rlevo.methods.log import Log
from rlevo.playback.policy import Policy
from tests.neat.breeding import NO_MUTATION, STANLEY
from tests.runs import finish
from tests.toy import END, outcome, settings_of, toy

SETTINGS = {f"neat.{key}": value for key, value in STANLEY.items()} | {
    "network.slope": 1,
    "evolution.population": 30,
    "evolution.generations": 20,
    "evolution.episodes": 600,
    "evolution.temperature": 1,
    "budget.episodes": 5000,
    "td.alpha": 0.3,
    "td.anneal": 0,
    "td.gamma": 1,
    "td.epsilon": 0.2,
    "td.scale": 5,
    "table.bins": 2,
    "test.episodes": 3,
}


def detour(**rest):
    """The best way forgoes a reward twice, for 4 at the end."""
    return toy([[END, 1], [2, END], [END, END]], [[1, 0], [0, 1], [0, 4]], **rest)


@pytest.mark.parametrize(
    "method",
    [
        *("neat", "fs-neat", "epsilon-greedy-neat", "softmax-neat", "interval-neat"),
        *("neat+q", "lamarckian-neat+q", "softmax-neat+q", "replay-neat+q"),
        *("q-learning", "evolved-q-learning", "sarsa-cmac", "tabular-q"),
    ],
)
def test_every_learner_finds_the_detour(method):
    settings = SETTINGS | {"neat.add_link": 0.3, "network.direct": True}
    result = outcome(detour(), method, settings)
    assert result.metrics["test_score"] == 4
    assert [Policy(result.policy)(state) for state in np.eye(3)] == [1, 0, 1]


@pytest.mark.parametrize("method", ["neat", "neat+q", "q-learning"])
def test_two_actors_learn_to_play_their_parts(method):
    # Actor 0 opens the way, and is owed its pay when actor 1 has finished.
    domain = toy(
        [[END, 1], [END, END], [END, END]], [[1, 0], [0, 4], [0, 0]], actor=[0, 1, 1], owed=[4, 0]
    )
    assert outcome(domain, method, SETTINGS).metrics["test_score"] == 4


def test_neat_learns_continuous_actions():
    domain = toy([[1], [END]], 0, aim=[-1.5, 0.5])
    result = outcome(
        domain, "neat", SETTINGS | {"evolution.episodes": 30, "neat.weight_power": 0.5}
    )
    assert [Policy(result.policy)(state)[0] for state in np.eye(2)] == pytest.approx(
        [-1.5, 0.5], abs=0.1
    )
    assert result.metrics["test_score"] > -0.1 > result.curve["score"][0]


def test_xor_is_solved_in_about_as_many_evaluations_as_in_the_paper(tmp_path):
    runs = rlevo.run("xor", "neat", runs=20, jobs=1, out=tmp_path, progress=False)
    assert runs["solved"].all()
    assert runs["hidden_nodes"].min() >= 1
    # The paper's mean is 4,755, and the standard error of 20 runs is about 600.
    assert runs["episodes"].mean() < 7000
    policy = rlevo.load(next(tmp_path.rglob("seed-0.json")))
    assert [policy(case)[0] > 0.5 for case in ([0, 0], [0, 1], [1, 0], [1, 1])] == [0, 1, 1, 0]


def test_the_double_pole_is_solved(tmp_path):
    runs = rlevo.run("double-pole", "neat", runs=3, jobs=1, out=tmp_path, progress=False)
    assert runs["solved"].all()
    assert (runs["test_score"] == 100_000).all()


@pytest.mark.parametrize("method", ["neat+q", "lamarckian-neat+q"])
def test_only_lamarckian_children_inherit_what_was_learned(method):
    cloning = {f"neat.{key}": value for key, value in (NO_MUTATION | {"mutate_only": 1}).items()}
    loop = Loop(detour(), settings_of(method, SETTINGS | cloning), 0)
    parents = {tuple(row) for row in loop.neat.genomes.links["weight"].reshape(30, -1)}
    after_one_generation = next(each for each in loop.evolve(None) if each.snapshot).snapshot()
    candidates = Candidates(2)
    candidates.restore(after_one_generation)
    (champion,) = candidates.with_last(np.zeros(0), None, None)
    children = {tuple(row) for row in loop.neat.genomes.links["weight"].reshape(30, -1)}
    assert tuple(champion.born["weight"]) in parents
    assert tuple(champion.learned["weight"]) not in parents
    if method == "neat+q":
        assert children <= parents
    else:
        assert tuple(champion.learned["weight"]) in children
        assert not children & parents


def test_a_budget_that_ends_one_episode_into_a_generation_leaves_all_the_candidates(monkeypatch):
    counts, validate = [], Loop._validate
    monkeypatch.setattr(
        Loop, "_validate", lambda loop, some: counts.append(len(some)) or validate(loop, some)
    )
    outcome(detour(), "neat+q", SETTINGS | {"budget.steps": 1, "test.candidates": 6})
    assert counts == [6]


def test_probes_show_learning_and_do_not_change_the_run():
    plain, probed = (
        outcome(detour(), "neat+q", SETTINGS | {"evolution.probe": probe}) for probe in (0, 1)
    )
    assert (plain.metrics, plain.policy) == (probed.metrics, probed.policy)
    assert probed.curve["learned_score"].mean() > probed.curve["birth_score"].mean()


def test_the_test_score_is_not_flattered_by_lucky_episodes():
    """Of networks that play one episode each, the best score is mostly luck."""
    settings = SETTINGS | {"evolution.episodes": 30, "evolution.generations": 3}
    settings |= {"test.episodes": 300, "test.candidates": 1}
    loop = Loop(ServerScheduling(), settings_of("neat", settings), 0)
    lucky = finish(loop.evolve(None)).fitness
    result = outcome(ServerScheduling(), "neat", settings)
    elsewhere = loop.arena.judge(Policy(result.policy).player(loop.arena.port), 1, 1000, key=1)
    truth = finish(elsewhere)[0]
    assert result.metrics["test_score"] == pytest.approx(truth, abs=200)
    assert lucky > truth + 400


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("method", ["neat", "softmax-neat+q", "q-learning", "tabular-q", "random"])
def test_a_reward_that_is_not_finite_is_an_error(method, bad):
    with pytest.raises(rlevo.RlevoError, match="NaN or infinite"):
        outcome(toy([[0]], bad, max_steps=3), method, SETTINGS)


@pytest.mark.parametrize("method", ["q-learning", "neat+q", "evolved-q-learning", "tabular-q"])
def test_a_learner_that_diverges_is_marked_and_has_no_score(method):
    settings = SETTINGS | {"network.output": "linear", "td.alpha": 1000, "td.gamma": 0.5}
    result = outcome(toy([[0]], 1, max_steps=50), method, settings | {"network.direct": True})
    assert (result.status, result.policy) == ("diverged", None)
    assert "test_score" not in result.metrics


@pytest.mark.parametrize("method", ["neat", "q-learning", "tabular-q"])
def test_training_ends_with_the_episode_that_spends_the_steps(method):
    metrics = outcome(toy([[0]], 1, max_steps=7), method, SETTINGS | {"budget.steps": 5000}).metrics
    assert (metrics["episodes"], metrics["steps"]) == (715, 5005)


def test_a_long_curve_is_merged_without_changing_its_means():
    log = Log()
    for entry in range(5000):
        log.add(2, 10, score=entry)
    assert 500 <= len(log.curve()["score"]) <= 1000
    assert log.metrics() == pytest.approx(
        {"episodes": 10_000, "steps": 50_000, "online_score": 2499.5, "train_score": 4749.5},
        abs=0.1,
    )
