"""The compiled learners against hand-worked numbers, and against slow twins.

A twin is told the actions that the compiled learner took, and must end with the same values.
"""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlevo.descriptions import Primitive, choice_of
from rlevo.domains.taxi import Taxi
from rlevo.hierarchy.controller import controller
from rlevo.hierarchy.graph import graph
from rlevo.hierarchy.situations import Situations
from rlevo.jit import kernel
from rlevo.methods.arena import Arena
from rlevo.methods.casting import coding_for
from rlevo.methods.tabular import machines, maxq
from rlevo.streams import new_stream
from rlevo.td import table_player
from rlevo.td.exploration import CLOSED, explore
from tests.hierarchy.corridor import Corridor
from tests.runs import condition
from tests.toy import play

pytestmark = pytest.mark.kernels

HALVES = {"td__alpha": 0.5, "td__gamma": 0.5, "tabular__initial": 8}


def noted(player):
    """The journal as (observation, entry) pairs."""
    journal, observed = player.journal, len(player.tiling.bins)
    length = journal.state["length"]
    seen = journal.observations[:length, :observed].astype(int).tolist()
    return list(zip(map(tuple, seen), journal.entries[:length], strict=True))


def option_learner(domain, actions, options, episodes_noted=0, **changes):
    arena = Arena(domain, 0)
    tables = controller(choice_of("choose", actions, options), Situations(arena.spaces))
    family = condition("taxi", "options", **changes).family
    return arena, machines.learner(arena, tables, family, episodes_noted)


def maxq_learner(domain, episodes_noted=0, **changes):
    arena, root = Arena(domain, 0), domain.task_graph()
    family = condition("taxi", "maxq", **changes).family
    tables = graph(root, Situations(arena.spaces, domain.seen), family.maxq.abstraction)
    player = maxq.learner(arena, tables, root.task_names(), family, family.maxq, episodes_noted)
    return arena, player


def test_an_option_is_updated_once_by_its_discounted_reward():
    arena, player = option_learner(Corridor(), 0, Corridor().options(), **HALVES)
    play(arena, player, 1)
    expected = np.full((5, 2), 8.0)
    expected[0, 0] = (8 + (-1 - 2 / 2 + 8 / 4)) / 2
    expected[2, 1] = (8 + (-3 - 4 / 2)) / 2
    np.testing.assert_array_equal(player.values, expected)
    assert player.temperatures[0] == 50 * 0.9879


def test_a_time_limit_leaves_a_running_option_unjudged():
    arena, player = option_learner(Corridor(max_steps=3), 0, Corridor().options(), **HALVES)
    play(arena, player, 1)
    assert (player.values[0, 0], player.values[2, 1], player.temperatures[0]) == (4, 8, 50)


def test_maxq_updates_by_hand():
    arena, player = maxq_learner(Corridor(), **HALVES)
    play(arena, player, 1)
    edges, values = player.graph.edges, player.values
    half, rest, root_half, root_rest = edges.T
    assert values[player.graph.status["cell"][:4, 0]].tolist() == [3.5, 3, 2.5, 2]
    # Within a task the target is gamma (V + C) = 8, and at its end 0, or gamma times 100.
    assert values[half["cell"][:2]].tolist() == [8, 4]
    assert values[half["inner_cell"][:2]].tolist() == [8, (8 + 50) / 2]
    assert values[rest["cell"][2:4]].tolist() == [8, 4]
    # Both squares that `half` visited look ahead to three values of 8, without the pseudo-reward.
    assert values[root_half["cell"][:2]].tolist() == [(8 + 24 / 4) / 2, (8 + 24 / 2) / 2]
    assert values[root_rest["cell"][2:4]].tolist() == [4, 4]
    assert player.temperatures.tolist() == [50 * 0.9879, 50, 50 * 0.9074]


def test_an_interrupted_task_tells_its_parent_nothing():
    arena, player = maxq_learner(Corridor(), maxq__interrupt=1, **HALVES)
    play(arena, player, 1)
    # `half` is called afresh in square 1, so square 0 is not among those that it visited.
    assert player.values[player.graph.edges["cell"][:2, 2]].tolist() == [8, 10]


def test_flat_q_learning_is_the_same_on_a_table_in_a_machine_and_in_python():
    taxi, changes = Taxi(slip=0.2, fickle=0.3, max_steps=300), {"td__gamma": 0.9}
    arena, player = option_learner(taxi, 6, [], 40, **changes)
    play(arena, player, 40)
    q, before = np.full((5, 5, 5, 4, 6), 0.123), None
    for seen, entry in noted(player):
        if not entry["starts_episode"]:
            target = entry["reward"] + (0 if entry["terminated"] else 0.9 * q[seen].max())
            q[before] += 0.25 * (target - q[before])
        before = (*seen, entry["action"])
    np.testing.assert_allclose(player.values, q.reshape(500, 6), atol=1e-12)

    td, values = condition("taxi", "q-learning", **changes).family.td, np.full((500, 6), 0.123)
    coding = coding_for(arena.spaces, 0)
    play(arena, table_player.new_player(coding, 1, values, td, False, 50, 0.9879), 40)
    np.testing.assert_allclose(values, player.values, atol=1e-12)


class RecursiveMaxq:
    """MAXQ-Q as it is published. In Taxi, an action shows which children were called."""

    def __init__(self, domain, abstraction, journal):
        self.domain, self.abstraction = domain, abstraction
        self.journal = [(domain.seen(values), entry) for values, entry in journal]
        self.values, self.at = defaultdict(lambda: 0.123), 0

    def key(self, owner, sees, seen):
        return owner, sees(seen) if self.abstraction else seen

    def completion(self, task, index, seen, inner):
        sees = task.children[index].sees
        if sees is None and self.abstraction:
            return None
        return self.key((task, index, inner and bool(task.pseudo_reward)), sees, seen)

    def q(self, task, index, seen, inner):
        key = self.completion(task, index, seen, inner)
        return self.v(self.child(task, index, seen), seen) + (self.values[key] if key else 0)

    def child(self, task, index, seen):
        return task.children[index].nodes[task.children[index].pick(seen)]

    def open(self, task, seen):
        children = [self.child(task, index, seen) for index in range(len(task.children))]
        return [n for n, c in enumerate(children) if isinstance(c, Primitive) or not c.done(seen)]

    def best(self, task, seen):
        return max(self.open(task, seen), key=lambda index: self.q(task, index, seen, True))

    def v(self, node, seen):
        if isinstance(node, Primitive):
            return self.values[self.key(node, node.sees, seen)]
        return self.q(node, self.best(node, seen), seen, False)

    def learn(self, key, target):
        if key:
            self.values[key] += 0.25 * (target - self.values[key])

    def leads_to(self, node, action):
        leaves = [node] if isinstance(node, Primitive) else node.parts()[0]
        return action in [leaf.action for leaf in leaves]

    def run(self, node):
        """Returns the states visited, newest first."""
        seen, entry = self.journal[self.at]
        if isinstance(node, Primitive):
            self.at += 1
            self.learn(self.key(node, node.sees, seen), self.journal[self.at][1]["reward"])
            return [seen]
        visited = []
        while not (node.done(seen) or entry["terminated"]):
            [index] = [
                index
                for index in self.open(node, seen)
                if self.leads_to(self.child(node, index, seen), entry["action"])
            ]
            child = self.child(node, index, seen)
            states = self.run(child)
            seen, entry = self.journal[self.at]
            targets = {False: 0, True: node.pseudo_reward(seen) if node.pseudo_reward else 0}
            if not (node.done(seen) or entry["terminated"]):
                best = self.best(node, seen)
                targets = {inner: self.q(node, best, seen, inner) for inner in targets}
            for age, state in enumerate(states, 1):
                if self.child(node, index, state) is child:
                    keys = {self.completion(node, index, state, i): i for i in targets}
                    for key, inner in keys.items():
                        self.learn(key, 0.99**age * targets[inner])
            visited = states + visited
        return visited


@pytest.mark.parametrize("abstraction", [True, False])
@pytest.mark.parametrize("rules", ["dietterich", "gymnasium"])
def test_maxq_matches_its_recursive_twin(rules, abstraction):
    taxi = Taxi(slip=0.2, fickle=0.5, rules=rules, max_steps=10**6)
    arena, player = maxq_learner(taxi, 6, td__gamma=0.99, maxq__abstraction=abstraction)
    play(arena, player, 6)
    twin, root = RecursiveMaxq(taxi, abstraction, noted(player)), taxi.task_graph()
    for _ in range(6):
        twin.run(root)
        twin.at += 1
    assert twin.at == len(twin.journal)
    ours, theirs = (
        sorted(value for value in values if value not in (0, 0.123))
        for values in (player.values, twin.values.values())
    )
    assert len(ours) > 200
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


@kernel
def count_picks(merits, scratch, epsilon, temperature, stream, counts):
    for _ in range(20_000):
        best = 0
        for index in range(len(merits)):
            scratch[index] = merits[index]
            best = index if merits[index] > merits[best] else best
        counts[explore(scratch, best, epsilon, temperature, stream)] += 1 / 20_000


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    st.lists(st.sampled_from([CLOSED, -1e6, -3.0, 0.0, 1.0]), max_size=6),
    st.sampled_from([0.0, 0.3]),
    st.sampled_from([0.0, 0.5, 50.0]),
)
def test_exploration_has_the_right_chances(others, epsilon, temperature):
    merits = np.array([*others, 0.0])
    weights = np.exp((merits - merits.max()) / max(temperature, 1e-9))
    is_open = merits > CLOSED
    chances = (1 - epsilon) * weights / weights.sum() + epsilon * is_open / is_open.sum()
    counts = np.zeros(len(merits))
    count_picks(merits, merits.copy(), epsilon, temperature, new_stream(1), counts)
    np.testing.assert_allclose(counts, chances, atol=0.015)
    assert not counts[~is_open].any()
