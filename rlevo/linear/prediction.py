"""One policy's values from another's experience, by linear TD and by its cures."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlevo.jit import Record, inline, kernel
from rlevo.streams import Stream, below, restart, uniform
from rlevo.td.rules import td_target

Values = NDArray[np.floating]


class Task(NamedTuple):
    """A Markov decision process as tables. Each starts with the state, and then the action."""

    features: Values
    transitions: Values
    rewards: Values
    target: Values
    behaviour: Values


class Predictor(NamedTuple):
    # The `linear.*` settings, and a `scale` of 1.
    rule: Record
    weights: Values
    # Scratch: the update that is being gathered, and the value of each state.
    change: Values
    values: Values
    stream: Stream


@inline
def _value(task: Task, weights: Values, state: int) -> float:
    total = 0.0
    for index in range(len(weights)):
        total += task.features[state, index] * weights[index]
    return total


@inline
def _gather(task: Task, predictor: Predictor, state: int, amount: float) -> None:
    """Add `amount` times the gradient of a state's value to the update."""
    for index in range(len(predictor.weights)):
        predictor.change[index] += amount * task.features[state, index]


@inline
def _apply(predictor: Predictor, rate: float) -> None:
    for index in range(len(predictor.weights)):
        predictor.weights[index] += rate * predictor.change[index]
        predictor.change[index] = 0


@inline
def _evaluate(task: Task, predictor: Predictor) -> None:
    for state in range(len(task.features)):
        predictor.values[state] = _value(task, predictor.weights, state)


@inline
def _expected_target(task: Task, predictor: Predictor, state: int) -> float:
    target = 0.0
    for action in range(task.target.shape[1]):
        if task.target[state, action] > 0:
            ahead = 0.0
            for following in range(len(task.features)):
                ahead += task.transitions[state, action, following] * predictor.values[following]
            backed_up = td_target(predictor.rule, task.rewards[state, action], 1.0, ahead)
            target += task.target[state, action] * backed_up
    return target


@inline
def _gather_ahead(task: Task, predictor: Predictor, state: int, amount: float) -> None:
    """Add `amount` times the gradient of the next state's expected value to the update."""
    for action in range(task.target.shape[1]):
        for following in range(len(task.features)):
            chance = task.target[state, action] * task.transitions[state, action, following]
            if chance > 0:
                _gather(task, predictor, following, amount * chance)


@kernel
def expected_sweeps(task: Task, predictor: Predictor, key: int, start: int, stop: int) -> None:
    """w += alpha d (grad V(s) - phi gamma grad V(s')), averaged over the states (Baird 1995)."""
    rule, states = predictor.rule, len(task.features)
    for _ in range(start, stop):
        _evaluate(task, predictor)
        for state in range(states):
            error = _expected_target(task, predictor, state) - predictor.values[state]
            _gather(task, predictor, state, error)
            if rule.residual > 0:
                _gather_ahead(task, predictor, state, -rule.residual * rule.gamma * error)
        _apply(predictor, rule.alpha / states)


@inline
def _draw(stream: Stream, chances: Values) -> int:
    rest = uniform(stream)
    for index in range(len(chances) - 1):
        rest -= chances[index]
        if rest < 0:
            return index
    return len(chances) - 1


@inline
def _sampled_update(task: Task, predictor: Predictor) -> None:
    rule, stream = predictor.rule, predictor.stream
    state = below(stream, len(task.features))
    action = _draw(stream, task.behaviour[state])
    importance = task.target[state, action] / task.behaviour[state, action]
    if importance == 0:
        return
    ahead = _value(task, predictor.weights, _draw(stream, task.transitions[state, action]))
    target = td_target(rule, task.rewards[state, action], 1.0, ahead)
    error = target - _value(task, predictor.weights, state)
    # With one successor in both the error and the gradient, their product would be biased.
    second = _draw(stream, task.transitions[state, _draw(stream, task.target[state])])
    _gather(task, predictor, state, error)
    _gather(task, predictor, second, -rule.residual * rule.gamma * error)
    _apply(predictor, rule.alpha * importance / len(task.features))


@kernel
def sampled_sweeps(task: Task, predictor: Predictor, key: int, start: int, stop: int) -> None:
    """As many steps of the behaviour policy as there are states. Each update takes its share of
    alpha, so that a sweep moves as far as an expected one."""
    for sweep in range(start, stop):
        restart(predictor.stream, key, sweep)
        for _ in range(len(task.features)):
            _sampled_update(task, predictor)


@kernel
def averaging_sweeps(task: Task, predictor: Predictor, key: int, start: int, stop: int) -> None:
    """Each weight becomes the mean of the states' targets, weighted by its feature.

    That is an averager (Gordon 1995) if each state's features are not negative and add up to 1.
    """
    for _ in range(start, stop):
        _evaluate(task, predictor)
        for state in range(len(task.features)):
            _gather(task, predictor, state, _expected_target(task, predictor, state))
        for index in range(len(predictor.weights)):
            predictor.weights[index] = predictor.change[index] / task.features[:, index].sum()
            predictor.change[index] = 0


SWEEPS = {"expected": expected_sweeps, "sampled": sampled_sweeps, "averaging": averaging_sweeps}
