"""Arbitration on a domain that is no house: a corridor with a goal at each end."""

from typing import NamedTuple

import numpy as np
import pytest

from rlevo.arbitration.settings import AgentSettings
from rlevo.domain import Domain, Spaces
from rlevo.interface import Step, reset, step
from rlevo.jit import implements
from rlevo.methods.arbitration import scale_search
from rlevo.methods.families.arbitration import ScaleSearch
from tests.runs import finish
from tests.toy import settings_of

LENGTH = 4
LAST = LENGTH - 1


class Walk(NamedTuple):
    steps: int
    time: np.ndarray
    rewards: np.ndarray
    may_go_west: bool


class Corridor(Domain):
    """Actions go west and east. Only the east end pays a global reward."""

    name = "corridor"
    steps: int = 100
    may_go_west: bool = True

    def spaces(self):
        return Spaces.discrete((LENGTH,), actions=2)

    def world(self):
        return self.stretch(self.steps)

    def measure(self, play):
        return {"short_score": play(self.stretch(10), 1)[0]}

    def goals(self):
        return {"west": (0,), "east": (0,)}

    def stretch(self, steps, place=None):
        return Walk(steps, np.zeros(1, np.int64), np.zeros(2, np.float32), self.may_go_west)


@implements(reset, Walk)
def _reset(walk, port, slot):
    walk.time[0] = port.observation[0] = 0
    port.mask[0] = walk.may_go_west
    return 0


@implements(step, Walk)
def _step(walk, port, action):
    if not port.mask[action]:
        # This stops the run with an error.
        return Step(np.nan, 1.0, 0, False, True)
    position = min(max(port.observation[0] + 2 * action - 1, 0), LAST)
    port.observation[0] = position
    walk.rewards[0], walk.rewards[1] = position == 0, position == LAST
    walk.time[0] += 1
    return Step(1.0 * (position == LAST), 1.0, 0, False, walk.time[0] == walk.steps)


def test_the_agents_reach_the_exact_values_and_the_search_favours_the_one_that_pays():
    settings = ScaleSearch(
        agents=AgentSettings(steps=1_000_000),
        arbitration={"epsilon": 0},
        search={"population": 10, "generations": 2},
        replay={},
        test={},
    )
    assert settings.misfit(Corridor()) is None
    outcome = finish(scale_search.run(Corridor(), settings, 0, None))
    following = np.clip(np.arange(LENGTH)[:, None] + [-1, 1], 0, LAST)
    for agent, goal in zip(outcome.policy.agents, (0, LAST), strict=True):
        q = np.zeros((LENGTH, 2))
        for _ in range(100):
            q = (following == goal) + 0.6 * q.max(axis=1)[following]
        assert np.array(agent.q) == pytest.approx(q, abs=0.05)
    assert outcome.metrics["test_score"] == 100 - (LAST - 1)
    assert outcome.metrics["wins_east"] == 1


@pytest.mark.parametrize("rule", ["negotiated-w", "w-learning-full"])
def test_a_mask_is_kept_and_the_domains_own_metrics_are_given(rule):
    settings = settings_of(rule, {"search.population": 4, "search.generations": 1})
    metrics = finish(scale_search.run(Corridor(may_go_west=False), settings, 0, None)).metrics
    assert metrics["test_score"] == 100 - (LAST - 1)
    assert metrics["short_score"] == 10 - (LAST - 1)
