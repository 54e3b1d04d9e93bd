"""The command line, and Gymnasium in both directions."""

import os
import tempfile
from collections.abc import Iterator

import gymnasium

from benchmarks.measuring import Row, command_seconds, rate, steps_per_second

MAIN_JOB = ("run", "server-scheduling", "--method", "neat+q")


def _alone(name: str, steps: int = 50_000) -> float:
    """Steps per second, with actions drawn beforehand."""
    environment = gymnasium.make(name)
    environment.reset(seed=0)
    actions = [environment.action_space.sample() for _ in range(100)] * (steps // 100)
    actions = [action.item() if action.ndim == 0 else action for action in actions]

    def play() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = environment.step(action)
            if terminated or truncated:
                environment.reset()
        return steps

    return rate(play)


def through_gymnasium() -> Iterator[Row]:
    short = {"budget.steps": 200_000, "test.episodes": 1, "test.validation": 1}
    for name, methods in (
        ("CartPole-v1", ("neat", "neat+q", "q-learning")),
        ("Pendulum-v1", ("neat",)),
    ):
        alone = _alone(name)
        for method in methods:
            ours = steps_per_second(f"gym:{name}", method, settings=short)
            yield Row(f"{method} on gym:{name}", ours, "steps/s", "the environment", ours / alone)
    theirs = _alone("CartPole-v1")
    for name in ("CartPole", "ServerScheduling"):
        ours = _alone(f"rlevo.gym:rlevo/{name}-v0")
        yield Row(f"rlevo/{name}-v0", ours, "steps/s", "CartPole-v1", ours / theirs)


def commands() -> Iterator[Row]:
    yield Row("rlevo --help", command_seconds("--help"), "s")
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder, "env": os.environ | {"NUMBA_CACHE_DIR": folder}}
        for cache, seed in (("cold", "0"), ("warm", "2")):
            seconds = command_seconds(*MAIN_JOB, "--preset", "quick", "--seed", seed, **options)
            yield Row(f"the main job, quick, {cache} cache", seconds, "s")
        for command in ("plot", "report"):
            yield Row(f"rlevo {command} of those runs", command_seconds(command, **options), "s")
        for what, runs in (("1 run", "1"), ("2 runs", "2")):
            job = (*MAIN_JOB, "--runs", runs, "--seed", runs)
            one, two = (command_seconds(*job, "--jobs", n, "--out", n, **options) for n in "12")
            yield Row(f"the main job, {what}, 2 jobs", two, "s", "1 job", one / two)
