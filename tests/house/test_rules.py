"""The rules and updates of arbitration, on agents that have one state each."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rlevo.arbitration import rules, w_tables
from rlevo.arbitration.agents import look, prefer, read_agents
from rlevo.arbitration.files import AgentFile
from rlevo.arbitration.genetic import first_generation, next_generation
from rlevo.arbitration.settings import AgentSettings, SearchSettings
from rlevo.jit import as_record, kernel
from rlevo.streams import new_stream

pytestmark = pytest.mark.kernels

SEEDED = settings(derandomize=True, deadline=None, max_examples=200)


def floats(*values):
    return np.array(values, np.float32)


def agents_with(q, temperature=1e-6):
    q = np.array(q, float)
    files = [AgentFile(name="agent", sees=(0,), q=[row]) for row in q.tolist()]
    agents = read_agents(files, (1,), q.shape[1], temperature)
    agents.preferred[:] = q.argmax(axis=1)
    return agents


@kernel
def _verdicts(agents, observation, scales, leader):
    look(agents, observation)
    return (
        rules.negotiate(agents, scales, leader),
        rules.strongest(agents, scales),
        rules.happiest_action(agents, scales),
        rules.least_worst_action(agents, scales),
    )


def verdicts(q, scales, leader=0):
    found = _verdicts(agents_with(q), floats(0), floats(*scales), leader)
    return dict(zip(("negotiated", "w=q", "happiest", "least worst"), found, strict=True))


def test_a_negotiation_worked_by_hand():
    q = [[1, 0.75, 0.5], [0, 0.25, 0.25], [2, 1.625, 2.125]]
    # 0 leads. 1 would lose 0.25 and takes over; 2 would then lose 0.5; 0's 0.5 is not above that.
    assert verdicts(q, [1, 1, 1], leader=0)["negotiated"] == 2
    # If 2 leads first, its W is 0, so 0 takes over with 0.5, which 1's 0.25 does not pass.
    assert verdicts(q, [1, 1, 1], leader=2)["negotiated"] == 0
    # With smaller rewards for 0 and 2, neither would lose more than the 0.25 with which 1 leads.
    assert verdicts(q, [0.5, 1, 0.25], leader=0)["negotiated"] == 1


def test_a_leader_whom_nobody_minds_keeps_the_lead():
    assert verdicts([[1, 0], [2, 0], [3, 3]], [1, 1, 1], leader=1)["negotiated"] == 1


def test_the_rules_differ_on_a_case_worked_by_hand():
    # Losses by action: (0, 8, 2, 5), (8, 0, 7, 5) and (2, 2, 0, 3).
    q = [[8, 0, 6, 3], [0, 8, 1, 3], [7, 7, 9, 6]]
    found = verdicts(q, [1, 1, 1])
    assert (found["w=q"], found["happiest"], found["least worst"]) == (2, 2, 3)
    assert verdicts(q, [0.5, 1, 0.5])["w=q"] == 1


@SEEDED
@given(st.data(), st.integers(1, 16), st.integers(1, 16))
def test_the_rules_agree_with_their_twins_and_negotiation_ends(data, count, actions):
    # Small whole numbers make many ties, and exact sums.
    q = data.draw(arrays(int, (count, actions), elements=st.integers(-4, 4)))
    scales = data.draw(arrays(float, count, elements=st.sampled_from([0.125, 0.5, 1])))
    first = leader = data.draw(st.integers(0, count - 1))
    scaled = scales[:, None] * q
    losses = scaled.max(axis=1, keepdims=True) - scaled
    w, changes = 0, 0
    while (minded := losses[:, q[leader].argmax()]).max() > w:
        leader, w, changes = minded.argmax(), minded.max(), changes + 1
    # A leader always has the same challenger and W, so none is ousted twice.
    assert changes <= count
    assert verdicts(q, scales, first) == {
        "negotiated": leader,
        "w=q": scaled.max(axis=1).argmax(),
        "happiest": losses.sum(axis=0).argmin(),
        "least worst": losses.max(axis=0).argmin(),
    }


@kernel
def _w_step(agents, observation, table, claims, rewards, scales, rule, collective):
    look(agents, observation)
    winner = w_tables.highest_w(agents, table, -1 if collective else 1)
    w_tables.stake_claims(agents, claims)
    w_tables.settle_claims(agents, claims, rewards, rule)
    if collective:
        w_tables.update_winner(table, claims, scales, winner)
    else:
        w_tables.update_losers(table, claims, scales, winner)
    return winner


def w_steps(all_rewards, collective):
    """With gamma 0.5, the agents' losses are 1, 2 and 4 less their rewards, before scaling."""
    agents, rule = agents_with([[2, 0], [0, 4], [8, 1]]), as_record(AgentSettings(gamma=0.5))
    table, claims = np.zeros(3, w_tables.W_ENTRY), np.zeros(3, w_tables.CLAIM)
    table["w"] = -0.25, -0.5, -0.75
    for rewards in all_rewards:
        arguments = floats(*rewards), floats(1, 0.5, 0.125), rule, collective
        yield _w_step(agents, floats(0), table, claims, *arguments), table["w"].tolist()


def test_w_updates_worked_by_hand():
    assert list(w_steps([(1, 0, 0), (0, 1, 1), (0, 0, 0)], collective=False)) == [
        (0, [-0.25, 1, 0.5]),
        (1, [1, 1, (0.5 + 0.375) / 2]),
        (0, [1, 1, pytest.approx((0.5 + 0.375 + 0.5) / 3)]),
    ]


def test_collective_w_updates_worked_by_hand():
    assert list(w_steps([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], collective=True)) == [
        (2, [-0.25, -0.5, 1 + 1]),
        (1, [-0.25, 0 + 0.5, 2]),
        (0, [0.5 + 0.5, 0.5, 2]),
        (1, [1, (0.5 + 1.375) / 2, 2]),
    ]


@kernel
def _count_preferences(agents, stream, counts):
    for _ in range(100_000):
        counts[prefer(agents, 0, stream)] += 1


def test_preferences_follow_boltzmann():
    counts = np.zeros(16, np.int64)
    _count_preferences(agents_with([np.log([1, 6, 3]) / 2], temperature=0.5), new_stream(1), counts)
    assert counts[:3] / 100_000 == pytest.approx([0.1, 0.6, 0.3], abs=0.005)
    assert not counts[3:].any()


def test_the_search_keeps_its_elite_and_its_bounds_and_finds_a_target():
    search, generator = SearchSettings(), np.random.default_rng(0)
    target = np.geomspace(0.001, 1, 8)
    scales = first_generation(8, search, generator)
    for _ in range(search.generations):
        fitness = -np.abs(np.log(scales / target)).mean(axis=1)
        best, scales = scales[fitness.argmax()], next_generation(scales, fitness, search, generator)
        assert (scales[0] == best).all()
        assert np.float32(0.001) <= scales.min() <= scales.max() <= 1
    assert fitness.max() > -0.15
