"""One toy world, driven by tables, so that all the tests that need a world share one compile."""

import dataclasses
import importlib
from typing import NamedTuple

import numpy as np

from rlevo.domain import Domain, Spaces
from rlevo.experiment.condition import resolve
from rlevo.experiment.keys import Layer
from rlevo.interface import Step, reset, step, unpaid
from rlevo.jit import fields, implements, inline, record
from rlevo.methods.arena import Arena, new_round
from rlevo.methods.catalog import METHODS
from rlevo.methods.selection import new_selection
from tests.runs import finish

END = -1


class Tables(NamedTuple):
    now: object
    # By state and action. `visits` counts how often each was taken.
    following: np.ndarray
    rewards: np.ndarray
    discounts: np.ndarray
    allowed: np.ndarray
    visits: np.ndarray
    # By state: what is seen, who acts, and the best value of a continuous control.
    seen: np.ndarray
    actor: np.ndarray
    aim: np.ndarray
    # By actor.
    owed: np.ndarray
    max_steps: int


@inline
def _show(world, port):
    for index in range(world.seen.shape[1]):
        port.observation[index] = world.seen[world.now.state, index]
    for action in range(port.actions):
        port.mask[action] = world.allowed[world.now.state, action]


@implements(reset, Tables)
def _reset(world, port, slot):
    world.now.state = world.now.steps = 0
    _show(world, port)
    return world.actor[0]


@implements(step, Tables)
def _step(world, port, action):
    state = world.now.state
    reward = world.rewards[state, action]
    for control in port.controls:
        reward -= abs(control - world.aim[state])
    world.visits[state, action] += 1
    world.now.steps += 1
    ended = world.following[state, action] == END
    if not ended:
        world.now.state = world.following[state, action]
    _show(world, port)
    is_cut = not ended and world.now.steps == world.max_steps
    return Step(reward, world.discounts[state, action], world.actor[world.now.state], ended, is_cut)


@implements(unpaid, Tables)
def _unpaid(world, actor):
    return world.owed[actor]


def toy(following, rewards, *, discounts=1, allowed=1, seen=None, actor=0, aim=None, **rest):
    """A domain. Unless `seen` says otherwise, state k shows a 1 at place k and 0 elsewhere."""
    following = np.array(following)
    states, actions = following.shape
    owed = np.array(rest.pop("owed", [0]), float)
    world = Tables(
        record(fields(state=np.int64, steps=np.int64)),
        following,
        *(np.full(following.shape, each, float) for each in (rewards, discounts, allowed, 0)),
        np.eye(states) if seen is None else np.array(seen, float),
        np.full(states, actor),
        np.full(states, aim or 0, float),
        owed,
        rest.pop("max_steps", 1000),
    )
    assert not rest
    observed = world.seen.shape[1]
    outputs = {"controls": ((-2, 2),)} if aim else {"actions": actions}
    spaces = Spaces((0,) * observed, (1,) * observed, (1,) * observed, actors=len(owed), **outputs)

    class Toy(Domain):
        name = "toy"
        revision = 1

        def spaces(self):
            return spaces

        def world(self):
            return world._replace(now=record(world.now.dtype))

    return Toy()


def tabular_toy(following, rewards, **rest):
    """The same, but it shows the number of its state."""
    states = len(following)
    plain = toy(following, rewards, seen=np.arange(states)[:, None], **rest)

    class Tabular(type(plain)):
        def spaces(self):
            return dataclasses.replace(plain.spaces(), levels=(states,))

    return Tabular()


def play(arena: Arena, player, episodes, key=0):
    """The scores of a player with one member."""
    round_ = new_round(new_selection(1), episodes, key)
    finish(arena.play(player, round_))
    return round_.scores


def settings_of(method, settings):
    built_in = METHODS[method]
    layers = [Layer("bundle", built_in.bundle), Layer("test", settings)]
    return resolve(method, method, Domain, built_in.family, layers).family


def start(domain, method, settings, seed=0, saved=None):
    """A run of a built-in method, as the generator that the runner drives."""
    family = settings_of(method, settings)
    return importlib.import_module(family.module).run(domain, family, seed, saved)


def outcome(domain, method, settings, seed=0, saved=None):
    return finish(start(domain, method, settings, seed, saved))
