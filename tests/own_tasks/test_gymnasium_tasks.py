import json
import signal
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import rlevo
from tests.own_tasks import using

SMALL = {"budget.steps": 6000, "evolution.population": 30, "test.episodes": 50}
OPTIONS = {"preset": "quick", "runs": 1, "jobs": 1, "progress": False}
KINDS = {
    "box": (spaces.Box(-np.inf, np.inf, (1,)), lambda side: np.float32([5000 + 0.5 * side])),
    "grid": (spaces.Box(0, 255, (2, 2), np.uint8), lambda side: np.full((2, 2), 255 * side, "u1")),
    "discrete": (spaces.Discrete(2, start=7), lambda side: 7 + side),
    "tuple": (spaces.Tuple([spaces.Discrete(3)] * 2), lambda side: (2, side)),
    "dict": (spaces.Dict(side=spaces.Discrete(2)), lambda side: {"side": side}),
}


class Guess(gymnasium.Env):
    """Name the side that is shown, five times. Actions are -1 and 0."""

    def __init__(self, kind="box", pay=1.0, base=0.0, continuous=False, fault=None):
        self.observation_space, self.show = KINDS[kind]
        self.action_space = spaces.Box(-2, 1, (1,)) if continuous else spaces.Discrete(2, start=-1)
        self.pay, self.base, self.fault, self.steps = pay, base, fault, 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.draw(), {}

    def draw(self):
        self.side = int(self.np_random.integers(2))
        return self.show(self.side)

    def step(self, action):
        assert action in self.action_space
        self.steps += 1
        reward = self.base + self.pay * ((np.sum(action) > -0.5) == self.side)
        if self.steps == 3000 and self.fault == "raise":
            raise ZeroDivisionError("the boiler burst")
        if self.steps == 3000 and self.fault == "ctrl-c":
            signal.signal(signal.SIGINT, signal.default_int_handler)
            signal.raise_signal(signal.SIGINT)
        if self.steps == 3000 and self.fault == "nan":
            return np.float32([np.nan]), reward, False, False, {}
        return self.draw(), reward, False, False, {}


gymnasium.register("Guess-v0", Guess, max_episode_steps=5)


def run(methods, **keywords):
    settings = SMALL | {f"domain.{key}": value for key, value in keywords.items()}
    return rlevo.run("gym:Guess-v0", methods, settings=settings, **OPTIONS)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_observation_is_learned(kind):
    assert list(run(["neat", "neat+q", "q-learning"], kind=kind).test_score) == [5, 5, 5]


@pytest.mark.parametrize(("pay", "base"), [(1e-6, 0), (1e6, 0), (1000, -3000)])
def test_the_scale_and_sign_of_rewards_do_not_matter(pay, base):
    scores = run(["neat", "neat+q", "q-learning"], pay=pay, base=base).test_score
    assert list(scores) == pytest.approx([5 * (pay + base)] * 3)


def test_learners_get_the_same_number_of_steps():
    assert set(run(["neat", "neat+q", "q-learning"]).steps) == {SMALL["budget.steps"]}


def test_continuous_actions_get_the_methods_that_fit(capsys):
    runs = run([], continuous=True)
    assert list(runs.method) == ["neat", "random"]
    assert runs.test_score[0] == 5
    assert "Left out: neat+q" in capsys.readouterr().err
    with pytest.raises(rlevo.RlevoError, match="continuous"):
        run(["neat+q"], continuous=True)


def test_a_saved_policy_takes_raw_observations():
    run(["neat"])
    policy = rlevo.load(next(Path("results").rglob("seed-0.json")))
    assert [policy([5000.0]), policy([5000.5])] == [0, 1]


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        ("raise", rlevo.RlevoError, r"ZeroDivisionError: the boiler burst .*tasks.py, line"),
        ("nan", rlevo.RlevoError, "NaN"),
        ("ctrl-c", KeyboardInterrupt, None),
    ],
)
def test_a_fault_stops_the_run_and_keeps_finished_ones(fault, error, message):
    with pytest.raises(error, match=message):
        run(["random", "neat"], fault=fault)
    rows = Path("results/gym_Guess-v0/runs.csv").read_text().splitlines()
    assert [row.split(",")[0] for row in rows[1:]] == ["random"]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("gym:CartPol-v1", {}, "Did you mean.*CartPole"),
        ("gym:no_such_module:X-v0", {}, "no_such_module"),
        ("gym:CartPole-v1", {"domain.gravty": 1}, "gravty"),
    ],
)
def test_a_wrong_name_is_refused_before_anything_is_written(name, settings, message):
    with pytest.raises(rlevo.RlevoError, match=message):
        rlevo.run(name, settings=settings, **OPTIONS)
    assert not Path("results").exists()


def test_a_policy_file_cannot_make_rlevo_import_a_module():
    rlevo.run("gym:CartPole-v1", "neat", **OPTIONS)
    path = next(Path("results").rglob("seed-0.json"))
    assert using.rlevo("evaluate", str(path), "--episodes", "2").startswith("score:")
    policy = json.loads(path.read_text())
    policy["domain_settings"]["id"] = "marker:CartPole-v1"
    path.write_text(json.dumps(policy))
    Path("marker.py").write_text("open('imported', 'w').close()")
    assert "--on" in using.refusal("evaluate", str(path))
    using.rlevo("evaluate", str(path), "--episodes", "2", "--on", "gym:CartPole-v1")
    assert not Path("imported").exists()
