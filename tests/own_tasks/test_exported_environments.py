import copy
import pickle
import random
from pathlib import Path

import gymnasium
import neat
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import rlevo.gym
from benchmarks.peer import neat_python_config

IDS = [name for name in gymnasium.registry if name.startswith("rlevo/")]
SCHEDULING = "rlevo.gym:rlevo/ServerScheduling-v0"


@pytest.mark.filterwarnings("ignore:.*symmetric and normalized space")
@pytest.mark.parametrize("name", IDS)
def test_gymnasiums_checker_passes_and_observations_stay_in_their_space(name):
    environment = gymnasium.make(name, render_mode="rgb_array").unwrapped
    check_env(environment)
    environment.reset(seed=0)
    environment.action_space.seed(0)
    for _ in range(3000):
        observation, _, terminated, truncated, _ = environment.step(
            environment.action_space.sample()
        )
        assert observation in environment.observation_space
        if terminated or truncated:
            environment.reset()
    assert environment.render().std() > 0


@pytest.mark.parametrize("name", IDS)
def test_a_copy_goes_on_as_the_original_does(name):
    environment = gymnasium.make(name).unwrapped
    environment.reset(seed=0)
    environment.action_space.seed(0)
    twins = copy.deepcopy(environment), pickle.loads(pickle.dumps(environment))
    for _ in range(20):
        action = environment.action_space.sample()
        step = environment.step(action)
        for twin in twins:
            np.testing.assert_equal(twin.step(action), step)
        if step[2] or step[3]:
            break


def test_wrong_calls_never_reach_the_compiled_world():
    environment = gymnasium.make(SCHEDULING).unwrapped
    environment.reset(seed=0)
    for action in (16, -1, 0.5):
        with pytest.raises(rlevo.RlevoError, match="not in Discrete"):
            environment.step(action)
    steps = [environment.step(0) for _ in range(200)]
    assert steps[-1][4]["score"] == pytest.approx(sum(step[1] for step in steps))
    with pytest.raises(gymnasium.error.ResetNeeded):
        environment.step(0)
    with pytest.raises(rlevo.RlevoError, match="Did you mean 'empty_cell'"):
        gymnasium.make(SCHEDULING, empty_cel="mask")


def test_neat_python_learns_to_schedule():
    environment, config = gymnasium.make(SCHEDULING), neat_python_config(Path(), 16, 16, 20)
    means = []

    def evaluate(genomes, config):
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            observation, info = environment.reset(seed=0)
            while "score" not in info:
                action = np.argmax(network.activate((observation / 30).tolist()))
                observation, _, _, _, info = environment.step(action)
            genome.fitness = info["score"]
        means.append(np.mean([genome.fitness for _, genome in genomes]))

    random.seed(0)
    neat.Population(config).run(evaluate, 10)
    assert means[-1] > means[0] + 1000
