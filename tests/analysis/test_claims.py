import pytest

from rlevo.analysis.claims import judge
from rlevo.store.published import Claim
from tests.analysis.made_up import NOISE, claim, controller, curve, learner, run, write


def judged(conditions, **fields):
    return judge(Claim(**claim(**fields)), conditions)


def value_of(judgement):
    return judgement.comparisons[0].estimate.value


@pytest.fixture
def conditions(tmp_path):
    return [
        write(tmp_path, "neat+q", learner(20 + NOISE)),
        write(tmp_path, "neat", learner(10 - NOISE)),
        write(tmp_path, "q-learning", learner(20 - NOISE)),
        write(tmp_path, "random", controller(30 + NOISE)),
    ]


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({"versus": "neat"}, "reproduced"),
        ({"versus": "q-learning"}, "inconclusive"),
        ({"versus": "random", "versus_metric": "test_score"}, "contradicted"),
        ({"versus": "neat+q"}, "contradicted"),
        ({"versus": "random", "metric": "score", "window": (0, 500)}, "contradicted"),
        ({"versus": ["neat", "q-learning"]}, "inconclusive"),
        ({"versus": ["neat", "absent"]}, "not tested"),
        ({"versus": ["absent", "neat", "random"], "metric": "test_score"}, "contradicted"),
        ({"compare": "value", "at_least": 18, "at_most": 22}, "reproduced"),
        ({"compare": "value", "at_least": 20}, "inconclusive"),
        ({"compare": "value", "at_least": 19.9, "at_most": 20.1}, "inconclusive"),
        ({"compare": "value", "at_most": 0}, "contradicted"),
        ({"compare": "ratio", "versus": "neat", "at_least": 1.5}, "reproduced"),
        ({"compare": "ratio", "versus": "neat", "at_least": 2}, "inconclusive"),
        ({"compare": "ratio", "versus": "neat", "at_least": 3}, "contradicted"),
    ],
)
def test_verdicts(conditions, fields, verdict):
    assert judged(conditions, **fields).verdict == verdict


@pytest.mark.parametrize(
    ("stored", "fields", "reason"),
    [
        ({"presets": ["quick"]}, {}, "only under the quick preset"),
        ({"presets": []}, {}, "only with changed settings"),
        ({"runs": learner(NOISE[:4])}, {}, "Under 5 runs: 4 seeds in common"),
        ({"first_seed": 100}, {}, "Under 5 runs: 0 seeds in common"),
        ({"method": "other"}, {}, "neat+q was not run"),
        ({}, {"metric": "mean_wait"}, "have no mean_wait"),
        ({}, {"metric": "links", "window": (0, 100)}, "have no links"),
        ({}, {"metric": "score", "window": (0, 1001)}, "ends at 1,000 episodes"),
    ],
)
def test_a_claim_that_is_not_tested_says_why(tmp_path, stored, fields, reason):
    ours = write(tmp_path, **{"method": "neat+q", "runs": learner(20 + NOISE)} | stored)
    judgement = judged([ours, write(tmp_path, "neat", learner(NOISE))], versus="neat", **fields)
    assert judgement.verdict == "not tested"
    assert reason in judgement.notes[0]


def test_a_claim_uses_the_latest_paper_condition_or_else_the_latest_standard(tmp_path):
    def stored(score, presets, day):
        runs = learner(score + NOISE)
        return write(tmp_path, "neat+q", runs, presets=presets, day=day, revisions={"method": day})

    standard = [stored(1, ["standard"], 4), stored(2, ["standard"], 3), stored(3, [], 5)]
    paper = [stored(4, ["paper"], 1), stored(5, ["paper"], 2)]
    smaller = judged(standard, compare="value", at_least=0)
    assert value_of(smaller) == 1
    assert "smaller than paper" in smaller.notes[0]
    full = judged(standard + paper, compare="value", at_least=0)
    assert (value_of(full), full.notes) == (5, [])


def test_a_window_weighs_rows_by_their_overlap(tmp_path):
    stored = write(tmp_path, "neat+q", [run(curve([0, 10, 40, 99]))] * 5)
    judgement = judged([stored], compare="value", metric="score", window=(150, 300), at_least=0)
    assert value_of(judgement) == pytest.approx(30)


@pytest.mark.parametrize("survivors", [0, 6])
def test_diverged_runs_leave_a_claim_inconclusive(tmp_path, survivors):
    runs = learner(20 + NOISE[:survivors]) + [run(curve([1]), "diverged", train_score=1e9)] * 5
    judgement = judged([write(tmp_path, "neat+q", runs)], compare="value", at_least=0)
    assert judgement.verdict == "inconclusive"
    assert f"diverged in 5 of {5 + survivors} runs" in judgement.notes[0]


def test_solving_every_run_reproduces_a_claim_of_all(tmp_path):
    stored = write(tmp_path, "neat+q", [run(solved=1)] * 5)
    assert judged([stored], compare="value", metric="solved", at_least=1).verdict == "reproduced"


def test_unsolved_runs_count_in_the_mean_of_episodes(tmp_path):
    runs = [run(episodes=100, solved=1)] * 4 + [run(episodes=600, solved=0)]
    stored = write(tmp_path, "neat+q", runs)
    judgement = judged([stored], compare="value", metric="episodes", at_most=1000)
    assert value_of(judgement) == 200
    assert "solved 4 of 5 runs" in judgement.notes[0]


def test_runs_without_a_partner_are_mentioned(tmp_path):
    stored = [
        write(tmp_path, "neat+q", learner(20 + NOISE[:5])),
        write(tmp_path, "neat", learner(-NOISE)),
    ]
    assert judged(stored, versus="neat").notes == [
        "Only the 5 seeds that both methods ran are compared."
    ]
