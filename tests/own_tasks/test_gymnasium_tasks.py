import json
import pickle
import signal
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import rlevo
from rlevo.experiment.experiment import Experiment
from rlevo.store.policies import PolicyFile
from tests.commands.running import succeed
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


def test_the_stated_size_counts_every_episode_of_a_network():
    sizes = {"budget.steps": 0, "evolution.generations": 2, "evolution.population": 5}
    (episodes,) = rlevo.run("gym:Guess-v0", "neat", settings=sizes, **OPTIONS).episodes
    assert episodes > 2 * 5
    given = [f"--set={key}={value}" for key, value in sizes.items()]
    told = succeed("run", "gym:Guess-v0", "--method", "neat", "--dry-run", *given)
    assert f"up to {episodes:,} episodes" in told


def test_continuous_actions_get_the_methods_that_fit(capsys):
    runs = run([], continuous=True)
    assert list(runs.method) == ["neat", "random"]
    assert runs.test_score[0] == 5
    assert "Left out: neat+q" in capsys.readouterr().err
    with pytest.raises(rlevo.RlevoError, match="continuous"):
        run(["neat+q"], continuous=True)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_controls_reach_their_bounds_and_never_pass_them(kind):
    given = []

    class Narrow(Guess):
        def __init__(self):
            super().__init__()
            # In float32, both of these round outward.
            self.action_space = spaces.Box(-0.1, 0.3, (1, 2), kind)

        def step(self, action):
            given.append(action)
            return super().step(action)

    gymnasium.register(f"Narrow-{kind.__name__}-v0", Narrow, max_episode_steps=5)
    rlevo.run(f"gym:Narrow-{kind.__name__}-v0", "neat", settings=SMALL, **OPTIONS)
    assert (np.min(given), np.max(given)) == (kind(-0.1), kind(0.3))
    assert {each.dtype for each in given} == {np.dtype(kind)}


def test_a_saved_policy_takes_raw_observations():
    run(["neat"])
    policy = rlevo.load(next(Path("results").rglob("seed-0.json")))
    assert [policy([5000.0]), policy([5000.5])] == [0, 1]
    assert pickle.loads(pickle.dumps(policy))([5000.5]) == 1


@pytest.mark.parametrize("continuous", [False, True])
def test_a_policy_loaded_with_its_environment_plays_in_it(continuous):
    run(["neat"], kind="dict", continuous=continuous)
    path = next(Path("results").rglob("seed-0.json"))
    environment = gymnasium.make("Guess-v0", kind="dict", continuous=continuous).unwrapped
    policy, observation = rlevo.load(path, environment), environment.reset(seed=0)[0]
    for _ in range(10):
        observation, reward, *_ = environment.step(policy(observation))
        assert reward == 1
    with pytest.raises(rlevo.RlevoError, match=r"load\(path, environment\)"):
        rlevo.load(path)(observation)
    with pytest.raises(rlevo.RlevoError, match="actions are not those"):
        rlevo.load(path, Guess(continuous=not continuous))


@pytest.mark.filterwarnings("ignore:.*Overriding environment")
def test_another_time_limit_or_wrapper_is_a_new_condition():
    def score(entry_point, steps):
        gymnasium.register("Edited-v0", entry_point, max_episode_steps=steps)
        return rlevo.run("gym:Edited-v0", "random", **OPTIONS).test_score[0]

    def pays(amount):
        return lambda: gymnasium.wrappers.TransformReward(Guess(), lambda _: amount)

    assert [score(pays(1), 5), score(pays(1), 7), score(pays(2), 7)] == [5, 7, 14]


def test_keywords_may_be_dicts_and_numpy_values_but_not_objects():
    gymnasium.register("Nested-v0", lambda config: Guess(pay=0, **config), max_episode_steps=5)
    runs = rlevo.run(
        "gym:Nested-v0", "random", sweep={"domain.config.base": np.arange(2)}, **OPTIONS
    )
    assert list(runs.test_score) == [0, 5]
    with pytest.raises(rlevo.RlevoError, match=r"domain\.pay"):
        run(["neat"], pay=print)


def test_an_observation_that_does_not_fit_its_space_is_refused(monkeypatch):
    monkeypatch.setitem(KINDS, "box", (spaces.Box(0, 1, (3,)), lambda side: np.float32([side])))
    with pytest.raises(rlevo.RlevoError, match="has 1 values"):
        run(["neat"])


def test_the_experiment_to_play_in_wins_over_the_settings_of_training():
    trained_on = {"id": "Guess-v0", "pay": 2, "base": 3}
    policy = PolicyFile(kind="network", domain="gym", domain_settings=trained_on)
    Path("richer.toml").write_text('domain = "gym:Guess-v0"\nsettings.domain.pay = 9\n')
    assert Experiment("richer.toml").domain_for(policy).model_extra == {"pay": 9, "base": 3}
    assert Experiment("gym:CartPole-v1").domain_for(policy).model_extra == {}


def test_an_entry_point_that_names_the_script_reaches_workers():
    code = using.blocks("gymnasium.md")[0]
    named = code.replace(", Thermostat, ", ', "__main__:Thermostat", ')
    assert named != code
    Path("script.py").write_text(named)
    using.succeed("script.py")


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


def test_networks_play_several_episodes_where_they_are_very_short():
    row = run(["neat"]).iloc[0]
    assert row.episodes / row.generations == 4 * SMALL["evolution.population"]
