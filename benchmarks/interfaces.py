"""Gymnasium in both directions, and a saved policy called from Python."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import gymnasium

import rlevo
from benchmarks.measuring import UNTESTED, Row, Speed, cpu_seconds, measure, training

_STEPS = 50_000


def _steps_per_second(name: str) -> float:
    """With actions drawn beforehand, and without the checker, as rlevo makes it."""
    environment = gymnasium.make(name, disable_env_checker=True)
    environment.reset(seed=0)
    environment.action_space.seed(0)
    actions = [environment.action_space.sample() for _ in range(100)] * (_STEPS // 100)
    actions = [action.item() if action.ndim == 0 else action for action in actions]

    def play() -> None:
        for action in actions:
            _, _, terminated, truncated, _ = environment.step(action)
            if terminated or truncated:
                environment.reset()

    return _STEPS / cpu_seconds(play)


def _alone(name: str) -> Speed:
    return partial(_steps_per_second, name)


def _decisions_per_second() -> float:
    with tempfile.TemporaryDirectory() as out:
        rlevo.run("cart-pole", "neat", preset="quick", runs=1, jobs=1, out=out, progress=False)
        (path,) = Path(out).glob("*/*/seed-0.json")
        policy = rlevo.load(path)
    observation = gymnasium.make("CartPole-v1").reset(seed=0)[0]
    return _STEPS / cpu_seconds(list, map(policy, [observation] * _STEPS))


def through_gymnasium() -> Iterator[Row]:
    short = UNTESTED | {"budget.steps": 2 * _STEPS}
    for name, methods in (
        ("CartPole-v1", ("neat", "neat+q", "q-learning")),
        ("Pendulum-v1", ("neat",)),
    ):
        for method in methods:
            measured = measure(training(f"gym:{name}", method, settings=short), _alone(name))
            yield measured.row(f"{method} on gym:{name}", "steps/s", "the environment alone")
    for name in ("CartPole", "ServerScheduling"):
        measured = measure(_alone(f"rlevo.gym:rlevo/{name}-v0"), _alone("CartPole-v1"))
        yield measured.row(f"rlevo/{name}-v0", "steps/s", "CartPole-v1")
    measured = measure(_decisions_per_second, _alone("CartPole-v1"))
    yield measured.row("a loaded cart-pole policy", "calls/s", "the steps of CartPole-v1")
